package network_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/electron-stagewright/stagewright-go/e2e/harness"
)

func stub(url string, answer A) A {
	answer["urls"] = []string{url}
	return answer
}

func TestStubsAnswerInTheServersPlace(t *testing.T) {
	t.Parallel()
	s := harness.Start(t, "--plugin", "network")
	app := launch(t, s)
	for _, bad := range []A{{"abort": "failed", "status": 500}, {"status": 101}, {"headers": A{"x": "a\r\nSet-Cookie: b"}}, {"abort": "politely"}} {
		s.Fail("BAD_ARGUMENT", "network_stub", stub("/api/", bad))
	}
	s.Fail("BAD_ARGUMENT", "network_stub", stub("wss://chat", A{"abort": "failed"})).Has("error", "WebSocket")
	app.want(`200 "real"`, "fetch", "/api/a")
	reached := app.hits.Load()

	s.OK("network_stub", stub("/api/a?x=*", A{"status": 599, "body": "first ☃", "times": 6})).Want("stubbed", []string{"/api/a?x=*"}).Has("warning", "only a *")
	s.OK("network_stub", stub("/api/a", A{"body": "second", "methods": []string{"get"}}))
	s.OK("network_stub", stub("/api/down", A{"abort": "connectionrefused"})).Want("abort", "connectionrefused")
	s.OK("network_stub", stub("/api/", A{"status": 204}))
	clients := []string{"fetch", "node.fetch", "net.fetch", "net.request", "node.http", "worker"}
	for _, client := range clients {
		app.want("200 second", client, "/api/a?x=1")
		app.want("599 first ☃", client, "/api/a?x=*")
	}
	for _, client := range clients[:5] {
		app.want("200 second", client, "/api/a?x=*")
		app.want("204", client, "/api/a", post("{}"))
		app.want("failed", client, "/api/down")
	}

	app.want("200 second", "kept.fetch", "/api/a")
	app.want("failed ECONNREFUSED", "node.http", "/api/down")
	s.OK("network_stub", stub("/slow", A{"delayMs": 600_000}))
	app.want("failed too slow", "node.http", "/slow", A{"timeout": 1})

	// Another origin needs a preflight, which the stub answers too.
	other := httptest.NewTLSServer(http.NotFoundHandler())
	defer other.Close()
	s.OK("network_capture_start", A{"urls": []string{"/remote", "/down"}, "methods": []string{"PUT", "GET"}, "captureBodies": true})
	s.OK("network_stub", stub("/remote", A{"contentType": "application/json", "body": "[1]", "times": 1})).Want("note", nil)
	app.want("200 [1]", "fetch", other.URL+"/remote", A{"method": "PUT", "headers": A{"x-custom": "1"}, "credentials": "include"})
	app.want("failed", "fetch", "/api/down")
	captured(t, s, 2).Want("events.0.responseBody", "[1]").Has("events.1.failure", "net::ERR_CONNECTION_REFUSED")
	s.OK("network_capture_stop", nil)

	s.OK("network_stub", stub("/old", A{"status": 302, "headers": A{"Location": "/new", "Set-Cookie": "moved=1; Path=/"}}))
	s.OK("network_stub", stub("/new", A{"headers": A{"X-Said": "hello", "Content-Length": "99"}}))
	app.want(app.URL+"/new hello moved=1", "details", "/old")

	app.want("opened", "window", "/api/a")
	app.Saw("first 200 second")
	if hits := app.hits.Load(); hits != reached {
		t.Errorf("%d stubbed requests reached the server", hits-reached)
	}
	s.OK("network_unstub", A{"url": "/api"}).Want("removed", 0)
	s.OK("network_unstub", A{"url": "/api/a"}).Want("unstubbed", "/api/a").Want("removed", 1)
	app.want("204", "fetch", "/api/a")
	s.OK("network_unstub", nil).Want("unstubbed", "all")
	for _, client := range clients {
		app.want(`200 "real"`, client, "/api/a")
	}
}

func TestWorkersThatBelongToNoPageAreCapturedAndStubbed(t *testing.T) {
	t.Parallel()
	s := harness.Start(t, "--plugin", "network")
	for _, runFirst := range []bool{true, false} {
		app := launch(t, s, A{"profile": "fresh"})
		if runFirst {
			app.want("controlled", "register", "")
			app.want(`200 "real"`, "shared", "/api/a")
		}
		reached := app.hits.Load()
		s.OK("network_capture_start", A{"urls": []string{"/api/"}})
		stubbed := s.OK("network_stub", stub("/api/a", A{"body": "stubbed"}))
		if runFirst {
			stubbed.Has("warning", "shared worker "+app.URL+"/worker.js")
			app.want(`200 "real"`, "shared", "/api/a")
			reached++
		} else {
			stubbed.Want("warning", nil)
			app.want("controlled", "register", "")
			app.want("200 stubbed", "shared", "/api/a")
		}
		captured(t, s, 1)
		for range 2 {
			app.want("200 stubbed", "fetch", "/proxied/a")
			captured(t, s, 1).Want("events.0.url", app.URL+"/api/a").Want("events.0.windowId", nil)
			app.want("stopped", "stop.workers", "")
		}
		if hits := app.hits.Load(); hits != reached {
			t.Errorf("%d stubbed requests reached the server", hits-reached)
		}
		s.OK("network_unstub", nil)
		s.OK("network_capture_stop", nil)
		app.want(`200 "real"`, "fetch", "/proxied/a")
		app.want("stopped", "stop.workers", "")
		s.OK("network_stub", stub("/api/b", A{"body": "again"}))
		app.want("200 again", "fetch", "/proxied/b")
		app.want(`200 "real"`, "shared", "/api/a")
		s.OK("electron_stop", nil)
	}
}

