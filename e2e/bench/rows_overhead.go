package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"time"
)

const overheads = "What a server adds"

func overheadRows(b *bench) {
	if b.only.rows.has("presence") {
		presenceRows(b)
	}
	if b.only.rows.has("capture") {
		captureRows(b)
	}
	all := b.seats(smallPage, twins("--plugin", "trace")...)
	defer all.close()
	if b.only.rows.has("plugin-call") {
		r := row{section: overheads, title: "A plugin's tool, beyond a core tool", atMost: 0.3, least: 9}
		b.race(r, all.trials(func(s *seat) float64 {
			return s.startServer().typical("trace_status", nil, `"recording":false`) - s.typical("electron_status", nil, "active_sessions")
		})...)
	}
	if b.only.rows.has("observer") {
		r := row{section: overheads, title: "A read that is observed, beyond one that is not", atMost: 0.1, least: 9}
		b.race(r, all.trials(func(s *seat) float64 {
			read := func() float64 { return s.typical("electron_get_text", on("#status"), "Ready") }
			s.ready()
			return s.recorded(typicalCalls, read) - read()
		})...)
	}
	if b.only.rows.has("recording") {
		r := row{section: overheads, title: "Recording a run of 50 calls", unit: "%", atMost: 5, least: 21}
		b.race(r, all.trials(func(s *seat) float64 {
			run := func() float64 {
				return timed(func() {
					for _, c := range errand(50) {
						s.do(c.tool, c.args)
					}
				})
			}
			before := s.ready().app.number("clickCount")
			// The first run after a pause is slow, so it is not timed, and neither kind always comes first.
			run()
			with, without := s.recorded(50, run), run()
			without += run()
			with += s.recorded(50, run)
			s.app.confirm(before+50, "clickCount")
			return percent(with, without)
		})...)
	}
}

func percent(with, without float64) float64 { return (with/without - 1) * 100 }

const typicalCalls = 41

// typical is the median of many calls in a row, for differences too small for one call to show.
func (s *seat) typical(tool string, args A, reply string) float64 {
	var c cell
	for range typicalCalls {
		c.samples = append(c.samples, took(says(s.do(tool, args), reply)))
	}
	return c.median()
}

// recorded does some work while the trace plugin records its calls.
func (s *seat) recorded(calls int, work func() float64) float64 {
	s.do("trace_start", A{"path": filepath.Join(s.b.tempDir(), "trace.jsonl")})
	figure := work()
	says(s.do("trace_stop", nil), fmt.Sprintf(`"records":%d,`, calls))
	return figure
}

// errand is a mix of everyday calls, one in five a click.
func errand(length int) (calls []call) {
	for i := 0; len(calls) < length; i++ {
		text := fmt.Sprint("order ", i)
		calls = append(calls,
			call{"electron_type", on("#field", "text", text)},
			call{"electron_expect_value", on("#field", "equals", text)},
			call{"electron_click", on("#add")},
			call{"electron_get_text", on("#status")},
			call{"electron_find", A{"role": "button", "name_contains": "Add"}})
	}
	return calls[:length]
}

// presenceRows ask the app how long its own work takes, under each server and under none.
func presenceRows(b *bench) {
	all := append(b.seats("table?rows=1000", twins()...), &seat{server: server{name: alone}, b: b, page: "table?rows=1000"})
	defer all.close()
	start := func(s *seat) float64 {
		s.stopApp()
		s.display()
		if s.name != alone {
			s.startServer()
		}
		began := time.Now()
		if s.name == alone {
			s.startApp()
		} else {
			s.launchApp()
		}
		return s.app.number("loadedAt") - float64(began.UnixMilli())
	}
	b.race(row{section: overheads, title: "The app's start, to its load event", versus: alone, least: 5}, all.trials(start)...)
	b.race(row{section: overheads, title: "The app renders 1,000 rows", versus: alone, least: 7}, all.trials(func(s *seat) float64 {
		if s.name != alone { // so that whatever a server puts in the page is there
			s.ready().do("electron_find", A{"name_contains": "Add"})
		}
		return s.app.number("timeRender")
	})...)
}

func captureRows(b *bench) {
	page, stop := serveControls("")
	defer stop()
	all := b.seats(page, twins("--allow-eval", "--plugin", "ipc,network")...)
	defer all.close()
	// Each is set against the app with no server. One that listens to every request from the start pays
	// the same with its capture off, and would show no cost against itself.
	bare := &seat{server: server{name: alone}, b: b, page: page}
	defer bare.close()
	slowdown := func(plugin string, filter A, work string) func(*seat) float64 {
		return func(s *seat) float64 {
			if bare.app == nil {
				bare.startApp()
			}
			without := bare.app.number(work, 1000)
			s.ready().do(plugin+"_capture_start", filter)
			with := s.app.number(work, 1000)
			var captured struct{ Events int }
			check(json.Unmarshal([]byte(s.do(plugin+"_capture_stop", nil).Text()), &captured))
			// The last few events may still be on their way when the app has finished.
			if captured.Events < 950 {
				fail("only %d events were captured", captured.Events)
			}
			return percent(with, without)
		}
	}
	r := row{section: overheads, title: "1,000 IPC messages with capture on, beyond no server", unit: "%", atMost: 10, times: 1, least: 5}
	b.race(r, all.trials(slowdown("ipc", A{"channels": []string{"echo"}}, "timeInvokes"))...)
	r.title, r.least = "1,000 requests with capture on, beyond no server", 3
	b.race(r, all.trials(slowdown("network", A{"urls": []string{"/ping"}}, "timeRequests"))...)
}
