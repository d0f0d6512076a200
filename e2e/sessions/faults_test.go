package sessions

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/electron-stagewright/stagewright-go/e2e/harness"
)

func launchFaults(t *testing.T) (*harness.Server, *harness.App) {
	s := harness.Start(t)
	app := s.Launch("sessions/faults.js")
	s.OK("electron_expect_text", A{"window": "Help", "selector": "h1", "equals": "Help", "timeoutMs": 30000})
	return s, app
}

func TestEachErrorArrivesOnceWithItsSource(t *testing.T) {
	s, _ := launchFaults(t)
	for _, c := range []struct{ button, source, text string }{
		{"#typo", "renderer", "ledger is not defined"},
		{"#promise", "renderer", "sync failed"},
		{"#worker", "renderer", "gave up"},
		{"#complain", "main", "upload refused: quota"},
		{"#throw", "main", "ledger is corrupt"},
		{"#reject", "main", "nobody caught me"},
	} {
		s.Effect(click(s, c.button), "error").Want("source", c.source).Has("text", c.text)
		logs := s.OK("electron_console_logs", A{"type": "error", "match": c.text}).Want("count", 1).Want("entries.0.source", c.source)
		if again := logs.Effects("error"); len(again) > 0 {
			t.Errorf("%s was reported again: %v", c.button, again[0].Get(""))
		}
	}
	s.OK("electron_console_logs", A{"match": "corrupt"}).Has("entries.0.text", "faults.js:")

	click(s, "#warn").Want("effects", nil)
	click(s, "#say").Want("effects", nil)
	harness.Eventually(t, "the main process's output", func() bool {
		return s.OK("electron_console_logs", A{"source": "main", "type": []string{"log"}}).Str("entries.0.text") == "plain output"
	})
	s.OK("electron_console_logs", A{"match": "nearly full"}).Want("count", 1).Want("entries.0.type", "warning")
	click(s, "#burst")
	harness.Eventually(t, "both channels to end the burst", func() bool {
		return s.OK("electron_console_logs", A{"match": "gave in|burst over", "type": []string{"warning", "error"}}).Int("count") >= 2 &&
			s.OK("electron_console_logs", A{"match": "retry", "limit": 1000}).Int("count") == 400
	})
	s.OK("electron_console_logs", A{"since": int64(1) << 60}).Want("count", 0)
	s.Fail("BAD_ARGUMENT", "electron_console_logs", A{"match": "("})

	s.Effect(click(s, "#broken"), "error").Has("text", "missing.html")
	s.OK("electron_windows_list", nil).Want("windows.0.focused", true)
}

func TestACrashedOrSpinningPageIsNamedAndCanBeReloaded(t *testing.T) {
	t.Parallel() // It mostly waits for deadlines.
	s, app := launchFaults(t)
	waiting := s.Go("electron_wait_for_selector", A{"selector": "#again", "timeoutMs": 30000})
	click(s, "#recover")
	waiting.Reply().OK()

	waiting = s.Go("electron_wait_for_selector", A{"selector": "#never", "timeoutMs": 60000})
	click(s, "#crash")
	waiting.Reply().Fail("RENDERER_CRASHED")
	s.Fail("RENDERER_CRASHED", "electron_snapshot", nil).Want("retryable", true)
	s.OK("electron_get_text", A{"window": "Help", "selector": "h1"}).Want("text", "Help")
	s.OK("electron_window", A{"action": "reload"})

	s.Call("electron_click", A{"selector": "#spin"}) // On a slow machine the spin can begin before the click's reply.
	app.Saw("spinning")
	s.Fail("APP_UNRESPONSIVE", "electron_click", A{"selector": "#exit", "timeoutMs": 200}).Want("details.process", "renderer")
	// The page has had its 750 ms, so a call need not sit them out. Load can delay one reply, hardly five.
	quickest := time.Hour
	for range 5 {
		began := time.Now()
		s.Fail("APP_UNRESPONSIVE", "electron_wait_for_selector", A{"selector": "h1", "timeoutMs": 20})
		quickest = min(quickest, time.Since(began))
	}
	if quickest >= 750*time.Millisecond {
		t.Errorf("a wait of 20 ms on a page that was known to hang took %v", quickest)
	}
	s.OK("electron_get_text", A{"window": "Help", "selector": "h1"}).Want("text", "Help")
	s.OK("electron_window", A{"action": "reload"})
	s.OK("electron_get_text", A{"selector": "h1"}).Want("text", "Ledger") // The click that timed out did not end the app.
}

