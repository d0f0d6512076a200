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
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// closingTime is how long an app gets to close its inspector.
const closingTime = 2 * time.Second

// Inspector is Node's inspector in a main process: the way in when Electron ignores --require.
//
// The app closes it, and must go first: when both ends close at once, Node's inspector thread now and then
// crashes the app. Closing blocks the app until its last frame is answered, and TCP holds that frame back for
// 40 ms or more while an earlier one is unacknowledged. So the server's last command is one that gets no reply.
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
	endless, err := evaluate(ctx, node, "firstline", core, map[string]any{})
	if err != nil {
		return err
	}
	if err := node.Call(ctx, "Runtime.runIfWaitingForDebugger", nil, nil); err != nil && node.Conn().Err() == nil {
		return err
	}
	// This is never answered. It only carries the acknowledgement of the last reply.
	node.Send("Runtime.awaitPromise", map[string]string{"promiseObjectId": endless})
	select {
	case <-node.Conn().Done():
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
	if err := i.bootstrap(ctx, core, Channels{Calls: address}); err != nil {
		agent.Close()
		return nil, err
	}
	// The agent has connected, so the folder can go. How long to wait for its answers is the caller's to say.
	agent.Session().Send("agent.load", builtin("life", nil))
	return agent, nil
}

func (i Inspector) bootstrap(ctx context.Context, core string, channels Channels) error {
	node, err := i.dial(ctx)
	if err != nil {
		return err
	}
	defer node.Conn().Close()
	options := map[string]any{"file": core, "pid": i.PID, "channels": channels, "keepInspector": i.Keep}
	_, err = evaluate(ctx, node, "bootstrap", options, map[string]any{"includeCommandLineAPI": true, "awaitPromise": true})
	if i.Keep {
		return err
	}
	if tool.CDPDisconnected.Matches(err) {
		return nil // The app has closed its inspector, which is the script's last step.
	}
	select {
	case <-node.Conn().Done():
	case <-ctx.Done():
	case <-time.After(closingTime):
	}
	return err
}

func (i Inspector) dial(ctx context.Context) (*devtools.Session, error) {
	transport, err := devtools.Dial(ctx, i.URL)
	if err != nil {
		return nil, err
	}
	return devtools.NewConn(transport).Session(""), nil
}

// evaluate runs a script that is one function, and returns a handle to what it gave.
func evaluate(ctx context.Context, node *devtools.Session, name string, argument any, params map[string]any) (string, error) {
	encoded, err := codec.Marshal(argument)
	if err != nil {
		return "", err
	}
	params["expression"] = fmt.Sprintf("(%s)(%s)", script(name), encoded)
	var outcome devtools.Evaluation[codec.Raw]
	if err = node.Call(ctx, "Runtime.evaluate", params, &outcome); err == nil && outcome.Thrown != nil {
		message, _, _ := strings.Cut(outcome.Thrown.Exception.Description, "\n")
		return "", errors.New(message)
	}
	return outcome.Result.ObjectID, err
}
