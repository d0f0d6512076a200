package surface

import (
	"strings"

	cdptarget "github.com/chromedp/cdproto/target"

	"github.com/electron-stagewright/stagewright-go/core/internal/devtools"
)

// target is one DevTools session: a page, an out-of-process frame or a worker.
// Its fields are guarded by Tree.mu.
type target struct {
	cdp     *devtools.Session
	surface *Surface
	worker  bool
	worlds  map[worldKey]liveWorld
	// dropped holds the frames that went away before the frame tree was read. It is nil afterwards.
	dropped map[string]bool
	// gate is the request for the isolated world, made when the target wakes.
	gate *devtools.Pending
	// held is the request for the script that pauses the first document, until that is released.
	held *devtools.Pending
	// putOff says that waking has had to wait for a frame.
	putOff  bool
	awake   bool
	crashed bool
}

type targetInfo struct {
	TargetID  string `json:"targetId"`
	Type      string `json:"type"`
	Title     string `json:"title"`
	URL       string `json:"url"`
	HasOpener bool   `json:"canAccessOpener"`
}

type targetEvent struct {
	SessionID cdptarget.SessionID `json:"sessionId"`
	Info      targetInfo          `json:"targetInfo"`
	Waiting   bool                `json:"waitingForDebugger"`
}

func isDevTools(url string) bool { return strings.HasPrefix(url, "devtools://") }