func TestAWaitThatEndsBetweenTwoDocumentsHasItsOwnCode(t *testing.T) {
	t.Parallel() // It mostly waits for deadlines.
	s := harness.Start(t, "--allow-eval")
	app := s.Launch("sessions/slow.js")
	s.OK("electron_wait_for_selector", A{"window": "Server", "selector": "button", "timeoutMs": 30000})
	click(s, "a")
	app.Saw("asked")
	s.Fail("WAIT_TIMEOUT", "electron_wait_for_selector", A{"selector": "h1", "timeoutMs": 100}).Has("details.loading", "/report")
	s.Fail("EXPECTATION_FAILED", "electron_expect_text", A{"selector": "h1", "equals": "Report", "timeoutMs": 100})
	s.Fail("APP_UNRESPONSIVE", "electron_click", A{"selector": "a", "timeoutMs": 100}).Has("details.loading", "/report")
	evaluating := s.Go("electron_eval_renderer", A{"code": "return location.pathname"})
	s.OK("electron_click", A{"window": "Server", "selector": "button"})
	evaluating.Reply().OK().Want("result", "/report")
	s.OK("electron_expect_text", A{"selector": "h1", "equals": "Report", "timeoutMs": 30000})
}

func TestAFrozenMainProcessIsNamedAndCanBeStopped(t *testing.T) {
	t.Parallel() // It mostly waits for deadlines.
	s, app := launchFaults(t)
	s.Call("electron_click", A{"selector": "#freeze", "timeoutMs": 3000})
	app.Saw("frozen")
	reading := s.Go("electron_get_text", A{"selector": "h1"})
	s.Fail("APP_UNRESPONSIVE", "electron_click", A{"selector": "#say", "timeoutMs": 200}).Want("details.process", "main")
	s.OK("electron_status", nil).Want("sessions.0.last_error.code", "APP_UNRESPONSIVE")
	reading.Reply().Fail("APP_UNRESPONSIVE")
	s.OK("electron_stop", A{"timeoutMs": 200}).Want("escalated", true)
	s.Fail("NOT_RUNNING", "electron_snapshot", nil)
}

func TestASessionOutlivesItsProcesses(t *testing.T) {
	s, app := launchFaults(t)
	first := app.After("started ")
	s.Effect(click(s, "#relaunch"), "exit").Want("exit_code", 0)
	s.OK("electron_expect_text", A{"selector": "h1", "equals": "Ledger", "timeoutMs": 30000}).Want("session_id", app.ID)
	if app.After("started ") == first {
		t.Fatal("the session still drives the first process")
	}

	s.Effect(click(s, "#exit"), "exit").Want("exit_code", 7)
	s.Fail("APP_EXITED", "electron_snapshot", nil).Want("details.exit_code", 7).Has("details.stderr", "cannot open the ledger")
	s.OK("electron_console_logs", A{"match": "open the ledger"}).Want("count", 1)
	s.OK("electron_status", nil).Want("active_sessions", 0).Want("sessions.0.exited", true)

	s.OK("electron_restart", nil).Want("session_id", app.ID).Want("profile", app.Launched.Get("profile"))
	waiting := s.Go("electron_wait_for_selector", A{"selector": "#never", "timeoutMs": 60000})
	s.OK("electron_get_text", A{"selector": "h1"})
	pid, _ := strconv.Atoi(app.After("started "))
	process, err := os.FindProcess(pid)
	if err != nil || process.Kill() != nil {
		t.Fatalf("cannot kill process %d: %v", pid, err)
	}
	waiting.Reply().Fail("APP_EXITED").Want("details.signal", "SIGKILL")

	s.Page("<h1>Another</h1>") // The session that exited does not stand in the way.
	s.OK("electron_get_text", A{"selector": "h1"}).Want("text", "Another")
	s.Fail("APP_EXITED", "electron_snapshot", A{"sessionId": app.ID})
	s.OK("electron_stop", A{"sessionId": app.ID})
}

