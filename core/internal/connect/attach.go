// Package connect reaches Electron apps that are already running: by their debugging port (attach)
// or by their pid (inject). It also finds them. It contacts nothing but loopback.
// It imports launch, link, mainagent, devtools, proctable and the SDK's small packages.
package connect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/electron-stagewright/stagewright-go/core/internal/devtools"
	"github.com/electron-stagewright/stagewright-go/core/internal/link"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

const loopback = "127.0.0.1"

// Endpoint says where an app's debugging port is.
type Endpoint struct {
	Port   int    `json:"port" min:"1" max:"65535"`
	Host   string `json:"host" enum:"127.0.0.1,localhost,::1"`
	CDPURL string `json:"cdpUrl"`
	PID    int    `json:"pid" min:"1" doc:"Also reaches the main process."`
}

// Attach connects to an app that was started with --remote-debugging-port.
func (c *Connector) Attach(ctx context.Context, endpoint Endpoint) (*link.Link, error) {
	address, err := endpoint.address()
	if err != nil {
		return nil, err
	}
	var app *electron
	if endpoint.PID != 0 {
		if app, err = owner(endpoint.PID, address); err != nil {
			return nil, tool.BadArgument.Errorf("pid %d is not that app: %v.", endpoint.PID, err).
				With("pid", endpoint.PID).Next("electron_discover_running lists each app's pid and port.")
		}
	}
	transport, err := dialBrowser(ctx, address)
	switch {
	case err != nil && ctx.Err() != nil:
		return nil, tool.CDPTimeout.Errorf("%s did not answer in time.", address.Host)
	case err != nil:
		return nil, tool.CDPDisconnected.Errorf("No app can be reached at %s: %v.", address.Host, err).With("cause", err.Error()).
			Next("Start the app with --remote-debugging-port, or use electron_inject with its pid.")
	}
	l := &link.Link{Transport: link.CDP, PID: endpoint.PID, CDP: devtools.NewConn(transport)}
	if app == nil {
		l.NoAgent = "A debugging port reaches only renderers. Attach with pid to reach the main process too."
	} else if l.Agent, err = c.reachMain(ctx, app); err != nil && ctx.Err() != nil {
		l.CDP.Close()
		return nil, tool.CDPTimeout.Errorf("The main process cannot be reached: %v.", err).Next("Attach without pid to reach the renderers alone.")
	} else if err != nil {
		l.NoAgent = fmt.Sprintf("The main process cannot be reached: %v.", err)
	}
	l.Process = watch(l, app)
	return l, nil
}

func (e Endpoint) address() (*url.URL, error) {
	address := &url.URL{Scheme: "ws", Host: net.JoinHostPort(cmp.Or(e.Host, loopback), strconv.Itoa(e.Port))}
	if e.CDPURL == "" && e.Port == 0 {
		return nil, tool.BadArgument.Errorf("Give port or cdpUrl.").Next("electron_discover_running lists the running apps.")
	}
	if e.CDPURL != "" {
		var err error
		if address, err = url.Parse(e.CDPURL); err != nil || address.Scheme != "ws" && address.Scheme != "wss" {
			return nil, tool.BadArgument.Errorf("cdpUrl must be a ws:// or wss:// URL.")
		}
	}
	if host := address.Hostname(); !strings.EqualFold(host, "localhost") && !net.ParseIP(host).IsLoopback() {
		return nil, tool.BadArgument.Errorf("Only apps on this machine can be reached, and %q is not loopback.", host)
	}
	return address, nil
}

// owner checks, without contacting anything, that pid is the Electron that listens at address.
func owner(pid int, address *url.URL) (*electron, error) {
	app, err := identify(pid)
	if err != nil {
		return nil, err
	}
	if port, _ := strconv.Atoi(address.Port()); !slices.Contains(portsOf(pid), port) {
		return nil, fmt.Errorf("it does not listen on port %d", port)
	}
	return app, nil
}

func dialBrowser(ctx context.Context, address *url.URL) (devtools.Transport, error) {
	// The URL of one page leads to its app, as the bare port does.
	if address.Path == "" || address.Path == "/" || strings.HasPrefix(address.Path, "/devtools/page/") {
		found, err := askBrowser(ctx, *address)
		if err != nil {
			return nil, err
		}
		return devtools.Dial(ctx, found.URL)
	}
	return devtools.Dial(ctx, address.String())
}

// debugTarget is what DevTools servers say of themselves over HTTP.
type debugTarget struct {
	Browser string `json:"Browser"`
	Type    string `json:"type"`
	URL     string `json:"webSocketDebuggerUrl"`
}

func askBrowser(ctx context.Context, address url.URL) (debugTarget, error) {
	var found debugTarget
	if err := getJSON(ctx, address, "/json/version", &found); err != nil {
		return found, err
	}
	return found, found.pin(address)
}

// pin takes only the path from the answer, so that it cannot send us elsewhere.
func (t *debugTarget) pin(address url.URL) error {
	given, err := url.Parse(t.URL)
	if err != nil || t.URL == "" {
		return errors.New("it is not Chromium's debugging port")
	}
	address.Path = given.Path
	t.URL = address.String()
	return nil
}

func getJSON(ctx context.Context, address url.URL, path string, answer any) error {
	address.Scheme, address.Path = strings.Replace(address.Scheme, "ws", "http", 1), path
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return err
	}
	response, err := devtools.DirectClient().Do(request)
	if err != nil {
		return errors.Unwrap(err) // Without the request, which the caller names.
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, 1<<20))
	if err == nil && codec.Unmarshal(body, answer) != nil {
		return errors.New("it is not a debugging port")
	}
	return err
}

func local(host string, port int) url.URL {
	return url.URL{Scheme: "ws", Host: net.JoinHostPort(host, strconv.Itoa(port))}
}
