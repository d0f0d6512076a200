package network

import (
	"context"
	_ "embed"
	"time"

	"github.com/chromedp/cdproto/runtime"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// serviceTime is how long a stub waits for a service worker.
const serviceTime = 10 * time.Second

// Evaluated before a worker runs, primeScript crashes its process.
//
//go:embed js/prime.page.js
var primeScript string

// services is what a page has said, while there are stubs, of the service workers of its partition.
type services struct {
	// listed is set by the first word of versions, which comes even if there are none.
	listed   bool
	scopes   map[string]string
	versions map[string]*version
}

type version struct {
	ID           string   `json:"versionId"`
	Registration string   `json:"registrationId"`
	Status       string   `json:"runningStatus"`
	Clients      []string `json:"controlledClients"`
	TargetID     string   `json:"targetId"`
	// woken says that we have started it, and failed that it stopped while starting.
	woken, failed bool
}

type servicesEvent struct {
	Versions      []*version `json:"versions"`
	Registrations []struct {
		ID    string `json:"registrationId"`
		Scope string `json:"scopeURL"`
	} `json:"registrations"`
}

func newServices() *services {
	return &services{scopes: map[string]string{}, versions: map[string]*version{}}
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
		if before := known.versions[v.ID]; before != nil && v.Status != "running" {
			v.woken, v.failed = before.woken, before.failed || (before.Status == "starting" && v.Status != "starting")
		}
		known.versions[v.ID] = v
	}
	known.listed = known.listed || e.Versions != nil
	t.primeServices()
	nudge(t.serviceNews)
}

// primeServices readies the running service workers for the stubs, and starts the idle ones that
// control a page: the request that woke one would get past. It reports whether all of those are ready.
func (t *tap) primeServices() (ready bool) {
	ready = true
	for _, page := range t.targets {
		if page.services == nil {
			continue
		}
		ready = ready && (page.services.listed || !page.answers())
		for _, v := range page.services.versions {
			worker, scope := t.held(v.TargetID), page.services.scopes[v.Registration]
			switch {
			case v.failed, worker != nil && worker.stopped: // The latter will start with its session's interception.
				continue
			case worker != nil && worker.primed == nil && v.Status == "running":
				worker.primed = worker.cdp.Start(runtime.CommandEvaluate, map[string]any{"expression": primeScript, "silent": true})
			case v.Status == "stopped" && len(v.Clients) > 0 && scope != "" && !v.woken:
				v.woken = true
				page.cdp.Send("ServiceWorker.startWorker", map[string]string{"scopeURL": scope})
			}
			ready = ready && (len(v.Clients) == 0 || (worker != nil && worker.primed != nil && worker.primed.Answered()))
		}
	}
	return ready
}

// awaitServices waits until the service workers of the open pages are ready.
func (t *tap) awaitServices(ctx context.Context) error {
	ctx, cancel := context.WithTimeoutCause(ctx, serviceTime,
		tool.AppUnresponsive.Errorf("A service worker does not answer, and its requests would get past the stub.").With("process", "renderer"))
	defer cancel()
	for {
		t.mu.Lock()
		ready := t.primeServices()
		t.mu.Unlock()
		if ready {
			return nil
		}
		select {
		case <-t.serviceNews:
		case <-time.After(drainPoll): // No event tells that one has been primed.
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}
