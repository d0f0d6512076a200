package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"github.com/electron-stagewright/stagewright-go/e2e/mcpclient"
	"github.com/electron-stagewright/stagewright-go/e2e/peers"
)

// callLimit is how long any one call may take.
const callLimit = 12 * time.Second

var errTooSlow = fmt.Errorf("no answer in %v", callLimit)

// seat is a server with an app and a display of its own. It opens on first use, so that a row that
// was not chosen costs nothing, and again after a call or an app that never answered.
type seat struct {
	server
	b    *bench
	page string
	// launchArgs are added to the launch call.
	launchArgs A

	set      *peers.Set
	client   *mcpclient.Client
	app      *witness
	electron *exec.Cmd // when the benchmark started the app
	guests   []guest   // when the server has several apps
	// tag is in the environment of the server, and so of any daemon that it leaves.
	tag string
	// serial makes each sample's text new.
	serial int
	// baseline is the app of which the server has taken a first snapshot to diff against.
	baseline  *witness
	lastClick time.Time
	abandoned bool
}

type seats []*seat

func (b *bench) seats(page string, servers ...server) (all seats) {
	for _, s := range servers {
		if b.only.servers.has(s.name) {
			all = append(all, &seat{server: s, b: b, page: page})
		}
	}
	return all
}

// trials has each seat do the same.
func (all seats) trials(sample func(*seat) float64) (trials []trial) {
	for _, s := range all {
		trials = append(trials, trial{s.name, func() float64 { return sample(s) }})
	}
	return trials
}

func (all seats) close() {
	for _, s := range all {
		s.close()
	}
}

func (s *seat) display() *peers.Set {
	if s.set == nil {
		s.set = must(s.b.set.OnNewDisplay())
	}
	return s.set
}

// startServer starts the server alone, unless it is running.
func (s *seat) startServer() *seat {
	if s.client == nil {
		cmd := s.command(s.display(), s.debuggingPort())
		s.tag = fmt.Sprint("BENCH_SEAT=", time.Now().UnixNano())
		cmd.Env = append(cmd.Env, s.tag)
		s.client = must(mcpclient.Start(s.b.ctx, cmd))
	}
	return s
}

// ready has the server running and the app's page loaded.
func (s *seat) ready() *seat {
	if s.app != nil && s.app.lost {
		s.close()
	}
	if s.app != nil {
		return s.startServer()
	}
	if s.launch == "" {
		s.besideApp()
	} else {
		s.startServer().launchApp()
	}
	s.app.ask("settle")
	return s
}

// besideApp has the server running, and the app too, with a debugging port and by itself.
func (s *seat) besideApp() {
	if s.app == nil {
		s.startApp(fmt.Sprint("--remote-debugging-port=", s.debuggingPort()))
	}
	s.startServer()
}

func (s *seat) debuggingPort() int {
	if s.port == 0 {
		free := must(net.Listen("tcp", "127.0.0.1:0"))
		defer free.Close()
		s.port = free.Addr().(*net.TCPAddr).Port
	}
	return s.port
}

// startApp starts the app with no server's help.
func (s *seat) startApp(switches ...string) {
	s.app = s.b.newWitness(s.page)
	s.electron = s.display().Electron(append(switches, appMain())...)
	s.electron.Env = append(s.electron.Env, s.app.environ()...)
	check(s.electron.Start())
	s.app.ask("settle")
}

func (s *seat) launchApp() mcpclient.Result {
	app := s.b.newWitness(s.page)
	args := A{"main": appMain(), "env": app.env}
	if s.launch == "start_app" {
		args["cwd"], args["screenshotsDir"] = s.b.tempDir(), s.b.tempDir()
	}
	if s.name == floor {
		args["text"] = string(must(os.ReadFile("e2e/fixtures/bench/floor.js")))
	}
	for name, value := range s.launchArgs {
		if args[name] = value; value == nil {
			delete(args, name)
		}
	}
	result := s.do(s.launch, args)
	s.app = app
	return result
}

func (s *seat) stopApp() {
	if s.app != nil && s.electron == nil && s.client != nil {
		_ = attempt(func() { s.do(s.stop, nil) }) // closing the witness ends the app anyway
	}
	if s.app != nil {
		s.app.close()
		s.app = nil
	}
	if s.electron != nil {
		_ = s.electron.Process.Kill()
		_ = s.electron.Wait()
		s.electron = nil
	}
}

func (s *seat) close() {
	s.stopApp()
	for _, g := range s.guests {
		g.app.close()
	}
	s.guests = nil
	if s.client == nil {
		return
	}
	// Not every peer leaves when its input closes.
	for _, pid := range s.processes() {
		signal(pid, syscall.SIGTERM)
	}
	s.client.Close()
	s.client = nil
}

// abandon kills the server and the app, whose unfinished work would slow everyone else.
func (s *seat) abandon() {
	for _, pid := range s.family(true) {
		signal(pid, syscall.SIGKILL)
	}
	s.client.Close()
	s.client, s.abandoned = nil, true
	s.stopApp()
}

func signal(pid int, sig os.Signal) {
	if process, err := os.FindProcess(pid); err == nil {
		_ = process.Signal(sig)
	}
}

// do makes a call that has to succeed.
func (s *seat) do(tool string, args A) mcpclient.Result {
	if args == nil {
		args = A{}
	}
	return s.await(tool, s.client.Begin(tool, args))
}

func (s *seat) await(tool string, request *mcpclient.Request) mcpclient.Result {
	ctx, cancel := context.WithTimeout(s.b.ctx, callLimit)
	defer cancel()
	result, err := request.Result(ctx)
	if errors.Is(err, context.DeadlineExceeded) {
		s.abandon()
		err = errTooSlow
	}
	check(err)
	if result.Failed() {
		fail("%s: %.600s", tool, result.Text())
	}
	return result
}

// says fails unless a reply holds some text.
func says(result mcpclient.Result, text string) mcpclient.Result {
	if !strings.Contains(result.Text(), text) {
		fail("the reply lacks %q: %.300s", text, result.Text())
	}
	return result
}

func took(result mcpclient.Result) float64 { return ms(result.Took) }
