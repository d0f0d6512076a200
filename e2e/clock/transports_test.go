package clock_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/electron-stagewright/stagewright-go/e2e/harness"
)

// The ways into an app are tried here for ipc and native-ui too, so that one app serves all three plugins.
func TestEveryWayInCarriesThePluginsAndLeavesNothing(t *testing.T) {
	site := httptest.NewServer(http.FileServer(http.Dir(harness.Fixture("clock"))))
	t.Cleanup(site.Close)
	// Another site than the window's, so the frame has a process of its own.
	t.Setenv("OTHER_SITE", strings.Replace(site.URL, "127.0.0.1", "localhost", 1))
	s := harness.Start(t, "--plugin", "clock,ipc,native-ui", "--allow-eval=main")
	thisYear := time.Now().UTC().Year()

	fakeTime := func(app story) {
		t.Helper()
		app.After("window loaded at")
		app.Forget()
		app.click("reload")
		app.After("window loaded at")
		if now := app.now(); !strings.HasPrefix(now, fmt.Sprint(thisYear)) {
			t.Errorf("the page was found at %s", now)
		}
		app.hold(newYear)
		app.click("reload")
		app.Saw("window loaded at " + newYear)
	}
	useMain := func(app story) {
		t.Helper()
		s.OK("ipc_invoke", A{"channel": "zone"}).Want("result", "real")
		s.OK("ipc_capture_start", A{"channels": []string{"zone"}})
		s.OK("ipc_stub", A{"channel": "zone", "response": "stubbed"})
		s.OK("native_notifications_start", nil)
		s.OK("native_menu_invoke", A{"path": []string{"Clock", "Ring"}}).Want("invoked", true)
		app.Saw("zone stubbed")
		s.OK("ipc_captured", nil).Want("count", 1)
		s.OK("native_notifications", nil).Want("count", 1).Want("notifications.0.title", "Ring")
	}

	witness := harness.NewWitness(t)
	launched := s.OK("electron_launch", A{"executablePath": harness.Packaged(t, "clock/main.js"), "env": A{"WITNESS": witness.Path}})
	packaged := story{s, &harness.App{Witness: witness, ID: launched.Str("session_id")}}
	fakeTime(packaged)
	useMain(packaged)
	s.OK("native_trays", nil).Want("count", 0)

	packaged.click("guests")
	packaged.Saw("webview loaded at "+newYear, "stranger loaded at "+newYear)
	s.OK("clock_run_for", A{"ms": 3_600_000})
	packaged.Saw("webview an hour passed", "stranger an hour passed")

	packaged.Forget()
	packaged.click("heartbeat")
	for _, plugin := range s.OK("electron_plugins", nil).List("plugins") {
		process, err := os.FindProcess(plugin.Int("pid"))
		if err != nil || process.Pid <= 0 || process.Kill() != nil {
			t.Fatalf("the plugin %s could not be ended: %v", plugin.Str("name"), err)
		}
	}
	rest := fmt.Sprintf(" in %d native true", thisYear)
	packaged.SawOnly("beat 1"+rest, "beat 2"+rest, "beat 3"+rest, "stopped after 3 native true")
	harness.Eventually(t, "the host hears of each death", func() bool { return !strings.Contains(s.OK("electron_plugins", nil).Text(), `"pid"`) })
	s.OK("clock_status", nil).Want("installed", false)
	s.Fail("ipc.NOT_CAPTURING", "ipc_captured", nil)
	s.Fail("native.NOT_CAPTURING", "native_notifications", nil)
	s.OK("ipc_invoke", A{"channel": "zone"}).Want("result", "real")
	s.OK("electron_stop", nil)

	running := harness.ByHand(t, harness.Electron(t), "--remote-debugging-port=0", harness.Fixture("clock/main.js"))
	running.After("window loaded at")
	for _, way := range []struct {
		tool string
		args A
	}{
		{"electron_attach", A{"port": running.Port()}},
		{"electron_attach", A{"port": running.Port(), "pid": running.PID}},
		{"electron_inject", A{"pid": running.PID}},
	} {
		app := story{s, &harness.App{Witness: running.Witness, ID: s.OK(way.tool, way.args).Str("session_id")}}
		fakeTime(app)
		if way.args["pid"] == nil {
			s.Fail("ipc.MAIN_EVAL_UNSUPPORTED", "ipc_invoke", A{"channel": "zone"})
			s.Fail("native.UNSUPPORTED", "native_menu", nil)
		} else {
			useMain(app)
			s.Fail("native.NOT_INSTRUMENTED", "native_trays", nil)
		}
		app.click("heartbeat")
		app.click("zone")
		s.OK("electron_detach", nil)
		app.Saw("beat 3"+rest, "zone real")
	}
}
