package network_test

import (
	"strings"
	"testing"

	"github.com/electron-stagewright/stagewright-go/e2e/harness"
)

func TestRequestsAreCapturedWithTheirSecretsMasked(t *testing.T) {
	t.Parallel()
	s := harness.Start(t, "--plugin", "network", "--plugin-config", `network={"redactHeaders":["X-Tenant"]}`)
	s.Fail("NOT_RUNNING", "network_capture_start", A{"urls": []string{"/api/"}})
	app := launch(t, s)
	s.Fail("network.NOT_CAPTURING", "network_captured", nil).Want("details", A{"sessionId": app.ID, "capturing": []string{}})
	s.Fail("BAD_ARGUMENT", "network_capture_start", A{"urls": []string{"/api/"}, "maxBodyBytes": 10})
	s.Fail("BAD_ARGUMENT", "network_capture_start", A{"urls": []string{""}})
	s.OK("network_capture_start", A{"urls": []string{"/api/"}}).Want("capturing", true).Want("methods", nil)
	s.Fail("network.ALREADY_CAPTURING", "network_capture_start", A{"urls": []string{"/"}}).Want("details.capturing", []string{app.ID})

	headers := A{"Authorization": "Bearer hunter2", "X-Api-Key": "hunter2", "x-tenant": "hunter2", "X-Plain": "visible"}
	app.want(`200 "real"`, "fetch", "/api/login", A{"headers": headers})
	app.want("404", "fetch", "/elsewhere")
	hops := captured(t, s, 2).Lacks("", "hunter2").Want("overflowed", 0).List("events")
	hops[0].Want("url", app.URL+"/api/login").Want("status", 302).Want("ok", false).Want("method", "GET").Want("resourceType", "fetch").
		Want("source", "renderer").Want("windowId", app.Launched.Str("windows.0.id")).Want("responseBodyBytes", nil).
		Want("requestHeaders.authorization", "[redacted]").Want("requestHeaders.x-plain", "visible").
		Want("responseHeaders.set-cookie", "[redacted]").Want("requestHeaders.cookie", nil)
	hops[1].Want("url", app.URL+"/api/me?access_token=[redacted]&page=2").Want("status", 200).Want("ok", true).Want("requestHeaders.cookie", "[redacted]")

	app.want("failed", "fetch", "/api/broken")
	captured(t, s, 1).Has("events.0.failure", "net::ERR_").Want("events.0.status", nil).Want("events.0.ok", nil)
	app.want("204", "fetch", "/api/empty")
	captured(t, s, 1).Want("events.0.status", 204).Want("events.0.failure", nil)
	// Chromium never says that this one has ended.
	app.want("200", "unread", "/api/private")
	captured(t, s, 1).Want("events.0.status", 200)
	app.want(`200 "real"`, "worker", "/api/from-worker")
	captured(t, s, 1).Has("events.0.url", "from-worker")

	app.want("open", "socket", "/api/socket?token=hunter2")
	captured(t, s, 1).Lacks("", "hunter2").Want("events.0.resourceType", "websocket").Want("events.0.status", 101).
		Want("events.0.requestHeaders.cookie", "[redacted]")
	app.want("error", "socket", "/api/broken")
	captured(t, s, 1).Want("events.0.status", nil).Has("events.0.url", "ws://")

	for _, client := range []string{"node.fetch", "net.fetch", "net.request", "node.http"} {
		app.want(`200 "real"`, client, "/api/main?token=hunter2", A{"headers": headers})
		captured(t, s, 1).Lacks("", "hunter2").Want("events.0.source", "main").Want("events.0.status", 200).
			Want("events.0.requestHeaders.x-plain", "visible").Want("events.0.responseHeaders.content-type", "application/json")
		app.want("failed", client, "/api/broken")
		if event := captured(t, s, 1).Want("events.0.status", nil); event.Str("events.0.failure") == "" {
			t.Errorf("%s: no failure in %s", client, event.Text())
		}
	}
	app.want(`200 "real"`, "net.request", "/api/login")
	captured(t, s, 2).Want("events.0.status", 302).Has("events.1.url", "/api/me").Lacks("", "hunter2")

	// One client that leads to another makes one request.
	app.want("replaced", "use.net", "")
	s.OK("network_stub", A{"urls": []string{"/never"}})
	app.want("200 1", "node.fetch", "/api/echo", post("1"))
	captured(t, s, 1)

	app.want("opened", "window", "/api/at-once")
	app.Saw(`first 200 "real"`)
	later := captured(t, s, 1).Has("events.0.url", "at-once")
	if later.Str("events.0.windowId") == hops[0].Str("windowId") {
		t.Errorf("the second window's request has the first one's id: %s", later.Text())
	}
	s.OK("network_capture_stop", nil).Want("stopped", true).Want("events", 0)
	s.Fail("network.NOT_CAPTURING", "network_capture_stop", nil)
}

