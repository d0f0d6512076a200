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
	// PID is the process that the inspector of a running app must belong to.
	PID int
	// Keep leaves the inspector's port open, for an app that had opened it for itself.
	Keep bool
}

// LoadAtFirstLine lets an app that waits under --inspect-brk run, and has it load the core before its own code.
func (i Inspector) LoadAtFirstLine(ctx context.Context, core string) error {
	node, err := i.dial(ctx)
	if err != nil {
		return err
	}
	defer node.Conn().Close()
	if err := evaluate(ctx, node, "firstline", core, false); err != nil {
		return err
	}
	node.Send("Runtime.runIfWaitingForDebugger", nil)
	select {
	case <-node.Conn().Done(): // The app must go first: see hangUp.
	case <-ctx.Done():
	}
	return nil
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
		options := map[string]any{"file": core, "pid": i.PID, "channels": Channels{Calls: address}, "keepInspector": i.Keep}
		err = evaluate(ctx, node, "bootstrap", options, true)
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

// evaluate runs a script that is one function. Only a Node that has set itself up can give it the console's require.
func evaluate(ctx context.Context, node *devtools.Session, name string, argument any, withConsole bool) error {
	encoded, err := codec.Marshal(argument)
	if err != nil {
		return err
	}
	var outcome devtools.Evaluation[codec.Raw]
	err = node.Call(ctx, "Runtime.evaluate", map[string]any{
		"expression":            fmt.Sprintf("(%s)(%s)", script(name), encoded),
		"includeCommandLineAPI": withConsole,
	}, &outcome)
	if err == nil && outcome.Thrown != nil {
		message, _, _ := strings.Cut(outcome.Thrown.Exception.Description, "\n")
		return errors.New(message)
	}
	return err
}
