package sdk

import (
	"context"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/protocol"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

const progressGap = 10 * time.Millisecond

// running is a plugin with a host. It serves that host's requests and notices.
type running struct {
	plugin Plugin
	peer   *protocol.Peer
	server atomic.Pointer[Server]
	// needsTeardown is set from the end of Setup to the start of Teardown.
	needsTeardown atomic.Bool
	lastHook      atomic.Uint64
	// hooks holds each *Installed under its number.
	hooks sync.Map
}

type runningKey struct{}

func (r *running) Request(ctx context.Context, method string, body codec.Raw) (result any, err error) {
	defer r.survive(&err)
	switch method {
	case "describe":
		return r.plugin.Manifest(), nil
	case "setup":
		return protocol.Handle(ctx, body, r.setup)
	case "call":
		return protocol.Handle(ctx, body, r.call)
	case "guard":
		return protocol.Handle(ctx, body, r.guard)
	case "sessionEnded":
		return protocol.Handle(ctx, body, r.sessionEnded)
	case "teardown":
		return nil, r.teardown(ctx)
	}
	return nil, tool.NotImplemented.Errorf("The plugin %s does not know the request %q.", r.plugin.Name, method)
}

func (r *running) Notice(ctx context.Context, method string, body codec.Raw) {
	defer r.survive(new(error))
	switch method {
	case "observe":
		var call Call
		if codec.Unmarshal(body, &call) == nil && r.plugin.Observe != nil {
			r.plugin.Observe(ctx, call)
		}
	case "event":
		var event Event
		if codec.Unmarshal(body, &event) != nil {
			return
		}
		if found, ok := r.hooks.Load(event.Hook); ok {
			if hook, _ := found.(*Installed); hook.onEvent != nil {
				hook.onEvent(ctx, event)
			}
		}
	}
}

// survive turns a panic into the failure of one call. The plugin may share its
// process with the server, and holds state that its other tools need.
func (r *running) survive(err *error) {
	if value := recover(); value != nil {
		fmt.Fprintf(os.Stderr, "panic in the plugin %s: %v\n%s", r.plugin.Name, value, debug.Stack())
		*err = tool.PluginCrashed.Errorf("The plugin %s panicked: %v", r.plugin.Name, value)
	}
}

func (r *running) setup(ctx context.Context, setup protocol.Setup) (any, error) {
	r.server.Store(&setup.Server)
	if into := r.plugin.Config.into; into != nil {
		if codec.Unmarshal(setup.Config, into) != nil {
			// The decoder's own message would quote the value.
			return nil, tool.PluginConfigInvalid.Errorf("Its config holds a number out of range. Correct --plugin-config %s=<json>.", r.plugin.Name).
				With("plugin", r.plugin.Name)
		}
	}
	if r.plugin.Setup != nil {
		if err := r.plugin.Setup(ctx); err != nil {
			return nil, err
		}
	}
	r.needsTeardown.Store(true)
	return struct{}{}, nil
}

func (r *running) teardown(ctx context.Context) (err error) {
	defer r.survive(&err)
	if r.needsTeardown.Swap(false) && r.plugin.Teardown != nil {
		return r.plugin.Teardown(ctx)
	}
	return nil
}

func (r *running) call(ctx context.Context, call protocol.ToolCall) (any, error) {
	i := slices.IndexFunc(r.plugin.Tools, func(t tool.Tool) bool { return t.Name == call.Tool })
	if i < 0 {
		return nil, tool.BadArgument.Errorf("The plugin %s has no tool %q.", r.plugin.Name, call.Tool)
	}
	if call.Progress {
		// Unthinned, a report for each item of a long loop would overfill the connection and end it.
		cause, thinned := ctx, &rate.Sometimes{Interval: progressGap}
		ctx = tool.WithProgress(ctx, func(done, total float64, message string) {
			thinned.Do(func() {
				_ = r.peer.Notify(cause, "progress", protocol.Progress{Done: done, Total: total, Message: message}) // Progress is a courtesy.
			})
		})
	}
	if call.Session != nil {
		ctx = withCalledOn(ctx, *call.Session)
	}
	result, err := r.plugin.Tools[i].Handler(ctx, call.Args)
	if tool.TransportUnsupported.Matches(err) && r.plugin.Unsupported.Name != "" {
		failure := *tool.AsError(err)
		failure.Code = r.plugin.Unsupported
		return nil, &failure
	}
	return result, err
}

func (r *running) guard(ctx context.Context, call Call) (any, error) {
	if r.plugin.Guard == nil {
		return struct{}{}, nil
	}
	return struct{}{}, r.plugin.Guard(ctx, call)
}

func (r *running) sessionEnded(ctx context.Context, end SessionEnd) (any, error) {
	r.hooks.Range(func(number, found any) bool {
		if hook, _ := found.(*Installed); hook.session.ID == end.SessionID {
			r.hooks.Delete(number)
		}
		return true
	})
	if r.plugin.SessionEnded != nil {
		r.plugin.SessionEnded(ctx, end)
	}
	return struct{}{}, nil
}
