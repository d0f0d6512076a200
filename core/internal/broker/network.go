package broker

import (
	"context"
	"fmt"
	"strings"

	"github.com/electron-stagewright/stagewright-go/core/internal/network"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/protocol"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

func networkRequests() map[string]handler {
	return map[string]handler{
		"network.watch": using(protocol.Network, watchNetwork),
		"network.stub":  using(protocol.Network, stubNetwork),
	}
}

func (a app) network() network.App { return network.App{Tree: a.Tree(), Agent: a.Link().Agent} }

// Exchange implements network.Listener.
func (k *kept) Exchange(exchange protocol.Exchange) {
	data, _ := codec.Marshal(exchange) // It is plain data.
	k.Emit("exchange", data, "")
}

func watchNetwork(ctx context.Context, b *Broker, a app, spec protocol.NetworkWatch) (done, error) {
	return done{}, b.keep(ctx, a, spec.Hook, "", func(ctx context.Context, k *kept) (removable, error) {
		return b.services.Taps.Watch(ctx, a.network(), spec, k)
	})
}

func stubNetwork(ctx context.Context, b *Broker, a app, spec protocol.NetworkStub) (protocol.StubReach, error) {
	refusal := b.grantStubbedCode()
	// What the app does with an answer shows only when it asks, but this much is plain now.
	for name, value := range spec.Headers {
		if refusal != nil && strings.EqualFold(name, "content-type") && strings.Contains(strings.ToLower(value), "script") {
			return protocol.StubReach{}, refusal
		}
	}
	var warnings []string
	target := a.network()
	if target.Unsteady = a.unsteady(ctx); target.Unsteady {
		warnings = append(warnings, "In an Electron 41 app whose main process was not hooked from its start, a stub may make other requests fail with net::ERR_FAILED, "+
			"and it answers with status 0 if the app listens to webRequest.")
	}
	if target.Agent == nil {
		warnings = append(warnings, "The main process is out of reach, so its requests still reach the real server.")
	} else if !a.Launched() {
		warnings = append(warnings, "A reference to fetch that the main process took before the stub still reaches the real server.")
	}
	err := b.keep(ctx, a, spec.Hook, "", func(ctx context.Context, _ *kept) (removable, error) {
		stub, err := b.services.Taps.Stub(ctx, target, spec, refusal == nil)
		if err != nil {
			return nil, err
		}
		if missed := stub.Missed(); len(missed) > 0 {
			warnings = append(warnings, fmt.Sprintf("The shared worker %.200s still reaches the real server: only one that starts after the stub can be stubbed.", strings.Join(missed, ", ")))
		}
		return stub, nil
	})
	return protocol.StubReach{Code: refusal == nil, Warning: strings.Join(warnings, " ")}, err
}

func (a app) unsteady(ctx context.Context) bool {
	if a.Launched() && a.Link().Agent != nil {
		return false
	}
	info, err := a.Info(ctx)
	return err == nil && info.Versions.Electron != nil && strings.HasPrefix(*info.Versions.Electron, "41.")
}

// grantStubbedCode is for answering a request for a script or a document, which is eval by another road.
// The server's own plugin passes on only the caller's code, for which the flag alone is the grant.
func (b *Broker) grantStubbedCode() error {
	if !b.plugin.OwnProgram {
		return b.grantEval(tool.Renderer)
	}
	return b.allowEval(tool.Renderer)
}
