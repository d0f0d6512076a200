package input

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/electron-stagewright/stagewright-go/core/internal/page"
	"github.com/electron-stagewright/stagewright-go/core/internal/surface"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// spot is a target that has been found, and where input must go to reach it.
type spot struct {
	readiness
	page  *page.Page
	found page.Found
	order order
	// expires is when the guard lets nothing pass any more.
	expires time.Time
	// abandoned says that the guards must stay, for events that are still on their way.
	abandoned bool
	// reports are those of the guard in the target's document.
	reports *page.Reports
	// typing says that its verdict comes only once the app's listeners have run.
	typing bool
	// posts are the documents in which a guard stands, the target's first.
	posts []page.Found
	// point is in the viewport of contents().
	point Point
	// deadline is when to stop waiting for the app to take the input.
	deadline time.Time
}

// obstacle is the page script's Obstacle.
type obstacle struct {
	Reason string `json:"reason"`
	By     string `json:"by"`
	Reveal *Point `json:"reveal"`
	// framed says that it lies in a page around the target's.
	framed bool
}

// contents is the surface whose session takes the input.
func (s *spot) contents() *surface.Surface { return s.found.Surface.Contents() }

// wake is for input that the browser passes on with the next frame, as it does moves and the wheel.
// A hidden window draws one a second at best.
func (s *spot) wake(ctx context.Context) (rest func()) {
	if s.contents().Placement().Shown {
		return func() {}
	}
	return s.contents().Wake(ctx)
}

// place carries the point out through the frames and webviews around it to the window, and sets
// the obstacle if anything on the way covers it.
func (s *spot) place(ctx context.Context, a *action) (err error) {
	if s.At == nil {
		return nil
	}
	defer func() {
		if err != nil || s.Obstacle != nil {
			s.standDown()
		}
	}()
	contents, here := s.contents(), s.found.Surface
	at, width := *s.At, s.Width
	for {
		if here == contents {
			s.point = at
		}
		if kind := here.Kind(); kind != surface.Frame && kind != surface.Webview {
			break
		}
		if err := a.page.BindOwner(ctx, here); err != nil {
			return err
		}
		parent, err := a.page.Document(ctx, here.Parent())
		if err != nil {
			return err
		}
		args := struct {
			Child string  `json:"child"`
			At    Point   `json:"at"`
			Width float64 `json:"width"`
			Force bool    `json:"force"`
			Order *order  `json:"order,omitzero"`
		}{Child: here.ID(), At: at, Width: width, Force: a.args.Force}
		if a.pointer && !a.unguarded && !a.args.Force && parent.Surface.Contents() == contents {
			args.Order = &s.order
			s.posts = append(s.posts, parent)
		}
		var outer readiness
		if err := parent.Call(ctx, "throughFrame", args, &outer); err != nil {
			return err
		}
		if s.Obstacle = outer.Obstacle; s.Obstacle != nil {
			s.Obstacle.framed = true
			return nil
		}
		here, at, width = parent.Surface, *outer.At, outer.Width
	}
	if !a.args.Force {
		s.Obstacle = amongViews(here, at)
	}
	return nil
}

// amongViews checks a point of a window's page, or of one of its views, against the other views.
func amongViews(s *surface.Surface, at Point) *obstacle {
	place, root := s.Placement(), s.Root()
	if !place.Visible {
		return &obstacle{Reason: "hidden"}
	}
	at = Point{X: place.Bounds.X + at.X*place.Zoom, Y: place.Bounds.Y + at.Y*place.Zoom}
	if window := root.Placement().Bounds; s != root && window.Width > 0 && !window.Holds(at) {
		return &obstacle{Reason: "outside"}
	}
	for _, view := range root.Children() {
		if over := view.Placement(); view.Kind() == surface.View && over.Visible && over.Z > place.Z && over.Bounds.Holds(at) {
			return &obstacle{Reason: "covered", By: fmt.Sprintf("view %.80q (%s)", cmp.Or(view.Title(), view.URL()), view.ID())}
		}
	}
	return nil
}

// refusal is the error for an obstacle that did not go away.
func (s *spot) refusal(subject string) error {
	subject = "The " + subject
	if s.Name != "" {
		subject += " (" + s.Name + ")"
	}
	switch o := s.Obstacle; o.Reason {
	case "disabled":
		return tool.ElementDisabled.Errorf("%s is disabled.", subject)
	case "readonly":
		return tool.ElementDisabled.Errorf("%s is read-only.", subject)
	case "covered":
		return tool.ElementNotVisible.Errorf("%s is covered by %s.", subject, o.By).With("covered_by", o.By)
	case "handle":
		return tool.ElementNotVisible.Errorf("%s lies in the window's drag region (%s has app-region: drag), where a person's mouse moves the window and never reaches the page.", subject, o.By).
			With("covered_by", o.By).Next("Give the control app-region: no-drag, or pass force.")
	case "outside":
		return tool.ElementNotVisible.Errorf("%s is outside the window, and scrolling does not bring it in.", subject)
	case "moving", "scrolled":
		return tool.ElementNotVisible.Errorf("%s keeps moving.", subject).Next("Wait until it rests, or pass force.")
	case "unfocusable":
		return tool.ElementNotVisible.Errorf("%s does not take the keyboard focus.", subject).
			Next("Click it, then send the keys without a target.")
	case "option":
		return tool.BadArgument.Errorf("%s has no option %.200s.", subject, o.By).With("available", s.Available)
	}
	if s.found.Matches > 1 {
		return tool.ElementNotVisible.Errorf("%s matches %d elements, and all are hidden.", subject, s.found.Matches).
			Next("If one appears on hover, aim at that one alone.")
	}
	return tool.ElementNotVisible.Errorf("%s is hidden.", subject)
}

// leaveMouse records that the mouse is at the spot and, after a press, that keys go there too.
func (s *spot) leaveMouse(pressed bool) {
	hands := s.page.Hands()
	hands.Mouse, hands.At = s.contents(), s.point
	if pressed {
		hands.Keyboard = hands.Mouse
	}
	s.page.SetHands(hands)
}

// leaveFocus records that keys now go to the spot's contents.
func (s *spot) leaveFocus() {
	hands := s.page.Hands()
	hands.Keyboard = s.contents()
	s.page.SetHands(hands)
}
