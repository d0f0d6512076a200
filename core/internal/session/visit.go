package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/electron-stagewright/stagewright-go/core/internal/page"
	"github.com/electron-stagewright/stagewright-go/core/internal/surface"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

const (
	// DefaultTimeout is that of a call that gives none.
	DefaultTimeout = 5 * time.Second
	// retryPause bounds the wait for news of a document that a failed command says is gone.
	retryPause = 20 * time.Millisecond
	// reloadTime is how long a wait gives the app to reload a crashed page.
	reloadTime = time.Second
)

// errRestarting and errHandover stop a call so that it can be made again elsewhere.
var (
	errRestarting = fmt.Errorf("the app is restarting: %w", surface.ErrDocumentGone)
	errHandover   = fmt.Errorf("another window was selected: %w", surface.ErrDocumentGone)
)

// Mode says how a call treats the app.
type Mode int

const (
	// Read looks once, and again if the document was replaced meanwhile.
	Read Mode = iota
	// Wait goes on across navigation, reloads and a change of the followed window.
	Wait
	// Act queues behind earlier actions, and gathers the effects that it caused.
	Act
)

// Visit describes a call to a surface.
type Visit struct {
	Mode Mode
	// Window is the id of a window or surface, or part of its title. Empty means the selected one.
	Window string
	// Timeout is the call's own. 0 means one try, with DefaultTimeout for the app to answer.
	Timeout time.Duration
	// Unmet is the code of a Wait whose time runs out between two documents, if not WAIT_TIMEOUT.
	Unmet tool.Code
	// Queued is called once an action has its place in the queue.
	Queued func()
	// Outside marks a call on the window and not its page, which may be blank, crashed or busy.
	Outside bool
	// Windowless marks an Outside call that goes ahead with a nil surface when the app has no window.
	Windowless bool
	// KeepsMenu marks an action that does not close a held context menu.
	KeepsMenu bool
	// SetsFiles marks an action that stands in for the answer to a page's file picker.
	SetsFiles bool
}

// Work is a call's own part. Left is what remains of its timeout. If it returns
// surface.ErrDocumentGone it must have changed nothing, and is run again.
type Work func(ctx context.Context, p *page.Page, left time.Duration) error

// Do runs work on the surface that the visit aims at. The work's context ends,
// with the true cause, as soon as the app makes it hopeless.
func (s *Session) Do(ctx context.Context, v Visit, work Work) error {
	made := time.Now()
	ctx = context.WithValue(ctx, sessionKey{}, s)
	if v.Mode == Act {
		leave, err := s.actions.enter(ctx, v.Queued)
		if err != nil {
			return err
		}
		defer leave()
		s.clearWay(v)
	}
	if v.Mode == Wait {
		defer Ticking(ctx, v.Timeout, "Waiting")()
	}
	began := time.Now()
	for left := v.Timeout; ; left = max(0, v.Timeout-time.Since(began)) {
		f := newFlight(v, began)
		err := s.aim(ctx, f, v.Window, made)
		if err == nil && v.Mode == Act && f.surface != nil {
			err = s.approach(ctx, f, left)
		}
		if err != nil {
			return err
		}
		err = s.fly(ctx, f, func(ctx context.Context) error { return work(ctx, s.memory.On(f.surface), left) })
		if err == nil {
			if v.Mode == Act {
				s.gather(ctx, f.run, f.patience)
			}
			return nil
		}
		if err = s.diagnose(ctx, f, err); !errors.Is(err, surface.ErrDocumentGone) {
			return err
		}
		if time.Since(began) > max(v.Timeout, DefaultTimeout)+reloadTime {
			return tool.AppUnresponsive.Errorf("The page kept loading new documents and never held still.").With("process", renderer)
		}
	}
}

