package session

import (
	"context"
	"fmt"
	"time"

	"github.com/electron-stagewright/stagewright-go/core/internal/link"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

const (
	// exitTime is how long an app may take to exit once it has closed its connection.
	exitTime = 3 * time.Second
	// restartQuitTime is the old process's chance to quit politely in a restart.
	restartQuitTime = 3 * time.Second
)

// watch waits for a run to end by itself, and then follows the app into its next process if it has one.
func (s *Session) watch(r *run) {
	why := awaitEnd(r)
	if why == nil {
		return
	}
	s.lifecycle.Lock()
	defer s.lifecycle.Unlock()
	if r.life.Err() != nil {
		return
	}
	ctx, cancel := s.following(context.Background())
	defer cancel()
	exit := r.link.Exit()
	s.update(func() {
		s.effects.drop("window_closed", "selected") // The exit says it all.
		s.effects.add(Effect{Kind: "exit", ExitCode: exit.Code, Signal: exit.Signal})
		s.phase = starting
		if r.quitting {
			cancel()
		}
	})
	s.retire(r)

	next, err := r.link.Next(ctx)
	if next != nil {
		defer r.link.Close()
		_, err = s.start(ctx, func(context.Context) (*link.Link, error) { return next, nil }, r)
		if err == nil {
			s.restarted()
			return
		}
	}
	if err != nil && ctx.Err() == nil {
		why = why.With("restart_error", tool.AsError(err).Details)
		why.Message += " Its next process did not start: " + err.Error()
	}
	s.exit(why)
}

// awaitEnd returns why a run ended, or nil if it was retired first.
func awaitEnd(r *run) *tool.Error {
	select {
	case <-r.life.Done():
		return nil
	case <-r.link.Exited():
	case <-r.link.CDP.Done():
		select {
		case <-r.life.Done():
			return nil
		case <-r.link.Exited():
		case <-time.After(exitTime):
			return tool.AsError(r.link.CDP.Err()).Next("electron_stop")
		}
	}
	exit := r.link.Exit()
	how := "has gone"
	switch {
	case exit.Signal != "":
		how = "was ended by " + exit.Signal
	case exit.Code != nil:
		how = fmt.Sprintf("exited with code %d", *exit.Code)
	}
	return exit.Describe(tool.AppExited.Errorf("The app %s.", how)).Next("electron_console_logs", "electron_restart")
}

// retire stops listening to a run.
func (s *Session) retire(r *run) {
	r.end()
	r.tree.End()
	s.update(func() { r.held, r.popup = nil, false })
}

func (s *Session) exit(why error) {
	wasLive := s.Live()
	s.update(func() { s.phase, s.gone = exited, why })
	if wasLive {
		s.tellEnded(Exited)
	}
}

func (s *Session) tellEnded(reason Reason) {
	s.manager.tell(func(w Watcher) {
		if w.Ended != nil {
			w.Ended(s, reason, s.manager.LiveIDs())
		}
	})
}

func (s *Session) restarted() {
	s.manager.tell(func(w Watcher) {
		if w.Restarted != nil {
			w.Restarted(s)
		}
	})
}

// claim takes the lifecycle lock from whatever follows the app, and stops the calls in flight with cause.
func (s *Session) claim(cause error) (r *run, err error) {
	s.update(func() {
		for f := range s.flights {
			f.cancel(cause)
		}
		if s.unfollow != nil {
			s.unfollow()
		}
		s.run.quitting = true
	})
	s.lifecycle.Lock()
	s.locked(func() {
		r = s.run
		if r.quitting = true; s.phase == released {
			err = s.gone
		}
	})
	if err != nil {
		s.lifecycle.Unlock()
	}
	return r, err
}

func (s *Session) stopped() error {
	return tool.NotRunning.Errorf("The session %s was ended.", s.id).With("sessionId", s.id)
}

// quit ends a claimed run: politely, and by force when ctx ends or the app refuses.
func (s *Session) quit(ctx context.Context, r *run) (escalated bool, err error) {
	s.cancelHeld(r)
	return r.link.Stop(ctx)
}

// Stop quits the app and ends the session. It reports whether that took force.
func (s *Session) Stop(ctx context.Context, timeout time.Duration) (escalated bool, err error) {
	defer Ticking(ctx, 0, "Stopping the app")()
	err = s.finish(Stopped, func(r *run) error {
		ctx, cancel := context.WithTimeout(ctx, timeout)
		defer cancel()
		escalated, err = s.quit(ctx, r)
		return err
	})
	return escalated, err
}

// Kill ends the app at once, and the session.
func (s *Session) Kill() error { return s.finish(Killed, func(r *run) error { return r.link.Kill() }) }

// Detach ends the session and leaves the app running, without our hooks.
func (s *Session) Detach() error {
	if s.Launched() {
		return tool.TransportUnsupported.Errorf("An app that this server launched cannot outlive its session.").
			With("transport", s.Transport()).With("capability", "detach").Next("electron_stop")
	}
	return s.finish(Detached, nil)
}

// finish ends the session after endApp, if there is one, has succeeded.
func (s *Session) finish(reason Reason, endApp func(*run) error) error {
	r, err := s.claim(s.stopped())
	if err != nil {
		return err
	}
	defer s.lifecycle.Unlock()
	wasLive := s.Live()
	if endApp != nil && r.life.Err() == nil {
		if err := endApp(r); err != nil {
			s.locked(func() { r.quitting = false })
			return err
		}
	}
	if wasLive && !s.Launched() && (reason == Detached || reason == ServerClose) {
		s.memory.Leave()
		s.manager.tell(func(w Watcher) {
			if w.Releasing != nil {
				w.Releasing(s)
			}
		})
	}
	s.update(func() { s.phase, s.gone = released, s.stopped() })
	s.retire(r)
	r.link.Close()
	s.manager.remove(s)
	if wasLive {
		s.tellEnded(reason)
	}
	return nil
}

// Restart ends a launched app and starts it again as it was launched.
func (s *Session) Restart(ctx context.Context) (ready bool, err error) {
	if !s.Launched() {
		return false, tool.TransportUnsupported.Errorf("Only an app that this server launched can be restarted.").
			With("transport", s.Transport()).With("capability", "restart")
	}
	if !s.Live() {
		release, err := s.manager.reserve(false)
		if err != nil {
			return false, err
		}
		defer release()
	}
	r, err := s.claim(errRestarting)
	if err != nil {
		return false, err
	}
	defer s.lifecycle.Unlock()
	ctx, cancel := s.following(ctx)
	defer cancel()
	s.update(func() { s.phase = starting })
	quitting, stop := context.WithTimeout(ctx, restartQuitTime)
	defer stop()
	_, _ = s.quit(quitting, r) // A launched app can always be killed.
	s.retire(r)
	defer r.link.Close()

	if ready, err = s.start(ctx, r.link.Again, nil); err != nil {
		s.exit(tool.AppExited.Errorf("The app did not start again: %v", err).Next("electron_restart"))
		return false, err
	}
	s.restarted()
	return ready, nil
}

// following returns a context for getting the next process, which claim cancels.
func (s *Session) following(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	s.locked(func() { s.unfollow = cancel })
	return ctx, cancel
}
