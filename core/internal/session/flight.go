package session

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/electron-stagewright/stagewright-go/core/internal/devtools"
	"github.com/electron-stagewright/stagewright-go/core/internal/surface"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

const (
	// probeTime is the least time that the app gets to show that it is alive.
	probeTime = 750 * time.Millisecond
	// gatherTime bounds the wait for an effect that an action has begun.
	gatherTime = time.Second
)

// flight is one attempt of a call.
type flight struct {
	run        *run
	surface    *surface.Surface // nil for a call to the main process
	mode       Mode
	outside    bool
	windowless bool
	// followed says that we chose the surface, not the caller.
	followed bool
	// patience is when a silent app is given up on. Zero is never.
	patience time.Time
	cancel   context.CancelCauseFunc
}

func patience(timeout time.Duration, from time.Time) time.Time {
	if timeout == 0 {
		timeout = DefaultTimeout
	}
	return from.Add(timeout)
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
		defer time.AfterFunc(time.Until(f.patience)-probeTime, func() { f.probe(ctx) }).Stop()
	}
	if err = work(ctx); err != nil && ctx.Err() != nil {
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
	case f.mode == Wait && f.followed && r.chosen == nil && r.selected() != f.surface:
		return errHandover
	}
	return nil
}

// probe runs while a call nears or outlasts its timeout. An app that still answers
// is only slow, or lacks what the call waits for, and the call will say so itself.
func (f *flight) probe(ctx context.Context) {
	for limit := probeTime; ; limit = DefaultTimeout {
		if silent := f.silence(ctx, limit); silent != nil {
			f.cancel(silent)
			return
		}
		if stuck := f.stuck(); stuck != nil {
			f.cancel(stuck)
			return
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(probeTime / 3):
		}
	}
}

// stuck ends a call that can get nowhere although the app answers.
func (f *flight) stuck() error {
	switch overdue := time.Since(f.patience); {
	case f.outside || overdue < probeTime:
	case !f.surface.HasWorld():
		return tool.SurfaceUnsupported.Errorf("The page %s has no document that can be read.", shorten(f.surface.URL(), maxTitle)).Next("electron_surfaces_list")
	case f.mode == Wait && overdue > DefaultTimeout:
		return tool.AppUnresponsive.Errorf("The page did not finish the check in time.").With("process", renderer)
	}
	return nil
}

func (f *flight) silence(ctx context.Context, limit time.Duration) error {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	// A refusal is an answer too.
	unanswered := func(p *devtools.Pending) bool { return errors.Is(p.Wait(ctx, nil), context.DeadlineExceeded) }
	main := f.run.tree.Browser().Start("Browser.getVersion", nil)
	pages := map[*surface.Surface]*devtools.Pending{}
	if !f.outside {
		for _, at := range f.run.tree.All() {
			if at.Root() == f.surface.Root() && !at.Blank() && !at.Crashed() {
				pages[at] = at.CDP().Start("Runtime.getIsolateId", nil)
			}
		}
	}
	if unanswered(main) {
		return tool.AppUnresponsive.Errorf("The app's main process does not answer: it is busy or blocked.").
			With("process", mainProcess).Next("electron_restart", "electron_force_kill")
	}
	var silent error
	for at, ping := range pages {
		if unanswered(ping) && (silent == nil || at == f.surface) {
			silent = tool.AppUnresponsive.Errorf("The page %s does not answer: it is busy, or still waits for the next document.", shorten(at.URL(), maxTitle)).
				With("process", renderer).With("surface_id", at.ID()).Next(`electron_window with action:"reload"`)
		}
	}
	return silent
}

// gather lets the effects of an action arrive before its reply. It asks the main
// process once, which costs no waiting, and then waits only for what has visibly begun.
func (s *Session) gather(ctx context.Context, r *run) {
	ctx, cancel := context.WithTimeout(ctx, gatherTime)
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
		unborn := func(id int) bool { at := r.tree.ByContents(id); return id > r.waitedFor && (at == nil || at.Blank()) }
		return s.until(ctx, func() bool {
			return len(r.leaving) == 0 && r.awaited == 0 && !slices.ContainsFunc(begun.Loading, unborn)
		})
	})
	// What takes longer is reported when it ends, and holds up no other action.
	s.locked(func() {
		clear(r.leaving)
		r.awaited, r.waitedFor = 0, slices.Max(append(begun.Loading, r.waitedFor))
	})
}
