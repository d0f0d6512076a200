package network

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/fetch"
)

const codeBlocked = "net::ERR_BLOCKED_BY_CLIENT: a stub for a script or a document needs --allow-eval=renderer"

// patterns make the browser pause only the requests that a stub might answer.
func (t *tap) patterns() (patterns []*fetch.RequestPattern) {
	literally := strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`)
	for _, s := range t.stubs {
		for _, part := range s.spec.URLs {
			patterns = append(patterns, &fetch.RequestPattern{URLPattern: "*" + literally.Replace(part) + "*"})
		}
	}
	return patterns
}

type pausedEvent struct {
	RequestID    string  `json:"requestId"`
	NetworkID    string  `json:"networkId"`
	ResourceType string  `json:"resourceType"`
	Request      request `json:"request"`
}

// isData lists what the app will not execute. A worker's script is of type Other.
func isData(resourceType string) bool {
	return slices.Contains([]string{
		"XHR", "Fetch", "EventSource", "Image", "Media", "Font", "Stylesheet", "TextTrack", "Manifest", "Ping", "CSPViolationReport",
	}, resourceType)
}

func (t *tap) paused(from *tapped, e pausedEvent) {
	asked := lowered(e.Request.Headers)
	method, preflight := e.Request.Method, false
	if wanted := asked["access-control-request-method"]; method == http.MethodOptions && wanted != "" {
		method, preflight = wanted, true
	}
	fail := func(reason string) {
		from.cdp.Send(fetch.CommandFailRequest, map[string]string{"requestId": e.RequestID, "errorReason": reason})
	}
	fulfil := func(status int, headers map[string]string, body []byte) {
		from.cdp.Send(fetch.CommandFulfillRequest, map[string]any{
			"requestId": e.RequestID, "responseCode": status, "body": body,
			// The browser refuses a status whose phrase it does not know, unless it is given one.
			"responsePhrase": cmp.Or(http.StatusText(status), "Stubbed"), "responseHeaders": headerList(headers, asked["origin"]),
		})
	}
	switch s := t.stubFor(method, e.Request.URL); {
	case s == nil:
		from.cdp.Send(fetch.CommandContinueRequest, map[string]string{"requestId": e.RequestID})
	case preflight:
		// The real server may not exist. The browser must not remember this leave once the stub is gone.
		fulfil(http.StatusNoContent, map[string]string{
			"access-control-allow-methods": method, "access-control-allow-headers": asked["access-control-request-headers"], "access-control-max-age": "0",
		}, nil)
	case s.abort.reason != "":
		s.use(func() { fail(s.abort.reason) })
	case !isData(e.ResourceType) && !s.mayAnswerCode():
		t.flights.ensure(e.NetworkID).blocked = codeBlocked
		fail("BlockedByClient")
	default:
		s.use(func() { fulfil(s.spec.Status, s.spec.Headers, s.spec.Body) })
	}
}

// headerList lets the asking origin read the answer, unless the stub has its own word on that.
func headerList(headers map[string]string, origin string) []fetch.HeaderEntry {
	all := map[string]string{}
	if _, decided := headers["access-control-allow-origin"]; origin != "" && !decided {
		all["access-control-allow-origin"], all["access-control-allow-credentials"] = origin, "true"
		if len(headers) > 0 {
			all["access-control-expose-headers"] = strings.Join(slices.Sorted(maps.Keys(headers)), ", ")
		}
	}
	maps.Copy(all, headers)
	var list []fetch.HeaderEntry
	for _, name := range slices.Sorted(maps.Keys(all)) {
		list = append(list, fetch.HeaderEntry{Name: name, Value: all[name]})
	}
	return list
}
