package capture

import (
	"context"
	"image"
	"math"

	"github.com/electron-stagewright/stagewright-go/core/internal/page"
	"github.com/electron-stagewright/stagewright-go/core/internal/surface"
)

// Rect is an area of a picture or a page.
type Rect surface.Rect

func (r Rect) scaled(by float64) Rect { return Rect{r.X * by, r.Y * by, r.Width * by, r.Height * by} }

func (r Rect) moved(x, y float64) Rect { return Rect{r.X + x, r.Y + y, r.Width, r.Height} }

// pixels rounds the edges to whole pixels.
func (r Rect) pixels() image.Rectangle {
	round := func(v float64) int { return int(math.Round(max(-1<<30, min(v, 1<<30)))) }
	return image.Rect(round(r.X), round(r.Y), round(r.X+r.Width), round(r.Y+r.Height))
}

// viewport is the answer of the page script's api.viewport.
type viewport struct {
	Width   float64 `json:"width"`
	Height  float64 `json:"height"`
	Ratio   float64 `json:"ratio"`
	Scrolls bool    `json:"scrolls"`
	// Document is placed relative to the viewport.
	Document Rect `json:"document"`
}

func viewportOf(ctx context.Context, p *page.Page, s *surface.Surface) (v viewport, err error) {
	err = p.Call(ctx, s, "viewport", nil, &v)
	return v, err
}

// projection takes the CSS pixels of a surface's viewport to the pixels of its layer.
type projection struct {
	layer *surface.Surface
	x, y  float64
	scale float64
	// shown is what the frames around the surface leave of it; nil for a layer's own page.
	shown *image.Rectangle
}

func (p projection) of(r Rect) Rect { return r.scaled(p.scale).moved(p.x, p.y) }

// project finds where a surface is drawn. It returns nil for one inside a hidden frame.
func project(ctx context.Context, p *page.Page, s *surface.Surface) (*projection, error) {
	own, err := viewportOf(ctx, p, s)
	if err != nil {
		return nil, err
	}
	if kind := s.Kind(); kind != surface.Frame && kind != surface.Webview {
		return &projection{layer: s, scale: own.Ratio}, nil
	}
	if err := p.BindOwner(ctx, s); err != nil {
		return nil, err
	}
	var box *Rect
	if err := p.Call(ctx, s.Parent(), "frameBox", map[string]string{"child": s.ID()}, &box); err != nil || box == nil || own.Width == 0 {
		return nil, err
	}
	outer, err := project(ctx, p, s.Parent())
	if outer == nil {
		return nil, err
	}
	area := outer.of(*box)
	shown := area.pixels()
	if outer.shown != nil {
		shown = shown.Intersect(*outer.shown)
	}
	return &projection{outer.layer, area.X, area.Y, area.Width / own.Width, &shown}, nil
}
