package broker

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"
	"time"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/protocol"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

const (
	// maxKept is how many hooks, watches and stubs one plugin may have in all sessions.
	maxKept = 1024
	// maxEventSize bounds one event. A larger one counts as dropped.
	maxEventSize = 4 << 20
	// removalTime is how long a busy app is waited for. It still gets the request to remove.
	removalTime = time.Second
)

// removable is anything that a plugin has left in an app.
type removable interface {
	Remove(ctx context.Context)
}

// kept is a hook, watch or stub. The broker keeps it so that it can be removed without the plugin.
type kept struct {
	removable
	broker  *Broker
	number  uint64
	session string
	// world is empty for a watch or a stub.
	world   protocol.World
	dropped atomic.Int64
}

// Emit implements hook.Events.
func (k *kept) Emit(name string, data codec.Raw, surfaceID string) {
	if len(data) > maxEventSize || !k.broker.plugin.Emit(protocol.Event{Hook: k.number, Name: name, Data: data, SurfaceID: surfaceID}) {
		k.Drop(1)
	}
}

// Drop implements hook.Events.
func (k *kept) Drop(count int) { k.dropped.Add(int64(count)) }

func keptRequests() map[string]handler {
	return map[string]handler{"hook.flush": onKept(flush), "hook.remove": typed(remove)}
}

// keep installs something under the plugin's number for it.
func (b *Broker) keep(ctx context.Context, a app, number uint64, world protocol.World, install func(context.Context, *kept) (removable, error)) error {
	k := &kept{broker: b, number: number, session: a.ID(), world: world}
	tree := a.Tree()
	installed, err := throughout(ctx, a, world, func(ctx context.Context) (removable, error) { return install(ctx, k) })
	if err != nil {
		return err
	}
	k.removable = installed
	b.mu.Lock()
	switch {
	case ctx.Err() != nil: // The plugin would never learn of it.
		err = context.Cause(ctx)
	case b.closed || !a.Live() || a.Tree() != tree:
		err = tool.AppExited.Errorf("The app or the plugin ended during the call.")
	case b.kept[number] != nil || len(b.kept) >= maxKept:
		err = tool.BadArgument.Errorf("A plugin may have %d hooks and stubs at once, each with a number of its own.", maxKept)
	default:
		b.kept[number] = k
	}
	b.mu.Unlock()
	if err != nil {
		removeAll(ctx, []*kept{k})
	}
	return err
}

// onKept makes the handler of a request about something kept, whose grant was checked at its installation.
func onKept[R any](run func(context.Context, app, *kept, protocol.HookCall) (R, error)) handler {
	return typed(func(ctx context.Context, b *Broker, request protocol.Aimed[protocol.HookCall]) (none R, err error) {
		b.mu.Lock()
		k := b.kept[request.Params.Hook]
		b.mu.Unlock()
		if k == nil {
			return none, tool.NotRunning.Errorf("What the plugin had installed is gone: it was removed, or its app has ended or restarted.")
		}
		request.SessionID = k.session
		a, err := b.reach(ctx, request.Aim)
		if err != nil {
			return none, err
		}
		return run(ctx, a, k, request.Params)
	})
}

func flush(ctx context.Context, a app, k *kept, _ protocol.HookCall) (protocol.Flushed, error) {
	if emitter, emits := k.removable.(interface{ Flush(context.Context) error }); emits {
		_, err := throughout(ctx, a, k.world, func(ctx context.Context) (done, error) { return done{}, emitter.Flush(ctx) })
		// Behind a blocking dialog nothing more is emitted.
		if err != nil && !tool.DialogOpen.Matches(err) {
			return protocol.Flushed{}, err
		}
	}
	return protocol.Flushed{Dropped: int(k.dropped.Load())}, nil
}

func remove(ctx context.Context, b *Broker, request protocol.Aimed[protocol.HookCall]) (done, error) {
	removeAll(ctx, b.take(func(k *kept) bool { return k.number == request.Params.Hook }))
	return done{}, nil
}

// Release takes what the plugin has left in one session out of it.
func (b *Broker) Release(ctx context.Context, sessionID string) {
	removeAll(ctx, b.take(func(k *kept) bool { return k.session == sessionID }))
}

// Close takes what the plugin has left out of every session, and lets it leave nothing more.
func (b *Broker) Close() {
	b.mu.Lock()
	b.closed = true
	b.mu.Unlock()
	removeAll(context.Background(), b.take(func(*kept) bool { return true }))
}

func (b *Broker) take(matches func(*kept) bool) (taken []*kept) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for number, k := range b.kept {
		if matches(k) {
			taken = append(taken, k)
			delete(b.kept, number)
		}
	}
	return taken
}

// removeAll goes from the newest to the oldest, as a later hook may have wrapped what an earlier one patched.
func removeAll(ctx context.Context, all []*kept) {
	ctx, cancel := context.WithTimeout(ctx, removalTime)
	defer cancel()
	slices.SortFunc(all, func(a, b *kept) int { return cmp.Compare(b.number, a.number) })
	for _, k := range all {
		k.Remove(ctx)
	}
}
