package session

import (
	"context"
	"slices"
	"time"

	"github.com/electron-stagewright/stagewright-go/core/internal/surface"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// awaitRun gives a flight the session's process, waiting for it during a restart.
func (s *Session) awaitRun(ctx context.Context, f *flight) (err error) {
	up := s.within(ctx, time.Until(f.patience), func() bool {
		f.run, err = s.run, s.gone
		return s.phase != starting
	})
	switch {
	case up:
		return err
	case ctx.Err() != nil:
		return context.Cause(ctx)
	}
	return tool.AppUnresponsive.Errorf("The app has exited to restart, and is not back yet.").With("process", mainProcess)
}

// aim gives a flight its surface, waiting for a window if there is none.
func (s *Session) aim(ctx context.Context, f *flight, window string, made time.Time) error {
	for {
		if err := s.awaitRun(ctx, f); err != nil {
			return err
		}
		var err error
		if window != "" {
			f.surface, err = s.named(ctx, f, window)
		} else {
			s.within(ctx, time.Until(f.patience), func() bool {
				if f.surface, err = f.run.pick(made); f.surface == nil && err == nil && len(f.run.held) > 0 {
					err = f.run.held[0].refusal()
				}
				f.followed = f.run.chosen == nil
				return f.surface != nil || f.windowless || err != nil || s.run != f.run || s.phase != running
			})
		}
		switch {
		case err != nil:
			return err
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case f.surface != nil && f.surface.Blank() && !f.outside:
			return tool.SurfaceUnsupported.Errorf("%s has not loaded a page.", f.surface.ID()).Next("electron_surfaces_list")
		case f.surface != nil || f.windowless:
			return nil
		case time.Now().After(f.patience):
			return tool.RefNotFound.Errorf("The app shows no window.").With("window_count", len(f.run.tree.Windows())).Next("electron_windows_list")
		}
	}
}

// named finds the surface that a call's window argument means. A wait or an action waits for such a title.
func (s *Session) named(ctx context.Context, f *flight, window string) (*surface.Surface, error) {
	at, err := s.ByID(window)
	if tool.SurfaceNotFound.Matches(err) {
		if f.run.link.Agent == nil { // Only the agent tells of new titles.
			if err := s.Sync(ctx); err != nil {
				return nil, err
			}
		}
		limit := time.Until(f.patience)
		if f.mode == Read {
			limit = min(limit, reloadTime)
		}
		s.within(ctx, limit, func() bool {
			at, err = byTitle(f.run.tree, window)
			return !tool.RefNotFound.Matches(err)
		})
	}
	if err != nil {
		return nil, err
	}
	return at.Face(), nil
}

// AwaitArrival waits for the document that a surface is about to show, or else for the one that it has.
func (s *Session) AwaitArrival(ctx context.Context, at *surface.Surface) error {
	var loading bool
	s.locked(func() { loading = s.run.next(at).url != "" })
	if loading {
		_ = at.CDP().Call(ctx, "Runtime.getIsolateId", nil, nil) // It is kept back until the navigation ends.
	}
	_, err := at.MainWorld(ctx)
	return err
}

// AwaitTitle gives a window that has only just opened a moment to get a title.
func (s *Session) AwaitTitle(ctx context.Context, title string) {
	tree := s.Tree()
	s.within(ctx, reloadTime, func() bool {
		return slices.ContainsFunc(tree.All(), func(at *surface.Surface) bool { return at.Title() == title })
	})
}

// Sync makes titles and placements current. Behind a blocking dialog they cannot change.
func (s *Session) Sync(ctx context.Context) error {
	err := s.Main(ctx, 0, func(ctx context.Context) error { return s.Tree().Sync(ctx) })
	if tool.DialogOpen.Matches(err) {
		return nil
	}
	return err
}
