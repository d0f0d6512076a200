// Package soak runs random sequences of calls and faults against a model, and long runs against
// limits on growth. They are short by default; SOAK=1 makes them long, and SOAK_SEED is the model's first seed.
package soak

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"github.com/shirou/gopsutil/v4/process"

	"github.com/electron-stagewright/stagewright-go/e2e/harness"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/schema"
)

type A = harness.A

func scaled(quick, long int) int {
	if os.Getenv("SOAK") != "" {
		return long
	}
	return quick
}

// known is a ref, and the message that it stood for when it was handed out.
type known struct {
	ref  int
	mail string
}

// model is what must be true of the app, whatever the server says.
type model struct {
	t        *testing.T
	s        *harness.Server
	app      *harness.App
	random   *rand.Rand
	envelope *schema.Checker

	seen             []string
	refs             []known
	covered, crashed bool
	// current is set while the last refs handed out must all work.
	current bool
	opened  int
}

// call accepts a success if "" is among the outcomes, and a failure if its code is.
func (m *model) call(tool string, args A, outcomes ...string) harness.Reply {
	m.t.Helper()
	reply := m.s.Call(tool, args)
	if _, issues := m.envelope.Exact([]byte(reply.Text())); issues != nil || !slices.Contains(outcomes, reply.Str("code")) {
		m.t.Fatalf("%s %v should end in one of %q: %s %v", tool, args, outcomes, reply.Text(), issues)
	}
	return reply
}

// expect checks that the app has seen this, and nothing but what was expected before.
func (m *model) expect(line string) {
	m.t.Helper()
	m.seen = append(m.seen, line)
	m.app.SawOnly(m.seen...)
}

func (m *model) menu(item string) {
	m.t.Helper()
	m.call("electron_menu", A{"path": []string{"Do", item}}, "")
	m.expect("done")
}

// onPage is call for a tool that needs the page.
func (m *model) onPage(tool string, args A, outcomes ...string) (harness.Reply, bool) {
	m.t.Helper()
	if m.crashed {
		outcomes = []string{"RENDERER_CRASHED"}
	}
	reply := m.call(tool, args, outcomes...)
	return reply, !reply.Failed()
}

func (m *model) look() {
	if m.random.IntN(2) == 0 {
		m.onPage("electron_snapshot", A{"format": "text", "since": "last"}, "")
	}
	reply, ok := m.onPage("electron_find", A{"role": "button"}, "")
	if !ok {
		return
	}
	for _, match := range reply.Want("count", 6).List("matches") {
		m.refs = append(m.refs, known{match.Int("ref"), regexp.MustCompile(`Mail\d+`).FindString(match.Str("row"))})
	}
	// A ref that has just been handed out for another message stands for that one now.
	older, latest := m.refs[:len(m.refs)-6], slices.Clone(m.refs[len(m.refs)-6:])
	older = slices.DeleteFunc(older, func(old known) bool {
		return slices.ContainsFunc(latest, func(k known) bool { return k.ref == old.ref })
	})
	m.refs, m.current = append(older[max(0, len(older)-12):], latest...), true
}

func (m *model) click() {
	if m.refs == nil {
		return
	}
	at := m.random.IntN(len(m.refs))
	target, outcomes := m.refs[at], []string{""}
	if m.covered {
		outcomes = []string{"ELEMENT_NOT_VISIBLE"}
	}
	if !m.current || at < len(m.refs)-6 {
		outcomes = append(outcomes, "REF_NOT_FOUND", "SELECTOR_NO_MATCH")
	}
	args := A{"ref": target.ref, "timeoutMs": 0}
	if len(outcomes) == 1 && !m.covered {
		delete(args, "timeoutMs")
	}
	if _, ok := m.onPage("electron_click", args, outcomes...); ok {
		m.expect("opened " + target.mail)
		m.opened++
	}
}

func (m *model) change(item string) {
	if !m.crashed {
		m.menu(item)
		m.current = false
		m.covered = m.covered != (item == "Cover")
	}
}

