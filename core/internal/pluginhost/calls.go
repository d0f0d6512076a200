package pluginhost

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/electron-stagewright/stagewright-go/core/internal/dispatch"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/protocol"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// guardLimit is how long a guard may hold a call up.
const guardLimit = 5 * time.Second

var errSlowGuard = errors.New("its guard did not answer within 5 s")

// tools are the plugin's tools as the dispatcher sees them.
func (p *plugin) tools() []tool.Tool {
	tools := make([]tool.Tool, len(p.manifest.Tools))
	for i, declared := range p.manifest.Tools {
		inSession := sync.OnceValue(func() bool { return takesSession(declared.InputSchema) })
		tools[i] = tool.Tool{
			Name: p.manifest.ToolName(declared.Name), Description: declared.Description,
			Kind: declared.Kind, EvalTarget: declared.EvalTarget,
			Input: func() codec.Raw { return declared.InputSchema },
			Handler: func(ctx context.Context, args codec.Raw) (any, error) {
				return p.call(ctx, declared.Name, args, inSession())
			},
		}
	}
	return tools
}

func takesSession(input codec.Raw) bool {
	var schema struct {
		Properties map[string]codec.Raw `json:"properties"`
	}
	return codec.Unmarshal(input, &schema) == nil && schema.Properties["sessionId"] != nil
}

func (p *plugin) call(ctx context.Context, name string, args codec.Raw, inSession bool) (any, error) {
	l, err := p.running(ctx)
	if err != nil {
		return nil, err
	}
	call := protocol.ToolCall{Tool: name, Args: args, Progress: tool.WantsProgress(ctx)}
	if inSession {
		call.Session = l.broker.Load().CalledOn(ctx, args)
	}
	var result codec.Raw
	if err := l.request(ctx, "call", call, &result); err != nil {
		return nil, p.failure(ctx, err)
	}
	return result, nil
}

// failure turns the error of a request into what the caller is told.
func (p *plugin) failure(ctx context.Context, err error) error {
	if death, died := errors.AsType[*deathError](err); died {
		return p.crashed("ended during the call: %s", death.how)
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return p.manifest.Published(tool.AsError(err))
}

// watch subscribes the plugin to calls, or unsubscribes it. A guard outlasts
// the life that asked for it, so that a plugin's death opens no gate.
func (p *plugin) watch(l *life, watching protocol.Watching) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !l.alive() {
		return
	}
	toggle(&p.unobserve, watching.Observe, func() func() { return p.services.Dispatcher.Observe(l.observe) })
	toggle(&p.unguard, watching.Guard, func() func() { return p.services.Dispatcher.Guard(p.guard) })
}

func toggle(unsubscribe *func(), on bool, subscribe func() func()) {
	switch {
	case on && *unsubscribe == nil:
		*unsubscribe = subscribe()
	case !on && *unsubscribe != nil:
		(*unsubscribe)()
		*unsubscribe = nil
	}
}

func (p *plugin) stopObserving() {
	p.mu.Lock()
	defer p.mu.Unlock()
	toggle(&p.unobserve, false, nil)
}

func (p *plugin) guarding() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.unguard != nil
}

func (l *life) observe(call *dispatch.Call) {
	seen := describe(call)
	seen.FinishedAt, seen.Result = call.Finished.UnixMilli(), call.Reply.JSON
	if notes := call.Notes(); len(notes) > 0 {
		seen.Notes, _ = codec.Marshal(notes) // The core's notes are plain data.
	}
	if err := l.peer.Mention("observe", seen); err != nil {
		// Too large, or a refused call whose arguments are no JSON. The call still counts.
		seen.Args, seen.Result = nil, codec.Raw(`{"ok":false,"code":"INTERNAL_ERROR","error":"The call could not be passed on."}`)
		_ = l.peer.Mention("observe", seen)
	}
}

func describe(call *dispatch.Call) protocol.Call {
	seen := protocol.Call{ID: call.ID, Tool: call.Tool, Args: call.Args, StartedAt: call.Started.UnixMilli()}
	if call.Parent != nil {
		seen.Parent = call.Parent.ID
	}
	return seen
}

func (p *plugin) guard(ctx context.Context, call *dispatch.Call) error {
	if ctx.Value(inSetup{p}) != nil {
		return nil
	}
	l, err := p.running(ctx)
	if err != nil || !p.guarding() {
		return err
	}
	asking, cancel := context.WithTimeoutCause(ctx, guardLimit, errSlowGuard)
	defer cancel()
	err = l.request(asking, "guard", describe(call), nil)
	switch {
	case err == nil:
		return nil
	case errors.Is(context.Cause(asking), errSlowGuard):
		// Left as it is, it would cost every later call the same wait.
		l.peer.Close(errSlowGuard)
		return p.crashed("was ended because %v, so the call was refused", errSlowGuard)
	}
	return p.failure(ctx, err)
}
