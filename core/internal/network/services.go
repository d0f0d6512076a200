package network

import (
	"context"
	_ "embed"
	"time"

	"github.com/chromedp/cdproto/runtime"
)

// Evaluated before a worker runs, primeScript crashes its process.
//
//go:embed js/prime.page.js
var primeScript string

// services is what a page has said, while there are stubs, of the service workers of its partition.
type services struct {
	// listed closes at the first word of versions, which comes even if there are none.
	listed   chan struct{}
	scopes   map[string]string
	versions map[string]*version
}

type version struct {
	ID           string   `json:"versionId"`
	Registration string   `json:"registrationId"`
	Status       string   `json:"runningStatus"`
	Clients      []string `json:"controlledClients"`
	TargetID     string   `json:"targetId"`
	woken        bool
}

type servicesEvent struct {
	Versions      []*version `json:"versions"`
	Registrations []struct {
		ID    string `json:"registrationId"`
		Scope string `json:"scopeURL"`
	} `json:"registrations"`
}

func newServices() *services {
	return &services{listed: make(chan struct{}), scopes: map[string]string{}, versions: map[string]*version{}}
}

func (t *tap) servicesChanged(from *tapped, e servicesEvent) {
	known := from.services
	if known == nil {
		return
	}
	for _, registration := range e.Registrations {
		known.scopes[registration.ID] = registration.Scope
	}
	for _, v := range e.Versions {
		// One that fails to start is not started again.
		v.woken = known.versions[v.ID] != nil && known.versions[v.ID].woken
		known.versions[v.ID] = v
	}
	if e.Versions != nil && !closed(known.listed) {
		close(known.listed)
	}
	t.primeServices()
}

// primeServices readies the running service workers for the stubs, and starts the idle ones that
// control a page: the request that woke one would get past. It reports whether all of those are ready.
func (t *tap) primeServices() (ready bool) {
	ready = true
	for _, page := range t.targets {
		if page.services == nil {
			continue
		}
		for _, v := range page.services.versions {
			worker, scope := t.held(v.TargetID), page.services.scopes[v.Registration]
			switch {
			case worker != nil && worker.stopped: // It will start with the session's interception.
				continue
			case worker != nil && worker.primed == nil && v.Status == "running":
				worker.primed = worker.cdp.Start(runtime.CommandEvaluate, map[string]any{"expression": primeScript, "silent": true})
			case v.Status == "stopped" && len(v.Clients) > 0 && scope != "" && !v.woken:
				v.woken = true
				page.cdp.Send("ServiceWorker.startWorker", map[string]string{"scopeURL": scope})
			}
			ready = ready && (len(v.Clients) == 0 || (worker != nil && worker.primed != nil && closed(worker.primed.Done())))
		}
	}
	return ready
}

// awaitServices gives the service workers of the open pages their time to get ready.
func (t *tap) awaitServices(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	var lists []chan struct{}
	t.mu.Lock()
	for _, page := range t.targets {
		if page.services != nil && page.answers() {
			lists = append(lists, page.services.listed)
		}
	}
	t.mu.Unlock()
	for _, listed := range lists {
		select {
		case <-listed:
		case <-ctx.Done():
		}
	}
	ready := func() bool {
		t.mu.Lock()
		defer t.mu.Unlock()
		return t.primeServices()
	}
	for !ready() && ctx.Err() == nil {
		time.Sleep(drainPoll)
	}
}

func closed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}
