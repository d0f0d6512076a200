package input

import (
	"cmp"
	"context"
	"time"

	"github.com/electron-stagewright/stagewright-go/core/internal/page"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

const dispatchMouse = "Input.dispatchMouseEvent"

// Mouse says where and how the mouse is used.
type Mouse struct {
	// Position is within the target, or in the viewport when there is none. Nil is the target's middle.
	Position  *Point
	Modifiers Modifiers
	// Button is left, right or middle; empty is left.
	Button string
	// Clicks is the number of presses. With none the mouse only moves.
	Clicks int
}

// mouseEvent is the parameters of Input.dispatchMouseEvent.
type mouseEvent struct {
	Type       string    `json:"type"`
	X          float64   `json:"x"`
	Y          float64   `json:"y"`
	Modifiers  Modifiers `json:"modifiers,omitzero"`
	Button     string    `json:"button,omitzero"`
	Buttons    int       `json:"buttons,omitzero"`
	Force      float64   `json:"force,omitzero"`
	ClickCount int       `json:"clickCount,omitzero"`
	DeltaX     *float64  `json:"deltaX,omitzero"`
	DeltaY     *float64  `json:"deltaY,omitzero"`
}

func (s *spot) mouse(kind string) mouseEvent {
	return mouseEvent{Type: kind, X: s.point.X, Y: s.point.Y}
}

// holding gives the event with a button down. A real mouse then reports a pressure of one half.
func (e mouseEvent) holding(button string) mouseEvent {
	e.Button, e.Buttons, e.Force = "left", 1, 0.5
	switch button {
	case "right":
		e.Button, e.Buttons = button, 2
	case "middle":
		e.Button, e.Buttons = button, 4
	}
	return e
}

// press gives the down and the up of the nth click at the event's place.
func (e mouseEvent) press(button string, nth int) (down, up mouseEvent) {
	down = e.holding(button)
	down.Type, down.ClickCount = "mousePressed", nth
	up = down
	up.Type, up.Buttons, up.Force = "mouseReleased", 0, 0
	return down, up
}

// Pointed is what there is to say about the mouse's work.
type Pointed struct {
	// LandedOn is what a forced click, or a later press of several, hit in place of the target.
	LandedOn string `json:"landed_on,omitzero"`
	Warning  string `json:"warning,omitzero"`
}

// Click moves the mouse to the target and presses it m.Clicks times.
func Click(ctx context.Context, p *page.Page, aim Aim, m Mouse) (pointed Pointed, err error) {
	if err := aim.Target.Check(m.Position == nil); err != nil {
		return pointed, err
	}
	a := pointerAction(p, aim, "aimMouse", m)
	err = a.try(ctx, func(s *spot) (verdict, error) {
		v, err := a.click(ctx, s, m)
		pointed = Pointed{LandedOn: cmp.Or(s.Cover, v.On)}
		if v.Mishap != "" {
			pointed.Warning = "The target " + v.Mishap + " between the press and the release, so it got no click event. Check that the press was enough."
		}
		return v, err
	})
	return pointed, err
}

func pointerAction(p *page.Page, aim Aim, fn string, m Mouse) *action {
	a := newAction(p, aim, fn)
	a.pointer, a.presses = true, m.Clicks
	a.args.Position, a.args.AnyState = m.Position, m.Clicks == 0
	if m.Clicks == 0 {
		a.lease = longLease // A move waits for a frame, and nothing can take it back.
	}
	return a
}

// click sends the move and the presses together: a move on its own waits for the next frame.
func (a *action) click(ctx context.Context, s *spot, m Mouse) (verdict, error) {
	move := s.mouse("mouseMoved")
	move.Modifiers = m.Modifiers
	all := events(move)
	for n := range m.Clicks {
		down, up := move.press(m.Button, n+1)
		all = append(all, down, up)
	}
	s.leaveMouse(m.Clicks > 0)
	if m.Clicks == 0 {
		defer s.wake(ctx)()
	}
	v, err := s.send(ctx, delivery{method: dispatchMouse, events: all, doneAt: handledReport})
	if err == nil && v.Passed > 0 && v.Fault == late {
		v, err = a.finishClick(ctx, s, all[1:], v)
	}
	if err != nil {
		return v, err
	}
	return v, a.judgePointer(s, v)
}

// finishClick sends the presses and releases that the app was too slow to take after the first
// ones. The browser makes no click of a release alone, so its press goes again, unseen by the app.
func (a *action) finishClick(ctx context.Context, s *spot, steps []any, v verdict) (verdict, error) {
	a.lease = max(a.lease, longLease)
	for tries := 0; v.Fault == late; tries++ {
		if tries > 1 && time.Now().After(s.deadline) {
			return verdict{}, tool.AppUnresponsive.Errorf("The page was so slow that it got only a part of the presses and releases. The rest was withdrawn.").With("process", "renderer")
		}
		rest := steps[v.Passed&^1:]
		o := a.newOrder(ctx, len(rest)/2)
		o.Held = v.Passed%2 == 1
		if err := s.post(ctx, o, "resumePresses"); err != nil {
			return cutShort(err)
		}
		more, err := s.send(ctx, delivery{method: dispatchMouse, events: rest})
		if err != nil {
			return more, err
		}
		passed := max(v.Passed, v.Passed&^1+more.Passed)
		if passed == v.Passed {
			a.extendLease()
		}
		more.Passed, more.On, more.Mishap = passed, v.On, v.Mishap
		if v = more; v.Fault == astray {
			v.Fault, v.Mishap = slipped, "moved away"
		}
	}
	return v, nil
}

// judgePointer fails input that was let through and may have missed. Trying again could do it twice.
func (a *action) judgePointer(s *spot, v verdict) error {
	switch {
	case v.Fault == slipped:
		return tool.ElementNotVisible.Errorf("The %s %s between the press and the release, so it was pressed but not clicked.", a.subject(), v.Mishap).
			Next("Look at the page, and click again if the click is still needed.")
	case v.cut == nil && v.Passed+v.Refused == 0 && a.target.Given() && !a.args.Force && !s.isEmbedding():
		return tool.ElementNotVisible.Errorf("The page of the %s never got the mouse event: a frame or the app's main process took it.", a.target.Label())
	}
	return nil
}

// isEmbedding reports whether the point is on a frame or a webview, whose events its page does not see.
func (s *spot) isEmbedding() bool { return s.Kind == embedding }
