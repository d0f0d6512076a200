package clock_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/electron-stagewright/stagewright-go/e2e/harness"
)

func TestFivePluginsTellOneStory(t *testing.T) {
	site := httptest.NewServer(http.FileServer(http.Dir(harness.Fixture("clock"))))
	t.Cleanup(site.Close)
	s := harness.Start(t, "--allow-eval", "--plugin", "network,clock,storage,native-ui,ipc")
	app := s.Launch("clock/reminder.js", A{"env": A{"SITE": site.URL + "/reminder.html"}})

	s.OK("network_stub", A{"urls": []string{"/api/task"}, "body": "Water the plants"})
	story{s, app}.hold(newYear)
	s.OK("storage_local_set", A{"key": "snoozeMinutes", "value": "45"})
	s.OK("ipc_capture_start", A{"channels": []string{"remind"}, "captureSend": true})
	s.OK("native_notifications_start", nil)

	s.OK("native_menu_invoke", A{"path": []string{"Task", "Remind me"}}).Want("invoked", true)
	app.Saw("snoozing for 45")
	s.OK("clock_run_for", A{"ms": time.Hour.Milliseconds()})

	const due = "2041-01-01T00:45:00.000Z"
	app.Saw("reminded Water the plants " + due)
	s.OK("ipc_captured", nil).Want("count", 1).Want("events.0.args", []A{{"text": "Water the plants", "at": due}})
	s.OK("native_notifications", nil).Want("count", 1).Want("notifications.0.title", "Water the plants").Want("notifications.0.body", due)
}

func TestAttachedAndInjectedAppsGetRealTimeBackOnDetach(t *testing.T) {
	app := harness.ByHand(t, harness.Electron(t), "--remote-debugging-port=0", harness.Fixture("clock/main.js"))
	app.After("window loaded at")
	s := harness.Start(t, "--plugin", "clock")
	for _, way := range []struct {
		tool string
		args A
	}{{"electron_attach", A{"port": app.Port()}}, {"electron_inject", A{"pid": app.PID}}} {
		visit := story{s, &harness.App{Witness: app.Witness, ID: s.OK(way.tool, way.args).Str("session_id")}}
		visit.click("reload")
		if now := visit.now(); !strings.HasPrefix(now, fmt.Sprint(time.Now().UTC().Year())) {
			t.Errorf("%s finds the page at %s", way.tool, now)
		}
		visit.hold(newYear)
		visit.click("reload")
		app.Saw("window loaded at " + newYear)
		visit.click("heartbeat")
		s.OK("electron_detach", nil)
		app.Saw(fmt.Sprintf("beat 3 in %d native true", time.Now().UTC().Year()))
	}
}
