// Package dialect serves the tools of another server in place of ours. Each dialect is a table,
// in a package of its own, of tools that rename, reshape and format around calls to the core's.
//
// It imports those packages, dispatch and the SDK.
package dialect

import (
	"context"
	"slices"
	"strings"

	"github.com/electron-stagewright/stagewright-go/core/internal/dialect/driver"
	"github.com/electron-stagewright/stagewright-go/core/internal/dialect/laststance"
	"github.com/electron-stagewright/stagewright-go/core/internal/dialect/relay"
	"github.com/electron-stagewright/stagewright-go/core/internal/dispatch"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// The names that --dialect takes.
const (
	Driver     = "electron-driver"
	Laststance = "laststance"
)

// Core is what a dialect works with.
type Core = relay.Core

// Dialect is what an MCP client sees in place of the dispatcher. The tools of plugins stay as they are.
type Dialect struct {
	relay.Table
	*dispatch.Dispatcher
}

// New puts the named dialect in front of the core's dispatcher.
func New(name string, core Core) *Dialect {
	d := &Dialect{tableOf(name, core), core.Dispatcher}
	d.Front(d.own()...)
	return d
}

func tableOf(name string, core Core) relay.Table {
	if name == Driver {
		return driver.New(core)
	}
	return laststance.New(core)
}

func (d *Dialect) own() (tools []tool.Tool) {
	for _, row := range d.Rows {
		tools = append(tools, row.Tool)
	}
	return tools
}

// isCore reports whether a registered tool is the core's. No plugin may use its prefix.
func isCore(t tool.Tool) bool {
	return strings.HasPrefix(t.Name, "electron_") && t.Name != "electron_plugins"
}

// Tools lists the dialect's tools and the plugins'.
func (d *Dialect) Tools() []tool.Tool {
	return append(d.own(), slices.DeleteFunc(d.Dispatcher.Tools(), isCore)...)
}

func (d *Dialect) lists(name string) bool {
	return d.Find(name) != nil || slices.ContainsFunc(d.Tools(), func(t tool.Tool) bool { return t.Name == name })
}

// Arrive gives no turn to a call that will not be dispatched, which would never pass it on.
func (d *Dialect) Arrive(ctx context.Context, name string) context.Context {
	if !d.lists(name) {
		return ctx
	}
	return d.Dispatcher.Arrive(ctx, name)
}

// Call runs a tool, and words its reply as the other server does.
func (d *Dialect) Call(ctx context.Context, name string, args codec.Raw) dispatch.Reply {
	if d.Find(name) != nil {
		reply := d.Dispatcher.Call(ctx, name, args)
		reply.JSON = d.Word(name, reply)
		return reply
	}
	if d.lists(name) {
		return d.Dispatcher.Call(ctx, name, args)
	}
	name, _ = tool.Cut(name, 100)
	return dispatch.Reply{JSON: d.Unknown(name)}
}
