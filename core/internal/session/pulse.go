package session

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/electron-stagewright/stagewright-go/core/internal/devtools"
	"github.com/electron-stagewright/stagewright-go/core/internal/surface"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

const (
	// probeTime is how long a process must be silent before it is called unresponsive.
	// A healthy one on a busy machine can take a good part of that.
	probeTime = 750 * time.Millisecond
	// beatTime is how often the app is asked for a sign of life.
	beatTime = probeTime / 3
	// probeStep takes its place while a call nears its deadline, so that the start of a hang is known closely.
	probeStep = 20 * time.Millisecond
)

// ping is a question that a page, or for a nil surface the main process, answers as soon as it is free.
type ping struct {
	*devtools.Pending
	// since is when the silence began that this ping would end.
	since time.Time
}

func (p ping) open() bool { return p.Pending != nil && !p.Answered() }

// navigation is a page's request for its next document. DevTools holds all commands meanwhile.
type navigation struct {
	url   string
	since time.Time
}

// next is the navigation that holds up a surface, if any. The caller holds the lock.
func (r *run) next(at *surface.Surface) navigation {
	return cmp.Or(r.loading[at], r.loading[at.Contents()])
}

func canAnswer(at *surface.Surface) bool { return at != nil && !at.Blank() && !at.Crashed() }

// sharesSession matches the surfaces whose answer would be that of at too.
func sharesSession(at *surface.Surface) func(*surface.Surface) bool {
	return func(other *surface.Surface) bool { return other != nil && other.CDP() == at.CDP() }
}

// ping asks anew, and carries on the silence of an earlier ping that has no answer. The caller holds the lock.
func (r *run) ping(at *surface.Surface) ping {
	p := ping{since: time.Now()}
	if earlier := r.pings[at]; earlier.open() {
		p.since = earlier.since
	}
	if at == nil {
		p.Pending = r.tree.Browser().Start("Browser.getVersion", nil)
	} else {
		p.Pending = at.CDP().Start("Runtime.getIsolateId", nil)
	}
	r.pings[at] = p
	return p
}

// beat keeps a ping under way to the main process and the selected page. A call whose
// timeout is shorter than probeTime then finds that a hung app has had its time already.
func (s *Session) beat(r *run) {
	ticks := time.NewTicker(beatTime)
	defer ticks.Stop()
	for {
		select {
		case <-r.life.Done():
			return
		case <-ticks.C:
		}
		s.locked(func() {
			r.releaseLogged()
			if r.blocker() != nil { // That silence is ours.
				clear(r.pings)
				return
			}
			if !r.pings[nil].open() {
				r.ping(nil)
			}
			if at := r.selected(); canAnswer(at) && !at.Closed() && !r.pings[at].open() {
				r.ping(at)
			}
		})
	}
}

// probe runs while a call nears or outlasts its timeout. An app that still answers
// is only slow, or lacks what the call waits for, and the call will say so itself.
func (s *Session) probe(ctx context.Context, f *flight) {
	for limit := probeTime; ; {
		cause := s.silence(ctx, f, limit)
		if cause == nil {
			cause = f.stuck()
		}
		if cause != nil {
			f.cancel(cause)
			return
		}
		if f.mode == Read { // Its own work may be what keeps the app busy from now on.
			limit = min(max(f.timeout, probeTime), DefaultTimeout)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(min(max(probeStep, time.Since(f.patience)/4), beatTime)):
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

// silence names the process that has not answered for limit, once the flight's patience has run out too.
func (s *Session) silence(ctx context.Context, f *flight, limit time.Duration) error {
	// The order is that of blame: each process can hold up those after it.
	asked := []*surface.Surface{nil}
	if !f.outside && canAnswer(f.surface) {
		asked = append(asked, f.surface)
	}
	for _, at := range f.run.tree.All() {
		beside := !f.outside && at != f.surface && at.Root() == f.surface.Root()
		if (beside || f.everywhere) && canAnswer(at) && !slices.ContainsFunc(asked, sharesSession(at)) {
			asked = append(asked, at)
		}
	}
	pings := make([]ping, len(asked))
	s.locked(func() {
		for i, at := range asked {
			pings[i] = f.run.ping(at)
		}
	})
	for i, at := range asked {
		due := f.patience
		if at != nil && at != f.surface && !f.everywhere {
			due = due.Add(probeTime) // The call may not need this frame, and then ends by itself.
		}
		waiting, cancel := context.WithTimeout(ctx, max(time.Until(due), limit-time.Since(pings[i].since)))
		err := pings[i].Wait(waiting, nil) // A refusal is an answer too.
		cancel()
		if errors.Is(err, context.DeadlineExceeded) {
			return s.blame(f, at, pings[i].since)
		}
	}
	return nil
}

func (s *Session) blame(f *flight, at *surface.Surface, silentSince time.Time) error {
	if at == nil {
		return tool.AppUnresponsive.Errorf("The app's main process does not answer: it is busy or blocked.").
			With("process", mainProcess).Next("electron_restart", "electron_force_kill")
	}
	var next navigation
	s.locked(func() { next = f.run.next(at) })
	// A page that had hung before it was told to leave is not waiting for a server.
	if next.url == "" || next.since.Sub(silentSince) > beatTime {
		return tool.AppUnresponsive.Errorf("The page %s does not answer: it is busy.", shorten(at.URL(), maxTitle)).
			With("process", renderer).With("surface_id", at.ID()).Next(`electron_window with action:"reload"`)
	}
	const message = "Time ran out while the page was waiting for its next document, %s."
	failure := tool.AppUnresponsive.Errorf(message, next.url).With("process", renderer)
	if f.mode == Wait {
		failure = f.unmet.Errorf(message, next.url)
	}
	return failure.With("loading", next.url).With("surface_id", at.ID()).Next("Call again, with a longer timeoutMs.")
}
