package network

import (
	"cmp"
	"strings"
	"time"

	"github.com/electron-stagewright/stagewright-go/core/internal/devtools"
)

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
	case "Network.webSocketCreated":
		on(t, event, t.socketCreated)
	case "Network.webSocketHandshakeResponseReceived", "Network.webSocketFrameError", "Network.webSocketClosed":
		on(t, event, t.socketSettled)
	case "ServiceWorker.workerRegistrationUpdated", "ServiceWorker.workerVersionUpdated":
		on(t, event, t.servicesChanged)
	case "Inspector.targetCrashed":
		on(t, event, t.stopped)
	case "Inspector.targetReloadedAfterCrash":
		on(t, event, t.restarted)
	case "Target.detachedFromTarget":
		var gone devtools.Event
		if event.Decode(&gone) == nil {
			t.detached(gone.SessionID)
		}
	}
}

// on handles an event of a tapped target, under the lock.
func on[E any](t *tap, event devtools.Event, handle func(*tapped, E)) {
	var params E
	if len(event.Params) > 0 && event.Decode(&params) != nil {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if target := t.targets[event.SessionID]; target != nil {
		handle(target, params)
	}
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
		f.exchange = from.exchange(e.Request.Method, e.Request.URL, strings.ToLower(e.Type))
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
