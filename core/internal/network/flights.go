package network

import (
	"cmp"
	"maps"
	"math"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/protocol"
)

// generation is how many renderer requests may be under way before the oldest are forgotten.
const generation = 8192

// wirePatience bounds the wait for a hop's headers on the wire, which Chromium may promise for a cached response and never send.
const wirePatience = 500 * time.Millisecond

// flight is a renderer's request that has not ended. A redirect starts its next hop.
type flight struct {
	watches  []*Watch
	exchange protocol.Exchange
	started  float64
	request  request
	response *response
	answered answered
	received int
	// The browser reports the headers that were on the wire, with their cookies, on
	// a path of its own: before or after the renderer's event, one for each hop that has them.
	wireRequests, wireResponses []map[string]string
	onWire                      bool
	// wireHops counts the earlier hops that were on the wire.
	wireHops int
	// stubHeaders are set when the relay answers this hop, whose own traffic is not the app's.
	stubHeaders map[string]string
	// blocked says why a stub that matched could not answer.
	blocked string
}

// answered is the arrival of a response's headers.
type answered struct {
	// latest is when the last of the body came, or at.
	at, latest time.Time
	from       *tapped
	event      networkEvent
}

// flights keeps two generations, so that requests which never end cannot pile up.
type flights struct{ young, old map[string]*flight }

func (f *flights) find(id string) *flight { return cmp.Or(f.young[id], f.old[id]) }

func (f *flights) ensure(id string) *flight {
	if found := f.find(id); found != nil {
		return found
	}
	if f.young == nil || len(f.young) >= generation {
		for _, lost := range f.old {
			for _, w := range lost.watches {
				w.listener.Drop(1)
			}
		}
		f.old, f.young = f.young, map[string]*flight{}
	}
	f.young[id] = &flight{}
	return f.young[id]
}

func (f *flights) forget(id string) {
	delete(f.young, id)
	delete(f.old, id)
}

// succeeded is for a fetch that Chromium cancels because it can have no body, or its response was dropped unread.
func (f *flight) succeeded() bool {
	if f.response == nil {
		return false
	}
	all, _ := f.arrived()
	bodiless := []int{http.StatusNoContent, http.StatusResetContent, http.StatusNotModified}
	return all || f.request.Method == http.MethodHead || slices.Contains(bodiless, f.response.Status)
}

// endHop reports a hop. With last set, the request has ended.
func (t *tap) endHop(from *tapped, e networkEvent, f *flight, body bodyOf, last bool) {
	hop, watches := *f, f.watches
	f.watches = nil
	if f.onWire {
		f.wireHops++
	}
	if f.response != nil {
		f.stubHeaders = nil
	}
	due := time.Now().Add(wirePatience)
	// The flight stays until its headers on the wire have come, which may be after its end.
	if last && (len(watches) == 0 || hop.hasWire(f)) {
		t.flights.forget(e.RequestID)
	}
	if len(watches) == 0 {
		return
	}
	t.finish(watches, func() protocol.Exchange {
		t.mu.Lock()
		defer t.mu.Unlock()
		for !hop.hasWire(f) && time.Now().Before(due) {
			t.mu.Unlock()
			time.Sleep(drainPoll)
			t.mu.Lock()
		}
		if last && t.flights.find(e.RequestID) == f {
			t.flights.forget(e.RequestID)
		}
		return hop.describe(f, e.Timestamp)
	}, requestBody(from.cdp, e.RequestID, f.request), body)
}

// hasWire reports whether all that will come for the hop has reached the live flight.
func (f *flight) hasWire(live *flight) bool {
	return !f.onWire || f.response == nil || min(len(live.wireRequests), len(live.wireResponses)) > f.wireHops
}

// describe gives a hop that ended at a time, with what the live flight has heard of its headers on the wire.
func (f *flight) describe(live *flight, ended float64) protocol.Exchange {
	var wireRequest, wireResponse map[string]string
	if f.onWire && len(live.wireRequests) > f.wireHops {
		wireRequest = live.wireRequests[f.wireHops]
	}
	if f.onWire && len(live.wireResponses) > f.wireHops {
		wireResponse = live.wireResponses[f.wireHops]
	}
	if f.stubHeaders != nil && f.response != nil {
		wireRequest, wireResponse = lowered(wireRequest), f.stubHeaders
		for _, name := range []string{"host", "cookie", "sec-fetch-site"} {
			delete(wireRequest, name)
		}
	}
	exchange := f.exchange
	exchange.DurationMs = durationMs(f.started, ended)
	exchange.RequestHeaders = lowered(f.request.Headers, wireRequest)
	if f.response != nil {
		exchange.Status, exchange.ResponseHeaders = f.response.Status, lowered(f.response.Headers, wireResponse)
	}
	return exchange
}

func durationMs(from, to float64) float64 { return max(0, math.Round((to-from)*1e4)/10) }

// lowered joins sets of headers under lower-case names, without HTTP/2's pseudo-headers.
func lowered(sets ...map[string]string) map[string]string {
	all := map[string]string{}
	for _, set := range sets {
		for name, value := range set {
			all[strings.ToLower(name)] = value
		}
	}
	maps.DeleteFunc(all, func(name, _ string) bool { return strings.HasPrefix(name, ":") })
	return all
}
