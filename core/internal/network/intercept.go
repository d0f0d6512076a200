package network

import (
	"cmp"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/fetch"
	cdpnetwork "github.com/chromedp/cdproto/network"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/protocol"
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
	switch s := t.stubFor(method, e.Request.URL); {
	case s == nil:
		from.cdp.Send(fetch.CommandContinueRequest, map[string]string{"requestId": e.RequestID})
	case preflight:
		// The real server may not exist. The browser must not remember this leave once the stub is gone.
		fulfil(from, e, reply{status: http.StatusNoContent, headers: readableBy(asked["origin"], map[string]string{
			"access-control-allow-methods": method, "access-control-allow-headers": asked["access-control-request-headers"], "access-control-max-age": "0",
		})})
	case s.abort.reason != "":
		s.use(func() { fail(s.abort.reason) })
	case !isData(e.ResourceType) && !s.mayAnswerCode():
		t.flights.ensure(e.NetworkID).blocked = codeBlocked
		fail("BlockedByClient")
	default:
		answer := reply{s.spec.Status, readableBy(asked["origin"], s.spec.Headers), s.spec.Body}
		if !t.Unsteady && strings.HasPrefix(e.Request.URL, "http") {
			s.use(func() { t.divert(from, e, s.relay.offer(located(answer, e.Request.URL)), answer) })
		} else {
			s.use(func() { fulfil(from, e, answer) })
		}
	}
}

func entries(headers map[string]string) (list []fetch.HeaderEntry) {
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		list = append(list, fetch.HeaderEntry{Name: name, Value: headers[name]})
	}
	return list
}

func fulfil(from *tapped, e pausedEvent, answer reply) {
	from.cdp.Send(fetch.CommandFulfillRequest, map[string]any{
		"requestId": e.RequestID, "responseCode": answer.status, "responseHeaders": entries(answer.headers), "body": answer.body,
		// The browser refuses a status whose phrase it does not know, unless it is given one.
		"responsePhrase": cmp.Or(http.StatusText(answer.status), "Stubbed"),
	})
}

// divert sends a request to the relay. The page still sees the address that it asked for.
func (t *tap) divert(from *tapped, e pausedEvent, address string, answer reply) {
	t.flights.ensure(e.NetworkID).stubHeaders = answer.headers
	if cookie, err := http.ParseSetCookie(answer.headers["set-cookie"]); err == nil {
		from.cdp.Send(cdpnetwork.CommandSetCookie, cookieFor(e.Request.URL, cookie))
	}
	// Unless it is given anew, a Referer that does not suit the relay's address makes Electron 36 block the request.
	headers := lowered(e.Request.Headers)
	delete(headers, "cookie")
	from.cdp.Send(fetch.CommandContinueRequest, map[string]any{"requestId": e.RequestID, "url": address, "headers": entries(headers)})
}

func cookieFor(address string, c *http.Cookie) protocol.NewCookie {
	cookie := protocol.NewCookie{Name: c.Name, Value: c.Value, URL: address, Path: c.Path, HTTPOnly: c.HttpOnly, Secure: c.Secure}
	cookie.SameSite = map[http.SameSite]string{http.SameSiteLaxMode: "Lax", http.SameSiteStrictMode: "Strict", http.SameSiteNoneMode: "None"}[c.SameSite]
	if c.Domain != "" {
		cookie.Domain = "." + strings.TrimPrefix(c.Domain, ".")
	}
	if c.MaxAge != 0 {
		cookie.Expires = new(float64(time.Now().Unix() + int64(c.MaxAge)))
	} else if !c.Expires.IsZero() {
		cookie.Expires = new(float64(max(c.Expires.Unix(), 1)))
	}
	return cookie
}

// located makes a redirect's Location absolute, or it would lead to the relay.
func located(answer reply, from string) reply {
	base, err := url.Parse(from)
	if location, redirects := answer.headers["location"]; redirects && err == nil && answer.status/100 == 3 {
		if to, err := base.Parse(location); err == nil {
			answer.headers["location"] = to.String()
		}
	}
	return answer
}

// readableBy returns a copy of headers that lets the asking origin read the
// answer, unless the stub has its own word on that.
func readableBy(origin string, headers map[string]string) map[string]string {
	all := map[string]string{}
	if _, decided := headers["access-control-allow-origin"]; origin != "" && !decided {
		all["access-control-allow-origin"], all["access-control-allow-credentials"] = origin, "true"
		if len(headers) > 0 {
			all["access-control-expose-headers"] = strings.Join(slices.Sorted(maps.Keys(headers)), ", ")
		}
	}
	maps.Copy(all, headers)
	return all
}
