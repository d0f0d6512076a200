package input

import (
	"context"
	"errors"
	"math"
	"time"

	"github.com/electron-stagewright/stagewright-go/core/internal/devtools"
	"github.com/electron-stagewright/stagewright-go/core/internal/page"
	"github.com/electron-stagewright/stagewright-go/core/internal/surface"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

const (
	// dragSteps is the usual number of moves. Each takes a frame, which drag libraries need to keep up.
	dragSteps = 8
	// nudge, in CSS pixels, is past the browser's threshold for a drag and short of leaving most sources.
	nudge = 6
	// interceptPatience bounds the wait for the browser's notice of a drag that the page has started.
	interceptPatience = 5 * time.Second
)

// Route is the way of a drag. Each end is a target, a position, or a position within a target.
type Route struct {
	From        *Point
	Destination page.Target
	To          *Point
	// Steps is the number of moves; 0 is the usual number.
	Steps int
}

// drag is a drag under way.
type drag struct {
	source, destination *action
	from, to            *spot
	cdp                 *devtools.Session
	at                  Point
	intercepted         <-chan codec.Raw
}

// Drag presses the mouse on the target, moves it to the destination and releases it. If the page
// starts an HTML5 drag, that is carried through to a drop.
func Drag(ctx context.Context, p *page.Page, aim Aim, route Route) error {
	if err := aim.Target.Check(route.From == nil); err != nil {
		return err
	}
	if d := route.Destination; d.Check(route.To == nil) != nil {
		return tool.BadArgument.Errorf("Give one of targetRef and targetSelector, or to.")
	}
	d := drag{source: pointerAction(p, aim, "aimMouse", Mouse{Position: route.From, Clicks: 1})}
	aim.Target = route.Destination
	d.destination = pointerAction(p, aim, "aimDrop", Mouse{Position: route.To})
	d.source.lease = longLease
	d.destination.unguarded = true

	// Nothing is pressed until there is somewhere to go.
	var err error
	if d.to, err = d.destination.aim(ctx); err != nil {
		return err
	}
	return d.source.try(ctx, func(s *spot) (verdict, error) {
		d.from, d.at, d.cdp = s, s.point, s.contents().CDP()
		defer s.wake(ctx)()
		var stop func()
		d.intercepted, stop = d.cdp.Subscribe("Input.dragIntercepted")
		defer stop()
		// Otherwise the system's own drag loop would start, and wait for a real mouse.
		d.cdp.Send("Input.setInterceptDrags", map[string]bool{"enabled": true})
		defer d.cdp.Send("Input.setInterceptDrags", map[string]bool{"enabled": false})
		s.found.Tell("expectDrag", nil)

		down, up := s.mouse("").press("", 1)
		v, err := s.send(ctx, delivery{method: dispatchMouse, events: events(s.mouse("mouseMoved"), down)})
		if err == nil {
			err = d.source.judgePointer(s, v)
		}
		if err == nil && v.Refused == 0 {
			if err = d.carry(ctx, route.Steps); err == nil {
				return v, nil
			}
		}
		// The button comes up where it went down, so that a drag given up moves nothing.
		d.cdp.Send("Input.cancelDragging", nil)
		d.cdp.Send(dispatchMouse, s.mouse("mouseMoved").holding(""))
		up.ClickCount = 0
		d.cdp.Send(dispatchMouse, up)
		if errors.Is(err, surface.ErrDocumentGone) {
			err = noEffect("The page went away in the middle of the drag.")
		}
		return v, err
	})
}

// carry takes what the pressed mouse holds to the destination.
func (d *drag) carry(ctx context.Context, steps int) error {
	if steps == 0 {
		steps = dragSteps
	}
	dx, dy := d.to.point.X-d.at.X, d.to.point.Y-d.at.Y
	way := math.Hypot(dx, dy)
	if d.source.scrolled || d.to.contents() != d.from.contents() {
		dx, dy, way = 0, 2*nudge, 2*nudge
	}
	part := min(1, nudge/way)
	data, err := d.move(ctx, Point{X: d.at.X + dx*part, Y: d.at.Y + dy*part})
	if err == nil && d.source.scrolled {
		// What is dragged may now lie over the destination, so it is no cover.
		d.destination.args.Force, d.destination.begun = true, true
		d.to, err = d.destination.aim(ctx)
	}
	if err != nil {
		return err
	}
	if data == nil && d.to.contents() != d.from.contents() {
		return tool.BadArgument.Errorf("The destination is in another window or view, and the source starts no HTML5 drag that could get there.")
	}
	for left := float64(steps); left > 0 && data == nil; left-- {
		next := Point{X: d.at.X + (d.to.point.X-d.at.X)/left, Y: d.at.Y + (d.to.point.Y-d.at.Y)/left}
		if data, err = d.move(ctx, next); err != nil {
			return err
		}
	}
	d.to.leaveMouse(true)
	// A drag cannot be taken up again, so its end is waited for as long as the call allows.
	d.destination.lease = max(2*lastLease, time.Until(d.destination.deadline)-handlingTime)
	var v verdict
	if data != nil {
		v, err = d.drop(ctx, data)
	} else {
		v, err = d.release(ctx)
	}
	if err == nil && v.Refused > 0 {
		return tool.AppUnresponsive.Errorf("The page was too busy to take the drop in time, so it was withdrawn.").With("process", "renderer")
	}
	return err
}

func (d *drag) release(ctx context.Context) (verdict, error) {
	if err := d.from.post(ctx, d.destination.newOrder(ctx, 0), "expectRelease"); err != nil {
		return verdict{}, err
	}
	_, up := d.to.mouse("").press("", 1)
	return d.from.send(ctx, delivery{method: dispatchMouse, events: events(up)})
}

// move moves the pressed mouse, and returns the dragged data if that started an HTML5 drag.
func (d *drag) move(ctx context.Context, to Point) (codec.Raw, error) {
	d.at = to
	if err := d.cdp.Call(ctx, dispatchMouse, mouseEvent{Type: "mouseMoved", X: to.X, Y: to.Y}.holding(""), nil); err != nil {
		return nil, surface.Explain(err)
	}
	var dragging bool
	if err := d.from.found.Call(ctx, "isDragging", nil, &dragging); err != nil || !dragging {
		return nil, err
	}
	select {
	case params := <-d.intercepted:
		var event struct {
			Data codec.Raw `json:"data"`
		}
		err := codec.Unmarshal(params, &event)
		return event.Data, err
	case <-time.After(interceptPatience):
		return nil, noEffect("The page heard dragstart, and then no drag began: its source was hidden or removed.")
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

func (d *drag) drop(ctx context.Context, data codec.Raw) (verdict, error) {
	if err := d.to.post(ctx, d.destination.newOrder(ctx, 0), "offerDrop"); err != nil {
		return verdict{}, err
	}
	v, err := d.destination.drop(ctx, d.to, data)
	d.from.expires = d.to.expires
	if d.to.contents() != d.from.contents() {
		d.cdp.Send(dispatchDrag, dragEvent{"dragCancel", d.at, data})
	}
	return v, err
}
