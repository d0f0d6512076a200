package session

import (
	"github.com/electron-stagewright/stagewright-go/core/internal/surface"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// ShareWithPerson leaves a page's dialogs on the screen, unless one of our actions on that window opened them.
// It is for sessions with no agent.
func (s *Session) ShareWithPerson() { s.locked(func() { s.shared = true }) }

// leaveToPerson reports whether a dialog that has just opened stays open.
func (s *Session) leaveToPerson(r *run, from *surface.Surface, e pageDialogEvent) (left bool) {
	s.update(func() {
		left = s.shared
		for f := range s.flights {
			left = left && (f.mode != Act || f.surface == nil || f.surface.Root() != from.Root())
		}
		if !left {
			return
		}
		if r.shown == nil {
			r.shown = map[*surface.Surface]*Dialog{}
		}
		r.shown[from.Root()] = &Dialog{Type: e.Type, Message: shorten(e.Message, maxEffectText)}
	})
	return left
}

// leftToPerson refuses a call to a page that stands still behind its dialog.
func leftToPerson(d *Dialog) error {
	return tool.DialogOpen.Errorf("A dialog (%s) waits for the person at the app to answer it. %s", d.Type, d.Message).With("dialog", d)
}
