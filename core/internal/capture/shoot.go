package capture

import (
	"context"
	"errors"
	"time"

	"github.com/electron-stagewright/stagewright-go/core/internal/devtools"
	"github.com/electron-stagewright/stagewright-go/core/internal/surface"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

const (
	// slowFrame is when a capture is taken to be waiting for a frame that will not come by itself.
	slowFrame = 150 * time.Millisecond
	// framePatience is when it is given up, and hiddenPatience the same for a hidden window.
	framePatience  = 15 * time.Second
	hiddenPatience = 4 * time.Second
)

// shoot captures one webContents in the format of like: its viewport, or beyond it an area of its
// document in CSS pixels.
func shoot(ctx context.Context, s *surface.Surface, beyond *Rect, like Picture) ([]byte, error) {
	if s.Crashed() {
		return nil, surface.ErrCrashed
	}
	cdp := s.CDP()
	params := map[string]any{"format": like.Format, "optimizeForSpeed": true}
	if like.Format == JPEG {
		params["quality"] = like.quality
	}
	if beyond != nil {
		var metrics struct {
			Viewport struct {
				Zoom float64 `json:"zoom"`
			} `json:"cssVisualViewport"`
		}
		if err := cdp.Call(ctx, "Page.getLayoutMetrics", nil, &metrics); err != nil {
			return nil, surface.Explain(err)
		}
		// A clip is in device-independent pixels, which differ from CSS pixels by the zoom.
		clip := beyond.scaled(metrics.Viewport.Zoom)
		params["captureBeyondViewport"] = true
		params["clip"] = map[string]float64{"x": clip.X, "y": clip.Y, "width": clip.Width, "height": clip.Height, "scale": 1}
	}

	patience, stuck := framePatience, tool.AppUnresponsive.Errorf("The window draws no frame to take a picture of.").
		With("process", "renderer").Next("If it is hidden, show it, or attach with pid so that the main process can wake it.")
	if !s.Placement().Shown {
		patience, stuck = hiddenPatience, tool.ElementNotVisible.Errorf("The window is hidden and draws nothing, as happens when it is hidden before its first frame.").
			Next(`Have the app show it once, or create it with show:false in place of calling hide().`)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, patience, stuck)
	defer cancel()
	pending := awaitFrame(ctx, s, params)
	var reply struct {
		Data []byte `json:"data"`
	}
	err := surface.Explain(pending.Wait(ctx, &reply))
	if refusal, ok := errors.AsType[*devtools.Error](err); ok && !errors.Is(err, surface.ErrDocumentGone) {
		return nil, tool.ElementNotVisible.Errorf("The window gave no picture: %s.", refusal.Message)
	}
	return reply.Data, err
}

// awaitFrame starts a capture, and returns when it is answered or ctx has ended. A window can
// be hidden meanwhile, so one that is slow to draw is woken too.
func awaitFrame(ctx context.Context, s *surface.Surface, params any) *devtools.Pending {
	rest := func() {}
	defer func() { rest() }()
	if !s.WasShown() {
		rest = s.Record()
	} else if !s.Placement().Shown {
		rest = s.Wake(ctx)
	}
	changed, document := s.Tree().Changed(), s.Document()
	pending := s.CDP().Start("Page.captureScreenshot", params)
	patience := slowFrame
	slow := time.NewTimer(patience)
	defer slow.Stop()
	for {
		select {
		case <-pending.Done():
			return pending
		case <-ctx.Done():
			return pending
		case <-changed:
			// A capture that was waiting for the old document's frame is never answered.
			changed = s.Tree().Changed()
			if now := s.Document(); now != document && now != 0 {
				document, pending = now, s.CDP().Start("Page.captureScreenshot", params)
			}
		case <-slow.C:
			rest()
			rest = s.Wake(ctx)
			patience *= 2
			slow.Reset(patience)
		}
	}
}
