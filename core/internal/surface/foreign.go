package surface

import (
	"context"
	_ "embed"
	"slices"
	"time"

	"github.com/electron-stagewright/stagewright-go/core/internal/devtools"
)

//go:embed js/hosts.page.js
var hostsScript string

// answerTime is how long Settle waits for a page: one that never navigated, or that is busy, does not answer.
const answerTime = time.Second

// Settle waits until the pages that were there at Start are known and have their worlds.
func (t *Tree) Settle(ctx context.Context) {
	known := t.awaitNone(ctx, answerTime, func(s *Surface) bool { return s.addressed && (!s.navigated || !s.placed) })
	t.awaitNone(ctx, frameTime+answerTime, func(s *Surface) bool { return s.own != nil && s.own.putOff && !s.own.awake })
	if known {
		ctx, cancel := context.WithTimeout(ctx, answerTime)
		defer cancel()
		t.awaitWorlds(ctx)
		t.findHosts(ctx)
	}
}

// awaitNone reports whether, within the limit, no surface is left that matches.
func (t *Tree) awaitNone(ctx context.Context, limit time.Duration, match func(*Surface) bool) bool {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	for {
		t.mu.Lock()
		changed, found := t.changed, t.find(match)
		t.mu.Unlock()
		if found == nil {
			return true
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return false
		}
	}
}

// awaitWorlds waits until each target has our isolated world. Those of earlier sessions have the same
// name and are announced first, so a call made any sooner would start in one and lose it.
func (t *Tree) awaitWorlds(ctx context.Context) {
	var gates []*devtools.Pending
	t.mu.Lock()
	for _, target := range t.targets {
		if target.gate != nil {
			gates = append(gates, target.gate)
		}
	}
	t.mu.Unlock()
	for _, gate := range gates {
		_ = gate.Wait(ctx, nil) // A page that does not answer is for its first call to report.
	}
}

// guessHost finds a webview's page when only one can be it: DevTools does not say.
func (t *Tree) guessHost(webview *Surface) {
	var host *Surface
	for _, s := range t.surfaces {
		if s.remote && s.own == nil {
			if host != nil && host != s.contents() {
				return
			}
			host = s.contents()
		}
	}
	if webview.parent == nil && host != webview {
		webview.parent = host
	}
}

// findHosts is guessHost for the webviews that were there before us, whose placeholders we never saw.
func (t *Tree) findHosts(ctx context.Context) {
	all := t.All()
	orphans := slices.DeleteFunc(slices.Clone(all), func(s *Surface) bool { return s.Kind() != Webview || s.Parent() != nil })
	if len(orphans) == 0 {
		return
	}
	hosts := slices.DeleteFunc(all, func(s *Surface) bool { return s.Kind() != Window || !s.showsWebview(ctx) })
	if len(hosts) != 1 {
		return
	}
	t.update(func() *Surface {
		for _, webview := range orphans {
			webview.parent = hosts[0]
		}
		return nil
	})
}

func (s *Surface) showsWebview(ctx context.Context) bool {
	var reply devtools.Evaluation[bool]
	world, err := s.World(ctx)
	if err == nil {
		err = s.CDP().Call(ctx, "Runtime.evaluate", map[string]string{"expression": hostsScript, "uniqueContextId": world.UniqueID}, &reply)
	}
	return err == nil && reply.Result.Value
}
