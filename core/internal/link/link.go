// Package link is what every way into an app yields: its two channels, and control over its end.
// Launch and connect make links; session uses them. It imports mainagent, devtools and tool.
package link

import (
	"context"
	"time"

	"github.com/electron-stagewright/stagewright-go/core/internal/devtools"
	"github.com/electron-stagewright/stagewright-go/core/internal/mainagent"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// The transports.
const (
	Pipe     = "pipe"
	CDP      = "cdp"
	Injector = "injector"
)

// vetoGrace is for an app that vetoes a quit only until its pages have saved, which the agent cannot see.
const vetoGrace = 2 * time.Second

// Link reaches one run of one app. Close it when the session is done with it, whatever happened.
type Link struct {
	Transport string
	// PID is 0 if the process is not known.
	PID int
	// CDP is a connection to the browser.
	CDP *devtools.Conn
	// Agent is nil if the main process cannot be reached, and NoAgent then says why.
	Agent   *mainagent.Agent
	NoAgent string
	// Mode (development or packaged) and RuntimeSource (explicit, project or default) are set for launches.
	Mode, RuntimeSource string
	Process
	// Origin is nil for an app that the server did not start.
	Origin Origin
	Output *Output
}

// Process is the app's process.
type Process interface {
	// Exited is closed when the app has ended.
	Exited() <-chan struct{}
	// Exit says how, once Exited is closed.
	Exit() Exit
	// Kill ends the app, its children and its dev server at once, and waits for that.
	Kill() error
	// Release kills what was launched, and lets go of what was not.
	Release()
}

// Exit is how an app ended. Of an app that the server did not start, nothing is known.
type Exit struct {
	Code   *int
	Signal string
	Stderr string
}

// Describe adds the exit to a failure's details.
func (e Exit) Describe(failure *tool.Error) *tool.Error {
	var signal any
	if e.Signal != "" {
		signal = e.Signal
	}
	return failure.With("exit_code", e.Code).With("signal", signal).With("stderr", e.Stderr)
}

// Profile is where an app keeps its data.
type Profile struct {
	Mode string `json:"mode"`
	Dir  string `json:"dir,omitzero"`
}

// Origin is the launch that a link came from. See the methods of [Link].
type Origin interface {
	AwaitStart(ctx context.Context, wait func(context.Context) error) error
	Profile(ctx context.Context) Profile
	Next(ctx context.Context) (*Link, error)
	Again(ctx context.Context) (*Link, error)
}

// OnOutput hears the main process's output, beginning with the latest lines from before the call.
func (l *Link) OnOutput(listener func(Line)) {
	if l.Output != nil {
		l.Output.Listen(listener)
	}
}

// AwaitStart runs wait, which waits for the first window. If a launched app fails to start,
// wait's context ends, the app is killed, and the error gives the cause.
func (l *Link) AwaitStart(ctx context.Context, wait func(context.Context) error) error {
	if l.Origin == nil {
		return wait(ctx)
	}
	return l.Origin.AwaitStart(ctx, wait)
}

// Profile gives the folder that a launched app really uses.
func (l *Link) Profile(ctx context.Context) Profile {
	if l.Origin == nil {
		return Profile{Mode: "app"}
	}
	return l.Origin.Profile(ctx)
}

// Next waits for the app's exit and returns its successor: the app after app.relaunch,
// or after a dev server restarted it. With no successor it returns nil.
func (l *Link) Next(ctx context.Context) (*Link, error) {
	if l.Origin == nil {
		return nil, nil
	}
	return l.Origin.Next(ctx)
}

// Again launches the app anew with the same options and profile. Call it after Stop and before Close.
func (l *Link) Again(ctx context.Context) (*Link, error) {
	if l.Origin == nil {
		return nil, tool.TransportUnsupported.Errorf("The server did not launch this app, so it cannot restart it.").
			With("transport", l.Transport).With("capability", "restart")
	}
	return l.Origin.Again(ctx)
}

// Stop asks the app to quit, and kills it when ctx ends or soon after it vetoes the quit.
func (l *Link) Stop(ctx context.Context) (escalated bool, err error) {
	ctx, giveUp := context.WithCancel(ctx)
	defer giveUp()
	if l.Agent == nil {
		l.CDP.Session("").Send("Browser.close", nil) // It is never answered.
	} else {
		go func() {
			if l.Agent.Quit(ctx) {
				time.AfterFunc(vetoGrace, giveUp)
			}
		}()
	}
	select {
	case <-l.Exited():
	case <-ctx.Done():
		escalated = true
	}
	// After a polite exit this only ends the dev server, and keeps a relaunch from being followed.
	return escalated, l.Kill()
}

// Abandon is Close without a wait for an app that may not answer. It unhooks itself when it sees the channel end.
func (l *Link) Abandon() {
	if l.Origin == nil && l.Agent != nil {
		l.Agent.Close()
	}
	l.Close()
}

// Close kills a launched app. Any other is left running and unhooked.
func (l *Link) Close() {
	l.Release()
	l.CDP.Close()
	if l.Agent != nil {
		l.Agent.Close()
	}
}
