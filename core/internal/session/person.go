package session

import (
	"github.com/electron-stagewright/stagewright-go/core/internal/surface"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// ShareWithPerson leaves a page's dialogs on the screen. It is for sessions with no agent, where an
// answer over CDP frees the page but leaves Electron's box standing, with buttons that do nothing.
func (s *Session) ShareWithPerson() { s.locked(func() { s.shared = true }) }

// leaveToPerson reports whether a dialog that has just opened stays open.
func (s *Session) leaveToPerson(r *run, from *surface.Surface, e pageDialogEvent) (left bool) {
	s.update(func() {
		if left = s.shared; !left {
			return
		}
		d := &Dialog{Type: e.Type, Message: shorten(e.Message, maxEffectText)}
		r.shown[from.Root()] = d
		s.effects.add(Effect{Kind: "dialog", Dialog: d})
	})
	return left
}

// leftToPerson refuses a call to a page that stands still behind its dialog.
func leftToPerson(d *Dialog) error {
	return tool.DialogOpen.Errorf("A dialog (%s) waits for the person at the app to answer it. %s", d.Type, d.Message).With("dialog", d)
}
