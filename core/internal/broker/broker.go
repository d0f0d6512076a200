// Package broker decides and carries out what a plugin asks for. A plugin starts
// with no powers: each request is judged by the host's own copy of its manifest,
// the operator's flags and the session's transport. This limits what a plugin
// gets from the server; it is no sandbox around the plugin's own code.
//
// It may import dispatch, session and what lies below them, and the SDK.
package broker

import (
	"context"
	"maps"
	"sync"

	"github.com/hashicorp/go-hclog"

	"github.com/electron-stagewright/stagewright-go/core/internal/dispatch"
	"github.com/electron-stagewright/stagewright-go/core/internal/hook"
	"github.com/electron-stagewright/stagewright-go/core/internal/network"
	"github.com/electron-stagewright/stagewright-go/core/internal/session"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/protocol"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// Services are what brokers draw on.
type Services struct {
	Dispatcher *dispatch.Dispatcher
	Sessions   *session.Manager
	Taps       *network.Taps
	Server     protocol.Server
	Log        hclog.Logger
}

// Plugin is what the host knows of the plugin that a broker serves.
type Plugin struct {
	Manifest protocol.Manifest
	// OwnProgram says that the plugin's code was compiled into the server.
	OwnProgram bool
	// Emit sends an event without blocking. It reports false if the plugin has fallen behind.
	Emit func(protocol.Event) bool
	// Watch turns the plugin's observer and guard on or off.
	Watch func(protocol.Watching)
}

// Broker serves one life of one plugin.
type Broker struct {
	services Services
	plugin   Plugin
	compiled hook.Compiled

	mu     sync.Mutex
	kept   map[uint64]*kept
	closed bool
}

// New returns a broker that has granted nothing yet.
func New(services Services, plugin Plugin) *Broker {
	return &Broker{services: services, plugin: plugin, kept: map[uint64]*kept{}}
}

// handler serves one method. It checks its grant before it does anything else.
type handler func(ctx context.Context, b *Broker, body codec.Raw) (any, error)

// handlers joins the methods of each capability's file.
var handlers = sync.OnceValue(func() map[string]handler {
	all := map[string]handler{}
	maps.Copy(all, callRequests())
	maps.Copy(all, surfaceRequests())
	maps.Copy(all, scriptRequests())
	maps.Copy(all, keptRequests())
	maps.Copy(all, networkRequests())
	maps.Copy(all, storageRequests())
	maps.Copy(all, nativeRequests())
	return all
})

// Request serves one request of the plugin's, or refuses it with CAPABILITY_DENIED.
func (b *Broker) Request(ctx context.Context, method string, body codec.Raw) (any, error) {
	handle := handlers()[method]
	if handle == nil {
		return nil, tool.NotImplemented.Errorf("This server has no plugin request named %.80q.", method)
	}
	result, err := handle(ctx, b, body)
	if tool.CapabilityDenied.Matches(err) || tool.TransportUnsupported.Matches(err) {
		b.services.Log.Warn("refused a plugin's request", "request", method, "reason", err)
	}
	return result, err
}

// typed makes a handler of a function that takes the decoded body.
func typed[P, R any](run func(context.Context, *Broker, P) (R, error)) handler {
	return func(ctx context.Context, b *Broker, body codec.Raw) (any, error) {
		return protocol.Handle(ctx, body, func(ctx context.Context, params P) (R, error) { return run(ctx, b, params) })
	}
}

// done is the result of a request that has none.
type done struct{}
