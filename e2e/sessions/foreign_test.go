package sessions

import (
	"testing"

	"github.com/electron-stagewright/stagewright-go/e2e/harness"
)

// An app that was running before its session has the same surfaces as one that was launched.
func TestRunningAppsShowAllTheirSurfaces(t *testing.T) {
	s := harness.Start(t)
	app := harness.ByHand(t, harness.Electron(t), "--remote-debugging-port=0", harness.Fixture("sessions/nested.js"))
	app.Saw("loaded")
	for _, way := range []struct {
		tool    string
		args    A
		windows int // Without the main process, a view passes for a window.
	}{
		{"electron_attach", A{"port": app.Port()}, 2},
		{"electron_attach", A{"port": app.Port(), "pid": app.PID}, 1},
		{"electron_inject", A{"pid": app.PID}, 1},
	} {
		if windows := s.OK(way.tool, way.args).List("windows"); len(windows) != way.windows {
			t.Errorf("%s %v: got %d windows, want %d", way.tool, way.args, len(windows), way.windows)
		}
		listed(t, s, "electron_surfaces_list", 6).Has("surfaces", `"webview"`, "cross-origin")
		s.OK("electron_expect_text", A{"window": "Guest", "selector": "p", "equals": "guest"})
		s.OK("electron_snapshot", A{"window": "Outer", "format": "text"}).Has("snapshot_text", "near", "far", "guest")
		s.OK("electron_info", nil).Has("versions.electron", ".")
		s.Fail("TRANSPORT_UNSUPPORTED", "electron_restart", nil)
		s.Fail("TRANSPORT_UNSUPPORTED", "electron_dialog_answer", A{"cancel": true})
		s.OK("electron_detach", nil).Want("detached", true)
	}
}

func TestAnInjectedAppIsHeardUntilItExits(t *testing.T) {
	s := harness.Start(t)
	app := harness.ByHand(t, harness.Electron(t), harness.Fixture("sessions/faults.js"))
	app.After("started ")
	s.OK("electron_inject", A{"pid": app.PID})
	s.OK("electron_expect_text", A{"window": "Help", "selector": "h1", "equals": "Help", "timeoutMs": 30000})
	s.Effect(click(s, "#complain"), "error").Want("source", "main")
	s.Effect(click(s, "#typo"), "error").Want("source", "renderer")
	click(s, "#say")
	harness.Eventually(t, "the main process's output", func() bool {
		return s.OK("electron_console_logs", A{"match": "plain output"}).Int("count") == 1
	})
	click(s, "#crash")
	s.Fail("RENDERER_CRASHED", "electron_wait_for_selector", A{"selector": "#never", "timeoutMs": 30000})
	s.OK("electron_window", A{"action": "reload"})
	s.Effect(click(s, "#exit"), "exit")
	s.Fail("APP_EXITED", "electron_snapshot", nil)
}