func TestAStubbedScriptNeedsRendererEval(t *testing.T) {
	t.Parallel()
	code := A{"urls": []string{"/lib.js"}, "body": "window.ran = 'stubbed code'"}
	s := harness.Start(t, "--plugin", "network", "--allow-eval=main")
	app := launch(t, s)
	s.Fail("CAPABILITY_DENIED", "network_stub", stub("/lib.js", A{"contentType": "text/JavaScript", "body": "1"})).Has("next_actions", "--allow-eval=renderer")
	s.OK("network_stub", code).Has("note", "--allow-eval=renderer")
	s.OK("network_capture_start", A{"urls": []string{"/lib.js"}})
	app.want("failed to load", "script", "/lib.js")
	captured(t, s, 1).Has("events.0.failure", "--allow-eval=renderer")
	app.want("200 window.ran", "fetch", "/lib.js")
	app.want("failed net::ERR_BLOCKED_BY_CLIENT", "net.fetch", "file:///lib.js")

	s = harness.Start(t, "--plugin", "network", "--allow-eval=renderer")
	app = launch(t, s, A{"env": A{"WATCH_REDIRECTS": "1"}})
	s.OK("network_stub", code).Want("note", nil)
	app.want("ran stubbed code", "script", "/lib.js")

	// A frame of another site has a process, and a DevTools session, of its own.
	otherSite := strings.Replace(app.URL, "127.0.0.1", "localhost", 1)
	s.OK("network_stub", stub("/framed", A{"contentType": "text/html", "body": `<script>
		fetch('/api/inner').then((r) => r.text()).then((text) => parent.postMessage(location.origin + ' ' + text, '*'))</script>`}))
	s.OK("network_stub", stub("/api/inner", A{"body": "inner"}))
	s.OK("network_capture_start", A{"urls": []string{"/framed", "/inner"}})
	app.want(otherSite+" inner", "frame", otherSite+"/framed")
	captured(t, s, 2).Has("events", `"resourceType":"document"`, `"resourceType":"fetch"`)
	app.want("200 inner", "xhr", "/api/inner")

	// Stubbing leaves the app's own webRequest listener in place.
	app.want(`200 "real"`, "fetch", "/api/login")
	app.Saw("redirected")
}

func TestStubsEndWithThePluginAndBelongToOneSession(t *testing.T) {
	t.Parallel()
	s := harness.Start(t, "--plugin", "network")
	app, other := launch(t, s), launch(t, s, A{"allowMultiple": true})
	s.OK("network_stub", stub("/api/slow", A{"sessionId": app.ID, "body": "late", "delayMs": 600_000, "times": 2}))
	s.OK("network_stub", stub("/api/", A{"sessionId": app.ID, "body": "stubbed"}))
	other.want(`200 "real"`, "fetch", "/api/slow")
	s.OK("electron_stop", A{"sessionId": other.ID})

	// The last request finds the first stub used up, so the first two are being delayed.
	inPage, inMain := app.order("fetch", "/api/slow?1"), app.order("net.request", "/api/slow?2")
	app.want("200 stubbed", "fetch", "/api/other")
	app.want("200 stubbed", "net.request", "/api/other")
	app.want("200 stubbed", "fetch", "/api/slow?3")
	plugin, err := os.FindProcess(s.OK("electron_plugins", nil).Int("plugins.0.pid"))
	if err != nil || plugin.Kill() != nil {
		t.Fatalf("killing the plugin: %v", err)
	}
	if got := inPage() + ", " + inMain(); got != "200 late, 200 late" {
		t.Errorf("the delayed requests got %s", got)
	}
	s.Fail("network.NOT_CAPTURING", "network_captured", nil)
	app.want(`200 "real"`, "fetch", "/api/other")
	app.want(`200 "real"`, "node.fetch", "/api/other")

	s.OK("network_capture_start", A{"urls": []string{"/api/"}})
	s.OK("electron_restart", nil)
	s.Fail("network.NOT_CAPTURING", "network_captured", nil)
}
