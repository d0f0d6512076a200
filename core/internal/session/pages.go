package session

import (
	"context"
	"strconv"
	"strings"

	"github.com/electron-stagewright/stagewright-go/core/internal/devtools"
	"github.com/electron-stagewright/stagewright-go/core/internal/page"
	"github.com/electron-stagewright/stagewright-go/core/internal/surface"
)

const (
	// outsideBinding is the function through which js/outside.page.js reports.
	outsideBinding = "stagewrightOutside"
	// floodNote starts the line with which js/flood.page.js counts what it left out.
	floodNote = "[stagewright] Lines left out of a flood: "
)

// prepare asks a new page or frame for the events that hearPage takes.
func (s *Session) prepare(_ *surface.Surface, cdp *devtools.Session) {
	cdp.Send("Log.enable", nil)
	if s.options.HoldNativeUI {
		cdp.Send("Page.setInterceptFileChooserDialog", map[string]bool{"enabled": true})
	}
	if s.Launched() { // A script cannot be taken out of a page again, and other apps outlive us.
		s.watchOutside(cdp, false)
	}
}

// wake completes prepare once a launched app's target has a real document.
func (s *Session) wake(r *run, cdp *devtools.Session) {
	cdp.Send("Runtime.addBinding", map[string]string{"name": outsideBinding})
	s.watchOutside(cdp, true)
	if r.link.Agent != nil && !r.readsConsole.Load() {
		addScript(cdp, script("flood.page"), true)
	}
}

func (s *Session) watchOutside(cdp *devtools.Session, late bool) {
	addScript(cdp, "("+script("outside.page")+")("+strconv.FormatBool(late)+","+strconv.FormatBool(s.options.HoldNativeUI)+")", late)
}

func addScript(cdp *devtools.Session, source string, now bool) {
	cdp.Send("Page.addScriptToEvaluateOnNewDocument", map[string]any{"source": source, "runImmediately": now})
}

// hearOutside takes a report of js/outside.page.js.
func (s *Session) hearOutside(r *run, payload string) {
	if text, copied := strings.CutPrefix(payload, "copied:"); copied {
		s.reportCopy(r, text)
	} else {
		s.report(printEffect())
	}
}

func printEffect() Effect {
	return Effect{Kind: "dialog", Dialog: &Dialog{Type: "print", Answer: "cancel"}}
}

// reportCopy makes a clipboard effect, which is kept back until it is known to hold no password.
func (s *Session) reportCopy(r *run, text string) {
	var effect *Effect
	s.locked(func() {
		effect = s.effects.add(Effect{Kind: "clipboard", Text: text})
		if effect == nil || text == "" || s.manager.pageOptions.RevealPasswords {
			effect = nil
			return
		}
		effect.unchecked = true
		r.awaited++
	})
	if effect == nil {
		return
	}
	go func() {
		secret := s.mayBePassword(r, text)
		s.update(func() {
			if effect.unchecked = false; secret {
				effect.Text = page.Redacted
			}
			r.awaited = max(0, r.awaited-1)
		})
	}()
}

// mayBePassword asks every page, since the main process copies on their behalf. One that does not answer counts as a yes.
func (s *Session) mayBePassword(r *run, text string) bool {
	ctx, cancel := context.WithCancel(r.life)
	defer cancel()
	if s.until(ctx, func() bool { return r.blocker() == nil }) != nil {
		return true
	}
	ctx, cancel = context.WithTimeout(ctx, DefaultTimeout)
	defer cancel()
	for _, at := range r.tree.All() {
		if !at.HasWorld() {
			continue
		}
		var found bool
		if err := s.memory.On(at).Call(ctx, at, "holdsPassword", text, &found); found || (err != nil && !surface.IsGone(err)) {
			return true
		}
	}
	return false
}
