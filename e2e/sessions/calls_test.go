package sessions

import (
	"strconv"
	"testing"

	"github.com/electron-stagewright/stagewright-go/e2e/harness"
)

func TestActionsKeepTheirOrderAndReadsOvertakeThem(t *testing.T) {
	s := harness.Start(t)
	app := s.Page(`<input id="field" oninput="saw(value)"><button id="late" hidden onclick="saw('late')">Late</button>
		<button id="show" onclick="late.hidden = false">Show</button><a id="away" href="?next">Away</a>
		<script>if (location.search) document.write('<h1>Arrived</h1>')</script>`)
	var want []string
	var calls []harness.Pending
	for i := range 50 {
		want = append(want, strconv.Itoa(i))
		calls = append(calls, s.Go("electron_type", A{"selector": "#field", "text": want[i]}))
	}
	for _, call := range calls {
		call.Reply().OK()
	}
	app.SawOnly(want...)
	app.Forget()

	stuck := s.Go("electron_click", A{"selector": "#late", "timeoutMs": 30000})
	queued := s.Go("electron_type", A{"selector": "#field", "text": "cancelled"})
	next := s.Go("electron_click", A{"selector": "#show"})
	s.OK("electron_get_value", A{"selector": "#field"}).Want("value", "49")
	s.OK("electron_status", nil).Want("active_sessions", 1)
	queued.Cancel()
	s.OK("electron_status", nil)
	stuck.Cancel()
	next.Reply().OK()
	s.OK("electron_type", A{"selector": "#field", "text": "end"})
	app.SawOnly("end")

	waiting := s.Go("electron_expect_text", A{"selector": "h1", "equals": "Arrived", "timeoutMs": 30000})
	click(s, "#away")
	waiting.Reply().OK()
}

func TestSeveralSessions(t *testing.T) {
	s := harness.Start(t)
	s.Fail("NOT_RUNNING", "electron_info", nil)
	s.OK("electron_status", nil).Want("server.last_error.tool", "electron_info")
	one := s.Page("<h1>One</h1>")
	s.Fail("ALREADY_RUNNING", "electron_launch", A{"main": harness.Fixture("sessions/splash.js")})
	two := s.Page("<h1>Two</h1>", A{"allowMultiple": true})

	s.Fail("BAD_ARGUMENT", "electron_snapshot", nil).Want("details.available_sessions", []string{one.ID, two.ID})
	s.Fail("NOT_RUNNING", "electron_snapshot", A{"sessionId": "other"}).Want("details.sessionId", "other")
	s.OK("electron_get_text", A{"selector": "h1", "sessionId": one.ID}).Want("text", "One").Want("_meta.session_id", one.ID)
	s.OK("electron_info", A{"sessionId": two.ID}).Want("app.user_data_path", two.Launched.Str("profile.dir")).Want("app.packaged", false)
	s.Fail("TRANSPORT_UNSUPPORTED", "electron_detach", A{"sessionId": one.ID}).Want("details.capability", "detach")

	waiting := s.Go("electron_wait_for_selector", A{"selector": "#never", "sessionId": one.ID, "timeoutMs": 60000})
	s.OK("electron_force_kill", A{"sessionId": one.ID}).Want("killed", true)
	waiting.Reply().Fail("NOT_RUNNING")
	s.OK("electron_get_text", A{"selector": "h1"}).Want("text", "Two")
	s.OK("electron_stop", nil).Want("escalated", false).Want("effects", nil)
	s.OK("electron_status", nil).Want("sessions", []string{})
}
