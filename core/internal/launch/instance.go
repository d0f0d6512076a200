package launch

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/electron-stagewright/stagewright-go/core/internal/devtools"
	"github.com/electron-stagewright/stagewright-go/core/internal/link"
	"github.com/electron-stagewright/stagewright-go/core/internal/mainagent"
	"github.com/electron-stagewright/stagewright-go/core/internal/proctree"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// instance is one process of a launched app.
type instance struct {
	run     *run
	command command
	standIn *request // nil unless a dev server asked for it
	link    *link.Link
	tree    *proctree.Tree
	exited  chan struct{}
	startup startup

	relaunch atomic.Pointer[mainagent.Relaunch]
	// life ends when the instance is ended on purpose, so that nothing may follow it.
	life      context.Context
	abandon   context.CancelFunc
	following sync.Mutex
}

func spawn(ctx context.Context, r *run, c command, standIn *request) (*instance, error) {
	a := &instance{run: r, command: c, standIn: standIn, exited: make(chan struct{})}
	a.life, a.abandon = context.WithCancel(context.Background())
	a.startup.changed = make(chan struct{}, 1)
	a.link = &link.Link{
		Transport: link.Pipe, Mode: "development", RuntimeSource: r.plan.source,
		Process: a, Origin: a, Output: &link.Output{},
	}
	cmd := exec.Command(r.plan.electron)
	cmd.Dir, cmd.Env = c.Dir, slices.Clone(c.Env)
	flags, err := a.prepare(ctx, cmd)
	if err != nil {
		return nil, err
	}
	var inspector <-chan string
	if r.plan.packaged {
		a.link.Mode = "packaged"
		inspector = a.overhear()
	}
	stdout, stderr := a.link.Output.Writer("stdout"), a.link.Output.Writer("stderr")
	cmd.Stdout, cmd.Stderr = stdout, stderr

	var ch channels
	if err = ch.open(cmd); err == nil {
		flags = slices.Concat(ch.flags, flags)
		cmd.Args = slices.Concat(cmd.Args, flags, c.Args)
		cmd.Env = append(cmd.Env, ch.address.Env())
		a.tree, err = r.space.watchdog.Start(cmd)
	}
	closeAll(ch.theirs)
	if err != nil {
		closeAll(ch.ours)
		return nil, tool.LaunchFailed.Errorf("The app cannot be started: %v.", err).With("exit_code", nil).With("signal", nil)
	}
	a.link.PID, a.link.CDP = a.tree.PID(), devtools.NewConn(ch.cdp)
	a.link.Agent = mainagent.Launched(ch.calls, ch.asks, mainagent.Boot{Flags: flags, AppData: r.profile.appData, Notify: a.notify})
	go a.watch(stdout, stderr)
	if r.plan.packaged {
		a.reachMain(ctx, inspector)
	}
	return a, nil
}

// prepare sets the display and the profile up, and returns the flags that go before the app's own arguments.
// Of two that have the same name Chromium takes the last, so the app's own win.
func (a *instance) prepare(ctx context.Context, cmd *exec.Cmd) ([]string, error) {
	plan, space := a.run.plan, a.run.space
	flags := plan.credentialFlags()
	if NeedsXvfb(plan.headless, func(key string) string { return variable(cmd.Env, key) }) {
		env, err := space.display.environment(ctx, space)
		if err != nil {
			return nil, err
		}
		cmd.Env = append(cmd.Env, env...)
		flags = append(flags, "--ozone-platform=x11")
		// Xvfb has no GPU, and Chromium starts several processes in turn to find that out.
		if !slices.ContainsFunc(a.command.Args, func(arg string) bool {
			return matches(arg, "--use-gl*", "--use-angle*", "--enable-gpu", "--ignore-gpu-blocklist")
		}) {
			flags = append(flags, "--disable-gpu")
		}
	}
	if runtime.GOOS == "linux" && os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox") // Chromium refuses to run its sandbox as root.
	}
	if profile := a.run.profile; profile.userData != "" {
		flags = append(flags, "--user-data-dir="+profile.userData)
		if plan.inspectOff && runtime.GOOS == "linux" {
			cmd.Env = append(cmd.Env, "XDG_CONFIG_HOME="+profile.appData) // With no agent, only this moves appData.
		}
	}
	switch {
	case !plan.packaged:
		flags = append(flags, "--require", space.core)
	case !plan.inspectOff:
		// The address is printed to us alone, not served to whoever finds the port.
		flags = append(flags, "--inspect-brk=127.0.0.1:0", "--inspect-publish-uid=stderr")
	}
	return flags, nil
}

// watch owns the instance until its process has ended.
func (a *instance) watch(stdout, stderr *link.LineWriter) {
	if a.standIn != nil {
		select {
		case <-a.tree.Exited():
		case <-a.standIn.gone: // The dev server killed what it takes for Electron.
			a.link.CDP.Close() // That is a polite request to quit.
			select {
			case <-a.tree.Exited():
			case <-time.After(politeEnd):
				a.tree.Kill()
			}
		}
	}
	<-a.tree.Exited()
	stdout.Flush()
	stderr.Flush()
	if a.standIn == nil && a.relaunch.Load() == nil {
		a.run.space.profiles.release(a.run.profile, a.run)
	}
	close(a.exited)
}

func (a *instance) notify(notice mainagent.Notice) {
	switch {
	case notice.Relaunch != nil:
		// Another program, such as an updater, is not the app that was launched: the session just ends.
		if path := notice.Relaunch.ExecPath; path == "" || sameFile(path, a.run.plan.electron) {
			a.relaunch.Store(notice.Relaunch)
		}
	case notice.LockedIn != "":
		// On Unix the lock is a socket in a temporary folder of its own, which a killed app leaves behind.
		socket, err := os.Readlink(filepath.Join(notice.LockedIn, "SingletonSocket"))
		if dir := filepath.Dir(socket); err == nil && strings.HasPrefix(filepath.Base(dir), "scoped_dir") {
			a.tree.MayLeave(dir)
		}
	default:
		a.startup.note(notice)
	}
}

// Exited implements [link.Process].
func (a *instance) Exited() <-chan struct{} { return a.exited }

// Exit implements [link.Process].
func (a *instance) Exit() link.Exit { return exitOf(a.tree, a.link.Output) }

func exitOf(tree *proctree.Tree, output *link.Output) link.Exit {
	code, signal := tree.Status()
	exit := link.Exit{Signal: signal, Stderr: output.Tail("stderr")}
	if signal == "" {
		exit.Code = &code
	}
	return exit
}

// state asks the main process, which may be too busy to answer.
func (a *instance) state(ctx context.Context) (mainagent.State, error) {
	if a.link.Agent == nil {
		return mainagent.State{}, errors.ErrUnsupported
	}
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	return a.link.Agent.State(ctx)
}

func sameFile(a, b string) bool {
	first, err1 := os.Stat(a)
	second, err2 := os.Stat(b)
	return err1 == nil && err2 == nil && os.SameFile(first, second)
}

// variable reads an environment list, in which the last entry for a key counts.
func variable(env []string, key string) string {
	for _, entry := range slices.Backward(env) {
		if value, ok := strings.CutPrefix(entry, key+"="); ok {
			return value
		}
	}
	return ""
}

func withoutVariables(env []string, patterns ...string) []string {
	return slices.DeleteFunc(env, func(entry string) bool {
		key, _, _ := strings.Cut(entry, "=")
		return matches(strings.ToUpper(key), patterns...)
	})
}
