package surface

import (
	"context"
	_ "embed"
	"slices"

	"github.com/electron-stagewright/stagewright-go/core/internal/devtools"
)

// Module is the agent module that reports the app's windows and views.
//
//go:embed js/layout.js
var Module string

// Placement is where a webContents lies. Without an agent only the defaults
// are known: visible, shown, a zoom of 1 and no ids or bounds.
type Placement struct {
	// ContentsID is the webContents' id and WindowID the BaseWindow's; 0 is none.
	ContentsID int `json:"contents"`
	WindowID   int `json:"window"`
	// Bounds is empty for a webview, whose element says where it is.
	Bounds Rect `json:"bounds"`
	// Z orders the views of a window, the top one highest. The window's own page has 0.
	Z int `json:"z"`
	// Visible is false for a view that is hidden within its window.
	Visible bool `json:"visible"`
	// Shown is true when the window is on screen: neither hidden nor minimized.
	Shown     bool `json:"shown"`
	Minimized bool `json:"minimized"`
	// Modal is the WindowID of a modal child, which takes all input to this window.
	Modal     int  `json:"modal"`
	Maximized bool `json:"maximized"`
	Focused   bool `json:"focused"`
	// Frameless is true when the page fills the whole window, with no title bar or menu bar above it.
	Frameless bool `json:"frameless"`
	// Zoom is the page's zoom factor.
	Zoom float64 `json:"zoom"`
}

type layout struct {
	Serial int         `json:"serial"`
	Panes  []layoutRow `json:"panes"`
}

type layoutRow struct {
	Placement
	Kind   Kind   `json:"kind"`
	Target string `json:"target"`
	Host   int    `json:"host"`
	Title  string `json:"title"`
}

// Hear takes an event of the agent.
func (t *Tree) Hear(event devtools.Event) {
	switch event.Method {
	case "layout.changed":
		handle(event, t.arrange)
	case "frames.preload":
		t.mu.Lock()
		defer t.mu.Unlock()
		t.framesPreload = true
	}
}

// identify asks which webContents a new page is. If the app ends first, nobody needs the answer.
func (t *Tree) identify(targetID string) {
	if t.config.Agent != nil {
		_ = t.askLayout(t.life, targetID)
	}
}

func (t *Tree) askLayout(ctx context.Context, targets ...string) error {
	var now layout
	if err := t.config.Agent.Call(ctx, "layout.read", map[string]any{"targets": targets}, &now); err != nil {
		return err
	}
	t.arrange(now)
	return nil
}

// Sync makes titles and placements current, at the cost of one round trip.
func (t *Tree) Sync(ctx context.Context) error {
	if t.config.Agent != nil {
		return t.askLayout(ctx)
	}
	var reply struct {
		Targets []targetInfo `json:"targetInfos"`
	}
	if err := t.Browser().Call(ctx, "Target.getTargets", nil, &reply); err != nil {
		return err
	}
	t.update(func() *Surface {
		for _, info := range reply.Targets {
			t.describe(info)
		}
		return nil
	})
	return nil
}

func (t *Tree) arrange(now layout) {
	t.update(func() *Surface {
		if now.Serial <= t.layout.Serial || t.life.Err() != nil {
			return nil
		}
		t.layout = now
		// The agent lists a window before its views, and a page before its webviews.
		for _, row := range now.Panes {
			t.place(row)
		}
		for _, s := range slices.Clone(t.surfaces) {
			bare := s.kind == Window && s.own == nil
			if bare && !slices.ContainsFunc(now.Panes, func(row layoutRow) bool { return row.WindowID == s.place.WindowID }) {
				t.remove(s)
			}
		}
		return nil
	})
}

func (t *Tree) window(id int) *Surface {
	return t.find(func(s *Surface) bool { return s.kind == Window && s.place.WindowID == id })
}

func (t *Tree) place(row layoutRow) {
	s := t.byFrame(row.Target)
	if row.Kind == Window && row.ContentsID == 0 { // A BaseWindow has no page, and so no target.
		if s = t.window(row.WindowID); s == nil {
			s = t.add(Window, "", nil)
		}
	}
	// A page that is closing leaves its window first; it stays what it was until its session ends.
	if s == nil || (s.kind == Window && row.Kind != Window) {
		return
	}
	s.kind, s.place, s.title, s.placed, s.parent = row.Kind, row.Placement, row.Title, true, nil
	s.wasShown = s.wasShown || row.Shown
	switch row.Kind {
	case Window:
		t.makeWindow(s)
	case View:
		s.parent = t.window(row.WindowID)
	case Webview:
		s.parent = t.byContents(row.Host)
	case Frame, Other:
	}
}
