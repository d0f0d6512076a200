package mainagent

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/electron-stagewright/stagewright-go/core/internal/devtools"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
)

// closingTime is how long an app gets to close its inspector.
const closingTime = 2 * time.Second

// Inspector is Node's inspector in a main process: the way in when Electron ignores --require.
type Inspector struct {
	URL string
	// PID, if not 0, is the process that the inspector must belong to.
	PID int
	// Keep leaves the inspector's port open, for an app that had opened it for itself.
	Keep bool
}

// LoadAtFirstLine loads the core into an app that waits under --inspect-brk, and lets the app run.
// It returns only after [Agent.Start].
func (i Inspector) LoadAtFirstLine(ctx context.Context, core string) error {
	node, err := i.dial(ctx)
	if err != nil {
		return err
	}
	defer node.Conn().Close() // This also resumes the app.
	paused, cancel := node.Subscribe("Debugger.paused")
	defer cancel()
	node.Send("Debugger.enable", nil)
	node.Send("Runtime.runIfWaitingForDebugger", nil)
	select {
	case <-paused:
		return i.bootstrap(ctx, node, core, nil)
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// Inject loads the agent into a running app.
func (i Inspector) Inject(ctx context.Context) (*Agent, error) {
	dir, err := os.MkdirTemp("", "stagewright-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	core, err := WriteCore(dir)
	if err != nil {
		return nil, err
	}
	calls, address, err := Listen(dir)
	if err != nil {
		return nil, err
	}
	agent := &Agent{conn: devtools.NewConn(devtools.Pipe(calls, calls))}
	node, err := i.dial(ctx)
	if err == nil {
		err = i.bootstrap(ctx, node, core, &Channels{Calls: address})
		i.hangUp(ctx, node.Conn())
	}
	if err == nil {
		err = agent.Load(ctx, builtin("life", nil))
	}
	if err != nil {
		agent.Close()
		return nil, err
	}
	return agent, nil
}

// hangUp lets an app that is closing its inspector go first. When both ends close
// at once, Node's inspector thread now and then crashes the app.
func (i Inspector) hangUp(ctx context.Context, conn *devtools.Conn) {
	defer conn.Close()
	if !i.Keep {
		select {
		case <-conn.Done():
		case <-ctx.Done():
		case <-time.After(closingTime):
		}
	}
}

func (i Inspector) dial(ctx context.Context) (*devtools.Session, error) {
	transport, err := devtools.Dial(ctx, i.URL)
	if err != nil {
		return nil, err
	}
	return devtools.NewConn(transport).Session(""), nil
}

func (i Inspector) bootstrap(ctx context.Context, node *devtools.Session, core string, channels *Channels) error {
	options, err := codec.Marshal(map[string]any{"file": core, "pid": i.PID, "channels": channels, "keepInspector": i.Keep})
	if err != nil {
		return err
	}
	var outcome struct {
		Thrown *struct {
			Exception struct {
				Description string `json:"description"`
			} `json:"exception"`
		} `json:"exceptionDetails"`
	}
	err = node.Call(ctx, "Runtime.evaluate", map[string]any{
		"expression":            fmt.Sprintf("(%s)(%s)", script("bootstrap"), options),
		"includeCommandLineAPI": true,
	}, &outcome)
	if err == nil && outcome.Thrown != nil {
		message, _, _ := strings.Cut(outcome.Thrown.Exception.Description, "\n")
		return errors.New(message)
	}
	return err
}
