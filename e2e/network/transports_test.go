package network_test

import (
	"testing"

	"github.com/electron-stagewright/stagewright-go/e2e/harness"
)

func TestEveryTransportCapturesAndStubs(t *testing.T) {
	app := newSite(t)
	t.Setenv("SITE", app.URL)
	s := harness.Start(t, "--plugin", "network,storage")
	story := func(clients ...string) {
		t.Helper()
		s.OK("storage_set_cookie", A{"name": "via", "value": clients[len(clients)-1], "url": app.URL})
		app.want(app.URL+"/api/a null via="+clients[len(clients)-1], "details", "/api/a")
		s.OK("storage_snapshot", nil).Want("cookies.0.name", "via")
		s.OK("network_capture_start", A{"urls": []string{"/api/"}, "captureBodies": true})
		for _, client := range clients {
			app.want(`200 "real"`, client, "/api/a")
			captured(t, s, 1).Want("events.0.responseBody", `"real"`)
		}
		s.OK("network_stub", stub("/api/", A{"status": 201, "contentType": "application/json", "body": "1"}))
		for _, client := range clients {
			app.want("201 1", client, "/api/a")
			captured(t, s, 1).Want("events.0.status", 201).Want("events.0.responseBody", "1")
		}
	}

	witness := harness.NewWitness(t)
	app.App = &harness.App{Witness: witness}
	s.OK("electron_launch", A{"executablePath": harness.Packaged(t, "network/app.js"), "env": A{"WITNESS": witness.Path}})
	app.want("wrapped", "wrap", "")
	story("fetch", "net.fetch", "node.fetch", "kept.fetch")
	s.OK("electron_stop", nil)

	running := harness.ByHand(t, harness.Electron(t), "--remote-debugging-port=0", harness.Fixture("network/app.js"))
	app.Witness = running.Witness
	app.want(`200 "real"`, "fetch", "/api/a")
	s.OK("electron_attach", A{"port": running.Port()})
	story("fetch")
	s.OK("electron_detach", nil)
	app.want(`200 "real"`, "fetch", "/api/a")

	app.want("controlled", "register", "")
	s.OK("electron_inject", A{"pid": running.PID})
	story("fetch", "node.fetch", "node.http", "net.request")
	app.want("201 1", "fetch", "/proxied/a")
	s.OK("network_stub", stub("/other", A{})).Has("warning", "reference to fetch")
	s.OK("electron_detach", nil)
	for _, client := range []string{"fetch", "node.fetch", "node.http", "net.request"} {
		app.want(`200 "real"`, client, "/api/a")
	}
}
