package network

import (
	"cmp"
	"context"
	"encoding/base64"
	"maps"
	"math"
	"net/http"
	"slices"
	"strings"
	"time"

	cdpnetwork "github.com/chromedp/cdproto/network"

	"github.com/electron-stagewright/stagewright-go/core/internal/devtools"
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

type request struct {
	URL         string            `json:"url"`
	Method      string            `json:"method"`
	Headers     map[string]string `json:"headers"`
	HasPostData bool              `json:"hasPostData"`
	Entries     []struct {
		Bytes []byte `json:"bytes"`
	} `json:"postDataEntries"`
}

type response struct {
	Status  int               `json:"status"`
	Headers map[string]string `json:"headers"`
}

// networkEvent has what is read of any Network event.
type networkEvent struct {
	RequestID         string            `json:"requestId"`
	Timestamp         float64           `json:"timestamp"`
	Type              string            `json:"type"`
	Request           request           `json:"request"`
	Response          *response         `json:"response"`
	HasExtraInfo      bool              `json:"hasExtraInfo"`
	Redirect          *response         `json:"redirectResponse"`
	RedirectExtraInfo bool              `json:"redirectHasExtraInfo"`
	Headers           map[string]string `json:"headers"`
	DataLength        int               `json:"dataLength"`
	ErrorText         *string           `json:"errorText"`
}

func (t *tap) sent(from *tapped, e networkEvent) {
	f := t.flights.ensure(e.RequestID)
	if e.Redirect != nil {
		f.response, f.onWire = e.Redirect, e.RedirectExtraInfo
		t.endHop(from, e, f, nil, false)
	}
	f.watches, f.response, f.onWire, f.received = nil, nil, true, 0
	// The address of such a request is its whole content, and nothing is sent.
	if !strings.HasPrefix(e.Request.URL, "data:") {
		f.watches = t.watching(e.Request.Method, e.Request.URL)
	}
	if len(f.watches) > 0 {
		f.started, f.request = e.Timestamp, e.Request
		f.exchange = protocol.Exchange{
			Source: "renderer", WindowID: from.surface.WindowID(),
			Method: e.Request.Method, URL: e.Request.URL, ResourceType: strings.ToLower(e.Type),
		}
	}
}

func (t *tap) sentOnWire(_ *tapped, e networkEvent) {
	f := t.flights.ensure(e.RequestID)
	f.wireRequests = append(f.wireRequests, e.Headers)
}

func (t *tap) receivedOnWire(_ *tapped, e networkEvent) {
	if f := t.flights.find(e.RequestID); f != nil {
		f.wireResponses = append(f.wireResponses, e.Headers)
	}
}

func (t *tap) received(from *tapped, e networkEvent) {
	if f := t.flights.find(e.RequestID); f != nil {
		f.response, f.onWire, f.answered = e.Response, e.HasExtraInfo, answered{time.Now(), time.Now(), from, e}
	}
}

func (t *tap) progressed(_ *tapped, e networkEvent) {
	if f := t.flights.find(e.RequestID); f != nil {
		f.received, f.answered.latest = f.received+e.DataLength, time.Now()
	}
}

func (t *tap) ended(from *tapped, e networkEvent) {
	f := t.flights.find(e.RequestID)
	if f == nil {
		return
	}
	if e.ErrorText == nil {
		t.endHop(from, e, f, responseBody(from.cdp, e.RequestID, f.received), true)
		return
	}
	if *e.ErrorText != "net::ERR_ABORTED" || !f.succeeded() {
		f.response, f.exchange.Failure = nil, cmp.Or(f.blocked, *e.ErrorText, "request failed")
	}
	t.endHop(from, e, f, nil, true)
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
	exchange.DurationMs = max(0, math.Round((ended-f.started)*1e4)/10)
	exchange.RequestHeaders = lowered(f.request.Headers, wireRequest)
	if f.response != nil {
		exchange.Status, exchange.ResponseHeaders = f.response.Status, lowered(f.response.Headers, wireResponse)
	}
	return exchange
}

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

func requestBody(cdp *devtools.Session, id string, r request) bodyOf {
	if !r.HasPostData {
		return nil
	}
	return func(ctx context.Context, _ bool) *protocol.Body {
		var data []byte
		whole := len(r.Entries) > 0
		for _, entry := range r.Entries {
			data, whole = append(data, entry.Bytes...), whole && entry.Bytes != nil
		}
		if !whole { // It is large, or a Blob.
			data = ask(ctx, cdp, cdpnetwork.CommandGetRequestPostData, id)
		}
		if len(data) == 0 {
			return nil
		}
		return &protocol.Body{Head: data, Size: len(data)}
	}
}

func responseBody(cdp *devtools.Session, id string, received int) bodyOf {
	return func(ctx context.Context, wantsText bool) *protocol.Body {
		if received > bufferPerBody || (received > 0 && !wantsText) {
			return &protocol.Body{Size: received}
		}
		data := ask(ctx, cdp, cdpnetwork.CommandGetResponseBody, id)
		switch {
		case data != nil:
			return &protocol.Body{Head: data, Size: len(data)}
		case received > 0: // The renderer has let go of it.
			return &protocol.Body{Size: received}
		}
		return nil
	}
}

// ask returns a body that the renderer holds, or nil.
func ask(ctx context.Context, cdp *devtools.Session, method, id string) []byte {
	var reply struct {
		Body     string `json:"body"`
		PostData string `json:"postData"`
		Base64   bool   `json:"base64Encoded"`
	}
	if cdp.Call(ctx, method, map[string]string{"requestId": id}, &reply) != nil {
		return nil
	}
	text := reply.Body + reply.PostData
	if !reply.Base64 {
		return append([]byte{}, text...)
	}
	data, err := base64.StdEncoding.DecodeString(text)
	if err != nil {
		return nil
	}
	return data
}
