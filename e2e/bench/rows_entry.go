package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/electron-stagewright/stagewright-go/e2e/mcpclient"
	"github.com/electron-stagewright/stagewright-go/e2e/peers"
)

const (
	waysIn    = "Other ways into an app"
	smallPage = "table?rows=10"
)

func entryRows(b *bench) {
	race := func(name string, r row, sample func(*seat) float64, more ...server) {
		if b.only.rows.has(name) {
			all := b.seats(smallPage, append(twins(), more...)...)
			defer all.close()
			r.section, r.times = waysIn, 1
			b.race(r, all.trials(sample)...)
		}
	}
	if b.only.rows.has("packaged") {
		args := A{"main": nil, "executablePath": b.packagedApp(), "args": []string{"--no-sandbox"}}
		race("packaged", row{title: "Launch a packaged app, and read", least: 21}, func(s *seat) float64 {
			s.launchArgs = args
			return sampleLaunch(s)
		}, floorServer())
	}
	race("attach", row{title: "Attach, read and detach", least: 15}, func(s *seat) float64 {
		s.besideApp()
		return s.visit("electron_attach", A{"port": s.port})
	})
	var first *seat // Both look for its app.
	race("attach", row{title: "`electron_discover_running`", least: 15}, func(s *seat) float64 {
		first = cmp.Or(first, s)
		first.besideApp()
		return took(says(s.startServer().do("electron_discover_running", A{"ports": []int{first.port}}), "/devtools/browser/"))
	})
	race("inject", row{title: "Inject, read and detach", least: 3}, func(s *seat) float64 {
		defer s.stopApp() // which frees the inspector's port for the next server
		s.startServer().startApp()
		return s.visit("electron_inject", A{"pid": s.electron.Process.Pid, "timeoutMs": 2000})
	})
	race("sessions", row{title: "Eight sessions: a click in each, all at once", least: 7}, sampleSessions)
	race("stop", row{title: "`electron_stop`", least: 11}, func(s *seat) float64 { return s.sampleEnd("electron_stop") })
	race("stop", row{title: "`electron_force_kill`", least: 11}, func(s *seat) float64 { return s.sampleEnd("electron_force_kill") })
	if b.only.rows.has("restart") {
		all := b.seats(smallPage, ourServer())
		b.race(row{section: waysIn, title: "`electron_restart`", least: 3}, all.trials(sampleRestart)...)
		all.close()
	}
	if b.only.rows.has("hidden") {
		all := b.seats(smallPage+"&hidden", contenders()[:3]...)
		defer all.close()
		for _, j := range jobs() {
			if slices.Contains([]string{"read", "click", "screenshot"}, j.name) {
				b.raceJob(row{section: waysIn, title: j.title, page: "a hidden window", times: 1}, j, all)
			}
		}
	}
}

// packagedApp makes a packaged app of the benchmark's: Electron under another name, with the app in its resources.
func (b *bench) packagedApp() string {
	dir := filepath.Join(b.tempDir(), "app")
	check(exec.Command("cp", "-R", os.Getenv("ELECTRON_OVERRIDE_DIST_PATH")+"/.", dir).Run())
	app := filepath.Join(dir, "resources", "app")
	check(os.CopyFS(app, os.DirFS(filepath.Dir(appMain()))))
	check(os.WriteFile(filepath.Join(app, "package.json"), []byte(`{"name":"orders","version":"1.0.0","main":"main.js"}`), 0o644))
	check(os.Rename(filepath.Join(dir, "electron"), filepath.Join(dir, "orders")))
	return filepath.Join(dir, "orders")
}

// visit enters a running app, reads it, and leaves it running.
func (s *seat) visit(tool string, args A) float64 {
	text := s.newText()
	s.app.ask("mark", text)
	total := took(s.do(tool, args)) + took(says(s.do("electron_get_text", on("#status")), text)) + took(s.do("electron_detach", nil))
	s.app.ask("settle")
	return total
}

func (s *seat) sampleEnd(tool string) float64 {
	defer s.stopApp()
	pid := int(s.ready().app.number("pid"))
	result := s.do(tool, nil)
	for deadline := time.Now().Add(time.Second); procField(pid, "status", "VmRSS:") > 0; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			fail("the app is still running")
		}
	}
	return took(result)
}

func sampleRestart(s *seat) float64 {
	before := s.ready().app.ask("pid")
	result := s.do("electron_restart", nil)
	_ = s.app.conn.Close()
	s.app.conn = nil // the new app calls on the same socket
	if s.app.ask("pid") == before {
		fail("it is the same app")
	}
	return took(result)
}

// guest is one of a server's several sessions.
type guest struct {
	id  string
	app *witness
}

func sampleSessions(s *seat) float64 {
	for s.launchArgs = (A{"allowMultiple": true}); len(s.guests) < 8; s.app = nil {
		id := regexp.MustCompile(`"session_id":"([^"]+)"`).FindStringSubmatch(s.startServer().launchApp().Text())
		s.guests = append(s.guests, guest{id[1], s.app})
	}
	s.serial++
	var requests []*mcpclient.Request
	for _, g := range s.guests {
		g.app.ask("settle")
	}
	for _, g := range s.guests {
		requests = append(requests, s.client.Begin("electron_click", on("#add", "sessionId", g.id)))
	}
	var last time.Duration
	for _, request := range requests {
		last = max(last, request.Sent.Sub(requests[0].Sent)+s.await("electron_click", request).Took)
	}
	for _, g := range s.guests {
		g.app.confirm(s.serial, "clickCount")
	}
	return ms(last)
}

func dialectRows(b *bench) {
	ourDriver := server{name: ours, launch: "start_app", stop: "stop_app", calls: driverCalls,
		command: func(set *peers.Set, _ int) *exec.Cmd { return set.Ours("--dialect", "electron-driver") }}
	// Ours is given a port outside the ranges in which the original looks, so that each has its own app.
	ourLaststance := server{name: ours, calls: laststanceCalls,
		command: func(set *peers.Set, port int) *exec.Cmd {
			return set.Ours("--dialect", "laststance", "--ports", fmt.Sprint(port))
		}}
	theirLaststance := server{name: laststance, port: peers.LaststancePort, calls: laststanceCalls,
		command: func(set *peers.Set, _ int) *exec.Cmd { return set.Laststance() }}
	for _, pair := range [][]server{{ourDriver, contenders()[2]}, {ourLaststance, theirLaststance}} {
		all := b.seats(smallPage, pair...)
		for _, j := range jobs() {
			if j.name == "click" && pair[1].name == laststance {
				j.sample = sampleUnhurriedClick
			}
			if slices.Contains([]string{"read", "click", "text"}, j.name) {
				b.raceJob(row{section: "Dialects, beside their originals", title: j.title, page: pair[1].name, times: 2, least: 3}, j, all)
			}
		}
		all.close()
	}
}

// sampleUnhurriedClick is for laststance's server, which drops a click that follows another too soon.
func sampleUnhurriedClick(s *seat, job string) float64 {
	time.Sleep(time.Until(s.lastClick.Add(1100 * time.Millisecond)))
	defer func() { s.lastClick = time.Now() }()
	return sampleClick(s, job)
}
