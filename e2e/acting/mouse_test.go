package acting_test

import (
	"fmt"
	"testing"

	"github.com/electron-stagewright/stagewright-go/e2e/harness"
)

func TestTheMouseGoesOnlyWhereAPersonsCould(t *testing.T) {
	s, app := show(t, "mouse.html")

	// In a frameless window the system keeps the mouse for a drag region, even one under the target.
	for _, dead := range []string{"#in-bar", "#over-bar"} {
		s.Fail("ELEMENT_NOT_VISIBLE", "electron_click", once(dead)).Has("error", "drag region").Has("details.covered_by", "bar")
	}
	s.Fail("ELEMENT_NOT_VISIBLE", "electron_click", A{"position": A{"x": 400, "y": 10}, "timeoutMs": 0})
	s.OK("electron_click", on("#no-drag"))
	expect(t, app, "no-drag")

	s.Fail("ELEMENT_NOT_VISIBLE", "electron_click", once("#pay")).Has("details.covered_by", "Accept the terms")
	s.Fail("ELEMENT_NOT_VISIBLE", "electron_type", once("#name", "text", "x")).Has("details.covered_by", "Accept the terms")
	s.Fail("ELEMENT_NOT_VISIBLE", "electron_key", once("#name", "key", "x"))
	for _, disabled := range []string{"#off", "#off-caption", "#aria-off"} {
		s.Fail("ELEMENT_DISABLED", "electron_click", once(disabled))
	}
	s.Fail("ELEMENT_NOT_VISIBLE", "electron_click", once("#deaf"))
	s.Fail("ELEMENT_NOT_VISIBLE", "electron_click", on("#gone", "timeoutMs", 50)).Has("error", "hidden")
	s.Fail("ELEMENT_NOT_VISIBLE", "electron_click", once("#wander")).Has("error", "moving")
	s.Fail("ELEMENT_NOT_VISIBLE", "electron_click", once(".row button")).Has("error", "all are hidden")
	s.Fail("SELECTOR_NO_MATCH", "electron_click", once("#nothing"))
	s.Fail("BAD_ARGUMENT", "electron_click", A{})
	s.OK("electron_click", on("#ping")).Want("target", "#ping").Want("button", nil)
	expect(t, app, "ping")

	// What a person can reach is clicked in one try, and nothing beside it.
	for _, id := range []string{"half", "clear", "remove-2", "remove-1", "tab", "pulse", "shy", "edge", "deep", "bottom"} {
		s.OK("electron_click", once("#"+id))
		expect(t, app, id)
	}
	s.OK("electron_click", once("#icon"))
	s.OK("electron_click", on("#arm"))
	s.OK("electron_click", on("#off-caption"))
	s.OK("electron_click", once("#pay", "force", true)).Has("landed_on", "Accept the terms")
	expect(t, app, "icon-button", "arm", "off-caption", "cover")

	// Leaving the field pushes the button from under the mouse.
	s.OK("electron_type", on("#email", "text", "x"))
	s.Fail("ELEMENT_NOT_VISIBLE", "electron_click", on("#submit")).Has("error", "pressed but not clicked")
	s.OK("electron_click", on("#submit"))
	expect(t, app, "body", "submit")

	// Or it spoils the button in another way, and no click comes of the press.
	for field, mishap := range map[string]string{"#redraws": "drawn anew", "#disables": "disabled"} {
		s.OK("electron_type", on(field, "text", "x"))
		s.Fail("ELEMENT_NOT_VISIBLE", "electron_click", on("#save")).Has("error", mishap)
		s.OK("electron_click", on("#save")).Want("warning", nil)
		expect(t, app, "save")
	}
	s.OK("electron_click", on("#cell")).Has("warning", "no click")
	s.OK("electron_click", on("#opener")).Want("warning", nil)
	s.OK("electron_click", on("#first", "clickCount", 2)).Has("landed_on", "Second")
	expect(t, app, "cell pressed", "opener pressed", "first", "second")

	s.OK("electron_click", on("#canvas", "position", A{"x": 5, "y": 5}, "modifiers", []string{"Shift"}))
	s.OK("electron_click", on("#canvas", "button", "middle")).Want("button", "middle")
	s.OK("electron_click", on("#canvas", "clickCount", 2)).Want("clickCount", 2)
	s.OK("electron_hover", on("#tip"))
	expect(t, app, "click 5 5 0 true true", "auxclick 100 20 1 false true",
		"click 100 20 0 false true", "click 100 20 0 false true", "dblclick 100 20 0 false true", "tip shown")

	s.OK("electron_scroll_into_view", on("#ping"))
	box := s.OK("electron_get_bbox", on("#ping"))
	s.Fail("BAD_ARGUMENT", "electron_click", A{"position": A{"x": 9000, "y": 1}})
	s.Fail("BAD_ARGUMENT", "electron_click", on("#ping", "position", A{"x": 500, "y": 1}))
	s.Fail("BAD_ARGUMENT", "electron_click", on("#ping", "modifiers", []string{"Hyper"}))
	s.OK("electron_click", A{"position": A{"x": box.Num("bbox.x") + 5, "y": box.Num("bbox.y") + 5}})
	expect(t, app, "ping")
}

