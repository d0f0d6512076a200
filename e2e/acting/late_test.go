package acting_test

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/electron-stagewright/stagewright-go/e2e/harness"
)

// brake returns a script in which stall(ms) blocks the page for a time, and hang(ms) then also until
// release is called. The usual time outlasts any lease.
func brake(t *testing.T) (script string, release func()) {
	t.Helper()
	released := make(chan struct{}, 1)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		select {
		case <-released:
		case <-t.Context().Done():
		}
	}))
	t.Cleanup(site.Close)
	return `<script>
		function spin(ms) { for (const end = Date.now() + ms; Date.now() < end; ); }
		function stall(ms) { saw('stalling'); spin(ms); }
		function hang(ms = 600) { saw('hanging'); spin(ms); const wait = new XMLHttpRequest(); wait.open('POST', '` + site.URL + `', false); wait.send(); }
	</script>`, func() { released <- struct{}{} }
}

func TestInputThatWasGivenUpNeverLands(t *testing.T) {
	s := harness.Start(t)
	script, release := brake(t)
	app := s.Page(script + `<script>addEventListener('pointerdown', (event) => saw('pressed', event.target.id), true)</script>
		<button id=late disabled>Late</button> <button id=enable onclick="late.disabled = false">Enable</button>
		<button id=sticky onpointerover="this.onpointerover = null; hang(60)">Sticky</button>
		<button id=stuck onpointerover="this.onpointerover = null; hang()">Stuck</button>
		<button id=soon onclick="setTimeout(hang)">Soon</button>
		<button id=heavy onclick="hang()">Heavy</button>
		<button id=slow onpointerover="this.onpointerover = null; stall(300)">Slow</button>
		<button id=dull onmousedown="this.woken ? stall(300) : hang(); this.woken = true" onmouseup="saw('released')" onclick="saw('clicked', event.detail)">Dull</button>
		<div id=dial onwheel="event.preventDefault(); saw('wheel')">Dial</div>
		<input type=file id=upload onchange="saw('chosen')">
		<input id=other onfocus="saw('focused')">
		<input id=field onkeydown="if (event.key == 'b') stall(300)" oninput="saw(value)">`)
	cancel := func(call harness.Pending) {
		t.Helper()
		app.Saw("hanging")
		call.Cancel()
		s.OK("electron_status", nil) // The server has read the cancellation.
		release()
	}

	// Cancelled while it waits for its target.
	waiting := s.Go("electron_click", on("#late", "timeoutMs", 30000))
	s.OK("electron_exists", on("#late"))
	waiting.Cancel()
	s.OK("electron_click", on("#enable"))
	expect(t, app, "pressed enable")

	// Cancelled, and timed out, when the press is already queued behind a busy page.
	cancel(s.Go("electron_click", on("#sticky", "timeoutMs", 30000)))
	s.OK("electron_key", on("#field", "key", "Shift")) // Its guard does not watch the mouse.
	s.OK("electron_click", on("#enable"))
	expect(t, app, "hanging", "pressed enable")
	s.Fail("APP_UNRESPONSIVE", "electron_click", on("#stuck", "timeoutMs", 100)).Want("details.delivered", nil)
	release()
	s.OK("electron_click", on("#enable"))
	expect(t, app, "hanging", "pressed enable")

	// Cancelled when the app has the press, and not yet the release.
	cancel(s.Go("electron_click", on("#dull", "timeoutMs", 30000)))
	s.OK("electron_click", on("#enable"))
	expect(t, app, "pressed dull", "hanging", "pressed enable")

	// A click that did land is reported as such, so that it is not repeated.
	s.Fail("APP_UNRESPONSIVE", "electron_click", on("#heavy", "timeoutMs", 100)).Want("details.process", "renderer").Want("details.delivered", true)
	release()
	expect(t, app, "pressed heavy", "hanging")

	// What times out before the page has even looked for its target does not move the focus afterwards.
	s.OK("electron_click", on("#soon"))
	app.Saw("hanging")
	s.Fail("APP_UNRESPONSIVE", "electron_type", on("#other", "text", "x", "timeoutMs", 100))
	release()
	s.OK("electron_click", on("#enable"))
	expect(t, app, "pressed soon", "hanging", "pressed enable")

	// A caller that still waits gets its input through, once.
	s.OK("electron_click", on("#slow"))
	expect(t, app, "stalling", "pressed slow")
	s.OK("electron_click", on("#dull", "clickCount", 2, "timeoutMs", 30000))
	expect(t, app, "pressed dull", "stalling", "released", "clicked 1", "pressed dull", "stalling", "released", "clicked 2")
	s.OK("electron_scroll", on("#dial", "dy", 40)).Want("position", nil)
	for range 2 {
		s.OK("electron_set_files", on("#upload", "paths", []string{harness.Fixture("kit.js")}))
	}
	expect(t, app, "wheel", "chosen", "chosen")
	s.OK("electron_keyboard_type", on("#field", "text", "abcd"))
	expect(t, app, "a", "stalling", "ab", "abc", "abcd")
}

func TestADragThatTimedOutDropsNothingLater(t *testing.T) {
	s := harness.Start(t)
	script, release := brake(t)
	app := s.Page(script + `<body style="user-select: none">
		<p id=card draggable=true ondragend="saw('ended', event.dataTransfer.dropEffect)">Card</p>
		<p id=zone ondragover="event.preventDefault(); if (++overs == 1) hang()" ondrop="saw('dropped')">Zone</p>
		<script>let overs = 0</script>`)
	s.Fail("APP_UNRESPONSIVE", "electron_drag", on("#card", "targetSelector", "#zone", "timeoutMs", 100))
	app.Saw("hanging")
	release()
	expect(t, app, "hanging", "ended none")
}