func TestBodiesAreCapturedOnRequest(t *testing.T) {
	t.Parallel()
	s := harness.Start(t, "--plugin", "network")
	app := launch(t, s)
	s.Fail("BAD_ARGUMENT", "network_capture_start", A{"urls": []string{"/api/"}, "captureBodies": true, "maxBodyBytes": 1<<20 + 1})
	s.OK("network_capture_start", A{"urls": []string{"/api/"}, "methods": []string{"post"}, "captureBodies": true, "maxBodyBytes": 10})
	large := strings.Repeat("x", 200_000)
	for _, client := range []string{"fetch", "node.fetch", "net.fetch", "net.request", "node.http"} {
		app.want(`200 "real"`, client, "/api/a-get-is-not-captured")
		app.want(`200 {"a":1}`, client, "/api/echo", post(`{"a":1}`))
		app.want(`200 12345678€€`, client, "/api/echo", post(`12345678€€`))
		app.want("200 "+large, client, "/api/echo", post(large))
		app.want("200 pixels", client, "/api/image", A{"method": "POST"})
		app.want(`200 "real"`, client, "/api/zipped", A{"method": "POST"})
		events := captured(t, s, 5).Has("events", `"responseBody":"\"real\""`).List("events")
		for _, side := range []string{"request", "response"} {
			events[0].Want(side+"Body", `{"a":1}`).Want(side+"BodyBytes", 7).Want(side+"BodyTruncated", nil)
			events[1].Want(side+"Body", "12345678…[+6 bytes truncated]").Want(side+"BodyBytes", 14).Want(side+"BodyTruncated", true)
			events[2].Want(side+"Body", "xxxxxxxxxx…[+199990 bytes truncated]")
			events[3].Want(side+"Body", nil).Want(side+"BodyBytes", nil)
		}
	}

	s.OK("network_capture_stop", nil)
	s.OK("network_capture_start", A{"urls": []string{"/api/"}, "captureBodies": "size", "bodyContentTypes": []string{"IMAGE/"}})
	app.want("200 pixels", "fetch", "/api/image")
	captured(t, s, 1).Want("events.0.responseBodyBytes", 6).Want("events.0.responseBody", nil)
}

func TestALongCaptureKeepsTheNewestAndLosesNothingUnread(t *testing.T) {
	t.Parallel()
	s := harness.Start(t, "--plugin", "network")
	app := launch(t, s)
	// With any stub, Electron 41.1 by itself would fail some of these requests.
	s.OK("network_stub", A{"urls": []string{"/never"}})
	s.OK("network_capture_start", A{"urls": []string{"/api/"}})
	for batch := range 15 {
		client := "node.many"
		if batch < 3 {
			client = "many"
		}
		app.want("done", client, "/api/item", A{"from": batch * 67, "count": 67})
	}
	harness.Eventually(t, "five evictions", func() bool { return s.OK("network_captured", nil).Int("overflowed") == 5 })

	first := s.OK("network_captured", A{"clear": true}).Has("events.0.url", "?n=5").Want("truncated", true).Want("reply_cut", nil)
	first.Want("remaining", 1000-first.Int("count"))
	captured(t, s, first.Int("remaining")).Want("overflowed", 0).Has("events", "?n=1004")
}
