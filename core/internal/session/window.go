package session

import (
	"context"
	"errors"
	"time"

	"github.com/electron-stagewright/stagewright-go/core/internal/surface"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// vetoTime is how long an app that kept its window open gets to ask, or to hide it.
const vetoTime = 500 * time.Millisecond

// WindowChange is what to do to a window. Sizes are the content's.
type WindowChange struct {
	Action string   `json:"action" required:"true" enum:"resize,move,maximize,minimize,restore,focus,reload,close,zoom"`
	Width  *int     `json:"width,omitzero" min:"1" max:"16384"`
	Height *int     `json:"height,omitzero" min:"1" max:"16384"`
	X      *int     `json:"x,omitzero" min:"-32768" max:"32767"`
	Y      *int     `json:"y,omitzero" min:"-32768" max:"32767"`
	Factor *float64 `json:"factor,omitzero" min:"0.25" max:"5"`
}

// Check refuses a change that lacks its numbers, or has another action's.
func (c WindowChange) Check() error {
	for _, rule := range []struct {
		action, names string
		given         bool
	}{
		{"resize", "width or height", c.Width != nil || c.Height != nil},
		{"move", "x or y", c.X != nil || c.Y != nil},
		{"zoom", "factor", c.Factor != nil},
	} {
		if c.Action == rule.action && !rule.given {
			return tool.BadArgument.Errorf("The action %s needs %s.", c.Action, rule.names)
		}
		if c.Action != rule.action && rule.given {
			return tool.BadArgument.Errorf("The action %s takes no %s; %s does.", c.Action, rule.names, rule.action)
		}
	}
	return nil
}

// WindowState is a window after a change. Reload and close leave Geometry out.
type WindowState struct {
	Window    string `json:"window"`
	*Geometry `json:",inline"`
	Factor    *float64 `json:"factor,omitzero"`
	// Closed is false when the app answered by asking a question or by hiding the window.
	Closed *bool `json:"closed,omitzero"`
}

// Geometry is a window's position and the size of its content.
type Geometry struct {
	X         int  `json:"x"`
	Y         int  `json:"y"`
	Width     int  `json:"width"`
	Height    int  `json:"height"`
	Maximized bool `json:"maximized,omitzero"`
	Minimized bool `json:"minimized,omitzero"`
}

// ChangeWindow changes the window that shows a surface. Call it within Do, as an Outside action.
func (s *Session) ChangeWindow(ctx context.Context, at *surface.Surface, change WindowChange, timeout time.Duration) (WindowState, error) {
	state, r := WindowState{Window: at.WindowID(), Factor: change.Factor}, s.current()
	switch change.Action {
	case "reload":
		return state, s.reload(ctx, r, at.Contents(), max(timeout, DefaultTimeout))
	case "close":
		closed, err := s.closeWindow(ctx, r, at.Root())
		state.Closed = &closed
		return state, err
	}
	agent, err := r.agent("canAccessNativeUI")
	if err != nil {
		return state, err
	}
	place := at.Placement()
	if place.WindowID == 0 {
		return state, tool.SurfaceUnsupported.Errorf("%s is in no window.", at.ID())
	}
	params := struct {
		WindowChange
		Window   int `json:"window"`
		Contents int `json:"contents"`
	}{change, place.WindowID, place.ContentsID}
	var reply struct {
		Gone    bool     `json:"gone"`
		Granted bool     `json:"granted"`
		State   Geometry `json:"state"`
	}
	if err := agent.Call(ctx, "window.change", params, &reply); err != nil {
		return state, err
	}
	state.Geometry = &reply.State
	differs := func(wanted *int, got int) bool { return wanted != nil && max(*wanted-got, got-*wanted) > 1 }
	switch g := state.Geometry; {
	case reply.Gone:
		return state, tool.SurfaceClosed.Errorf("The window has closed.").Next("electron_windows_list")
	case !reply.Granted && change.Action == "maximize":
		return state, tool.ElementDisabled.Errorf("The app does not let this window be maximized.")
	case !reply.Granted:
		return state, tool.TransportUnsupported.Errorf("The window did not %s: the display has no window manager, or it or the window refused.", change.Action).
			With("transport", s.Transport()).With("capability", change.Action)
	case differs(change.X, g.X) || differs(change.Y, g.Y):
		return state, tool.BadArgument.Errorf("The window manager put the window at %d,%d instead.", g.X, g.Y).With("x", g.X).With("y", g.Y)
	case differs(change.Width, g.Width) || differs(change.Height, g.Height):
		return state, tool.BadArgument.Errorf("The window's own limits kept its content at %dx%d.", g.Width, g.Height).With("width", g.Width).With("height", g.Height)
	}
	if err := r.tree.Sync(ctx); err != nil {
		return state, err
	}
	awaitLayout(ctx, at.Contents())
	return state, nil
}

// awaitLayout gives a page a moment to take on its window's new size or zoom.
func awaitLayout(ctx context.Context, at *surface.Surface) {
	place := at.Placement()
	if !at.HasWorld() || at.Kind() == surface.Webview || place.Minimized {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, gatherTime)
	defer cancel()
	// The window has changed whether or not its page answers.
	_ = callIn(ctx, at, "resized.page", place.Bounds.Width/place.Zoom, place.Bounds.Height/place.Zoom)
}

// keptByPage waits until the page is done with its refusal, or the next attempt to leave it would share that.
func keptByPage(ctx context.Context, at *surface.Surface) error {
	_ = at.CDP().Call(ctx, "Runtime.getIsolateId", nil, nil)
	return tool.DialogOpen.Errorf("The page's beforeunload handler kept it open.").With("dialog", Dialog{Type: "beforeunload", Answer: Dismiss}).
		Next(`electron_dialog_handler with perType:{beforeunload:"accept"}`)
}

func (s *Session) reload(ctx context.Context, r *run, at *surface.Surface, timeout time.Duration) error {
	if at.Blank() {
		return tool.SurfaceUnsupported.Errorf("%s has no page to reload.", at.ID())
	}
	var refusals int
	s.locked(func() { refusals = r.refusals })
	old := at.Document()
	if old != 0 && s.silence(ctx, &flight{run: r, surface: at}, probeTime) != nil {
		// A page that spins would never unload.
		at.CDP().Send("Runtime.terminateExecution", nil)
	}
	at.CDP().Send("Page.reload", nil)
	refused := false
	reloaded := s.within(ctx, timeout, func() bool {
		refused = r.refusals > refusals
		return refused || at.Document() > old
	})
	switch {
	case refused:
		return keptByPage(ctx, at)
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case !reloaded:
		return tool.AppUnresponsive.Errorf("The page did not reload.").With("process", renderer).Next("electron_restart")
	case at.Failed():
		return tool.SurfaceUnsupported.Errorf("The page %s could not be loaded again.", shorten(at.URL(), maxTitle)).Next("electron_console_logs")
	}
	ctx, cancel := context.WithTimeout(ctx, 2*gatherTime)
	defer cancel()
	_ = showsContent(ctx, at) // An empty page has reloaded too.
	return nil
}

func (s *Session) closeWindow(ctx context.Context, r *run, window *surface.Surface) (closed bool, err error) {
	var refusals, dialogs int
	s.locked(func() { refusals, dialogs = r.refusals, len(r.held) })
	place := window.Placement()
	var reply struct {
		Vetoed bool `json:"vetoed"`
	}
	if agent := r.link.Agent; agent != nil && place.WindowID != 0 {
		err = agent.Call(ctx, "window.close", map[string]int{"window": place.WindowID}, &reply)
	} else {
		window.CDP().Send("Page.close", nil)
	}
	limit, refused := DefaultTimeout, false
	if reply.Vetoed {
		limit = vetoTime
	}
	answered := err == nil && s.within(ctx, limit, func() bool {
		refused = r.refusals > refusals
		return refused || window.Closed() || len(r.held) > dialogs || (reply.Vetoed && place.Shown && !window.Placement().Shown)
	})
	switch cause := context.Cause(ctx); {
	case window.Closed(), tool.CDPDisconnected.Matches(err):
		return true, nil
	case errors.Is(cause, surface.ErrInterrupted):
		return !tool.DialogOpen.Matches(cause), nil
	case refused:
		return false, keptByPage(ctx, window)
	case answered || err != nil:
		return false, err
	}
	return false, tool.ElementDisabled.Errorf("The app refused to close the window.")
}
