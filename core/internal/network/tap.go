// Package network watches and stubs an app's requests: those of its windows
// through DevTools, and those of its main process through the agent. It redacts
// nothing and judges nothing; the plugin and the broker do.
//
// It may import surface, mainagent, devtools and the SDK.
package network

import (
	"cmp"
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
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/protocol"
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

// tap is the watches and stubs of one app. It lasts as long as the app, and is idle while there are none.
type tap struct {
	App
	life context.Context
	// loading is the loads of the main process's modules.
	loading []*devtools.Pending
	// finished holds ended requests until their bodies have been read.
	finished    chan func()
	hurry       chan struct{}
	serviceNews chan struct{}
	steadied    atomic.Bool

	// mu is taken on the connections' readers, so nothing waits while holding it.
	mu      sync.Mutex
	watches []*Watch
	stubs   []*Stub
	targets map[target.SessionID]*tapped
	flights flights
}

// tapped is a DevTools target, and what has been turned on in it.
type tapped struct {
	cdp *devtools.Session
	// It has either a surface, of which it may be a dedicated worker, or is a shared worker.
	surface *surface.Surface
	worker  bool
	shared  *surface.SharedWorker
	// told and stopped are for a shared worker: its latest commands, and whether its thread has ended.
	told    []*devtools.Pending
	stopped bool
	// missed marks a SharedWorker that is past interception, which Chromium sets up only at its start.
	missed bool
	// services is for a page, and primed for a service worker.
	services *services
	primed   *devtools.Pending

	enabled, stubbing bool
}

// on returns an app's tap.
func (all *Taps) on(app App) *tap {
	all.mu.Lock()
	defer all.mu.Unlock()
	if t := all.open[app.Tree]; t != nil {
		return t
	}
	life, end := context.WithCancel(context.Background())
	t := &tap{
		App: app, life: life, targets: map[target.SessionID]*tapped{},
		finished: make(chan func(), maxFinished), hurry: make(chan struct{}, 1), serviceNews: make(chan struct{}, 1),
	}
	if all.open == nil {
		all.open = map[*surface.Tree]*tap{}
	}
	all.open[app.Tree] = t
	conn := app.Tree.Browser().Conn()
	conn.Listen(t.hear)
	app.Tree.OnTarget(func(s *surface.Surface, cdp *devtools.Session) { t.adopt(&tapped{surface: s, cdp: cdp}) })
	app.Tree.OnWorker(func(s *surface.Surface, cdp *devtools.Session) { t.adopt(&tapped{surface: s, cdp: cdp, worker: true}) })
	app.Tree.OnSharedWorker(t.takeShared)
	if app.Agent != nil {
		t.loadMain()
	}
	go func() {
		defer end()
		t.deliver(conn.Done())
		all.mu.Lock()
		defer all.mu.Unlock()
		delete(all.open, app.Tree)
	}()
	return t
}

// settle waits until the whole app has a change that brought a watch or a stub.
func (t *tap) settle(ctx context.Context, told []*devtools.Pending) error {
	return cmp.Or(t.reachShared(ctx), await(ctx, t.loading), await(ctx, told))
}

// change edits the watches and stubs and tells the app. It returns the commands that are sure to be answered.
func (t *tap) change(edit func()) (told []*devtools.Pending) {
	t.mu.Lock()
	defer t.mu.Unlock()
	edit()
	for id, target := range t.targets {
		switch {
		case target.shared != nil:
			if target.told = t.tell(target); t.unused() && !target.stopped {
				t.resume(target)
			}
		case target.surface.Closed():
			delete(t.targets, id)
		case target.answers():
			told = append(told, t.tell(target)...)
		default:
			t.tell(target)
		}
	}
	if t.unused() {
		t.flights = flights{}
	}
	if t.Agent != nil {
		told = append(told, t.tellMain())
	}
	return told
}

func await(ctx context.Context, told []*devtools.Pending) error {
	for _, pending := range told {
		if err := pending.Wait(ctx, nil); err != nil && !surface.IsGone(err) {
			return err
		}
	}
	return nil
}

func (t *tap) unused() bool { return len(t.watches) == 0 && len(t.stubs) == 0 }

func (t *tap) adopt(target *tapped) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.targets[target.cdp.ID()] = target
	t.tell(target)
}

// answers is false for a target whose reply may be long in coming: a worker may compute for ever.
func (target *tapped) answers() bool {
	s := target.surface
	return s != nil && !target.worker && !s.Blank() && !s.Crashed() && !s.Closed()
}

// exchange begins the report of one of the target's requests.
func (target *tapped) exchange(method, url, resourceType string) protocol.Exchange {
	exchange := protocol.Exchange{Source: "renderer", Method: method, URL: url, ResourceType: resourceType}
	if target.surface != nil {
		exchange.WindowID = target.surface.WindowID()
	}
	return exchange
}

// tell brings one target in line with the watches and stubs.
func (t *tap) tell(target *tapped) (told []*devtools.Pending) {
	start := func(method string, params any) { told = append(told, target.cdp.Start(method, params)) }
	// A dedicated worker's requests are intercepted by its page's session.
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
	switch page := target.surface != nil; {
	case page && stubbing && !target.stubbing:
		target.services = newServices()
		target.cdp.Send("ServiceWorker.enable", nil)
	case page && !stubbing && target.stubbing:
		target.services = nil
		target.cdp.Send("ServiceWorker.disable", nil)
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
	target.missed = target.missed || (!stubbing && target.shared != nil && !target.shared.Service)
	return told
}

func without[T comparable](list []T, item T) []T {
	return slices.DeleteFunc(slices.Clone(list), func(other T) bool { return other == item })
}
