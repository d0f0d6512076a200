// Package clock_test judges the fake clock by the dates and timers that pages see.
package clock_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/electron-stagewright/stagewright-go/e2e/harness"
)

type A = harness.A

const newYear = "2041-01-01T00:00:00.000Z"

type story struct {
	*harness.Server
	*harness.App
}

func begin(t *testing.T, more ...A) story {
	s := harness.Start(t, "--plugin", "clock")
	app := s.Launch("clock/main.js", more...)
	app.After("window loaded at")
	app.Forget()
	return story{s, app}
}

func (s story) click(id string) { s.OK("electron_click", A{"selector": "#" + id, "sessionId": s.ID}) }

func (s story) hold(time any) {
	s.OK("clock_install", A{"sessionId": s.ID})
	s.OK("clock_set_time", A{"time": time, "sessionId": s.ID}).Want("fixed", time)
}

// now returns the date that the page reads, and empties the app's account.
func (s story) now() string {
	s.Forget()
	s.click("read")
	s.After("year ")
	defer s.Forget()
	return s.After("now ")
}

func TestTimersFireOnlyWhenTold(t *testing.T) {
	s := begin(t)
	s.hold(newYear)
	s.click("read")
	s.SawOnly("now "+newYear, "year 2041 spread under a second true intact true")

	s.Forget()
	s.click("timers")
	s.OK("clock_run_for", A{"ms": 999})
	s.OK("clock_run_for", A{"ms": 9001}).Want("ranForMs", 9001)
	s.SawOnly("interval at 1000", "first sleep at 1500", "interval at 2000", "second sleep at 2500", "interval at 3000")

	s.Forget()
	s.click("timers")
	s.OK("clock_set_time", A{"time": "2042-01-01T00:00:00Z"})
	s.OK("clock_advance", A{"ms": 10_000}).Want("advancedMs", 10_000)
	s.OK("clock_pause", A{"time": "2042-01-01T00:00:15Z"}).Want("pausedAt", "2042-01-01T00:00:15Z")
	s.OK("clock_run_for", A{"ms": 1000})
	s.SawOnly("interval at 10000", "first sleep at 10000", "interval at 15000", "second sleep at 15000", "interval at 16000")

	s.Forget()
	s.click("kinds")
	s.OK("clock_run_for", A{"ms": 30})
	s.click("spin")
	s.OK("clock_run_for", A{"ms": 110})
	s.Saw("frame", "idle", "TimeoutError", "after the throw", "spun")
	if lines := s.Lines(); len(lines) != 5 {
		t.Errorf("the page saw %q", lines)
	}
	s.OK("electron_console_logs", nil).Has("", "a timer threw")

	s.click("crowd")
	s.OK("clock_run_for", A{"ms": 1000})
	s.Saw("20000 fired, in order true")

	// The server's own waits, and the main process, stay on real time.
	s.Fail("WAIT_TIMEOUT", "electron_wait_for_selector", A{"selector": "#absent", "timeoutMs": 50})
	s.click("main")
	s.Saw(fmt.Sprint("main year ", time.Now().UTC().Year()))

	s.click("heartbeat")
	s.OK("clock_resume", nil).Want("resumed", true)
	s.Saw("beat 3 in 2042 native false")
	s.OK("clock_status", nil).Want("mode", "running").Want("time", nil)
}

func TestEveryDocumentSharesTheClock(t *testing.T) {
	s := begin(t)
	s.hold(newYear)
	s.OK("clock_advance", A{"ms": 1000})
	s.click("reload")
	s.Saw("window loaded at 2041-01-01T00:00:01.000Z")
	s.OK("clock_advance", A{"ms": 1000})
	s.click("frame")
	s.Saw("frame loaded at 2041-01-01T00:00:02.000Z")
	s.OK("clock_advance", A{"ms": 1000})
	s.click("window")
	s.Saw("window loaded at 2041-01-01T00:00:03.000Z")

	s.Forget()
	s.OK("clock_run_for", A{"ms": 3_598_000})
	s.SawOnly("window an hour passed")
	s.OK("clock_run_for", A{"ms": 1000})
	s.SawOnly("window an hour passed", "frame an hour passed")
	s.OK("clock_run_for", A{"ms": 1000})
	s.SawOnly("window an hour passed", "frame an hour passed", "window an hour passed")
}

