// Package launch starts Electron apps: it finds Electron, provides a display and a profile, opens the
// channels, explains a start that fails, and follows restarts.
// It imports link, mainagent, devtools, proctree, confine and the SDK's small packages.
package launch

import (
	"context"
	"errors"
	"os"
	"sync"

	"github.com/electron-stagewright/stagewright-go/core/internal/link"
	"github.com/electron-stagewright/stagewright-go/core/internal/mainagent"
	"github.com/electron-stagewright/stagewright-go/core/internal/proctree"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/confine"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// RunHelper does the work of a helper process and exits, if this process was started as one.
// The stand-in that dev servers start in place of Electron is the running program itself,
// so its main function must call this first.
func RunHelper() { runStandIn() }

// Config holds the server's options for all launches.
type Config struct {
	Root confine.Root
	// Headless uses a private display even when there is a real one.
	Headless bool
	// DefaultMain gives the app for a launch that names none.
	DefaultMain func() (string, error)
}

// Launcher starts apps. It makes nothing until the first launch.
type Launcher struct {
	config Config

	mu     sync.Mutex
	space  *workspace
	closed bool
}

// workspace is what the launches of one server share.
type workspace struct {
	dir      string
	core     string // the agent's file
	watchdog *proctree.Watchdog
	display  display
	profiles profiles
}

// New returns a launcher, which must be closed.
func New(config Config) *Launcher {
	RunHelper() // A program that embeds the server and did not call it must still not run twice.
	return &Launcher{config: config}
}

// Launch starts an app and returns as soon as it has a process. The context bounds only that.
func (l *Launcher) Launch(ctx context.Context, options Options) (*link.Link, error) {
	plan, err := l.config.plan(options)
	if err != nil {
		return nil, err
	}
	space, err := l.workspace()
	if err != nil {
		return nil, tool.LaunchFailed.Errorf("The server cannot prepare a launch: %v.", err)
	}
	r := &run{space: space, plan: plan}
	if r.profile, err = space.profiles.take(plan, r); err != nil {
		return nil, err
	}
	return r.begin(ctx)
}

func (l *Launcher) workspace() (*workspace, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed {
		return nil, errors.New("it is shutting down")
	}
	if l.space != nil {
		return l.space, nil
	}
	dir, err := os.MkdirTemp("", "stagewright-")
	if err != nil {
		return nil, err
	}
	space := &workspace{dir: dir, profiles: profiles{dir: dir}}
	if space.core, err = mainagent.WriteCore(dir); err == nil {
		space.watchdog, err = proctree.StartWatchdog(dir)
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	l.space = space
	return space, nil
}

// Close ends whatever still runs and removes all temporary files, the private profiles among them.
func (l *Launcher) Close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.space != nil && !l.closed {
		l.space.watchdog.Close()
	}
	l.closed = true
}
