package input

import (
	"context"

	"github.com/electron-stagewright/stagewright-go/core/internal/page"
)

// Move is a scroll in CSS pixels: first to X and Y where given, then by DX and DY.
type Move struct {
	X  *float64 `json:"x,omitzero" doc:"Absolute scrollLeft"`
	Y  *float64 `json:"y,omitzero" doc:"Absolute scrollTop"`
	DX *float64 `json:"dx,omitzero"`
	DY *float64 `json:"dy,omitzero"`
}

// Position is how far something is scrolled, and how far it can be.
type Position struct {
	Point `json:",inline"`
	MaxX  float64 `json:"maxX"`
	MaxY  float64 `json:"maxY"`
}

// Scrolled is what a scroll did to its container. Both are nil when the page went away meanwhile,
// or scrolls by its own means.
type Scrolled struct {
	Before   *Point    `json:"before,omitzero"`
	Position *Position `json:"position,omitzero"`
}

// Delta gives DX and DY, which are 0 when absent.
func (m Move) Delta() (dx, dy float64) {
	if m.DX != nil {
		dx = *m.DX
	}
	if m.DY != nil {
		dy = *m.DY
	}
	return dx, dy
}

// Scroll scrolls the target's container. Without a target, a relative move turns the wheel where
// the mouse is, and an absolute one scrolls the page.
func Scroll(ctx context.Context, p *page.Page, aim Aim, m Move) (scrolled Scrolled, err error) {
	a := newAction(p, aim, "aimScroll")
	dx, dy := m.Delta()
	a.args.DX, a.args.DY, a.args.Absolute = dx, dy, m.X != nil || m.Y != nil
	if hands := p.Hands(); !aim.Target.Given() && !a.args.Absolute && hands.Mouse != nil && !hands.Mouse.Closed() &&
		hands.Mouse.Placement().Visible && (hands.Mouse == p.Surface() || hands.Mouse.Root().Face() == p.Surface()) {
		a.page, a.args.Mouse = p.On(hands.Mouse), &hands.At
	}
	err = a.try(ctx, func(s *spot) (verdict, error) {
		wheeled := s.At != nil
		defer s.wake(ctx)()
		if wheeled {
			wheel := s.mouse("mouseWheel")
			wheel.DeltaX, wheel.DeltaY = &dx, &dy
			if v, err := s.send(ctx, delivery{method: dispatchMouse, events: events(wheel)}); err != nil || v.cut != nil || v.Refused > 0 {
				return v, err
			}
		}
		s.found = s.found.Related(0) // A recycled or removed target does not matter any more.
		result, v, err := commit[Scrolled](ctx, a, s, "finishScroll", struct {
			guardID `json:",inline"`
			Move    `json:",inline"`
			Wheeled bool `json:"wheeled"`
		}{guardID{s.order.ID}, m, wheeled})
		if result != nil {
			scrolled = *result
		}
		return v, err
	})
	return scrolled, err
}

// ScrollIntoView brings the target to the middle of the view.
func ScrollIntoView(ctx context.Context, p *page.Page, aim Aim, block string) error {
	if err := aim.Target.Check(true); err != nil {
		return err
	}
	a := newAction(p, aim, "scrollIntoView")
	a.args.Block, a.unguarded = block, true
	s, err := a.aim(ctx)
	if err != nil || s.Done {
		return err
	}
	s.Obstacle = &obstacle{Reason: "outside"}
	return s.refusal(a.subject())
}
