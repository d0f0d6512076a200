package sdk

import (
	"context"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/protocol"
)

// Script is the text of a CommonJS module, usually from go:embed. It exports
// functions that take one JSON value and return, or resolve to, another:
//
//	exports.title = ({ suffix }) => document.title + suffix;
//
// Data reaches a script only as that value, never as part of its text. What it
// throws comes back as EVAL_RUNTIME_ERROR, with the exception's `name`,
// `message` and `code` in the details.
type Script string

// Run evaluates script afresh in world, calls its export fn with args, and
// decodes what that returns into result, unless result is nil.
func (s Session) Run(ctx context.Context, world World, script Script, fn string, args, result any) error {
	encoded, err := codec.Marshal(args)
	if err != nil {
		return err
	}
	return s.Request(ctx, "script.run", protocol.ScriptCall{World: world, Source: string(script), Function: fn, Args: encoded}, result)
}

// Hook is a script that stays in the app: once in the main process, or in every
// present and future document, there before the document's own scripts.
//
// The host calls its export install(hook, args), with the Hook of js/hook.d.ts,
// and undoes what that did when the hook is removed, the session ends or the plugin dies.
type Hook struct {
	World  World
	Script Script
	// Builtin, in place of World and Script, installs the host's own hook for a
	// capability, which needs that capability and no eval.
	Builtin Capability
	Args    any
	// OnEvent hears what the script passes to hook.emit.
	OnEvent func(context.Context, Event)
}

// Installed is a hook, or a subscription to a capability's events, in one session.
type Installed struct {
	session Session
	number  uint64
	onEvent func(context.Context, Event)
}

// Install leaves a hook in the app.
func (s Session) Install(ctx context.Context, hook Hook) (*Installed, error) {
	args, err := codec.Marshal(hook.Args)
	if err != nil {
		return nil, err
	}
	return s.subscribe(ctx, hook.OnEvent, func(number uint64) error {
		install := protocol.HookInstall{
			Hook: number, World: hook.World, Source: string(hook.Script), Builtin: hook.Builtin, Args: args, Events: hook.OnEvent != nil,
		}
		return s.Request(ctx, "hook.install", install, nil)
	})
}

// subscribe listens before it asks, as events may overtake the answer.
func (s Session) subscribe(ctx context.Context, onEvent func(context.Context, Event), ask func(number uint64) error) (*Installed, error) {
	r, err := hostOf(ctx)
	if err != nil {
		return nil, err
	}
	h := &Installed{session: s, number: r.lastHook.Add(1), onEvent: onEvent}
	r.hooks.Store(h.number, h)
	if err := ask(h.number); err != nil {
		r.hooks.Delete(h.number)
		return nil, err
	}
	return h, nil
}

// On returns the hook, with Call aimed at one surface.
func (h *Installed) On(surfaceID string) *Installed {
	return &Installed{session: h.session.On(surfaceID), number: h.number}
}

// Call calls an export of the installed script, in the main process or the
// selected surface's document. The module's variables last between calls.
func (h *Installed) Call(ctx context.Context, fn string, args, result any) error {
	return h.request(ctx, "hook.call", fn, args, result)
}

// Broadcast is Call in every document. It decodes a list of the results.
func (h *Installed) Broadcast(ctx context.Context, fn string, args, results any) error {
	return h.request(ctx, "hook.broadcast", fn, args, results)
}

// Update replaces the arguments with which future documents install the hook.
func (h *Installed) Update(ctx context.Context, args any) error {
	return h.request(ctx, "hook.update", "", args, nil)
}

// Announce is Update and Broadcast in one step, for state that all documents share: each
// gets args either through install or through fn, and a newborn one may get both. A
// failure's detail `sent` says whether the app will still apply it once it can.
func (h *Installed) Announce(ctx context.Context, fn string, args, results any) error {
	return h.request(ctx, "hook.announce", fn, args, results)
}

// Flush returns once OnEvent has handled every event emitted so far, so hold no
// lock that OnEvent takes. It counts the events ever dropped because OnEvent fell behind.
func (h *Installed) Flush(ctx context.Context) (dropped int, err error) {
	r, err := hostOf(ctx)
	if err != nil {
		return 0, err
	}
	var flushed protocol.Flushed
	if err := h.request(ctx, "hook.flush", "", nil, &flushed); err != nil {
		return 0, err
	}
	return flushed.Dropped, r.peer.CatchUp(ctx)
}

// Remove takes the hook out of the app.
func (h *Installed) Remove(ctx context.Context) error {
	r, err := hostOf(ctx)
	if err != nil {
		return err
	}
	r.hooks.Delete(h.number)
	return h.request(ctx, "hook.remove", "", nil, nil)
}

func (h *Installed) request(ctx context.Context, method, fn string, args, result any) error {
	encoded, err := codec.Marshal(args)
	if err != nil {
		return err
	}
	return h.session.Request(ctx, method, protocol.HookCall{Hook: h.number, Function: fn, Args: encoded}, result)
}
