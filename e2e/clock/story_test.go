package clock_test

import (
	"net/http"
	"net/http/httptest"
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
