package surface

import (
	"github.com/electron-stagewright/stagewright-go/core/internal/devtools"
)

type frameInfo struct {
	ID       string `json:"id"`
	ParentID string `json:"parentId"`
	URL      string `json:"url"`
	Fragment string `json:"urlFragment"`
	Origin   string `json:"securityOrigin"`
	// Unreachable is the address that failed, when the frame shows an error page.
	Unreachable string `json:"unreachableUrl"`
}

type frameNode struct {
	Frame    frameInfo   `json:"frame"`
	Children []frameNode `json:"childFrames"`
}

type frameEvent struct {
	FrameID  string `json:"frameId"`
	ParentID string `json:"parentFrameId"`
	Reason   string `json:"reason"`
	URL      string `json:"url"`
}

// readFrames takes in the frames that a target had before we attached.
// A page that never navigates never answers.
func (t *Tree) readFrames(target *target, asked *devtools.Pending) {
	var reply struct {
		Tree frameNode `json:"frameTree"`
	}
	err := asked.Wait(t.life, &reply)
	t.update(func() *Surface {
		if err == nil && !target.surface.closed {
			if t.restore(target, reply.Tree) {
				t.wake(target)
			}
		}
		target.dropped = nil
		return nil
	})
}

// restore fills in what events have not told: they may be newer than the tree.
// It reports whether the frame has a document to wake for.
func (t *Tree) restore(target *target, node frameNode) bool {
	info := node.Frame
	s, parent := t.byFrame(info.ID), t.byFrame(info.ParentID)
	switch {
	case target.dropped[info.ID], s == nil && parent == nil:
		return false
	case s == nil:
		s = t.add(Frame, info.ID, parent)
	case s.isFrame && parent != nil:
		s.parent = parent
	}
	if info.initial() && !s.opened && (!s.isFrame || s.own != nil) {
		return false
	}
	// A frame that needs no request, such as a sandboxed srcdoc, has loaded before its session begins.
	if !s.navigated || (!target.awake && !info.initial()) {
		s.show(info)
	}
	for _, child := range node.Children {
		t.restore(target, child)
	}
	return true
}

// initial reports whether the frame has its initial empty document.
func (f frameInfo) initial() bool { return f.URL == ":" || f.URL == "" }

func (s *Surface) show(info frameInfo) {
	if s.unborn = info.initial() && s.isFrame; info.initial() {
		info.URL = "about:blank"
	}
	s.navigated, s.url, s.origin = true, info.URL+info.Fragment, info.Origin
	if s.failed = info.Unreachable != ""; s.failed {
		s.url = info.Unreachable
	}
	if isDevTools(s.url) {
		s.placed = false
	}
}

func (t *Tree) frameAttached(target *target, e frameEvent) *Surface {
	s, parent := t.byFrame(e.FrameID), t.byFrame(e.ParentID)
	switch {
	case s == nil && parent != nil:
		t.add(Frame, e.FrameID, parent).show(frameInfo{})
	case s != nil && s.own != target:
		// The frame is back in its parent's process, and its own session will end.
		t.removeFrames(s)
		s.own, s.remote = nil, false
	}
	return nil
}

func (t *Tree) frameDetached(target *target, e frameEvent) *Surface {
	if target.dropped != nil {
		target.dropped[e.FrameID] = true
	}
	switch s := t.byFrame(e.FrameID); {
	case s == nil || !s.isFrame:
	case e.Reason != "swap":
		t.remove(s)
	case s.own == nil:
		t.removeFrames(s)
		s.remote = true
	}
	if target.putOff {
		t.wake(target)
	}
	return nil
}

func (t *Tree) frameNavigated(target *target, e frameNode) *Surface {
	s := t.byFrame(e.Frame.ID)
	if s == nil {
		return nil
	}
	t.removeFrames(s)
	first := !s.navigated
	s.show(e.Frame)
	target.crashed = false
	t.wake(target)
	if first {
		return nil
	}
	return s
}

func (t *Tree) addressChanged(_ *target, e frameEvent) *Surface {
	s := t.byFrame(e.FrameID)
	if s == nil || s.url == e.URL {
		return nil
	}
	s.url = e.URL
	return s
}

type contextEvent struct {
	Context struct {
		ID       int64  `json:"id"`
		UniqueID string `json:"uniqueId"`
		Name     string `json:"name"`
		Aux      struct {
			FrameID   string `json:"frameId"`
			IsDefault bool   `json:"isDefault"`
		} `json:"auxData"`
	} `json:"context"`
	DestroyedID string `json:"executionContextUniqueId"`
}

func (t *Tree) contextCreated(target *target, e contextEvent) *Surface {
	c := e.Context
	key := worldKey{c.Aux.FrameID, c.Aux.IsDefault}
	// A document gets its own isolated world first. Chromium then revives those of the frame's earlier
	// documents, which have its name and ran no start script. Until the gate is up, the order is a replay's.
	old, taken := target.worlds[key]
	if c.Aux.IsDefault && taken && old.UniqueID != c.UniqueID {
		target.dropWorlds(func(other worldKey, _ World) bool { return other.frameID == key.frameID })
	}
	if c.Aux.IsDefault || (c.Name == WorldName && (!taken || !target.gated())) {
		target.addWorld(key, c.ID, c.UniqueID)
	}
	return nil
}

func (t *Tree) contextDestroyed(target *target, e contextEvent) *Surface {
	target.dropWorlds(func(_ worldKey, w World) bool { return w.UniqueID == e.DestroyedID })
	return nil
}
