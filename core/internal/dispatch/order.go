package dispatch

import (
	"cmp"
	"context"
	"sync"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// Calls run on goroutines of their own, which start in any order. A turn makes an action wait
// until the one that arrived before it has joined its session's queue, and no longer.
type turn struct {
	before <-chan struct{}
	passed chan struct{}
	once   sync.Once
}

type turnKey struct{}

type arrivals struct {
	mu   sync.Mutex
	last chan struct{}
}

// Arrive fixes a call's place in the order of arrival. Call it in that order,
// and then make the call with the returned context.
func (d *Dispatcher) Arrive(ctx context.Context, name string) context.Context {
	if entry := cmp.Or(d.front[name], d.entries[name]); entry == nil || entry.Kind != tool.Action {
		return ctx
	}
	d.arrivals.mu.Lock()
	defer d.arrivals.mu.Unlock()
	if d.arrivals.last == nil {
		d.arrivals.last = make(chan struct{})
		close(d.arrivals.last)
	}
	t := &turn{before: d.arrivals.last, passed: make(chan struct{})}
	d.arrivals.last = t.passed
	return context.WithValue(ctx, turnKey{}, t)
}

// await is called by the call that arrived and by each call nested in it. A nested call that is
// no action gives the turn up: it may be a wait for the very action that arrived next.
func (t *turn) await(ctx context.Context, kind tool.Kind) error {
	if t == nil {
		return nil
	}
	if kind != tool.Action {
		t.pass()
		return nil
	}
	select {
	case <-t.before:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (t *turn) pass() {
	t.once.Do(func() {
		select {
		case <-t.before:
			close(t.passed)
		default: // Refused or cancelled early. Those behind must still not overtake those ahead.
			go func() {
				<-t.before
				close(t.passed)
			}()
		}
	})
}
