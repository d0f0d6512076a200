package protocol

import (
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// Setup starts a plugin, and again each time that it is restarted.
type Setup struct {
	// Config has been checked against the manifest's schema, and its defaults filled in.
	Config codec.Raw `json:"config,omitzero"`
	Server Server    `json:"server"`
}

// Server is what a plugin may know of its host. They share a working directory.
type Server struct {
	Version string `json:"version"`
	// MainEval and RendererEval say what --allow-eval covers.
	MainEval     bool `json:"mainEval"`
	RendererEval bool `json:"rendererEval"`
	// AppRoot and ScreenshotDir are absolute, or empty when not set.
	AppRoot       string `json:"appRoot,omitzero"`
	ScreenshotDir string `json:"screenshotDir,omitzero"`
}

// ToolCall asks for one tool call.
type ToolCall struct {
	Tool string    `json:"tool"`
	Args codec.Raw `json:"args,omitzero"`
	// Progress says that somebody listens to progress notices.
	Progress bool `json:"progress,omitzero"`
	// Session is what session.get would answer for the argument sessionId, if the tool takes one and it names a live session.
	Session *Session `json:"session,omitzero"`
}

// Call is a tool call as guards and observers see it. Times are epoch ms.
type Call struct {
	ID uint64 `json:"id"`
	// Parent is the ID of the batch, dialect or plugin call that made this one, or 0.
	Parent    uint64    `json:"parent,omitzero"`
	Tool      string    `json:"tool"`
	Args      codec.Raw `json:"args,omitzero"`
	StartedAt int64     `json:"startedAt"`

	// The rest is for observers only.
	FinishedAt int64 `json:"finishedAt,omitzero"`
	// Result is the whole reply envelope.
	Result codec.Raw `json:"result,omitzero"`
	// Notes is an object of what the tool learnt and its reply does not say,
	// such as whether its target is a password field.
	Notes codec.Raw `json:"notes,omitzero"`
}

// Watching says which of its declared powers over calls a plugin uses at present.
type Watching struct {
	Observe bool `json:"observe"`
	Guard   bool `json:"guard"`
}

// Progress reports how far the call that caused it has come.
type Progress struct {
	Done    float64 `json:"done"`
	Total   float64 `json:"total,omitzero"`
	Message string  `json:"message,omitzero"`
}

// SessionEnd says that a session's app is gone, or has been let go. The host
// has removed the plugin's hooks from it. A restarted app keeps its session id.
type SessionEnd struct {
	SessionID string `json:"sessionId"`
	// Reason is stop, force_kill, detach, restart, exit or server_close.
	Reason    string   `json:"reason"`
	Remaining []string `json:"remainingSessionIds"`
}

// Aim names the session, and the surface in it, that a request is about. Empty
// members mean the only session and its selected surface.
type Aim struct {
	SessionID string `json:"sessionId,omitzero"`
	SurfaceID string `json:"surfaceId,omitzero"`
	// PatienceMs is how long the app may be silent before it counts as unresponsive. 0 is 5000.
	PatienceMs int64 `json:"patienceMs,omitzero"`
}

// Aimed is the body of a request about a session.
type Aimed[P any] struct {
	Aim    `json:",inline"`
	Params P `json:"params,omitzero"`
}

// Session describes a session.
type Session struct {
	ID           string              `json:"id"`
	Transport    string              `json:"transport"`
	PID          int                 `json:"pid,omitzero"`
	Capabilities map[Capability]bool `json:"capabilities"`
	// Selected is the selected surface. Its ID is empty while there is none.
	Selected Surface `json:"selected,omitzero"`
}

// Surface is a window, view, webview or frame.
type Surface struct {
	ID     string `json:"id"`
	Kind   string `json:"kind"`
	Parent string `json:"parent,omitzero"`
	// ContentsID is the id of its webContents, or 0 without the main process.
	ContentsID int `json:"contentsId,omitzero"`
}

// Screenshot asks for a picture of a surface.
type Screenshot struct {
	FullPage bool `json:"fullPage,omitzero"`
	// Format is png, the default, or jpeg.
	Format  string `json:"format,omitzero"`
	Quality int    `json:"quality,omitzero"`
}

// World is where a script runs.
type World string

const (
	// MainProcess is Electron's main process, with `require`.
	MainProcess World = "main"
	// PageWorld is a document's own world, which its scripts share.
	PageWorld World = "page"
	// IsolatedWorld sees a document's DOM and storage, but neither side sees the other's globals.
	IsolatedWorld World = "isolated"
)

// Target is the --allow-eval target that covers the world.
func (w World) Target() tool.EvalTarget {
	if w == MainProcess {
		return tool.Main
	}
	return tool.Renderer
}

// ScriptCall evaluates a CommonJS module and calls one of its exports.
type ScriptCall struct {
	World    World     `json:"world"`
	Source   string    `json:"source"`
	Function string    `json:"function"`
	Args     codec.Raw `json:"args,omitzero"`
}

// HookInstall leaves a CommonJS module in the app.
type HookInstall struct {
	// Hook is the plugin's own number for it, which its events carry.
	Hook  uint64 `json:"hook"`
	World World  `json:"world,omitzero"`
	// Source is the module, unless Builtin names a capability whose module the host owns.
	Source  string     `json:"source,omitzero"`
	Builtin Capability `json:"builtin,omitzero"`
	Args    codec.Raw  `json:"args,omitzero"`
	// Events says that the plugin listens.
	Events bool `json:"events,omitzero"`
}

// HookCall is a request about an installed hook.
type HookCall struct {
	Hook     uint64    `json:"hook"`
	Function string    `json:"function,omitzero"`
	Args     codec.Raw `json:"args,omitzero"`
}

// Event is something that a hook reports.
type Event struct {
	Hook uint64    `json:"hook"`
	Name string    `json:"name"`
	Data codec.Raw `json:"data,omitzero"`
	// SurfaceID is empty for the main process.
	SurfaceID string `json:"surfaceId,omitzero"`
}

// Flushed answers hook.flush.
type Flushed struct {
	// Dropped counts the hook's events that were lost because the plugin fell behind.
	Dropped int `json:"dropped"`
}
