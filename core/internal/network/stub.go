package network

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/protocol"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

const maxDelay = 24 * time.Hour

// abortion is one way for a request to fail: the name that DevTools takes, and the error that the app sees.
type abortion struct{ reason, netError string }

func abortionOf(name string) (abortion, bool) {
	all := []abortion{
		{"Aborted", "ABORTED"},
		{"AccessDenied", "ACCESS_DENIED"},
		{"AddressUnreachable", "ADDRESS_UNREACHABLE"},
		{"BlockedByClient", "BLOCKED_BY_CLIENT"},
		{"BlockedByResponse", "BLOCKED_BY_RESPONSE"},
		{"ConnectionAborted", "CONNECTION_ABORTED"},
		{"ConnectionClosed", "CONNECTION_CLOSED"},
		{"ConnectionFailed", "CONNECTION_FAILED"},
		{"ConnectionRefused", "CONNECTION_REFUSED"},
		{"ConnectionReset", "CONNECTION_RESET"},
		{"Failed", "FAILED"},
		{"InternetDisconnected", "INTERNET_DISCONNECTED"},
		{"NameNotResolved", "NAME_NOT_RESOLVED"},
		{"TimedOut", "TIMED_OUT"},
	}
	if i := slices.IndexFunc(all, func(a abortion) bool { return strings.EqualFold(a.reason, name) }); i >= 0 {
		return all[i], true
	}
	return abortion{}, false
}

// Stub answers an app's requests in their server's place.
type Stub struct {
	spec  protocol.NetworkStub
	abort abortion
	// mayRunCode lets it answer what the app will execute.
	mayRunCode bool
	relay      *relay
	tap        *tap

	// These are guarded by tap.mu.
	used    int
	delayed map[*time.Timer]func()
}

// Stub answers matching requests from now on.
func (all *Taps) Stub(ctx context.Context, app App, spec protocol.NetworkStub, mayRunCode bool) (*Stub, error) {
	if err := checkStub(spec); err != nil {
		return nil, err
	}
	spec.Status, spec.Headers = cmp.Or(spec.Status, http.StatusOK), lowered(spec.Headers)
	t := all.on(app)
	s := &Stub{spec: spec, mayRunCode: mayRunCode, relay: &all.relay, tap: t, delayed: map[*time.Timer]func(){}}
	s.abort, _ = abortionOf(spec.Abort)
	t.steady(ctx)
	if err := all.relay.open(ctx); err != nil {
		return nil, err
	}
	told := t.change(func() { t.stubs, t.Unsteady = append(slices.Clip(t.stubs), s), t.Unsteady || app.Unsteady })
	err := t.settle(ctx, told)
	if err == nil {
		err = t.awaitServices(ctx)
	}
	if err != nil {
		s.Remove(ctx)
		return nil, err
	}
	return s, nil
}

func checkStub(spec protocol.NetworkStub) error {
	_, knownAbort := abortionOf(spec.Abort)
	switch {
	case len(spec.URLs) == 0 || slices.Contains(spec.URLs, ""):
		return tool.BadArgument.Errorf("A stub needs parts of URLs, none of them empty.")
	case slices.ContainsFunc(spec.URLs, isSocket):
		return tool.BadArgument.Errorf("A WebSocket cannot be stubbed: Chromium does not let DevTools intercept it.")
	case spec.Abort != "" && !knownAbort:
		return tool.BadArgument.Errorf("%.40q is no way to abort a request.", spec.Abort)
	case spec.Status != 0 && (spec.Status < http.StatusOK || spec.Status > 599):
		return tool.BadArgument.Errorf("A stub's status must be from 200 to 599: a status of 1xx never ends a request.")
	case spec.Times < 0 || spec.DelayMs < 0 || spec.DelayMs > int(maxDelay.Milliseconds()):
		return tool.BadArgument.Errorf("times and delayMs may not be negative, and a delay is at most a day.")
	}
	for name, value := range spec.Headers {
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return tool.BadArgument.Errorf("The header %.80q has a name or value that HTTP does not allow, such as one with a line break.", name)
		}
	}
	return nil
}

func isSocket(url string) bool {
	return strings.HasPrefix(url, "ws://") || strings.HasPrefix(url, "wss://")
}

// Remove ends the stub. A request that it is delaying gets its answer now: it
// must neither hang nor reach the server that the stub stood for.
func (s *Stub) Remove(ctx context.Context) {
	told := s.tap.change(func() {
		s.tap.stubs = without(s.tap.stubs, s)
		for timer, answer := range s.delayed {
			timer.Stop()
			answer()
		}
		clear(s.delayed)
	})
	_ = await(ctx, told) // An app that does not answer will get to it.
}

// stubFor returns the oldest stub that still matches a request, or nil.
func (t *tap) stubFor(method, url string) *Stub {
	for _, s := range t.stubs {
		if (s.spec.Times == 0 || s.used < s.spec.Times) && s.spec.Matches(method, url) {
			return s
		}
	}
	return nil
}

// use counts a request, and runs answer under the lock once the delay is over.
func (s *Stub) use(answer func()) {
	s.used++
	if s.spec.DelayMs == 0 {
		answer()
		return
	}
	var timer *time.Timer
	timer = time.AfterFunc(time.Duration(s.spec.DelayMs)*time.Millisecond, func() {
		s.tap.mu.Lock()
		defer s.tap.mu.Unlock()
		if s.delayed[timer] != nil {
			delete(s.delayed, timer)
			answer()
		}
	})
	s.delayed[timer] = answer
}

// mayAnswerCode reports whether the stub may answer a request for something that runs.
// A failure or a bare status gives the app nothing to run, and nowhere else to look.
func (s *Stub) mayAnswerCode() bool {
	headers := len(s.spec.Headers)
	if _, typed := s.spec.Headers["content-type"]; typed {
		headers--
	}
	return s.mayRunCode || (len(s.spec.Body) == 0 && headers == 0)
}
