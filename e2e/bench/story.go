package main

import (
	"net"
	"net/http"
	"slices"
	"strings"
	"time"
)

// step is one call of a story, and so one row.
type step struct {
	tool string
	args A
	// reply is text that the reply must hold, and state text that the app's state must hold afterwards.
	reply, state string
	// before and after are called in the app, untimed. What after returns counts as the state.
	before, after string
	// then is a further call to the server, untimed.
	then call
	// oursAlone marks a tool that Electron Stagewright lacks.
	oursAlone bool
	// times replaces the story's goal.
	times float64
}

// story is a run of calls that leaves the app as it found it, so that it can be told many times.
// That is how tools that depend on each other, such as start and stop, are each timed.
type story struct {
	name, section, page string
	times               float64
	// steps is given a folder that is the server's own.
	steps func(dir string) []step
}

const (
	fewestTellings, mostTellings = 10, 21
	// stepTime, for each step, is the time after which a story is not told again.
	stepTime = 150 * time.Millisecond
)

// tell has the servers take turns at each step. The first call of each tool is the one that is timed.
func (b *bench) tell(st story, all seats) {
	scripts := make([][]step, len(all))
	for i, s := range all {
		scripts[i] = st.steps(b.tempDir())
		s.ready().app.ask("settle")
	}
	steps := st.steps("")
	results := make([]result, len(steps))
	for i, step := range steps {
		results[i].row = row{section: st.section, title: "`" + step.tool + "`", page: st.page, times: max(st.times, step.times)}
		for _, s := range all {
			results[i].cells = append(results[i].cells, cell{server: s.name})
		}
	}
	end := time.Now().Add(time.Duration(float64(len(steps)) * b.patience * float64(stepTime)))
	for round := 0; round < fewestTellings || round < mostTellings && time.Now().Before(end); round++ {
		for i := range steps {
			for turn := range all {
				who := (turn + round) % len(all)
				s, c := all[who], &results[i].cells[who]
				switch least := floorOf(steps[i]); {
				case c.err != nil, s.name != ours && steps[i].oursAlone, s.name == floor && least.tool == "":
				case s.name == floor:
					s.ready().app.ask("state") // The others' calls follow such a question too.
					c.take(func() float64 { return took(s.do(least.tool, least.args)) })
				default:
					c.take(func() float64 { return s.ready().play(scripts[who][i]) })
				}
			}
		}
	}
	for i, r := range results {
		r.cells = slices.DeleteFunc(r.cells, func(c cell) bool { return c.err == nil && len(c.samples) == 0 })
		repeat := slices.ContainsFunc(steps[:i], func(earlier step) bool { return earlier.tool == steps[i].tool })
		if !repeat || slices.ContainsFunc(r.cells, func(c cell) bool { return c.err != nil }) {
			b.record(r)
		}
	}
}

func (s *seat) play(st step) float64 {
	if st.before != "" {
		s.app.ask(st.before)
	}
	result := says(s.do(st.tool, st.args), st.reply)
	if st.then.tool != "" {
		s.do(st.then.tool, st.then.args)
	}
	if st.after == "" && st.state != "" {
		st.after = "state"
	}
	if st.after != "" {
		if state := s.app.ask(st.after); !strings.Contains(state, st.state) {
			fail("the app's state lacks %q: %s", st.state, state)
		}
	}
	return took(result)
}

// serveControls serves the page of controls on a loopback port, and returns its address for a seat.
func serveControls(options string) (page string, stop func()) {
	routes := http.NewServeMux()
	routes.Handle("/", http.FileServer(http.Dir("e2e/fixtures")))
	routes.HandleFunc("/ping", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		_, _ = w.Write([]byte("pong"))
	})
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	site := &http.Server{Handler: routes}
	go func() { _ = site.Serve(listener) }()
	return "controls?origin=http://" + listener.Addr().String() + options, func() { _ = site.Close() }
}
