package surface

// Worlds and logs need Runtime.enable, and that gives each frame of the page a script context there
// and then. The moment therefore matters to the app's preload script:
//
//   - A page that still has its initial empty document would run it once too often.
//   - A frame that waits for its first document would never run it. That document takes over the
//     context, and Electron runs the script only in a new one (electron#34727).

import (
	_ "embed"
	"errors"
	"time"

	"github.com/electron-stagewright/stagewright-go/core/internal/devtools"
)

// frameTime is how long a page goes without worlds for the sake of a frame that has no document yet.
const frameTime = 2 * time.Second

var (
	// gateScript is what each isolated world starts with.
	//
	//go:embed js/gate.page.js
	gateScript string
	//go:embed js/hold.page.js
	holdScript string
)

// framesMayPreload reports whether the app may have nodeIntegrationInSubFrames. The caller holds the lock.
func (t *Tree) framesMayPreload() bool { return t.config.Agent == nil || t.framesPreload }

// hold has a new target's first document pause before it can have frames.
func (t *Tree) hold(target *target) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.framesMayPreload() || target.awake || target.putOff {
		return
	}
	cdp := target.cdp
	cdp.Send("Debugger.enable", nil)
	// With runImmediately, this would crash the renderer of a provisional frame in Electron 36.
	target.held = cdp.Start("Page.addScriptToEvaluateOnNewDocument", map[string]string{"source": holdScript})
	// A window that is made some time before it loads gets its commands only just after the commit,
	// too late for that script. Its document then has the first context of the process.
	late := map[string]any{"expression": holdScript, "contextId": 1}
	asked := cdp.Start("Runtime.evaluate", late)
	go func() {
		// An evaluation that waits while the window gets its process is dropped.
		if refusal, ok := errors.AsType[*devtools.Error](asked.Wait(t.life, nil)); ok && refusal.Message == targetNavigated {
			cdp.Send("Runtime.evaluate", late)
		}
	}()
}

// release ends a hold, once the commands that were sent so far have been carried out.
func (t *Tree) release(target *target) {
	script, cdp := target.held, target.cdp
	if script == nil {
		return
	}
	target.held = nil
	passed := cdp.Start("Runtime.getIsolateId", nil)
	go func() {
		// Failures mean that the target has gone or never paused. Debugger.resume overtakes other
		// commands, and Debugger.disable alone would leave the page paused in a person's DevTools.
		_ = passed.Wait(t.life, nil)
		_ = cdp.Call(t.life, "Debugger.resume", nil, nil)
		cdp.Send("Debugger.disable", nil)
		var added struct {
			ID string `json:"identifier"`
		}
		if script.Wait(t.life, &added) == nil {
			cdp.Send("Page.removeScriptToEvaluateOnNewDocument", added)
		}
	}()
}

// wake asks for the worlds of a target that has a real document, unless one of its frames
// has none yet. What was logged before is replayed.
func (t *Tree) wake(target *target) {
	defer t.release(target)
	unborn := func(s *Surface) bool { return s.unborn && !s.remote && s.target() == target }
	switch {
	case target.awake:
	case isDevTools(target.surface.url): // Its address was not known when we attached.
		target.awake = true
		t.Browser().Send("Target.detachFromTarget", map[string]any{"sessionId": target.cdp.ID()})
	case !t.framesMayPreload() || t.find(unborn) == nil:
		t.enable(target)
	case !target.putOff:
		target.putOff = true
		time.AfterFunc(frameTime, func() { t.update(func() *Surface { t.enable(target); return nil }) })
	}
}

func (t *Tree) enable(target *target) {
	if target.awake {
		return
	}
	target.awake = true
	target.cdp.Send("Runtime.enable", nil)
	if t.config.OnWake != nil {
		t.config.OnWake(target.cdp)
	}
	target.gate = target.cdp.Start("Page.addScriptToEvaluateOnNewDocument", map[string]any{"source": gateScript, "worldName": WorldName, "runImmediately": true})
}
