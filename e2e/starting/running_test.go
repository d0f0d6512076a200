package starting

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/electron-stagewright/stagewright-go/e2e/harness"
)

const unhooked = "hooked=false inspector=false"

func settles(t *testing.T, app *harness.Running, state string) {
	t.Helper()
	harness.Eventually(t, "the app is "+state, func() bool { return app.After("state ") == state })
}

// discover probes only the port that it is given, which must be the test's own.
func discover(t *testing.T, s *harness.Server, pid, port int) harness.Reply {
	t.Helper()
	targets := s.OK("electron_discover_running", A{"ports": []int{port}, "timeoutMs": 5000}).List("targets")
	at := slices.IndexFunc(targets, func(target harness.Reply) bool { return target.Int("pid") == pid })
	if at < 0 {
		t.Fatalf("process %d was not discovered", pid)
	}
	return targets[at]
}

func drive(s *harness.Server, app *harness.Running, text string) {
	s.OK("electron_type", A{"selector": "input", "text": text})
	app.Saw("typed " + text)
}

func TestAttachAndDiscover(t *testing.T) {
	t.Parallel()
	s := harness.Start(t)
	app := harness.ByHand(t, harness.Electron(t), "--remote-debugging-port=0", "--inspect-port=0", harness.Fixture(notes))
	other := harness.ByHand(t, harness.Electron(t), "--remote-debugging-port=0", harness.Fixture("starting/unsaved.js"))
	app.Saw("loaded")
	port := app.Port()

	probed := discover(t, s, app.PID, port).Want("port", port).Has("appName", "Chrome").Has("command", "notes.js")
	discover(t, s, app.PID, other.Port()).Want("port", port).Want("targetId", probed.Str("targetId"))

	s.Fail("BAD_ARGUMENT", "electron_attach", A{"port": port, "pid": other.PID}).Has("error", "does not listen")
	s.Fail("INJECT_FAILED", "electron_inject", A{"pid": descendants(app.PID)[0]})

	s.OK("electron_attach", A{"cdpUrl": probed.Str("targetId")}).Want("transport", "cdp").Want("capabilities.supportsMainEval", false)
	drive(s, app, "by url")
	s.Fail("TRANSPORT_UNSUPPORTED", "electron_force_kill", nil)
	s.OK("electron_detach", nil)

	s.OK("electron_attach", A{"port": port, "pid": app.PID}).Want("capabilities.supportsMainEval", true)
	drive(s, app, "with pid")
	s.OK("electron_menu", nil).Has("", "File")
	s.OK("electron_detach", nil)
	settles(t, app, unhooked)

	// An app that is blocked opens its inspector long after the call has failed. That is closed all the same.
	blocked := write(t, app.Path+".blocked", "")
	app.Saw("blocked")
	s.Fail("INJECT_FAILED", "electron_inject", A{"pid": app.PID, "timeoutMs": 1000}).Has("error", "in time")
	os.Remove(blocked)
	app.Saw("woke with an inspector")
	harness.Eventually(t, "the inspector is closed", func() bool { return slices.Equal(listening(t, app.PID), []int{port}) })
	settles(t, app, unhooked)

	s.OK("electron_attach", A{"port": port})
	s.OK("electron_stop", nil).Want("escalated", false)
	app.Saw("quit")
	gone(t, app.PID)
	if !alive(other.PID) {
		t.Error("the other app was ended")
	}
}

func TestDiscoverTellsApartAppsThatShareAProfile(t *testing.T) {
	t.Parallel()
	s := harness.Start(t)
	closed := harness.ByHand(t, harness.Electron(t), harness.Fixture(notes))
	closed.Saw("loaded")
	open := harness.ByHand(t, harness.Electron(t), "--user-data-dir="+closed.Profile, "--remote-debugging-port=0", harness.Fixture(notes))
	open.Saw("loaded")
	port := closed.Port() // Its profile names the other's.

	discover(t, s, open.PID, port).Want("port", port).Has("appName", "Chrome")
	discover(t, s, closed.PID, port).Want("port", nil).Want("targetId", nil)
}

