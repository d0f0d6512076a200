// Package mainagent is the server's end of the agent, the script that runs in an app's main process.
// The agent's core (js/agent.js) only carries messages and loads modules, which do the work.
// The package imports devtools, codec and tool.
package mainagent

import (
	"context"
	"embed"
	"os"
	"path/filepath"
	"strings"

	"github.com/electron-stagewright/stagewright-go/core/internal/devtools"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
)

//go:embed js/*.js
var scripts embed.FS

func script(name string) string {
	source, err := scripts.ReadFile("js/" + name + ".js")
	if err != nil {
		panic(err) // The names are constants of this package.
	}
	return string(source)
}

func builtin(name string, config any) Module {
	return Module{Name: name, Source: script(name), Config: config}
}

// WriteCore puts the agent's core in a private folder, for apps to load, and returns its path.
func WriteCore(dir string) (string, error) {
	// The extension keeps it CommonJS whatever package.json lies above it.
	path := filepath.Join(dir, "agent.cjs")
	return path, os.WriteFile(path, []byte(script("agent")), 0o600)
}

// Module is CommonJS source that exports an Install function (js/types.d.ts).
type Module struct {
	Name   string `json:"name"`
	Source string `json:"source"`
	Config any    `json:"config,omitzero"`
}

// Setup is what a session wants of the agent from the beginning.
type Setup struct {
	// Modules are loaded in order; in a launched app, before any of the app's code.
	Modules []Module
	// Ask answers a module's agent.ask while the main process waits. Its context ends with the app.
	Ask func(ctx context.Context, method string, params codec.Raw) (any, error)
}

// Agent reaches one main process.
type Agent struct {
	conn *devtools.Conn
	held *held // nil in an app that was already running
}

// Start loads the first modules. A launched app runs no code of its own until this is called,
// and then it returns at once. Call Listen first to hear every event.
func (a *Agent) Start(ctx context.Context, setup Setup) error {
	if a.held != nil {
		a.held.setup <- setup
		return nil
	}
	loads := make([]*devtools.Pending, len(setup.Modules))
	for at, module := range setup.Modules {
		loads[at] = a.Session().Start("agent.load", module)
	}
	for _, load := range loads {
		if err := load.Wait(ctx, nil); err != nil {
			return err
		}
	}
	return nil
}

// Call runs a method that a module serves. An error thrown there is a *devtools.Error.
func (a *Agent) Call(ctx context.Context, method string, params, result any) error {
	return a.Session().Call(ctx, method, params, result)
}

// Session gives the agent as a DevTools session, for calls that are pipelined or not waited for.
func (a *Agent) Session() *devtools.Session { return a.conn.Session("") }

// Listen hears the events of all modules, under the rules of [devtools.Conn.Listen].
func (a *Agent) Listen(listener func(devtools.Event)) (stop func()) {
	return a.conn.Listen(func(event devtools.Event) {
		if !strings.HasPrefix(event.Method, "relay.") {
			listener(event)
		}
	})
}

// Load installs a module, in place of any of the same name.
func (a *Agent) Load(ctx context.Context, module Module) error {
	return a.Call(ctx, "agent.load", module, nil)
}

// Unload undoes all that a module did.
func (a *Agent) Unload(ctx context.Context, name string) error {
	return a.Call(ctx, "agent.unload", map[string]string{"name": name}, nil)
}

// UnloadAll leaves the app as it was found.
func (a *Agent) UnloadAll(ctx context.Context) error { return a.Call(ctx, "agent.unloadAll", nil, nil) }

// Done is closed when the channel has ended.
func (a *Agent) Done() <-chan struct{} { return a.conn.Done() }

// Close ends the channel. In an app that was not launched, the agent then unloads its modules.
func (a *Agent) Close() { a.conn.Close() }

// State is how far an app has come.
type State struct {
	Ready    bool   `json:"ready"`
	UserData string `json:"userData"`
}

// State asks the app for its state.
func (a *Agent) State(ctx context.Context) (state State, err error) {
	err = a.Call(ctx, "life.state", nil, &state)
	return state, err
}

// Quit asks the app to quit. It returns true if the app vetoes that, and false when it has gone or ctx has ended.
func (a *Agent) Quit(ctx context.Context) (vetoed bool) {
	return a.Call(ctx, "life.quit", nil, nil) == nil
}