func (m *model) reload() {
	m.menu("Reload")
	m.covered, m.crashed, m.current = false, false, false
}

func (m *model) crash() {
	if m.crashed {
		return
	}
	waiting := m.s.Go("electron_wait_for_selector", A{"selector": "#never", "timeoutMs": 30_000})
	m.menu("Crash")
	waiting.Reply().Fail("RENDERER_CRASHED")
	m.crashed = true
}

// cancel gives up on a click that waits for a cover to lift, and then lifts it.
func (m *model) cancel() {
	if m.covered && !m.crashed {
		pending := m.s.Go("electron_click", A{"selector": "button >> nth=0", "timeoutMs": 30_000})
		m.call("electron_exists", A{"selector": "#cover"}, "")
		pending.Cancel()
		m.change("Cover")
	}
}

func (m *model) ask() {
	m.call("electron_menu", A{"path": []string{"Do", "Ask"}}, "")
	m.call("electron_click", A{"selector": "button >> nth=0"}, "DIALOG_OPEN", "RENDERER_CRASHED")
	m.call("electron_dialog_answer", A{"button": "Yes"}, "")
	m.expect("answered 1")
}

func (m *model) step() {
	steps := []func(){
		m.look, m.look, m.look, m.look, m.click, m.click, m.click, m.click, m.click, m.click, m.click, m.click, m.cancel, m.cancel, m.ask, m.reload,
		func() { m.change([]string{"Rebuild", "Recycle", "Clone"}[m.random.IntN(3)]) },
		func() { m.change([]string{"Rebuild", "Recycle", "Clone", "Cover"}[m.random.IntN(4)]) },
		func() { m.onPage("electron_click", A{"selector": "text=Open", "timeoutMs": 0}, "AMBIGUOUS_TARGET") },
		func() { []func(){m.crash, func() { m.menu("Other") }}[m.random.IntN(2)]() },
	}
	if m.crashed && m.random.IntN(3) == 0 {
		steps = []func(){m.reload}
	}
	steps[m.random.IntN(len(steps))]()
}

func descendants(pid int32) (all []*process.Process) {
	children, _ := (&process.Process{Pid: pid}).Children() // One that has just ended has none.
	for _, child := range children {
		all = append(append(all, child), descendants(child.Pid)...)
	}
	return all
}

func TestNoSequenceOfFaultsMakesACallHangOrLie(t *testing.T) {
	document, err := os.ReadFile(filepath.Join(harness.Root(), "schemas", "envelope.schema.json"))
	if err != nil {
		t.Fatal(err)
	}
	envelope, err := schema.Compile(document)
	if err != nil {
		t.Fatal(err)
	}
	first, _ := strconv.ParseUint(os.Getenv("SOAK_SEED"), 10, 32) // Unset is 0.
	for seed := first; seed < first+uint64(scaled(2, 10)); seed++ {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			// Sockets are made in it, so its path must be short.
			temp, err := os.MkdirTemp("", "soak")
			if err != nil {
				t.Fatal(err)
			}
			defer os.RemoveAll(temp)
			cmd := exec.Command(harness.Binary())
			cmd.Env = append(os.Environ(), "TMPDIR="+temp)
			s := harness.StartCmd(t, cmd)
			m := &model{t: t, s: s, app: s.Launch("soak/inbox.js"), random: rand.New(rand.NewPCG(seed, 0)), envelope: envelope}
			for range scaled(200, 1000) {
				m.step()
			}
			m.reload()
			if m.opened < 10 {
				t.Errorf("only %d clicks landed, which proves little", m.opened)
			}

			started := descendants(int32(cmd.Process.Pid))
			s.Close()
			harness.Eventually(t, "every process and temporary file is gone", func() bool {
				files, _ := os.ReadDir(temp)
				return len(started) > 0 && len(files) == 0 && !slices.ContainsFunc(started, func(p *process.Process) bool {
					status, err := p.Status()
					return err == nil && status[0] != process.Zombie
				})
			})
		})
	}
}
