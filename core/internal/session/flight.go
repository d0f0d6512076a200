package session

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/electron-stagewright/stagewright-go/core/internal/surface"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// gatherTime bounds the wait for an effect that an action has begun.
const gatherTime = time.Second

// flight is one attempt of a call.
type flight struct {
	run        *run
	surface    *surface.Surface // nil for a call to the main process
	mode       Mode
	outside    bool
	windowless bool
	// everywhere says that the call needs every page.
	everywhere bool
	// followed says that we chose the surface, not the caller.
	followed bool
	// patience is when a silent app is given up on. Zero is never.
	patience time.Time
	// timeout and unmet are those of the Visit.
	timeout time.Duration
	unmet   tool.Code
	cancel  context.CancelCauseFunc
}

// newFlight gives a flight the patience of a call that began at a given time.
func newFlight(v Visit, began time.Time) *flight {
	timeout := cmp.Or(v.Timeout, DefaultTimeout)
	return &flight{
		mode: v.Mode, outside: v.Outside, windowless: v.Windowless, followed: v.Window == "",
		patience: began.Add(timeout), timeout: timeout, unmet: cmp.Or(v.Unmet, tool.WaitTimeout),
	}
}

// interruption is a cause that the app itself gave.
type interruption struct{ error }

func (i interruption) Unwrap() []error { return []error{i.error, surface.ErrInterrupted} }

// fly runs work under a context that ends when the app gets in its way or falls silent.
func (s *Session) fly(ctx context.Context, f *flight, work func(context.Context) error) error {
	ctx, f.cancel = context.WithCancelCause(ctx)
	defer f.cancel(nil)
	var err error
	s.locked(func() {
		if err = s.obstacle(f); err == nil && f.mode == Act && f.surface != nil {
			err = f.run.modalOver(f.surface)
		}
		s.flights[f] = struct{}{}
	})
	defer s.locked(func() { delete(s.flights, f) })
	if err != nil {
		return err
	}
	if !f.patience.IsZero() {
		// A call that ends in time never pays for a probe.
		defer time.AfterFunc(max(time.Until(f.patience)-probeTime, probeStep), func() { s.probe(ctx, f) }).Stop()
	}
	if err = work(ctx); err != nil && ctx.Err() != nil {
		if tool.AppUnresponsive.Matches(err) && tool.AppUnresponsive.Matches(context.Cause(ctx)) {
			return err // An action can add whether its input arrived.
		}
		return context.Cause(ctx)
	}
	return err
}

// obstacle returns what keeps a flight from ever finishing, or nil. The caller holds the lock.
func (s *Session) obstacle(f *flight) error {
	r := f.run
	switch blocker := r.blocker(); {
	case s.run != r || r.life.Err() != nil:
		if s.phase == starting || s.gone == nil {
			return interruption{errRestarting}
		}
		return interruption{s.gone}
	case blocker != nil:
		return interruption{blocker.refusal()}
	case f.surface == nil:
		return nil
	case f.surface.Closed():
		return interruption{surface.ErrClosed}
	case f.surface.Crashed() && !f.outside:
		return interruption{crashed(f.surface)}
	case r.shown[f.surface.Root()] != nil && !f.outside:
		return interruption{leftToPerson(r.shown[f.surface.Root()])}
	case f.mode == Wait && f.followed && r.chosen == nil && r.selected() != f.surface:
		return errHandover
	}
	return nil
}

// gather lets the effects of an action arrive before its reply. It asks the main
// process once, which costs no waiting, and then waits only for what has visibly begun.
func (s *Session) gather(ctx context.Context, r *run, deadline time.Time) {
	ctx, cancel := context.WithTimeout(ctx, min(gatherTime, max(time.Until(deadline), probeTime)))
	defer cancel()
	var begun struct {
		Loading []int `json:"loading"`
	}
	f := &flight{run: r, outside: true}
	_ = s.fly(ctx, f, func(ctx context.Context) error { // Whatever stops this is an effect itself.
		if agent := r.link.Agent; agent != nil {
			if err := agent.Call(ctx, "app.settle", nil, &begun); tool.CDPDisconnected.Matches(err) {
				<-ctx.Done()
			}
		}
		unborn := func(id int) bool { at := r.tree.ByContents(id); return at == nil || at.Blank() }
		return s.until(ctx, func() bool {
			return len(r.leaving) == 0 && r.awaited == 0 && !slices.ContainsFunc(begun.Loading, unborn)
		})
	})
	// What takes longer is reported when it ends, and holds up no other action.
	s.locked(func() {
		clear(r.leaving)
		r.awaited = 0
	})
}
