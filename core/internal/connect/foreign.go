package connect

import (
	"context"
	"os"
	"time"

	"github.com/electron-stagewright/stagewright-go/core/internal/link"
	"github.com/electron-stagewright/stagewright-go/core/internal/proctable"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// foreign is the process of an app that the server did not start. It implements [link.Process].
type foreign struct {
	link    *link.Link
	app     *electron // nil when the pid is not known
	exited  chan struct{}
	release context.CancelFunc
}

// watch takes the end of the connection for the app's exit, and confirms that where it knows the pid.
func watch(l *link.Link, app *electron) *foreign {
	life, release := context.WithCancel(context.Background())
	f := &foreign{link: l, app: app, exited: make(chan struct{}), release: release}
	go func() {
		ticks := time.NewTicker(200 * time.Millisecond)
		defer ticks.Stop()
		disconnected := l.CDP.Done()
		for {
			select {
			case <-life.Done():
			case <-disconnected:
				disconnected = nil
				ticks.Reset(10 * time.Millisecond)
			case <-ticks.C: // The app's children may have inherited the connection.
			}
			if life.Err() != nil {
				return
			}
			if app == nil && disconnected == nil || app != nil && !proctable.Alive(l.PID) {
				close(f.exited)
				return
			}
		}
	}()
	return f
}

func (f *foreign) Exited() <-chan struct{} { return f.exited }

func (f *foreign) Exit() link.Exit { return link.Exit{} }

func (f *foreign) Kill() error {
	select {
	case <-f.exited:
		return nil
	default:
	}
	if f.app == nil {
		return tool.TransportUnsupported.Errorf("The app is still running, and without its pid it cannot be killed.").
			With("transport", f.link.Transport).With("capability", "kill").Next("Detach, then attach again with pid.")
	}
	for _, pid := range proctable.ReadTree().Family(f.app.pid) {
		if process, err := os.FindProcess(pid); err == nil {
			_ = process.Kill() // It may have ended with its parent.
			_ = process.Release()
		}
	}
	select {
	case <-f.exited:
		return nil
	case <-time.After(5 * time.Second):
		return tool.AppUnresponsive.Errorf("Process %d is still running after it was killed.", f.link.PID).With("process", "main")
	}
}

// Release waits a moment for the hooks to be gone. A busy app removes them when it sees the channel close.
func (f *foreign) Release() {
	f.release()
	if f.link.Agent != nil {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		_ = f.link.Agent.UnloadAll(ctx)
	}
}