func TestAClickMayThrowOrEndItsOwnPage(t *testing.T) {
	s := harness.Start(t)
	app := s.Page(`<button id=reload onclick="saw('reloading'); location.reload()">Reload</button>
		<button id=plain onclick="missing()" onkeyup="missing()">Plain</button> <input id=tick type=checkbox onchange="missing()">
		<iframe srcdoc="<button onclick='parent.saw(&quot;removing&quot;); frameElement.remove()'>Remove</button>"></iframe>
		<input id=field onkeydown="parent.saw(event.key); if (event.key == 'Enter') location.reload()">`)
	// What a listener throws is on the reply of the action that ran it.
	for range 15 {
		for _, thrower := range []string{"#plain", "#tick"} {
			s.OK("electron_click", on(thrower)).Has("effects.0.text", "missing")
		}
		s.OK("electron_key", on("#plain", "key", "x")).Has("effects.0.text", "missing")
	}
	s.OK("electron_click", A{"ref": refOf(t, s, "Remove")})
	for range 3 {
		s.OK("electron_click", on("#reload"))
	}
	s.OK("electron_press_sequence", on("#field", "keys", []string{"a", "Enter", "b"}))
	expect(t, app, "removing", "reloading", "reloading", "reloading", "a", "Enter", "b")
}

func TestInputReachesEverySurfaceOfAZoomedWindow(t *testing.T) {
	s := harness.Start(t)
	app := s.Launch("acting/surfaces.js")
	names := []string{"local", "guest", "view", "remote"}
	for _, name := range names {
		refOf(t, s, name)
	}

	window := picture(t, s, A{})
	window.wantSize(800, 600)
	window.want(690, 190, red)
	window.want(190, 140, green)
	window.want(190, 320, yellow)
	window.want(710, 210, white)

	for _, name := range names {
		button := refOf(t, s, name)
		s.OK("electron_click", A{"ref": button, "position": A{"x": 12, "y": 8}})
		s.OK("electron_type", A{"ref": refOf(t, s, name+" field"), "text": "a"})
		s.OK("electron_key", A{"key": "b"})
		expect(t, app, name+" 12 8", name+" holds a", name+" holds ab")
		shot := picture(t, s, A{"ref": button})
		shot.want(1, 1, black)
		shot.want(shot.Bounds().Dx()-2, shot.Bounds().Dy()-2, black)
	}

	s.OK("electron_scroll", A{"y": 0})
	s.Fail("ELEMENT_NOT_VISIBLE", "electron_click", once("text=Under")).Has("details.covered_by", "view")
	inView := refOf(t, s, "view")
	s.OK("electron_click", on("text=Hide"))
	s.OK("electron_click", on("text=Under"))
	s.Fail("ELEMENT_NOT_VISIBLE", "electron_click", A{"ref": inView, "timeoutMs": 0})
	expect(t, app, "under")
	picture(t, s, A{}).want(690, 190, white)
}

func TestCallsAtOnceTypeInTurn(t *testing.T) {
	s := harness.Start(t)
	app := s.Page(`<input id=a><input id=b><button onclick="saw(a.value); saw(b.value)">Report</button>`)
	var calls []harness.Pending
	want := map[string]string{}
	for i := range 20 {
		field, text := []string{"#a", "#b"}[i%2], fmt.Sprintf("Call %d; ", i)
		want[field] += text
		calls = append(calls, s.Go("electron_keyboard_type", on(field, "text", text)))
	}
	s.OK("electron_click", on("button"))
	for _, call := range calls {
		call.Reply().OK()
	}
	expect(t, app, want["#a"], want["#b"])
}

// Here a button's reply does not wait for the browser's acknowledgement, which comes after layout.
func TestAClickOnAHeavyPageKeepsItsEffects(t *testing.T) {
	s := harness.Start(t)
	s.Launch("acting/heavy.js")
	for range 5 {
		s.OK("electron_click", on("#throw")).Has("effects.0.text", "missing")
		s.OK("electron_click", on("#visit")).Want("effects.0.kind", "external")
	}
	for _, leaver := range []string{"#reload", "#submit"} {
		s.OK("electron_expect_visible", on("#rows p:nth-child(2000)"))
		s.OK("electron_click", on(leaver)).Want("effects.0.kind", "navigation")
	}
}
