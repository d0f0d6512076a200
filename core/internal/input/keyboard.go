package input

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/electron-stagewright/stagewright-go/core/internal/page"
	"github.com/electron-stagewright/stagewright-go/core/internal/surface"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

const (
	dispatchKey = "Input.dispatchKeyEvent"
	// keysAtOnce is how many keystrokes share a round trip.
	keysAtOnce = 128
)

// keyAction aims keys. Without a target they go where a person's would: to the view or webview of
// the window that was last clicked or typed into.
func keyAction(p *page.Page, aim Aim) *action {
	here, last := p.Surface(), p.Hands().Keyboard
	if !aim.Target.Given() && last != nil && !last.Closed() && last.Placement().Visible && last.Root().Face() == here {
		p = p.On(last)
	}
	a := newAction(p, aim, "aimKeys")
	a.lease = longLease
	return a
}

// Press presses the chords in turn, focusing the target before each, or with Force only before the first.
// The warning, if any, is for the caller's reply.
func Press(ctx context.Context, p *page.Page, aim Aim, chords []Chord) (warning string, err error) {
	var previous *spot
	for _, chord := range chords {
		a := keyAction(p, aim)
		a.args.Single, a.begun = true, previous != nil
		if aim.Force && a.begun {
			a.followFocus(previous)
		}
		var shown bool
		err := a.try(ctx, func(s *spot) (verdict, error) {
			previous, shown = s, s.found.Surface.Placement().Shown
			return a.sendKeys(ctx, s, events(chord.events(true)...), 1)
		})
		if err != nil {
			return "", err
		}
		if chord.isShortcut() && !shown {
			warning = "The window is hidden, so only its page got the keys, not its menu. electron_menu clicks an item."
		}
	}
	return warning, nil
}

// followFocus has further keys go wherever the focus now is in the spot's page.
func (a *action) followFocus(s *spot) {
	here := s.found.Surface
	if here.Closed() {
		here = s.contents()
	}
	a.page, a.target, a.args.Resume, a.begun = a.page.On(here), page.Target{}, true, true
}

func (a *action) sendKeys(ctx context.Context, s *spot, keys []any, keystrokes int) (verdict, error) {
	s.leaveFocus()
	v, err := s.send(ctx, delivery{method: dispatchKey, events: keys})
	// A key that the guard did not see went to another frame, of which nothing is known.
	if v.Password || v.Passed+v.Refused < keystrokes {
		page.NotePassword(ctx)
	}
	return v, err
}

// Keystrokes types text a key at a time, at the caret of the target or of whatever has the focus.
func Keystrokes(ctx context.Context, p *page.Page, aim Aim, text string, delay time.Duration) (Typed, error) {
	a := keyAction(p, aim)
	a.args.Text = &text
	rest := chordsOf(text)
	var idle bool
	for {
		batch := rest[:min(len(rest), keysAtOnce)]
		if delay > 0 {
			batch = rest[:min(len(rest), 1)]
		}
		// Enter may open a dialog or leave the page, and then no later key must be on its way.
		if at := slices.IndexFunc(batch, func(c Chord) bool { return c.key.name == "Enter" }); at >= 0 {
			batch = batch[:at+1]
		}
		a.presses = len(batch)
		s, err := a.aim(ctx)
		if err != nil {
			return Typed{}, err
		}
		idle = idle || s.Idle && !a.begun && !aim.Target.Given()
		var keys []any
		for _, chord := range batch {
			keys = append(keys, events(chord.events(false)...)...)
		}
		v, err := a.sendKeys(ctx, s, keys, len(batch))
		if err != nil {
			s.giveUp(ctx)
			return Typed{}, err
		}
		sent := len(batch) - v.Refused
		switch rest = rest[sent:]; {
		case len(rest) == 0 && idle:
			return Typed{Warning: "Nothing had the focus, so the keys went to the page and into no field."}, nil
		case len(rest) == 0:
			return a.judgeKeystrokes(ctx, s, v, aim.Target.Given())
		case v.cut != nil && errors.Is(v.cut, surface.ErrDocumentGone):
			return Typed{}, noEffect("The page went away with %d keys still to type.", len(rest))
		case sent > 0:
			select {
			case <-time.After(delay):
			case <-ctx.Done():
				return Typed{}, context.Cause(ctx)
			}
			a.followFocus(s)
			a.spent, a.deadline = 0, time.Now().Add(a.timeout) // The timeout is for stalls, not for long texts.
		default:
			if err := a.learn(v); err != nil {
				return Typed{}, err
			}
		}
	}
}

func (a *action) judgeKeystrokes(ctx context.Context, s *spot, v verdict, targeted bool) (Typed, error) {
	c := v.Content
	// Enter and Tab do their work elsewhere, and so do keys that a canvas or a terminal consumes.
	if c == nil || strings.TrimFunc(*a.args.Text, unicode.IsControl) == "" || !c.Editable && (v.Prevented || !targeted) {
		return Typed{}, nil
	}
	typed, err := a.judgeText(ctx, s, v)
	if strings.ContainsFunc(*a.args.Text, unicode.IsControl) {
		typed.Value = nil
	}
	return typed, err
}

func noEffect(format string, args ...any) *tool.Error {
	failure := tool.TypeNoEffect.Errorf(format, args...)
	failure.Hint = "Take a snapshot to see what the app made of the input."
	return failure
}
