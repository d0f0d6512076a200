package input

import (
	"context"
	"time"

	"github.com/electron-stagewright/stagewright-go/core/internal/surface"
)

const (
	dispatchDrag = "Input.dispatchDragEvent"
	// dropLinger covers the way of a drop to the page: the browser acknowledges it before it passes it on.
	dropLinger = 2 * time.Second
	// dropFrames is how long a page gets to lay out its drop zone once a drag has entered.
	dropFrames = 4
)

// dragEvent is the parameters of Input.dispatchDragEvent.
type dragEvent struct {
	Type  string `json:"type"`
	Point `json:",inline"`
	Data  any `json:"data"`
}

// drop brings dragged data to a spot that api.offerDrop guards, and lets go of it. It waits for
// frames only if the target does not accept at once.
func (a *action) drop(ctx context.Context, s *spot, data any) (verdict, error) {
	cdp := s.contents().CDP()
	cdp.Send(dispatchDrag, dragEvent{"dragEnter", s.point, data})
	err := surface.Explain(cdp.Call(ctx, dispatchDrag, dragEvent{"dragOver", s.point, data}, nil))
	welcome := s.reports.Has(welcomeReport)
	if err == nil && !welcome {
		s.standDown()
		if welcome, err = s.hold(ctx, data); welcome {
			err = s.post(ctx, a.newOrder(ctx, 0), "expectDrop")
		}
	}
	var v verdict
	// Letting go where it is not welcome would have Electron open the file, or follow the link.
	if err == nil && welcome && ctx.Err() == nil {
		v, err = s.send(ctx, delivery{method: dispatchDrag, events: events(dragEvent{"drop", s.point, data}), linger: dropLinger})
	} else {
		s.standDown()
		cdp.Send(dispatchDrag, dragEvent{"dragCancel", s.point, data})
	}
	switch {
	case err != nil, v.cut != nil, v.Passed+v.Refused > 0:
	case ctx.Err() != nil:
		err = context.Cause(ctx)
	case !welcome || !s.isEmbedding():
		err = noEffect("Nothing at the %s accepts this drop: no dragover listener there calls preventDefault.", a.subject())
	}
	return v, err
}

// hold keeps the drag over the spot, a frame at a time, until something there accepts it.
func (s *spot) hold(ctx context.Context, data any) (welcome bool, err error) {
	if err := s.found.Call(ctx, "welcomesDrop", s.At, nil); err != nil {
		return false, err
	}
	for frame := 0; frame < dropFrames && err == nil && !welcome; frame++ {
		if err = surface.Explain(s.contents().CDP().Call(ctx, dispatchDrag, dragEvent{"dragOver", s.point, data}, nil)); err == nil {
			err = s.found.Call(ctx, "welcomesDrop", s.At, &welcome)
		}
	}
	return welcome, err
}