// approach does what comes before a person's input: it waits until no modal window is in the way, and focuses the window.
func (s *Session) approach(ctx context.Context, f *flight, timeout time.Duration) error {
	place := f.surface.Placement()
	if place.Modal != 0 && !s.within(ctx, timeout, func() bool { return f.surface.Placement().Modal == 0 || f.surface.Closed() }) {
		dialog := map[string]string{"type": "window"}
		for _, window := range f.run.tree.Windows() {
			if window.Placement().WindowID == place.Modal {
				dialog["window"], dialog["title"] = window.WindowID(), shorten(window.Face().Title(), maxTitle)
			}
		}
		return tool.DialogOpen.Errorf("The modal window %q takes all input to this one.", dialog["title"]).
			With("dialog", dialog).Next(fmt.Sprintf("electron_snapshot with window:%q", dialog["window"]))
	}
	if s.Launched() {
		s.locked(func() {
			if now := (attention{place.WindowID, place.ContentsID}); now != f.run.attended {
				f.run.attended = now
				f.run.tell("focus.attend", now)
			}
		})
	}
	return nil
}

// attention is where the last input went.
type attention struct {
	Window   int `json:"window"`
	Contents int `json:"contents"`
}

// Serially runs do in its turn among the session's actions.
func (s *Session) Serially(ctx context.Context, queued func(), do func() error) error {
	leave, err := s.actions.enter(ctx, queued)
	if err != nil {
		return err
	}
	defer leave()
	return do()
}

// Main runs work that needs the app but no particular surface. Timeout is as in a Visit.
func (s *Session) Main(ctx context.Context, timeout time.Duration, work func(ctx context.Context) error) error {
	return s.flyOnce(ctx, newFlight(Visit{Outside: true, Timeout: timeout}, time.Now()), work)
}

// Throughout is Main for work that waits for every page, and so ends when any of them falls silent.
func (s *Session) Throughout(ctx context.Context, timeout time.Duration, work func(ctx context.Context) error) error {
	f := newFlight(Visit{Outside: true, Timeout: timeout}, time.Now())
	f.everywhere = true
	return s.flyOnce(ctx, f, work)
}

func (s *Session) flyOnce(ctx context.Context, f *flight, work func(ctx context.Context) error) error {
	if err := s.awaitRun(ctx, f); err != nil {
		return err
	}
	err := s.fly(ctx, f, work)
	if err != nil {
		err = s.diagnose(ctx, f, err)
	}
	if errors.Is(err, errRestarting) {
		return tool.AppExited.Errorf("The app restarted during the call.")
	}
	return err
}

// diagnose finds the true cause of a flight's failure. ErrDocumentGone means that it should be tried again.
func (s *Session) diagnose(ctx context.Context, f *flight, err error) error {
	over := func() bool { return s.run != f.run || s.phase != running }
	switch err = surface.Explain(err); {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case tool.CDPDisconnected.Matches(err):
		// The connection closes a moment before the process is seen to exit.
		if s.within(ctx, exitTime+time.Second, over) {
			s.within(ctx, reloadTime, func() bool { return s.phase != starting })
			return cmp.Or(s.Err(), errRestarting)
		}
	case f.surface == nil:
	case errors.Is(err, surface.ErrCrashed), tool.RendererCrashed.Matches(err):
		reloaded := func() bool { return !f.surface.Crashed() || over() }
		if f.mode == Wait && s.within(ctx, min(reloadTime, time.Until(f.patience)), reloaded) {
			return surface.ErrDocumentGone
		}
		return crashed(f.surface)
	case errors.Is(err, surface.ErrDocumentGone):
		var changed chan struct{}
		s.locked(func() { changed = s.changed })
		s.within(ctx, retryPause, func() bool { return s.changed != changed || f.surface.Closed() })
		if f.mode == Act && f.followed && f.surface.Closed() && !s.within(ctx, 5*retryPause, over) {
			return tool.SurfaceClosed.Errorf("The window closed before the action could be carried out.").Next("electron_snapshot")
		}
	}
	return err
}

func crashed(at *surface.Surface) error {
	return tool.RendererCrashed.Errorf("The renderer of %s has crashed.", shorten(at.URL(), maxTitle)).
		With("surface_id", at.ID()).Next(`electron_window with action:"reload"`)
}
