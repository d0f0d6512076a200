package launch

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/electron-stagewright/stagewright-go/core/internal/link"
	"github.com/electron-stagewright/stagewright-go/core/internal/mainagent"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// LibrariesHint says how to get what Electron is linked against.
const LibrariesHint = "Install Electron's system libraries; on Debian and Ubuntu: apt-get install libgtk-3-0 libnss3 libgbm1 libasound2 " +
	"(libasound2t64 from Ubuntu 24.04)."

// SandboxHint says how to let the sandbox of an Electron work.
func SandboxHint(electron string) string {
	return fmt.Sprintf("Run sudo chown root %[1]q && sudo chmod 4755 %[1]q, or allow unprivileged user namespaces.",
		filepath.Join(filepath.Dir(electron), "chrome-sandbox"))
}

// startup is what the agent has told of an app's start.
type startup struct {
	changed chan struct{}

	mu      sync.Mutex
	trouble *mainagent.Trouble
}

func (s *startup) note(notice mainagent.Notice) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.trouble == nil || !s.trouble.Fatal {
		s.trouble = notice.Trouble // It is nil once the app has started.
	}
	select {
	case s.changed <- struct{}{}:
	default:
	}
}

func (s *startup) get() mainagent.Trouble {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.trouble == nil {
		return mainagent.Trouble{}
	}
	return *s.trouble
}

// AwaitStart implements [link.Origin].
func (a *instance) AwaitStart(ctx context.Context, wait func(context.Context) error) error {
	waiting, cancel := context.WithCancel(ctx)
	outcome := make(chan error, 1)
	var waiter sync.WaitGroup
	waiter.Go(func() { outcome <- wait(waiting) })
	err := a.judgeStart(ctx, outcome)
	cancel()
	waiter.Wait()
	if err != nil {
		_ = a.Kill()
		if tool.LaunchFailed.Matches(err) {
			return tool.AsError(err).Next(a.alternatives()...)
		}
		return err
	}
	a.run.restarting.Store(false)
	return nil
}

// alternatives suggests other ways to launch an app that failed because of how it was launched.
func (a *instance) alternatives() []string {
	plan, trouble := a.run.plan, a.startup.get()
	if code := a.Exit().Code; plan.packaged && trouble.Kind == "" && code != nil && *code == 0 {
		return []string{"If executablePath is a launcher that starts the app and exits, name the app's own executable. If the app runs already, quit it."}
	}
	unbuilt := trouble.Kind == "page" || strings.Contains(trouble.Message, "Unable to find Electron app")
	if plan.Main == "" || !unbuilt {
		return nil
	}
	for dir := range upFrom(plan.Main) {
		if pkg, err := ReadPackage(dir); err == nil {
			for _, script := range []string{"dev", "start"} {
				if line := pkg.Scripts[script]; line != "" && !strings.HasPrefix(line, "electron ") {
					return []string{fmt.Sprintf(`electron_launch {"script":%q,"cwd":%s}`, script, codec.AppendQuote(nil, dir))}
				}
			}
			break
		}
	}
	return nil
}

func (a *instance) judgeStart(ctx context.Context, outcome <-chan error) error {
	var dying <-chan time.Time
	var expired <-chan struct{} // The wait ends with ctx too, and may yet count that as success.
	var waitErr error
	for opened := false; ; {
		trouble := a.startup.get()
		if trouble.Fatal {
			a.tree.Kill() // Only then has all of its output been read.
			return explainTrouble(trouble).With("stderr", a.link.Output.Tail("stderr"))
		}
		// A window that shows an error page has not started, unless the app goes on to load another.
		if opened && trouble.Kind != "page" {
			return nil
		}
		select {
		case <-a.startup.changed:
		case <-a.exited:
			return a.explainExit()
		case <-expired:
			return a.explainTimeout(ctx)
		case waitErr = <-outcome:
			expired = ctx.Done()
			if opened = waitErr == nil; !opened {
				dying = time.After(2 * politeEnd) // The channels end before the exit is known, which says more.
			}
		case <-dying:
			return waitErr
		}
	}
}

