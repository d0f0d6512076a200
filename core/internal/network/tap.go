// Package network watches and stubs an app's requests: those of its windows
// through DevTools, and those of its main process through the agent. It redacts
// nothing and judges nothing; the plugin and the broker do.
//
// It may import surface, mainagent, devtools and the SDK.
package network

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/chromedp/cdproto/fetch"
	cdpnetwork "github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/target"

	"github.com/electron-stagewright/stagewright-go/core/internal/devtools"
	"github.com/electron-stagewright/stagewright-go/core/internal/mainagent"
	"github.com/electron-stagewright/stagewright-go/core/internal/surface"
)

// A renderer keeps this much of its response bodies for us, and sends request bodies up to inlineBody unasked.
const (
	bufferPerBody = 8 << 20
	bufferInAll   = 32 << 20
	inlineBody    = 64 << 10
)

// App is one run of an app. Agent is nil when its main process is out of reach.
type App struct {
	Tree  *surface.Tree
	Agent *mainagent.Agent
	// Unsteady marks an Electron 41 without BootModules, in which a request that
	// is sent on may fail. Stubs then do without the relay.
	Unsteady bool
}

// Taps shares one tap on each app among all plugins, since a DevTools session
// has a single set of interception patterns. The zero value is ready to use.
type Taps struct {
	mu    sync.Mutex
	open  map[*surface.Tree]*tap
	relay relay
}

// Close ends what the taps share.
func (all *Taps) Close() { all.relay.close() }

// tap is the watches and stubs of one app. It lasts while there are any.
type tap struct {
	App
	life  context.Context
	close func()
	// finished holds ended requests until their bodies have been read.
	finished chan func()
	hurry    chan struct{}
	steadied atomic.Bool

	// mu is taken on the connections' readers, so nothing waits while holding it.
	mu      sync.Mutex
	watches []*Watch
	stubs   []*Stub
	targets map[target.SessionID]*tapped
	flights flights
}

// tapped is a DevTools target, and what has been turned on in it.
type tapped struct {
	surface           *surface.Surface
	cdp               *devtools.Session
	worker            bool
	enabled, stubbing bool
}

// change edits an app's watches and stubs, and waits until the app has been told.
// The app is told even if ctx has ended.
func (all *Taps) change(ctx context.Context, app App, edit func(*tap)) error {
	all.mu.Lock()
	t := all.open[app.Tree]
	if t == nil {
		t = newTap(app)
		if all.open == nil {
			all.open = map[*surface.Tree]*tap{}
		}
		all.open[app.Tree] = t
	}
	t.mu.Lock()
	t.Unsteady = t.Unsteady || app.Unsteady
	edit(t)
	told := t.tellAll()
	unused := t.unused()
	t.mu.Unlock()
	if unused {
		delete(all.open, app.Tree)
		t.close()
	}
	all.mu.Unlock()

	for _, pending := range told {
		if err := pending.Wait(ctx, nil); err != nil && !surface.IsGone(err) {
			return err
		}
	}
	return nil
}

func newTap(app App) *tap {
	t := &tap{App: app, targets: map[target.SessionID]*tapped{}, finished: make(chan func(), maxFinished), hurry: make(chan struct{}, 1)}
	life, end := context.WithCancel(context.Background())
	t.life = life
	go t.deliver()
	stops := []func(){
		end,
		app.Tree.Browser().Conn().Listen(t.hear),
		app.Tree.OnTarget(func(s *surface.Surface, cdp *devtools.Session) { t.adopt(&tapped{surface: s, cdp: cdp}) }),
		app.Tree.OnWorker(func(s *surface.Surface, cdp *devtools.Session) { t.adopt(&tapped{surface: s, cdp: cdp, worker: true}) }),
	}
	if app.Agent != nil {
		stops = append(stops, t.loadMain())
	}
	t.close = func() {
		for _, stop := range stops {
			stop()
		}
	}
	return t
}

func (t *tap) unused() bool { return len(t.watches) == 0 && len(t.stubs) == 0 }

func (t *tap) adopt(target *tapped) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.targets[target.cdp.ID()] = target
	t.tell(target)
}

func (t *tap) tellAll() (told []*devtools.Pending) {
	for id, target := range t.targets {
		if target.surface.Closed() {
			delete(t.targets, id)
		} else if pending := t.tell(target); target.answers() {
			told = append(told, pending...)
		}
	}
	if t.Agent != nil {
		told = append(told, t.tellMain())
	}
	return told
}

// answers is false for a target whose reply may be long in coming: a worker may compute for ever.
func (target *tapped) answers() bool {
	return !target.worker && !target.surface.Blank() && !target.surface.Crashed() && !target.surface.Closed()
}

// tell brings one target in line with the watches and stubs.
func (t *tap) tell(target *tapped) (told []*devtools.Pending) {
	start := func(method string, params any) { told = append(told, target.cdp.Start(method, params)) }
	// A worker's requests are intercepted by its page's session.
	stubbing := len(t.stubs) > 0 && !target.worker
	enabled := len(t.watches) > 0 || stubbing
	if enabled && !target.enabled {
		start(cdpnetwork.CommandEnable, map[string]int{
			"maxResourceBufferSize": bufferPerBody, "maxTotalBufferSize": bufferInAll, "maxPostDataSize": inlineBody,
		})
	}
	if stubbing != target.stubbing {
		// What the renderer has in its memory cache would never reach a stub.
		start(cdpnetwork.CommandSetCacheDisabled, map[string]bool{"cacheDisabled": stubbing})
	}
	if stubbing {
		start(fetch.CommandEnable, fetch.EnableParams{Patterns: t.patterns()})
	} else if target.stubbing {
		start(fetch.CommandDisable, nil)
	}
	if !enabled && target.enabled {
		start(cdpnetwork.CommandDisable, nil)
	}
	target.enabled, target.stubbing = enabled, stubbing
	return told
}

func (t *tap) hear(event devtools.Event) {
	switch event.Method {
	case "Fetch.requestPaused":
		on(t, event, t.paused)
	case "Network.requestWillBeSent":
		on(t, event, t.sent)
	case "Network.requestWillBeSentExtraInfo":
		on(t, event, t.sentOnWire)
	case "Network.responseReceived":
		on(t, event, t.received)
	case "Network.responseReceivedExtraInfo":
		on(t, event, t.receivedOnWire)
	case "Network.dataReceived":
		on(t, event, t.progressed)
	case "Network.loadingFinished", "Network.loadingFailed":
		on(t, event, t.ended)
	case "Target.detachedFromTarget":
		var gone devtools.Event
		if event.Decode(&gone) == nil {
			t.mu.Lock()
			defer t.mu.Unlock()
			delete(t.targets, gone.SessionID)
		}
	}
}

// on handles an event of a tapped target, under the lock.
func on[E any](t *tap, event devtools.Event, handle func(*tapped, E)) {
	var params E
	if event.Decode(&params) != nil {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if target := t.targets[event.SessionID]; target != nil {
		handle(target, params)
	}
}

func without[T comparable](list []T, item T) []T {
	return slices.DeleteFunc(slices.Clone(list), func(other T) bool { return other == item })
}
