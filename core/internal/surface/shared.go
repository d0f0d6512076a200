package surface

import (
	"context"

	cdptarget "github.com/chromedp/cdproto/target"

	"github.com/electron-stagewright/stagewright-go/core/internal/devtools"
)

// SharedWorker is a session with a service worker or a shared worker, which belong to no page.
// The tree keeps none, since a service worker with a session is never stopped for being idle.
type SharedWorker struct {
	CDP           *devtools.Session
	TargetID, URL string
	// Service tells the two kinds apart, and Starting says that it has not run yet.
	Service, Starting bool
	// Via is the session that this one came through, and ends with.
	Via *devtools.Session
}

// Release ends the session.
func (w SharedWorker) Release() {
	w.Via.Send("Target.detachFromTarget", map[string]any{"sessionId": w.CDP.ID()})
}

func (info targetInfo) sharedWorker() bool {
	return info.Type == "service_worker" || info.Type == "shared_worker"
}

// OnSharedWorker offers each such session to take, under the rules of a Hook. There may be
// several to one worker. Whoever takes a session releases it.
func (t *Tree) OnSharedWorker(take func(SharedWorker) bool) { t.taker.Store(&take) }

// OfferSharedWorkers returns once those that run already, but for the known ones, have been offered.
func (t *Tree) OfferSharedWorkers(ctx context.Context, known func(targetID string) bool) error {
	var all struct {
		Infos []targetInfo `json:"targetInfos"`
	}
	err := t.Browser().Call(ctx, "Target.getTargets", nil, &all)
	for _, info := range all.Infos {
		if info.sharedWorker() && !known(info.TargetID) {
			// It fails if the worker has ended meanwhile.
			_ = t.Browser().Call(ctx, "Target.attachToTarget", map[string]any{"targetId": info.TargetID, "flatten": true}, nil)
		}
	}
	return err
}

// offer reports whether a new session is a shared worker's and was taken.
func (t *Tree) offer(via cdptarget.SessionID, cdp *devtools.Session, e targetEvent) bool {
	take := t.taker.Load()
	return take != nil && e.Info.sharedWorker() && (*take)(SharedWorker{
		CDP: cdp, Via: t.config.Conn.Session(via),
		TargetID: e.Info.TargetID, URL: e.Info.URL, Service: e.Info.Type == "service_worker", Starting: e.Waiting,
	})
}
