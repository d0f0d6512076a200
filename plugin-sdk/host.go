package sdk

import (
	"context"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/protocol"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// hostOf finds the connection in a context that stems from one of the plugin's
// handlers. context.WithoutCancel keeps it for work that outlasts the handler.
func hostOf(ctx context.Context) (*running, error) {
	r, ok := ctx.Value(runningKey{}).(*running)
	if !ok {
		return nil, tool.InternalError.Errorf("The host can only be reached with a context that stems from a plugin's handler.")
	}
	return r, nil
}

func request(ctx context.Context, method string, params, result any) error {
	r, err := hostOf(ctx)
	if err != nil {
		return err
	}
	takeCalledOn(ctx) // Any request may change what it says.
	return r.peer.Request(ctx, method, params, result)
}

// ServerOf tells a handler about the server that it runs for.
func ServerOf(ctx context.Context) Server {
	if r, err := hostOf(ctx); err == nil && r.server.Load() != nil {
		return *r.server.Load()
	}
	return Server{}
}

// Watch turns Observe and Guard on or off. Each is on from the start, and costs
// the server's calls nothing while it is off.
func Watch(ctx context.Context, watching Watching) error {
	return request(ctx, "watch", watching, nil)
}

// Dispatch runs a tool, by its full name, as if the agent had called it, and
// returns the reply envelope. A tool's failure is an envelope too: the error
// is for a request that was refused or cut short. It needs Needs.Dispatch.
func Dispatch(ctx context.Context, name string, args any) (envelope Raw, err error) {
	err = requestCall(ctx, "calls.dispatch", name, args, &envelope)
	return envelope, err
}

// Validate returns the *tool.Error that a call's name or arguments would meet,
// and runs nothing. It needs Needs.Dispatch.
func Validate(ctx context.Context, name string, args any) error {
	return requestCall(ctx, "calls.validate", name, args, nil)
}

func requestCall(ctx context.Context, method, name string, args, result any) error {
	encoded, err := codec.Marshal(args)
	if err != nil {
		return err
	}
	return request(ctx, method, protocol.ToolCall{Tool: name, Args: encoded}, result)
}