func TestDiscoverDoesNotTakeABrowserForTheAppThatStartedIt(t *testing.T) {
	t.Parallel()
	s := harness.Start(t)
	const path = "/devtools/browser/other"
	browser := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write([]byte(`{"Browser":"Other","webSocketDebuggerUrl":"ws://127.0.0.1` + path + `"}`))
	}))
	defer browser.Close()
	port, profile := browser.Listener.Addr().(*net.TCPAddr).Port, t.TempDir()
	write(t, filepath.Join(profile, "DevToolsActivePort"), fmt.Sprintf("%d\n%s", port, path))
	// The stand-in for the browser's process waits on its input, and so ends with the app.
	main := write(t, filepath.Join(t.TempDir(), "main.js"), fmt.Sprintf(
		`require('node:child_process').spawn('sh', ['-c', 'read line', '--type=gpu-process', %q]).on('spawn', () => require(%q))`,
		"--user-data-dir="+profile, harness.Fixture("starting/unsaved.js")))
	app := harness.ByHand(t, harness.Electron(t), "--remote-debugging-port=0", main)
	own := app.Port()
	app.After("pid ")

	discover(t, s, app.PID, port).Want("port", own)
}

func TestInjectReachesEverythingAndLeavesNothing(t *testing.T) {
	t.Parallel()
	s := harness.Start(t)
	app := harness.ByHand(t, harness.Packaged(t, notes))
	app.Saw("loaded")
	stranger := httptest.NewServer(http.NotFoundHandler())
	defer stranger.Close()
	discover(t, s, app.PID, stranger.Listener.Addr().(*net.TCPAddr).Port).Want("port", nil).Want("name", "notes")

	// Giving up half-way must not leave the inspector open: the next try would take it for the app's own.
	for timeoutMs := 1; s.Call("electron_inject", A{"pid": app.PID, "timeoutMs": timeoutMs}).Str("code") != ""; timeoutMs *= 4 {
		if timeoutMs > 10_000 {
			t.Fatal("inject does not succeed")
		}
	}
	s.OK("electron_detach", nil)
	settles(t, app, unhooked)

	write(t, app.Path+".busy", "")
	app.Saw("busy")
	s.OK("electron_inject", A{"pid": app.PID}).Want("transport", "injector").Want("windows.0.title", "Notes").
		Want("capabilities.supportsInteraction", true).Want("capabilities.supportsMainEval", true)
	if ports := listening(t, app.PID); ports != nil {
		t.Errorf("the inspector was left open on %v", ports)
	}
	settles(t, app, "hooked=true inspector=false")
	drive(s, app, "injected")
	s.OK("electron_snapshot", A{"format": "text"}).Has("snapshot_text", "Framed")
	s.OK("electron_screenshot", A{"dir": t.TempDir()})
	s.OK("electron_click", button("New window"))
	harness.Eventually(t, "the second window is listed", func() bool { return s.OK("electron_windows_list", nil).Str("windows.1.title") == "Second" })
	s.OK("electron_click", A{"selector": "button", "window": "Second"})
	app.Saw("second")
	s.OK("electron_detach", nil)
	settles(t, app, unhooked)

	// Neither the orderly end of a server nor its death takes the app along.
	for _, end := range []func(*harness.Server){
		func(s *harness.Server) { s.Close() },
		func(s *harness.Server) { s.Cmd.Process.Kill() },
	} {
		brief := harness.Start(t)
		brief.OK("electron_inject", A{"pid": app.PID})
		settles(t, app, "hooked=true inspector=false")
		end(brief)
		settles(t, app, unhooked)
	}

	s.OK("electron_inject", A{"pid": app.PID})
	drive(s, app, "still here")
	s.OK("electron_stop", nil).Want("escalated", false)
	app.Saw("quit")
}

func TestAnInspectorOfTheAppsOwnStaysOpen(t *testing.T) {
	t.Parallel()
	s := harness.Start(t)
	app := harness.ByHand(t, harness.Electron(t), "--inspect=0", harness.Fixture(notes))
	app.Saw("loaded")
	s.OK("electron_inject", A{"pid": app.PID})
	settles(t, app, "hooked=true inspector=true")
	s.OK("electron_force_kill", nil)
	gone(t, app.PID)
}
