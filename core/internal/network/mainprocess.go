package network

import (
	"context"
	_ "embed"
	"net/http"
	"strings"

	"github.com/electron-stagewright/stagewright-go/core/internal/devtools"
	"github.com/electron-stagewright/stagewright-go/core/internal/mainagent"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/protocol"
)

var (
	//go:embed js/exchange.js
	exchangeScript string
	//go:embed js/fetch.js
	fetchScript string
	//go:embed js/net.js
	netScript string
	//go:embed js/http.js
	httpScript string
	//go:embed js/steady.js
	steadyScript string
	//go:embed js/slot.js
	slotScript string
)

// BootModules are for a launched app to load before its own code.
func BootModules() []mainagent.Module {
	return []mainagent.Module{{Name: "steady", Source: steadyScript}, {Name: "slot", Source: slotScript}}
}

// steady turns the remedy of js/steady.js on, before any interception. An app that was not launched refuses, and goes without.
func (t *tap) steady(ctx context.Context) {
	if t.Agent != nil && !t.steadied.Load() {
		_ = t.Agent.Call(ctx, "network.steady", nil, nil) // See above.
		t.steadied.Store(ctx.Err() == nil)
	}
}

// interest spares the main process work on requests that nobody cares about. The host does the exact matching.
type interest struct {
	Watched      []string `json:"watched"`
	Stubbed      []string `json:"stubbed"`
	BodyTypes    []string `json:"bodyTypes"`
	MaxBodyBytes int      `json:"maxBodyBytes"`
}

// mainAnswer is the Answer of js/exchange.js.
type mainAnswer struct {
	Failure    string            `json:"failure,omitzero"`
	Status     int               `json:"status,omitzero"`
	StatusText string            `json:"statusText"`
	Headers    map[string]string `json:"headers"`
	Body       []byte            `json:"body"`
}

// loadMain taps the main process's clients, which pass every request straight on while nobody has an interest.
func (t *tap) loadMain() {
	t.Agent.Listen(t.hearMain)
	for _, module := range []mainagent.Module{
		{Name: "network", Source: exchangeScript},
		{Name: "network.fetch", Source: fetchScript},
		{Name: "network.net", Source: netScript},
		{Name: "network.http", Source: httpScript},
	} {
		t.loading = append(t.loading, t.Agent.Session().Start("agent.load", module))
	}
}

func (t *tap) tellMain() *devtools.Pending {
	var wanted interest
	for _, w := range t.watches {
		wanted.Watched = append(wanted.Watched, w.spec.URLs...)
		wanted.BodyTypes = append(wanted.BodyTypes, w.spec.BodyTypes...)
		wanted.MaxBodyBytes = max(wanted.MaxBodyBytes, w.spec.MaxBodyBytes)
	}
	for _, s := range t.stubs {
		wanted.Stubbed = append(wanted.Stubbed, s.spec.URLs...)
	}
	return t.Agent.Session().Start("network.interest", wanted)
}

func (t *tap) hearMain(event devtools.Event) {
	if event.Method != "network.asked" && event.Method != "network.ended" {
		return
	}
	var e struct {
		protocol.Exchange `json:",inline"`
		ID                int `json:"id"`
	}
	if event.Decode(&e) != nil {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if event.Method == "network.asked" {
		t.answerMain(e.ID, e.Method, e.URL)
	} else if watches := t.watching(e.Method, e.URL); len(watches) > 0 {
		e.Source = "main"
		t.finish(watches, func() protocol.Exchange { return e.Exchange }, given(e.RequestBody), given(e.ResponseBody))
	}
}

func given(body *protocol.Body) bodyOf {
	return func(context.Context, bool) *protocol.Body { return body }
}

func (t *tap) answerMain(id int, method, url string) {
	send := func(answer *mainAnswer) {
		t.Agent.Session().Send("network.answer", map[string]any{"id": id, "answer": answer})
	}
	s := t.stubFor(method, url)
	if s != nil && s.spec.DelayMs > 0 {
		t.Agent.Session().Send("network.held", map[string]int{"id": id})
	}
	switch {
	case s == nil:
		send(nil)
	case s.abort.reason != "":
		s.use(func() { send(&mainAnswer{Failure: "net::ERR_" + s.abort.netError}) })
	case !strings.HasPrefix(url, "http") && !s.mayAnswerCode():
		// Fetching file: URLs is how a protocol handler serves the app's own scripts.
		send(&mainAnswer{Failure: codeBlocked})
	default:
		s.use(func() {
			send(&mainAnswer{Status: s.spec.Status, StatusText: http.StatusText(s.spec.Status), Headers: s.spec.Headers, Body: s.spec.Body})
		})
	}
}
