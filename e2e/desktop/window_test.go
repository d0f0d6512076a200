package desktop

import (
	"testing"

	"github.com/electron-stagewright/stagewright-go/e2e/harness"
)

func TestWindowControl(t *testing.T) {
	s := harness.Start(t, "--headless")
	app := s.Launch("desktop/main.js")
	const window = "electron_window"
	s.Fail("BAD_ARGUMENT", window, A{"action": "resize"})
	s.Fail("BAD_ARGUMENT", window, A{"action": "maximize", "width": 500})
	s.Fail("BAD_ARGUMENT", window, A{"action": "resize", "width": 100}).Want("details.width", 300)

	s.OK(window, A{"action": "resize", "width": 640, "height": 480}).Want("width", 640).Want("height", 480)
	click(s, "#size")
	s.OK(window, A{"action": "zoom", "factor": 2})
	click(s, "#size")
	app.SawOnly("size 640 480 1.0", "size 320 240 2.0")
	s.OK(window, A{"action": "zoom", "factor": 1})

	s.OK(window, A{"action": "move", "x": 30, "y": 40}).Want("x", 30).Want("y", 40)
	if width := s.OK(window, A{"action": "maximize"}).Want("maximized", true).Int("width"); width <= 800 {
		t.Errorf("a maximized window is %d wide", width)
	}
	s.OK(window, A{"action": "restore"}).Want("width", 640).Want("x", 30).Want("maximized", nil)
	s.Fail("TRANSPORT_UNSUPPORTED", window, A{"action": "minimize"})
	s.OK(window, A{"action": "focus"})

	click(s, "#guard")
	s.Fail("ELEMENT_DISABLED", window, A{"action": "close"})
	s.Effect(s.OK(window, A{"action": "close"}).Want("closed", true), "exit")
}

func TestEffectsRideOnTheActionThatCausedThem(t *testing.T) {
	s := harness.Start(t, "--headless")
	app := s.Launch("desktop/main.js")
	click(s, "#size").Want("effects", nil)
	click(s, "#link").Want("effects", []A{{"kind": "external", "url": "http://127.0.0.1:9/manual"}})
	click(s, "#reveal").Has("effects.0.url", "file://", "main.js")
	s.Effect(click(s, "#mail"), "external").Want("url", "mailto:desk@example.invalid")
	s.Effect(click(s, "#copy"), "clipboard").Want("text", "draft://7")
	s.Effect(click(s, "#share"), "clipboard").Want("text", "from the page")
	s.OK("electron_key", A{"selector": "#field", "key": "CmdOrCtrl+A"})
	s.Effect(s.OK("electron_key", A{"key": "CmdOrCtrl+C"}), "clipboard").Want("text", "some words")
	s.Effect(click(s, "#leak"), "clipboard").Want("text", "[redacted]")
	s.Effect(click(s, "#printPage"), "dialog").Want("type", "print").Want("answer", "cancel")
	s.Effect(click(s, "#paper"), "dialog").Want("type", "print")
	app.Saw("went on", "paper false")
	s.Effect(click(s, "#jump"), "navigation").Has("url", "#end")
	s.Effect(click(s, "#next"), "navigation").Has("url", "?page=2")
	s.OK("electron_snapshot", nil).Want("effects", nil)

	s.Effect(click(s, "#receipt"), "dialog").Want("type", "print")
	onReceipt := func(selector string) harness.Reply {
		return s.OK("electron_click", A{"selector": selector, "window": "Receipt"})
	}
	s.Effect(onReceipt("#help"), "external").Want("url", "http://127.0.0.1:9/help")
	s.Effect(onReceipt("#total"), "clipboard").Want("text", "12.50")
	s.Fail("ELEMENT_DISABLED", "electron_window", A{"action": "maximize", "window": "Receipt"})
	// The preload script that watches the receipt now runs in sandboxed pages too.
	s.OK("electron_window", A{"action": "reload"})
	s.OK("electron_console_logs", A{"match": "preload"}).Want("count", 0)
}

func TestRealNativeUIIsLeftToAPerson(t *testing.T) {
	s := harness.Start(t, "--headless")
	app := s.Launch("desktop/main.js", A{"nativeUI": "real"})
	s.OK("electron_menu", A{"path": []string{"File", "Save"}})
	click(s, "#confirm")
	app.SawOnly("saved", "confirm false")
	click(s, "#withdraw").Want("effects", nil)
	s.Fail("TRANSPORT_UNSUPPORTED", answer, A{"cancel": true})
	s.OK("electron_force_kill", nil)
}