func explainTrouble(trouble mainagent.Trouble) *tool.Error {
	message, _ := tool.Cut(trouble.Message, 2000)
	switch trouble.Kind {
	case "exception":
		stack, _ := tool.Cut(trouble.Stack, 4000)
		return tool.LaunchFailed.Errorf("The main process threw before it loaded a page: %s", message).With("stack", stack)
	case "lock":
		return tool.SingleInstanceLock.Errorf("Another instance of the app holds the single-instance lock of this profile.")
	case "deadlock":
		return tool.LaunchFailed.Errorf("The app awaits app.whenReady() at the top level of an ES module (%s), "+
			"but Electron becomes ready only when that module has finished.", message).Next("Use app.whenReady().then(…).")
	case "page":
		url, _ := tool.Cut(trouble.URL, 2000)
		return tool.LaunchFailed.Errorf("The app's page %s did not load: %s.", url, message).
			With("url", url).With("net_error", message).Next("Build the page, or launch with the script that starts its dev server.")
	case "agent":
		return tool.LaunchFailed.Errorf("The agent could not be loaded into the app: %s.", message)
	}
	return tool.LaunchFailed.Errorf("The app showed an error instead of a window: %s", message)
}

var missingLibrary = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:error while loading shared libraries|Library not loaded): ([^:\n]+)`)
})

var failedLoad = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`Failed to load URL: (.+) with error: (\w+)`)
})

func (a *instance) explainExit() error {
	exit, trouble := a.Exit(), a.startup.get()
	failure := tool.LaunchFailed.Errorf("The app %s before it opened a window.", ending(exit))
	said := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(exit.Stderr, phrase) })
	}
	library := missingLibrary().FindStringSubmatch(exit.Stderr)
	switch {
	case trouble.Kind != "" && trouble.Kind != "agent":
		failure = explainTrouble(trouble)
	case library != nil:
		failure = tool.LaunchFailed.Errorf("Electron needs the library %s, which is missing.", library[1]).
			With("missing_library", library[1]).Next(LibrariesHint)
	case said("SUID sandbox helper", "No usable sandbox", "Failed to move to new namespace"):
		failure = tool.LaunchFailed.Errorf("Chromium's sandbox cannot work on this machine, so Electron aborted.").Next(SandboxHint(a.run.plan.electron))
	case said("Missing X server", "cannot open display", "Failed to connect to Wayland display"):
		failure = tool.LaunchFailed.Errorf("Electron cannot open the display.").
			Next("Correct DISPLAY, or start the server with --headless.")
	}
	return exit.Describe(failure)
}

func ending(exit link.Exit) string {
	if exit.Code == nil {
		return "was ended by " + exit.Signal
	}
	return fmt.Sprintf("exited with code %d", *exit.Code)
}

// cancelled returns the cause if the caller gave up, and nil if time ran out.
func cancelled(ctx context.Context) error {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return nil
	}
	return context.Cause(ctx)
}

func (a *instance) explainTimeout(ctx context.Context) error {
	if err := cancelled(ctx); err != nil {
		return err
	}
	stderr := a.link.Output.Tail("stderr")
	if trouble := a.startup.get(); trouble.Kind != "" {
		return explainTrouble(trouble).With("stderr", stderr)
	}
	if failed := failedLoad().FindStringSubmatch(stderr); failed != nil && a.link.Agent == nil {
		return explainTrouble(mainagent.Trouble{Kind: "page", URL: failed[1], Message: failed[2]}).With("stderr", stderr)
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 300*time.Millisecond)
	defer cancel()
	why := "it is ready, but has loaded no page"
	switch state, err := a.state(ctx); {
	case errors.Is(err, errors.ErrUnsupported):
		why = "it has loaded no page"
	case err != nil:
		why = "its main process is busy or blocked"
	case !state.Ready:
		why = "it has not become ready, as happens while an ES module awaits something at its top level"
	}
	return tool.LaunchTimeout.Errorf("The app opened no window in time: %s.", why).With("stderr", stderr)
}
