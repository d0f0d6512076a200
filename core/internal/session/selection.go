package session

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/electron-stagewright/stagewright-go/core/internal/surface"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// selection says where calls go when they name no window.
type selection struct {
	// chosen is the caller's choice. It is never changed behind the caller's back.
	chosen *surface.Surface
	// followed is the window that we chose. It moves on when that one closes or hides.
	followed     *surface.Surface
	showsWindows bool
	// lost tells of a chosen window that closed. Calls that were made before the
	// caller could know, up to lostAt, were meant for it and all get it.
	lost   error
	lostAt time.Time
}

func (sel *selection) selected() *surface.Surface {
	if at := cmp.Or(sel.chosen, sel.followed); at != nil {
		return at.Face()
	}
	return nil
}

// best is the window that a person would take for the app: a visible one that has loaded, if there is one.
func best(windows []*surface.Surface) *surface.Surface {
	if len(windows) == 0 {
		return nil
	}
	return slices.MinFunc(windows, func(a, b *surface.Surface) int { return rank(b) - rank(a) })
}

func rank(window *surface.Surface) int {
	points := 0
	if onScreen(window) {
		points += 2
	}
	if !window.Face().Failed() {
		points++
	}
	return points
}

// onScreen counts a minimized window too, since the app has not put it away.
func onScreen(window *surface.Surface) bool {
	place := window.Placement()
	return place.Shown || place.Minimized
}

func windowEffect(kind string, window *surface.Surface) Effect {
	face := window.Face()
	e := Effect{Kind: kind, Window: window.WindowID()}
	if title := face.Title(); kind != "window_opened" && !strings.HasSuffix(face.URL(), title) {
		e.Title = title
	} else {
		e.URL = face.URL() // A page has no title yet when it opens.
	}
	return e
}

// reconcile turns a change of the tree into effects and moves the followed window on.
func (s *Session) reconcile(r *run, navigated *surface.Surface) {
	s.update(func() {
		windows := r.tree.Windows()
		tell := func(e Effect) {
			if s.run == r && s.phase == running && !r.quitting {
				s.effects.add(e)
			}
		}
		for _, window := range windows {
			if !slices.Contains(r.windows, window) {
				r.windows = append(r.windows, window)
				tell(windowEffect("window_opened", window))
			}
		}
		r.windows = slices.DeleteFunc(r.windows, func(window *surface.Surface) bool {
			closed := window.Closed()
			if closed {
				tell(windowEffect("window_closed", window))
			}
			return closed
		})
		if navigated != nil && navigated.Kind() != surface.Frame {
			tell(Effect{Kind: "navigation", Window: navigated.WindowID(), URL: navigated.URL()})
			delete(r.leaving, navigated)
		}
		r.forgetClosed(navigated)

		// Once the app has shown a window, one that it never showed is a worker and not for calls.
		if r.showsWindows = r.showsWindows || slices.ContainsFunc(windows, (*surface.Surface).WasShown); r.showsWindows {
			windows = slices.DeleteFunc(windows, func(window *surface.Surface) bool { return !window.WasShown() })
		}
		next := best(windows)
		if !slices.Contains(windows, r.followed) || (rank(next) > rank(r.followed) && (s.phase == starting || !onScreen(r.followed))) {
			if r.followed = next; next != nil && r.chosen == nil {
				tell(windowEffect("selected", next))
			}
		}
	})
}

// pick returns the surface for a call that was made at a given time and names no
// window. It returns nil while there is no window. The caller holds the lock.
func (r *run) pick(made time.Time) (*surface.Surface, error) {
	if r.lost != nil && made.Before(r.lostAt) {
		return nil, r.lost
	}
	if r.chosen == nil || !r.chosen.Closed() {
		return r.selected(), nil
	}
	if r.chosen.Kind() == surface.Frame {
		return nil, tool.SurfaceClosed.Errorf("The selected frame %s is gone.", r.chosen.ID()).
			Next("electron_surfaces_list", "electron_switch_surface")
	}
	lost := tool.SurfaceClosed.Errorf("The selected window has closed, and no other is open.")
	if next := r.followed; next != nil {
		lost = tool.SurfaceClosed.Errorf("The selected window %q has closed. Calls now go to %q (%s).",
			shorten(r.chosen.Title(), maxTitle), shorten(next.Face().Title(), maxTitle), next.WindowID()).With("selected", next.WindowID())
	}
	r.chosen, r.lost, r.lostAt = nil, lost.Next("electron_snapshot"), time.Now()
	return nil, r.lost
}

// Selected is the surface that calls go to, or nil if there is none or it has closed.
func (s *Session) Selected() *surface.Surface {
	s.mu.Lock()
	defer s.mu.Unlock()
	if at := s.run.selected(); at != nil && !at.Closed() {
		return at
	}
	return nil
}

// Select sends later calls to a surface, until it closes.
func (s *Session) Select(at *surface.Surface) {
	s.update(func() { s.run.chosen, s.run.lost = at, nil })
}

// ByID finds a surface by its own id or by its window's.
func (s *Session) ByID(id string) (*surface.Surface, error) {
	for _, at := range s.Tree().All() {
		if at.ID() == id || (at.Kind() == surface.Window && (at.WindowID() == id || at.FrameID() == id)) {
			return at, nil
		}
	}
	if s.names.Issued(id) {
		return nil, tool.SurfaceClosed.Errorf("%s has closed.", id).Next("electron_surfaces_list")
	}
	return nil, tool.SurfaceNotFound.Errorf("This session has no surface %q.", shorten(id, maxTitle)).
		With("surfaceId", shorten(id, maxTitle)).With("transport", s.Transport()).Next("electron_surfaces_list")
}

// byTitle finds the one window, view or webview with this title, or else with this in its title.
func byTitle(tree *surface.Tree, part string) (*surface.Surface, error) {
	var exact, partial []*surface.Surface
	var titles []string
	for _, at := range tree.All() {
		if at.Kind() == surface.Frame || at.Face().Blank() {
			continue
		}
		title := at.Title()
		titles = append(titles, shorten(title, maxTitle))
		if title == part {
			exact = append(exact, at)
		} else if strings.Contains(strings.ToLower(title), strings.ToLower(part)) {
			partial = append(partial, at)
		}
	}
	if len(exact) == 0 {
		exact = partial
	}
	part = shorten(part, maxTitle)
	switch exact = slices.CompactFunc(exact, func(a, b *surface.Surface) bool { return a.Face() == b.Face() }); len(exact) {
	case 1:
		return exact[0], nil
	case 0:
		return nil, tool.RefNotFound.Errorf("No window has %q in its title.", part).
			With("titles", titles).With("window_count", len(tree.Windows())).Next("electron_windows_list")
	}
	var matches []map[string]string
	for _, at := range exact {
		matches = append(matches, map[string]string{"id": at.ID(), "title": shorten(at.Title(), maxTitle)})
	}
	return nil, tool.AmbiguousTarget.Errorf("%d windows have %q in their title. Name one by its id.", len(exact), part).With("windows", matches)
}
