// Package driver is the dialect of electron-driver: one app at a time, and replies in JSON.
// It imports relay, what relay does, and the SDK.
package driver

import (
	"slices"
	"sync"

	"github.com/electron-stagewright/stagewright-go/core/internal/dialect/relay"
	"github.com/electron-stagewright/stagewright-go/core/internal/dispatch"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// A is arguments, or a reply.
type A = relay.A

type none = struct{}

type driver struct {
	core relay.Core
	app  relay.App

	mu  sync.Mutex
	run run
}

// New returns the dialect's table.
func New(core relay.Core) relay.Table {
	d := &driver{core: core, app: relay.App{Dispatcher: core.Dispatcher}}
	return relay.Table{
		Instructions: "Call start_app, then snapshot. Act by a ref from the latest snapshot, or by a selector (CSS, text=, role=, xpath=, >>); the first visible match wins.",
		Rows:         slices.Concat(d.appRows(), d.pictureRows(), d.snapshotRows(), d.readRows(), d.actionRows(), d.waitRows()),
		Word:         word,
		Unknown: func(name string) codec.Raw {
			return relay.Encode(failure{Error: "Unknown tool: " + name, Code: "UNKNOWN_TOOL"})
		},
	}
}

// locked reads or changes what is kept about the running app.
func (d *driver) locked(use func(*run)) {
	d.mu.Lock()
	defer d.mu.Unlock()
	use(&d.run)
}

type failure struct {
	OK    bool   `json:"ok"`
	Error string `json:"error"`
	Code  string `json:"code"`
	// Cause is the core's code, which says more.
	Cause   string `json:"cause,omitzero"`
	Effects []any  `json:"effects,omitempty"`
}

func word(name string, reply dispatch.Reply) codec.Raw {
	if reply.Err == nil {
		return reply.Fields()
	}
	f := failure{Error: relay.Head(reply.Err.Message, 10_000), Code: "ERROR", Cause: reply.Err.Name, Effects: reply.Effects}
	switch code := reply.Err.Code; {
	case code == tool.NotRunning:
		f.Code, f.Error = code.Name, "No Electron app is running. Call start_app first."
	case code == tool.AlreadyRunning:
		f.Code, f.Error = code.Name, "An Electron app is already running. Call stop_app first."
	case code == tool.AppExited:
		f.Code = tool.NotRunning.Name
	case code == tool.BadArgument, code == tool.FileNotFound:
		f.Code = code.Name
		for _, action := range reply.Err.NextActions {
			f.Error += " " + action
		}
	case code == tool.WaitTimeout && name == "wait_for_selector":
		f.Code = "TIMEOUT"
	case code == tool.SelectorNoMatch && (name == "scroll" || name == "drop_file"), code == tool.SurfaceNotFound:
		f.Code = "NOT_FOUND"
	}
	return relay.Encode(f)
}

// whole turns one of the dialect's numbers, which may have a fraction, into the core's. Nil stays nil.
func whole(number *float64) any {
	if number == nil {
		return nil
	}
	return int64(min(max(*number, -1), 1<<40))
}

// timed is embedded in the arguments of a tool that waits for its element.
type timed struct {
	TimeoutMs *float64 `json:"timeoutMs" min:"0" doc:"Default 5000."`
}

func (t timed) ms() int64 {
	if t.TimeoutMs == nil {
		return 5000
	}
	return whole(t.TimeoutMs).(int64)
}
