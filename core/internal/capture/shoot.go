package capture

import (
	"context"
	_ "embed"
	"errors"
	"time"

	"github.com/electron-stagewright/stagewright-go/core/internal/devtools"
	"github.com/electron-stagewright/stagewright-go/core/internal/surface"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// Module is the source of the agent's module that pictures of hidden windows need.
//
//go:embed js/wake.js
var Module string

const (
	// slowFrame is when a capture is taken to be waiting for a frame that will not come by itself.
	slowFrame = 150 * time.Millisecond
	// framePatience is when it is given up.
	framePatience = 15 * time.Second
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

	shown := s.Placement().Shown
	if !shown {
		defer wake(ctx, s)()
	}
	pending := cdp.Start("Page.captureScreenshot", params)
	if shown {
		select {
		case <-pending.Done():
		case <-ctx.Done():
		case <-time.After(slowFrame):
			defer wake(ctx, s)()
		}
	}
	ctx, cancel := context.WithTimeoutCause(ctx, framePatience,
		tool.AppUnresponsive.Errorf("The window draws no frame to take a picture of.").With("process", "renderer").
			Next("If it is hidden, show it, or attach with pid so that the main process can wake it."))
	defer cancel()
	var reply struct {
		Data []byte `json:"data"`
	}
	err := surface.Explain(pending.Wait(ctx, &reply))
	if refusal, ok := errors.AsType[*devtools.Error](err); ok && !errors.Is(err, surface.ErrDocumentGone) {
		return nil, tool.ElementNotVisible.Errorf("The window gave no picture: %s.", refusal.Message)
	}
	return reply.Data, err
}

// wake has a window that is not on screen draw frames until rest is called. One that was never
// shown draws only what changes, unless somebody records it; one that was hidden needs the agent.
func wake(ctx context.Context, s *surface.Surface) (rest func()) {
	cdp, agent := s.CDP(), s.Tree().Agent()
	contents := map[string]int{"id": s.Placement().ContentsID}
	if agent != nil {
		_ = agent.Call(ctx, "capture.wake", contents, nil) // A failure shows in the capture.
	}
	cdp.Send("Page.startScreencast", map[string]any{"format": JPEG, "quality": 0, "maxWidth": 16, "maxHeight": 16})
	return func() {
		cdp.Send("Page.stopScreencast", nil)
		if agent != nil {
			ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), slowFrame)
			defer cancel()
			_ = agent.Call(ctx, "capture.rest", contents, nil) // It is carried out even if the reply is late.
		}
	}
}
