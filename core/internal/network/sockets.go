package network

import (
	"cmp"
	"net/http"
	"time"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/protocol"
)

// A WebSocket's handshake is reported as a request. Its messages are not.

type socketEvent struct {
	RequestID string `json:"requestId"`
	URL       string `json:"url"`
	Response  struct {
		response       `json:",inline"`
		RequestHeaders map[string]string `json:"requestHeaders"`
	} `json:"response"`
	Error string `json:"errorMessage"`
}

func (t *tap) socketCreated(from *tapped, e socketEvent) {
	if watches := t.watching(http.MethodGet, e.URL); len(watches) > 0 {
		*t.flights.ensure(e.RequestID) = flight{watches: watches, started: seconds(), exchange: from.exchange(http.MethodGet, e.URL, "websocket")}
	}
}

// socketSettled hears the first of a socket's answer, error and close.
func (t *tap) socketSettled(_ *tapped, e socketEvent) {
	f := t.flights.find(e.RequestID)
	if f == nil {
		return
	}
	t.flights.forget(e.RequestID)
	exchange := f.exchange
	exchange.DurationMs = durationMs(f.started, seconds())
	if exchange.Status = e.Response.Status; exchange.Status == 0 {
		exchange.Failure = cmp.Or(e.Error, "net::ERR_ABORTED")
	} else {
		exchange.RequestHeaders, exchange.ResponseHeaders = lowered(e.Response.RequestHeaders), lowered(e.Response.Headers)
	}
	t.finish(f.watches, func() protocol.Exchange { return exchange }, nil, nil)
}

// seconds stands in for a timestamp, which a socket's creation lacks.
func seconds() float64 { return float64(time.Now().UnixMicro()) / 1e6 }