func TestTimersThatInterruptTheCall(t *testing.T) {
	s := begin(t)
	s.hold(newYear)
	s.click("ask")
	s.Fail("DIALOG_OPEN", "clock_run_for", A{"ms": 1000})
	s.Fail("DIALOG_OPEN", "clock_advance", A{"ms": 60_000})
	s.OK("electron_dialog_answer", A{"button": 0})
	s.OK("clock_advance", A{"ms": 1000})
	if now := s.now(); now != "2041-01-01T00:00:02.000Z" {
		t.Errorf("after an interrupted second, a refused minute and a second, the page reads %s", now)
	}

	s.click("leave")
	s.OK("clock_run_for", A{"ms": 1000})
	s.Saw("window loaded at 2041-01-01T00:00:03.000Z")

	s.click("popup")
	s.OK("clock_advance", A{"ms": 1000})
	s.After("popup reads 2041-01-01T00:00:0")

	s.click("flood")
	s.Fail("BAD_ARGUMENT", "clock_run_for", A{"ms": 86_400_000}).Has("error", "250,000", "2041-01-02T00:00:04Z")
}

func TestDatesAndRefusals(t *testing.T) {
	s := begin(t, A{"env": A{"TZ": "Asia/Tokyo"}})
	thisYear := fmt.Sprint(time.Now().UTC().Year())
	s.Fail("clock.NOT_INSTALLED", "clock_advance", A{"ms": 1}).Want("details.sessionId", s.ID)
	s.Fail("BAD_ARGUMENT", "clock_install", A{"time": "2041-13-45"})
	s.OK("clock_status", nil).Want("installed", false).Want("mode", nil)
	if now := s.now(); !strings.HasPrefix(now, thisYear) {
		t.Errorf("a refused install left the page at %s", now)
	}

	s.OK("clock_install", A{"time": "2041-01-01T09:00"}).Want("installed", true).Want("time", "2041-01-01T09:00")
	first := s.now()
	if !strings.HasPrefix(first, "2041-01-01T00:0") {
		t.Errorf("nine in Tokyo was read as %s", first)
	}
	harness.Eventually(t, "the installed clock ticks", func() bool { return s.now() > first })

	for given, want := range map[any]string{
		0: "1970-01-01T00:00:00.000Z", "86400000": "1970-01-02T00:00:00.000Z", "2041-02-28": "2041-02-28T00:00:00.000Z",
		"March 3, 2041 09:00": "2041-03-03T00:00:00.000Z", "2041-01-01T01:00:00.250+01:00": "2041-01-01T00:00:00.250Z",
	} {
		s.OK("clock_set_time", A{"time": given}).Want("fixed", given)
		if now := s.now(); now != want {
			t.Errorf("%v was read as %s, want %s", given, now, want)
		}
	}
	s.OK("clock_set_time", A{"time": newYear})
	for _, bad := range []any{"tomorrow", "build 7", "2041-02-30", "2041-02-30T00:00:00Z", "NaN", -1, 9e15} {
		s.Fail("BAD_ARGUMENT", "clock_set_time", A{"time": bad})
	}
	s.Fail("BAD_ARGUMENT", "clock_pause", A{"time": "2040-01-01"}).Has("error", "already past")
	s.Fail("BAD_ARGUMENT", "clock_advance", A{"ms": 8_640_000_000_000_000})
	s.OK("clock_status", nil).Want("mode", "fixed").Want("time", newYear)
	if now := s.now(); now != newYear {
		t.Errorf("refused calls moved the clock to %s", now)
	}

	s.OK("clock_set_system_time", A{"time": 0}).Want("systemTime", 0)
	s.OK("clock_status", nil).Want("mode", "system").Want("time", 0)
	harness.Eventually(t, "the system time ticks", func() bool { return s.now() > "1970-01-01T00:00:00.000Z" })

	other := story{s.Server, s.Launch("clock/main.js", A{"allowMultiple": true})}
	s.OK("clock_status", A{"sessionId": other.ID}).Want("installed", false)
	if now := other.now(); !strings.HasPrefix(now, thisYear) {
		t.Errorf("another session reads %s", now)
	}
}
