package capture

import (
	"context"
	"errors"
	"image"
	"image/color"
	"strconv"

	"golang.org/x/image/draw"
	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"

	"github.com/electron-stagewright/stagewright-go/core/internal/page"
	"github.com/electron-stagewright/stagewright-go/core/internal/surface"
)

// annotate outlines the controls of a layer and its frames, and writes each one's ref. It draws on
// the picture: the app's page is left as it is.
func (s *scene) annotate(ctx context.Context, canvas *image.RGBA, layer *surface.Surface) error {
	// The search gives refs to the controls that have none yet.
	if _, err := s.page.On(layer).Find(ctx, page.Filter{Interactive: new(true)}); err != nil {
		return err
	}
	corner := s.areas[layer].Min
	if layer == s.base {
		corner = image.Point{}
	}
	for queue := []*surface.Surface{layer}; len(queue) > 0; queue = queue[1:] {
		here := queue[0]
		for _, child := range here.Children() {
			if child.Kind() != surface.View && child.HasWorld() {
				queue = append(queue, child)
			}
		}
		err := s.annotateSurface(ctx, canvas, here, corner)
		if err != nil && (here == layer || !errors.Is(err, surface.ErrDocumentGone)) {
			return err
		}
	}
	return nil
}

func (s *scene) annotateSurface(ctx context.Context, canvas *image.RGBA, here *surface.Surface, corner image.Point) error {
	where, err := project(ctx, s.page, here)
	if where == nil {
		return err
	}
	document, err := s.page.Document(ctx, here)
	if err != nil {
		return err
	}
	var marks []struct {
		ID  int  `json:"id"`
		Box Rect `json:"box"`
	}
	if err := document.Call(ctx, "marks", map[string]bool{"beyond": s.beyond != nil && here == s.base}, &marks); err != nil {
		return err
	}
	shown := s.areas[where.layer].Intersect(canvas.Rect)
	if where.shown != nil {
		shown = shown.Intersect(where.shown.Add(corner))
	}
	for _, mark := range marks {
		if box := where.of(mark.Box).pixels().Add(corner).Intersect(shown); !box.Empty() {
			drawMark(canvas, box, document.Ref(mark.ID), max(1, int(where.scale+0.25)))
		}
	}
	return nil
}

// drawMark outlines a box and puts a tag with the ref on its corner. Weight thickens both on a dense screen.
func drawMark(canvas *image.RGBA, box image.Rectangle, ref, weight int) {
	ink := image.NewUniform(color.RGBA{R: 0xd0, B: 0x90, A: 0xff})
	inner := box.Inset(weight)
	for _, edge := range []image.Rectangle{
		{box.Min, image.Pt(box.Max.X, inner.Min.Y)}, {image.Pt(box.Min.X, inner.Max.Y), box.Max},
		{box.Min, image.Pt(inner.Min.X, box.Max.Y)}, {image.Pt(inner.Max.X, box.Min.Y), box.Max},
	} {
		draw.Draw(canvas, edge, ink, image.Point{}, draw.Src)
	}

	face, digits := basicfont.Face7x13, strconv.Itoa(ref)
	tag := image.NewRGBA(image.Rect(0, 0, face.Advance*len(digits)+3, face.Height))
	draw.Draw(tag, tag.Rect, ink, image.Point{}, draw.Src)
	(&font.Drawer{Dst: tag, Src: image.White, Face: face, Dot: fixed.P(2, face.Ascent)}).DrawString(digits)
	size := tag.Rect.Max.Mul(weight)
	// Mostly above the box, so that the control's own text stays readable.
	at := image.Pt(min(box.Min.X, canvas.Rect.Max.X-size.X), max(box.Min.Y-size.Y*2/3, canvas.Rect.Min.Y))
	draw.NearestNeighbor.Scale(canvas, image.Rectangle{at, at.Add(size)}, tag, tag.Rect, draw.Src, nil)
}
