// Package sdk is for writing electron-stagewright plugins.
//
// A plugin is a [Plugin] value, which a program of its own hands to [Serve].
// Its handlers reach the server through their context: [FindSession] leads to
// the app, and [Dispatch] to other tools. The host refuses whatever the plugin
// did not declare. Package sdktest tests a plugin without Electron.
//
// It imports nothing of the project outside plugin-sdk.
package sdk

import (
	"context"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/protocol"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/schema"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// Plugin declares a plugin. Only Name and Version are required. Tools, Guard
// and SessionEnded run concurrently; Observe and hooks' events run one at a
// time, in order, and are done before any later tool call or Teardown starts.
type Plugin struct {
	// Name prefixes the plugin's tools ("name_tool") and codes ("name.CODE").
	Name    string
	Version string
	// CoreVersionRange is the server versions that it works with, such as "^0.5".
	CoreVersionRange string

	// Tools and Codes are named without the prefix.
	Tools []tool.Tool
	Codes []tool.Code
	// Unsupported, one of Codes, replaces TRANSPORT_UNSUPPORTED in the tools' failures.
	Unsupported tool.Code

	// Config is made by ConfigInto.
	Config Config
	Needs  Needs

	// Setup runs before any tool is listed. Its failure stops the server.
	Setup func(context.Context) error
	// Teardown runs once, after the sessions have ended.
	Teardown func(context.Context) error

	// Observe hears of every finished call, refused and nested ones too. Calls
	// do not wait for it. Calls that it dispatches itself come back to it.
	Observe func(context.Context, Call)
	// Guard is asked before every valid call. An error replaces the call.
	Guard func(context.Context, Call) error
	// SessionEnded is the place to forget what the plugin keeps for a session.
	SessionEnded func(context.Context, SessionEnd)
}

// Needs is all that the plugin may ask of the host.
type Needs struct {
	// Eval lists where it runs JavaScript, which --allow-eval must then cover.
	Eval []tool.EvalTarget
	// Capabilities lists what it uses of a session's transport.
	Capabilities []Capability
	// Dispatch lets it run and validate other tools.
	Dispatch bool
	// Scripts lists its fixed scripts. A plugin that is part of the server's
	// own program may run these without --allow-eval, if it declares
	// MainScripts or RendererScripts in place of an Eval target.
	Scripts []Script
}

// Config is a plugin's configuration.
type Config struct {
	into      any
	schema    func() *schema.Schema
	disclosed []string
}

// ConfigInto has the host check --plugin-config against the schema of C (see
// [schema.For]) and fill *config before Setup. electron_plugins shows the
// disclosed keys and no others.
func ConfigInto[C any](config *C, disclosed ...string) Config {
	return Config{into: config, schema: schema.For[C], disclosed: disclosed}
}

// Names shared with the protocol.
type (
	// Capability is something that a session's transport may offer.
	Capability = protocol.Capability
	// Call is a tool call as guards and observers see it.
	Call = protocol.Call
	// SessionEnd says that a session's app is gone, or has been let go.
	SessionEnd = protocol.SessionEnd
	// Server is what a plugin may know of its host.
	Server = protocol.Server
	// Watching says whether Observe and Guard are called.
	Watching = protocol.Watching
	// Surface is a window, view, webview or frame.
	Surface = protocol.Surface
	// Screenshot asks for a picture of a surface.
	Screenshot = protocol.Screenshot
	// World is where a script runs.
	World = protocol.World
	// Event is something that a hook reports.
	Event = protocol.Event
	// Raw is encoded JSON.
	Raw = codec.Raw
)

// The capabilities that a plugin can declare.
const (
	MainScripts     = protocol.MainScripts
	RendererScripts = protocol.RendererScripts
	Network         = protocol.Network
	Storage         = protocol.Storage
	Clock           = protocol.Clock
	NativeUI        = protocol.NativeUI
	Surfaces        = protocol.Surfaces
)

// The places where a script can run.
const (
	MainProcess   = protocol.MainProcess
	PageWorld     = protocol.PageWorld
	IsolatedWorld = protocol.IsolatedWorld
)

// Manifest is what the plugin tells the host about itself.
func (p Plugin) Manifest() protocol.Manifest {
	m := protocol.Manifest{
		Name: p.Name, Version: p.Version, CoreVersionRange: p.CoreVersionRange,
		ErrorCodes: p.Codes, SafeFields: p.Config.disclosed,
		Requirements: protocol.Requirements{EvalTargets: p.Needs.Eval, TransportCapabilities: p.Needs.Capabilities},
	}
	for _, t := range p.Tools {
		m.Tools = append(m.Tools, protocol.Tool{
			Name: t.Name, Description: t.Description, Kind: t.Kind, EvalTarget: t.EvalTarget, InputSchema: t.Input(),
		})
	}
	if p.Config.schema != nil {
		m.ConfigSchema = p.Config.schema().JSON()
	}
	if p.Observe != nil {
		m.Calls = append(m.Calls, protocol.Observe)
	}
	if p.Guard != nil {
		m.Calls = append(m.Calls, protocol.Guard)
	}
	if p.Needs.Dispatch {
		m.Calls = append(m.Calls, protocol.Dispatch)
	}
	for _, script := range p.Needs.Scripts {
		m.Scripts = append(m.Scripts, protocol.Digest(string(script)))
	}
	return m
}
