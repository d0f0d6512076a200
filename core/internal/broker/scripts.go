package broker

import (
	"context"
	_ "embed"

	"github.com/electron-stagewright/stagewright-go/core/internal/hook"
	"github.com/electron-stagewright/stagewright-go/core/internal/page"
	"github.com/electron-stagewright/stagewright-go/core/internal/surface"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/protocol"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

//go:embed js/clock.page.js
var clockScript string

// builtinHook is the host's own module for a capability. A plugin only calls its exports, with data.
func builtinHook(capability protocol.Capability) (hook.Spec, bool) {
	spec, found := map[protocol.Capability]hook.Spec{
		protocol.Clock: {World: protocol.PageWorld, Source: clockScript},
	}[capability]
	return spec, found
}

func scriptRequests() map[string]handler {
	return map[string]handler{
		"script.run":     typed(runScript),
		"hook.install":   typed(installHook),
		"hook.call":      onScript(callHook),
		"hook.broadcast": onScript(broadcastHook),
		"hook.announce":  onScript(announceHook),
		"hook.update":    onScript(updateHook),
	}
}

func runScript(ctx context.Context, b *Broker, request protocol.Aimed[protocol.ScriptCall]) (codec.Raw, error) {
	call := request.Params
	if err := b.grantScript(call.World, call.Source); err != nil {
		return nil, err
	}
	a, err := b.reach(ctx, request.Aim, scriptsIn(call.World))
	if err != nil {
		return nil, err
	}
	if call.World == protocol.MainProcess {
		return onApp(ctx, a, func(ctx context.Context) (codec.Raw, error) {
			agent, err := a.Agent()
			if err != nil {
				return nil, err
			}
			return hook.RunInMain(ctx, agent, call.Source, call.Function, call.Args)
		})
	}
	return onceOnPage(ctx, a, func(ctx context.Context, on *surface.Surface) (codec.Raw, error) {
		if call.World == protocol.IsolatedWorld {
			// The page script goes ahead, in the same round trip: it lends its selectors to plugins.
			if _, err := a.Memory().On(on).Document(ctx, on); err != nil {
				return nil, err
			}
		}
		return b.compiled.Run(ctx, on, call.World, call.Source, call.Function, call.Args)
	})
}

// onceOnPage never runs a script twice, nor in a document that it was not meant for: it may have had effects.
func onceOnPage(ctx context.Context, a app, run func(context.Context, *surface.Surface) (codec.Raw, error)) (codec.Raw, error) {
	tried := false
	return onPage(ctx, a, func(ctx context.Context, p *page.Page) (codec.Raw, error) {
		if tried {
			return nil, tool.SurfaceClosed.Errorf("The document was replaced or closed before the plugin's script had finished.").
				Next("Wait for the page to load, and call again.")
		}
		tried = true
		return run(ctx, p.Surface())
	})
}

func installHook(ctx context.Context, b *Broker, request protocol.Aimed[protocol.HookInstall]) (done, error) {
	wanted := request.Params
	spec, needed, err := b.grantHook(wanted)
	if err != nil {
		return done{}, err
	}
	a, err := b.reach(ctx, request.Aim, needed)
	if err != nil {
		return done{}, err
	}
	return done{}, b.keep(ctx, a, wanted.Hook, spec.World, func(ctx context.Context, k *kept) (removable, error) {
		spec.Args = wanted.Args
		if wanted.Events {
			spec.Events = k
		}
		if spec.World != protocol.MainProcess {
			return hook.InstallInDocuments(ctx, a.Tree(), spec)
		}
		agent, err := a.Agent()
		if err != nil {
			return nil, err
		}
		return hook.InstallInMain(ctx, agent, spec)
	})
}

// grantHook returns the module that may be installed, and what it needs of the session.
func (b *Broker) grantHook(wanted protocol.HookInstall) (hook.Spec, protocol.Capability, error) {
	if wanted.Builtin == "" {
		return hook.Spec{World: wanted.World, Source: wanted.Source}, scriptsIn(wanted.World), b.grantScript(wanted.World, wanted.Source)
	}
	spec, found := builtinHook(wanted.Builtin)
	if !found {
		return spec, "", tool.BadArgument.Errorf("The host has no hook for %.40q.", wanted.Builtin)
	}
	return spec, wanted.Builtin, b.grantCapability(wanted.Builtin)
}

// onScript is onKept for a hook that is a script.
func onScript[R any](run func(context.Context, app, *kept, hook.Hook, protocol.HookCall) (R, error)) handler {
	return onKept(func(ctx context.Context, a app, k *kept, call protocol.HookCall) (none R, err error) {
		script, isScript := k.removable.(hook.Hook)
		if !isScript {
			return none, tool.BadArgument.Errorf("Hook %d is no script.", call.Hook)
		}
		return run(ctx, a, k, script, call)
	})
}

func callHook(ctx context.Context, a app, k *kept, script hook.Hook, call protocol.HookCall) (codec.Raw, error) {
	if k.world == protocol.MainProcess {
		return onApp(ctx, a, func(ctx context.Context) (codec.Raw, error) { return script.Call(ctx, nil, call.Function, call.Args) })
	}
	return onceOnPage(ctx, a, func(ctx context.Context, on *surface.Surface) (codec.Raw, error) {
		return script.Call(ctx, on, call.Function, call.Args)
	})
}

func broadcastHook(ctx context.Context, a app, k *kept, script hook.Hook, call protocol.HookCall) ([]codec.Raw, error) {
	return throughout(ctx, a, k.world, func(ctx context.Context) ([]codec.Raw, error) { return script.Broadcast(ctx, call.Function, call.Args) })
}

func updateHook(ctx context.Context, a app, k *kept, script hook.Hook, call protocol.HookCall) (done, error) {
	return throughout(ctx, a, k.world, func(ctx context.Context) (done, error) { return done{}, script.Update(ctx, call.Args) })
}
