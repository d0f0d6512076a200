package network

import (
	"context"
	"slices"

	"github.com/chromedp/cdproto/target"

	"github.com/electron-stagewright/stagewright-go/core/internal/devtools"
	"github.com/electron-stagewright/stagewright-go/core/internal/surface"
)

// A service worker makes requests in its pages' place, which only its own session can see or stub.

// takeShared keeps one session to each service or shared worker, while there are watches or stubs.
func (t *tap) takeShared(worker surface.SharedWorker) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.unused() || t.held(worker.TargetID) != nil {
		return false
	}
	taken := &tapped{cdp: worker.CDP, shared: &worker, missed: !worker.Service && !worker.Starting}
	t.targets[worker.CDP.ID()] = taken
	taken.told = t.tell(taken)
	return true
}

func (t *tap) held(targetID string) *tapped {
	for _, target := range t.targets {
		if target.shared != nil && target.shared.TargetID == targetID {
			return target
		}
	}
	return nil
}

// reachShared returns once the workers that run already have been told, or have had their time: one may compute for ever.
func (t *tap) reachShared(ctx context.Context) error {
	err := t.Tree.OfferSharedWorkers(ctx, func(targetID string) bool {
		t.mu.Lock()
		defer t.mu.Unlock()
		return t.held(targetID) != nil
	})
	var told []*devtools.Pending
	t.mu.Lock()
	for _, target := range t.targets {
		if !target.stopped {
			told = slices.Concat(told, target.told)
		}
	}
	t.mu.Unlock()
	waiting, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for _, pending := range told {
		_ = pending.Wait(waiting, nil) // It will get to it.
	}
	return err
}

// Missed lists the addresses of the shared workers whose requests the stub cannot reach.
func (s *Stub) Missed() (workers []string) {
	s.tap.mu.Lock()
	defer s.tap.mu.Unlock()
	for _, target := range s.tap.targets {
		if target.missed && !target.stopped {
			workers = append(workers, target.shared.URL)
		}
	}
	slices.Sort(workers)
	return workers
}

// stopped and restarted follow a service worker, whose session outlasts its thread.
func (t *tap) stopped(from *tapped, _ struct{}) { from.stopped, from.primed = from.shared != nil, nil }

func (t *tap) restarted(from *tapped, _ struct{}) {
	if from.shared != nil {
		from.stopped = false
		t.resume(from)
	}
}

// resume lets a worker run, and then lets go of it if nothing needs it. A service worker that starts
// again waits for its session, and would wait for ever if that ended first.
func (t *tap) resume(worker *tapped) {
	resumed := worker.cdp.Start("Runtime.runIfWaitingForDebugger", nil)
	go func() {
		_ = resumed.Wait(t.life, nil) // A failure means that it has gone.
		t.mu.Lock()
		defer t.mu.Unlock()
		if id := worker.cdp.ID(); t.unused() && !worker.stopped && t.targets[id] != nil {
			delete(t.targets, id)
			worker.shared.Release()
		}
	}()
}

// detached forgets a session, and replaces those that came through it.
func (t *tap) detached(id target.SessionID) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.targets, id)
	for other, target := range t.targets {
		if target.shared != nil && target.shared.Via.ID() == id {
			delete(t.targets, other)
			go func() { _ = t.reachShared(t.life) }() // It fails only with the app.
		}
	}
}
