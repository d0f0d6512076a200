// Package sdktest tests a plugin over a real gRPC connection, without a server
// or Electron. It checks the manifest, the config and each call's arguments as
// the server does. The test plays the app, through [Host.Answer] and
// [Host.Emit]; grants are not judged.
//
// It imports only other packages of plugin-sdk, and go-plugin.
package sdktest

import (
	"context"
	"sync"
	"testing"

	"github.com/hashicorp/go-plugin"

	sdk "github.com/electron-stagewright/stagewright-go/plugin-sdk"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/manifest"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/protocol"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/schema"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// SessionID is the id of the one session that a Host starts with.
const SessionID = "test-session"

// Host stands in for the server.
type Host struct {
	t        testing.TB
	peer     *protocol.Peer
	manifest protocol.Manifest

	mu      sync.Mutex
	answers map[string]func(body sdk.Raw) (any, error)
}

// Start sets the plugin up with config, which may be nil, and tears it down
// when the test ends. It fails the test if a server would not load the plugin.
func Start(t testing.TB, p sdk.Plugin, config any) *Host {
	t.Helper()
	client, _ := plugin.TestPluginGRPCConn(t, false, plugin.PluginSet{protocol.ServiceName: &protocol.Service{Serve: p.Run}})
	t.Cleanup(func() { _ = client.Close() }) // Closing also stops the server.
	service, err := client.Dispense(protocol.ServiceName)
	if err != nil {
		t.Fatal(err)
	}
	stream, _ := service.(protocol.Stream)
	h := &Host{t: t, peer: protocol.NewPeer(context.Background(), stream), answers: map[string]func(sdk.Raw) (any, error){}}
	h.peer.Start(handler{h})
	t.Cleanup(func() {
		if err := h.peer.Request(context.Background(), "teardown", nil, nil); err != nil {
			t.Errorf("teardown: %v", err)
		}
		h.peer.Close(nil)
	})
	if err := h.load(config); err != nil {
		t.Fatal(err)
	}
	return h
}

func (h *Host) load(config any) (err error) {
	var described sdk.Raw
	if err := h.peer.Request(h.t.Context(), "describe", nil, &described); err != nil {
		return err
	}
	if h.manifest, err = manifest.Parse(described); err != nil {
		return err
	}
	if err := manifest.CheckSchemas(h.manifest); err != nil {
		return err
	}
	setup := protocol.Setup{Server: sdk.Server{MainEval: true, RendererEval: true}}
	if setup.Config, err = manifest.Config(h.manifest, h.encode(config)); err != nil {
		return err
	}
	session := protocol.Session{ID: SessionID, Transport: "pipe", Capabilities: map[sdk.Capability]bool{}}
	for _, capability := range []sdk.Capability{sdk.MainScripts, sdk.RendererScripts, sdk.Network, sdk.Storage, sdk.Clock, sdk.NativeUI, sdk.Surfaces} {
		session.Capabilities[capability] = true
	}
	h.Answer("session.get", func(sdk.Raw) (any, error) { return session, nil })
	h.Answer("watch", func(sdk.Raw) (any, error) { return nil, nil }) //nolint:nilnil // It has no result.
	return h.peer.Request(h.t.Context(), "setup", setup, nil)
}

// Answer serves the plugin's requests of one method, such as "script.run";
// plugin.proto lists them. A request with no answer fails.
func (h *Host) Answer(method string, answer func(body sdk.Raw) (any, error)) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.answers[method] = answer
}

// Call calls a tool by its published name, and decodes its result into result
// unless that is nil. A failure is a *tool.Error, with its published code.
func (h *Host) Call(name string, args, result any) error {
	h.t.Helper()
	for _, declared := range h.manifest.Tools {
		if h.manifest.ToolName(declared.Name) != name {
			continue
		}
		checker, err := schema.Compile(declared.InputSchema)
		if err != nil {
			return err
		}
		checked, issues := checker.Arguments(h.encode(args))
		if len(issues) > 0 {
			return tool.BadArgument.Errorf("%s %s", issues[0].Field, issues[0].Message).With("issues", issues)
		}
		return h.request("call", protocol.ToolCall{Tool: declared.Name, Args: checked}, result)
	}
	return tool.BadArgument.Errorf("There is no tool named %s.", name)
}

// Guard asks the plugin's Guard about a call.
func (h *Host) Guard(call sdk.Call) error { return h.request("guard", call, nil) }

// Observe tells the plugin of a finished call, before any later Call runs.
func (h *Host) Observe(call sdk.Call) { h.notify("observe", call) }

// Emit sends an event of a hook. Hooks are numbered from 1, in order of installation.
func (h *Host) Emit(event sdk.Event) { h.notify("event", event) }

// EndSession tells the plugin that a session was stopped.
func (h *Host) EndSession(id string) {
	h.t.Helper()
	if err := h.request("sessionEnded", sdk.SessionEnd{SessionID: id, Reason: "stop"}, nil); err != nil {
		h.t.Fatal(err)
	}
}

func (h *Host) request(method string, params, result any) error {
	if err := h.peer.Request(h.t.Context(), method, params, result); err != nil {
		return h.manifest.Published(tool.AsError(err))
	}
	return nil
}

func (h *Host) notify(method string, params any) {
	h.t.Helper()
	if err := h.peer.Notify(h.t.Context(), method, params); err != nil {
		h.t.Fatal(err)
	}
}

func (h *Host) encode(value any) sdk.Raw {
	h.t.Helper()
	encoded, err := codec.Marshal(value)
	if err != nil {
		h.t.Fatal(err)
	}
	return encoded
}

type handler struct{ *Host }

func (h handler) Request(_ context.Context, method string, body codec.Raw) (any, error) {
	h.mu.Lock()
	answer := h.answers[method]
	h.mu.Unlock()
	if answer == nil {
		return nil, tool.NotImplemented.Errorf("The test has no Answer for %s.", method)
	}
	return answer(body)
}

func (handler) Notice(context.Context, string, codec.Raw) {}
