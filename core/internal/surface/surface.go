// Package surface tracks what an app shows: its windows, views, webviews and
// frames, the DevTools session behind each, and the isolated world of its
// current document. It follows events and never polls, so asking about a
// surface costs no round trip.
//
// It may import devtools and the SDK.
package surface

import (
	"cmp"
	"slices"

	"github.com/electron-stagewright/stagewright-go/core/internal/devtools"
)

// Kind says what sort of thing a surface is.
type Kind string

// The kinds of surface. Other is a page that no window shows.
const (
	Window  Kind = "window"
	View    Kind = "webcontents_view"
	Webview Kind = "webview"
	Frame   Kind = "frame"
	Other   Kind = "other"
)

// Surface is one place where a document can be shown. It keeps its identity
// across navigation, and its methods are safe for concurrent use.
type Surface struct {
	tree     *Tree
	id       string
	frameID  string
	isFrame  bool
	windowID string

	// The rest is guarded by tree.mu.
	kind      Kind
	parent    *Surface
	own       *target // nil for an in-process frame and for a window without contents
	url       string
	origin    string
	title     string
	place     Placement
	placed    bool // its place in the tree is known
	opened    bool // by window.open
	failed    bool
	addressed bool // the browser has given it an address
	wasShown  bool
	navigated bool
	unborn    bool // a frame that still has its initial empty document
	remote    bool // a frame that has left its parent's process
	closed    bool
}

// ID is the surface's id as callers see it.
func (s *Surface) ID() string { return s.id }

// FrameID is the DevTools id of the surface's frame.
func (s *Surface) FrameID() string { return s.frameID }

// Tree is the tree that the surface belongs to.
func (s *Surface) Tree() *Tree { return s.tree }

func locked[T any](s *Surface, read func() T) T {
	s.tree.mu.Lock()
	defer s.tree.mu.Unlock()
	return read()
}

// Kind says what sort of thing the surface is.
func (s *Surface) Kind() Kind { return locked(s, func() Kind { return s.kind }) }

// URL is the address of the current document, with its fragment.
func (s *Surface) URL() string { return locked(s, func() string { return s.url }) }

// Origin is the security origin of the current document.
func (s *Surface) Origin() string { return locked(s, func() string { return s.origin }) }

// Title is the last title heard of; Tree.Sync refreshes it. Frames have none.
func (s *Surface) Title() string { return locked(s, func() string { return s.title }) }

// Closed reports whether the surface is gone for good.
func (s *Surface) Closed() bool { return locked(s, func() bool { return s.closed }) }

// Blank reports whether the surface has never loaded a page. A blank surface
// answers no DevTools call, so leave it out of any walk.
func (s *Surface) Blank() bool { return locked(s, func() bool { return !s.navigated }) }

// WasShown reports whether the surface's window has ever been on screen.
func (s *Surface) WasShown() bool {
	return locked(s, func() bool { return s.wasShown || s.place.Shown })
}

// Failed reports whether the page at URL could not be loaded.
func (s *Surface) Failed() bool { return locked(s, func() bool { return s.failed }) }

// Crashed reports whether the surface's renderer is dead and not yet reloaded.
func (s *Surface) Crashed() bool { return locked(s, s.crashed) }

func (s *Surface) crashed() bool {
	t := s.target()
	return t != nil && t.crashed
}

// Parent is the surface that embeds this one, or nil for a window.
func (s *Surface) Parent() *Surface { return locked(s, func() *Surface { return s.parent }) }

// Children are the frames, webviews and views directly inside the surface,
// oldest first. The parent of a webview is the top-level page that holds it.
func (s *Surface) Children() []*Surface { return locked(s, s.children) }

func (s *Surface) children() []*Surface {
	var children []*Surface
	for _, c := range s.tree.surfaces {
		if c.parent == s && c.listed() {
			children = append(children, c)
		}
	}
	return children
}

// A frame that left its process and has no session is the placeholder inside
// a <webview> element, or is about to get a session.
func (s *Surface) listed() bool { return s.placed && (!s.remote || s.own != nil) }

// Peers are the other views of a window that has no page of its own. Calls
// aimed at such a window go to its Face, so a walk from there adds these.
func (s *Surface) Peers() []*Surface {
	return locked(s, func() []*Surface {
		if s.kind != View || s.parent == nil || s.parent.face() != s {
			return nil
		}
		return slices.DeleteFunc(s.parent.children(), func(c *Surface) bool { return c == s })
	})
}

// Face is the surface itself, except for a window that has no page of its
// own: there it is the largest visible view, if there is one.
func (s *Surface) Face() *Surface { return locked(s, s.face) }

func (s *Surface) face() *Surface {
	if s.kind != Window || (s.navigated && s.url != "about:blank") {
		return s
	}
	views := slices.DeleteFunc(s.children(), func(c *Surface) bool { return c.kind != View || !c.navigated })
	if len(views) == 0 {
		return s
	}
	area := func(v *Surface) float64 {
		if !v.place.Visible {
			return -1
		}
		return v.place.Bounds.Width * v.place.Bounds.Height
	}
	return slices.MaxFunc(views, func(a, b *Surface) int {
		return cmp.Or(cmp.Compare(area(a), area(b)), cmp.Compare(a.place.Z, b.place.Z))
	})
}

// Contents is the nearest surface, this one included, that is a whole
// webContents. Its session takes Input and screenshot commands.
func (s *Surface) Contents() *Surface { return locked(s, s.contents) }

func (s *Surface) contents() *Surface {
	for s.isFrame && s.parent != nil {
		s = s.parent
	}
	return s
}

// Root is the window that shows the surface, or the top of its branch.
func (s *Surface) Root() *Surface { return locked(s, s.root) }

func (s *Surface) root() *Surface {
	for s.parent != nil {
		s = s.parent
	}
	return s
}

// WindowID is the id by which callers know the surface's window.
func (s *Surface) WindowID() string { return locked(s, func() string { return s.root().windowID }) }

// CDP is the DevTools session that serves the surface now. A frame changes
// session when it changes process, so ask again for each document.
func (s *Surface) CDP() *devtools.Session {
	return locked(s, func() *devtools.Session {
		if t := s.target(); t != nil {
			return t.cdp
		}
		return s.tree.Browser()
	})
}

func (s *Surface) target() *target {
	for s.own == nil && s.isFrame && s.parent != nil {
		s = s.parent
	}
	return s.own
}

// Placement says where the surface's contents lie in their window. The app
// reports changes as they happen.
func (s *Surface) Placement() Placement {
	return locked(s, func() Placement { return s.contents().place })
}