func TestRestartRecoversFromABrokenEdit(t *testing.T) {
	s, main := harness.Start(t), filepath.Join(t.TempDir(), "main.js")
	write := func(code string) {
		source := fmt.Sprintf("const { open, ready } = require(%q);\n%s", harness.Fixture("kit.js"), code)
		if err := os.WriteFile(main, []byte(source), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write("ready(() => open('<h1>First</h1>'))")
	profile := s.OK("electron_launch", A{"main": main, "profile": "fresh"}).Get("profile")
	write("ready(() => open(")
	s.Fail("LAUNCH_FAILED", "electron_restart", nil).Has("error", "SyntaxError")
	s.Fail("APP_EXITED", "electron_snapshot", nil)
	write("ready(() => open('<h1>Second</h1>'))")
	s.OK("electron_restart", nil).Want("profile", profile)
	s.OK("electron_get_text", A{"selector": "h1"}).Want("text", "Second")
}

func TestFloodsLeaveRepliesSmall(t *testing.T) {
	s, app := launchFaults(t)
	s.Effect(s.OK("electron_click", A{"selector": "#giant", "timeoutMs": 30000}), "error").Has("text", "éé…")
	app.Saw("giant")
	s.OK("electron_console_logs", A{"type": "error"}).Want("entries.0.truncated", true)
	harness.Eventually(t, "the line with half an emoji", func() bool {
		return s.OK("electron_console_logs", A{"match": "^half \uFFFD$"}).Int("count") == 1
	})

	click(s, "#shout")
	app.Saw("shouted")
	s.OK("electron_console_logs", nil).Want("truncated", true)

	s.OK("electron_click", A{"selector": "#chatter", "timeoutMs": 30000})
	app.Saw("chattered")
	s.OK("electron_get_text", A{"selector": "h1"}).Want("text", "Ledger")
	logs := s.OK("electron_console_logs", A{"limit": 1, "source": "renderer"}).Want("entries.0.text", "line 99999")
	if lost := logs.Int("overflowed"); lost < 99_000 {
		t.Errorf("overflowed is %d after 100,000 lines", lost)
	}
	s.OK("electron_console_logs", A{"match": "left out of a flood: 97"}).Want("count", 1)
	// An object is shown as it was when it was logged, and in its place.
	s.OK("electron_click", A{"selector": "#mixed", "timeoutMs": 30000})
	app.Saw("mixed true")
	s.OK("electron_get_text", A{"selector": "h1"}) // Its reply follows the last line.
	s.OK("electron_console_logs", A{"limit": 2, "source": "renderer"}).Want("entries.0.text", "n 3998").Want("entries.1.text", "{n: 3999}")

	for _, kind := range []string{"objects", "errors", "uncaught", "rejections"} {
		before := s.OK("electron_console_logs", A{"limit": 1, "source": "renderer"}).Int("overflowed")
		s.OK("electron_click", A{"selector": "#" + kind, "timeoutMs": 30000})
		app.Saw(kind + " 20000")
		harness.Eventually(t, "the last of the "+kind, func() bool {
			logs = s.OK("electron_console_logs", A{"limit": 1, "match": kind + ": 19999"})
			return logs.Int("count") == 1
		})
		if lost := logs.Int("overflowed") - before; lost < 20_000 || lost > 20_100 {
			t.Errorf("overflowed grew by %d with 20,000 %s", lost, kind)
		}
		s.OK("electron_console_logs", A{"limit": 1, "match": "left out of a flood"}).Has("entries.0.text",
			map[string]string{"objects": "(0 errors)", "errors": "(179", "uncaught": "(19750 errors)", "rejections": "(19750 errors)"}[kind])
	}

	click(s, "#litter")
	harness.Eventually(t, "the page can collect what it has logged", func() bool {
		click(s, "#collect")
		return app.After("collected ") == "true"
	})

	click(s, "#listen")
	s.OK("electron_click", A{"selector": "button", "window": "Logged", "timeoutMs": 30000})
	app.Saw("heard 4000")
	if peak := s.PeakMegabytes(); peak > 150 {
		t.Errorf("the server took %d MB", peak)
	}
}