// No filter is given: Chromium pauses the workers that one excludes all the same, and nobody could resume them.
func autoAttach() map[string]bool {
	return map[string]bool{"autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true}
}

func (t *Tree) onEvent(event devtools.Event) {
	switch event.Method {
	case "Target.attachedToTarget":
		handle(event, func(e targetEvent) { t.attached(event.SessionID, e) })
	case "Target.detachedFromTarget":
		handle(event, t.detached)
	case "Target.targetCreated":
		handle(event, t.discovered)
	case "Target.targetInfoChanged":
		handle(event, func(e targetEvent) { t.update(func() *Surface { t.describe(e.Info); return nil }) })
	case "Inspector.targetCrashed":
		within(t, event, (*Tree).crashed)
	case "Inspector.targetReloadedAfterCrash":
		within(t, event, func(_ *Tree, target *target, _ struct{}) *Surface { target.crashed = false; return nil })
	case "Page.frameAttached":
		within(t, event, (*Tree).frameAttached)
	case "Page.frameDetached":
		within(t, event, (*Tree).frameDetached)
	case "Page.frameNavigated":
		within(t, event, (*Tree).frameNavigated)
	case "Page.navigatedWithinDocument":
		within(t, event, (*Tree).addressChanged)
	case "Runtime.executionContextCreated":
		within(t, event, (*Tree).contextCreated)
	case "Runtime.executionContextDestroyed":
		within(t, event, (*Tree).contextDestroyed)
	case "Runtime.executionContextsCleared":
		within(t, event, func(_ *Tree, target *target, _ struct{}) *Surface { target.dropWorlds(everyWorld); return nil })
	}
}

func handle[E any](event devtools.Event, run func(E)) {
	var params E
	if len(event.Params) == 0 || event.Decode(&params) == nil {
		run(params)
	}
}

// within applies an event of one target to the tree.
func within[E any](t *Tree, event devtools.Event, change func(*Tree, *target, E) *Surface) {
	handle(event, func(params E) {
		t.update(func() *Surface {
			if target := t.targets[event.SessionID]; target != nil && !target.worker {
				return change(t, target, params)
			}
			return nil
		})
	})
}

func (t *Tree) discovered(e targetEvent) {
	t.mu.Lock()
	known := t.byFrame(e.Info.TargetID) != nil
	t.mu.Unlock()
	if e.Info.Type == "webview" && !known {
		t.Browser().Send("Target.attachToTarget", map[string]any{"targetId": e.Info.TargetID, "flatten": true})
	}
}

func (t *Tree) attached(via cdptarget.SessionID, e targetEvent) {
	cdp := t.config.Conn.Session(e.SessionID)
	var added *target
	var hooks []*subscriber
	t.update(func() *Surface {
		added, hooks = t.adopt(t.targets[via], cdp, e.Info), t.hooks
		return nil
	})
	switch {
	case added == nil && t.offer(via, cdp, e):
		cdp.Send("Runtime.runIfWaitingForDebugger", nil)
		return
	case added == nil:
		resumed := cdp.Start("Runtime.runIfWaitingForDebugger", nil)
		go func() {
			// Detaching any sooner drops the command, and the target stays paused.
			_ = resumed.Wait(t.life, nil)
			t.config.Conn.Session(via).Send("Target.detachFromTarget", map[string]any{"sessionId": e.SessionID})
		}()
		return
	case added.worker:
		cdp.Send("Runtime.enable", nil)
	default:
		cdp.Send("Page.enable", nil)
		cdp.Send("Target.setAutoAttach", autoAttach())
		go t.readFrames(added, cdp.Start("Page.getFrameTree", nil))
		if !added.surface.isFrame {
			// Keys, focus rings and :focus work as if the window were in front.
			cdp.Send("Emulation.setFocusEmulationEnabled", map[string]bool{"enabled": true})
			go t.identify(e.Info.TargetID)
		}
	}
	for _, sub := range hooks {
		if sub.workers == added.worker {
			sub.hook(added.surface, cdp)
		}
	}
	if (e.Waiting || t.config.Launched) && !added.worker && !e.Info.HasOpener {
		t.hold(added) // Last, so that the hooks' scripts have run when the page pauses.
	}
	cdp.Send("Runtime.runIfWaitingForDebugger", nil)
}

// adopt gives a new session its surface. It returns nil for one that is of no use.
func (t *Tree) adopt(via *target, cdp *devtools.Session, info targetInfo) *target {
	added := &target{cdp: cdp, worlds: map[worldKey]liveWorld{}, dropped: map[string]bool{}}
	s := t.byFrame(info.TargetID)
	switch {
	case s != nil && s.own != nil, isDevTools(info.URL):
		return nil
	case info.Type == "worker" && via != nil:
		added.worker, added.surface = true, via.surface
		t.targets[cdp.ID()] = added
		return added
	case info.Type == "iframe" && via != nil:
		if s == nil {
			s = t.add(Frame, info.TargetID, via.surface)
		}
		s.remote, s.addressed = true, info.URL != ""
	case info.Type == "page" || info.Type == "webview":
		s = t.add(Other, info.TargetID, nil)
	default:
		return nil
	}
	s.own, added.surface = added, s
	t.targets[cdp.ID()] = added
	t.describe(info)
	return added
}

// describe takes in what the browser says about a page. Without an agent, that is all there is to place it by.
func (t *Tree) describe(info targetInfo) {
	s := t.byFrame(info.TargetID)
	if s == nil || s.isFrame {
		return
	}
	s.opened = s.opened || info.HasOpener
	s.addressed = info.URL != ""
	if t.config.Agent != nil {
		return
	}
	s.title = info.Title
	switch {
	case isDevTools(info.URL):
		s.placed = false
	case info.Type == "webview":
		s.kind, s.placed = Webview, true
		t.guessHost(s)
	case info.URL != "" || s.opened: // A new webview passes for a page until it has an address.
		t.makeWindow(s)
	}
}

func (t *Tree) detached(e targetEvent) {
	t.update(func() *Surface {
		gone := t.targets[e.SessionID]
		if gone == nil {
			return nil
		}
		delete(t.targets, e.SessionID)
		gone.dropWorlds(everyWorld)
		switch s := gone.surface; {
		case s.own != gone || s.closed:
		case s.isFrame:
			t.removeFrames(s)
			s.own = nil
			go t.awaitReturn(s, s.target().cdp.Start("Page.enable", nil))
		default:
			t.remove(s)
		}
		// Chromium does not announce the end of the sessions that came through this one.
		for id, other := range t.targets {
			if other.surface.closed {
				delete(t.targets, id)
				other.dropWorlds(everyWorld)
				other.cdp.Abandon(devtools.ErrDetached)
			}
		}
		return nil
	})
}

// awaitReturn closes a frame whose session has ended, unless it only moved into its parent's
// process. The parent tells of that before it answers a command that was sent afterwards.
func (t *Tree) awaitReturn(frame *Surface, asked *devtools.Pending) {
	_ = asked.Wait(t.life, nil) // A failure says the same.
	t.update(func() *Surface {
		if frame.remote && frame.own == nil && !frame.closed {
			t.remove(frame)
		}
		return nil
	})
}

func (t *Tree) crashed(target *target, _ struct{}) *Surface {
	target.crashed = true
	target.dropWorlds(everyWorld)
	target.cdp.Abandon(ErrCrashed)
	t.removeFrames(target.surface)
	return nil
}
