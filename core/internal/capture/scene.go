package capture

import (
	"bytes"
	"cmp"
	"context"
	"image"
	"image/png"
	"slices"

	"golang.org/x/image/draw"
	"golang.org/x/sync/errgroup"

	"github.com/electron-stagewright/stagewright-go/core/internal/page"
	"github.com/electron-stagewright/stagewright-go/core/internal/surface"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// mostPixels keeps a decoded picture within 100 MB.
const mostPixels = 25_000_000

// scene is what goes into one picture. Its coordinates are screen pixels from the corner of the
// base's viewport.
type scene struct {
	page *page.Page
	// base is the window, or the view whose whole document is wanted.
	base *surface.Surface
	// layers are the pages to draw, the lowest first.
	layers []*surface.Surface
	// beyond is the area of the base's document to capture in place of its viewport, and origin is where it starts.
	beyond *Rect
	origin image.Point
	// crop is the part to keep, in the pixels of cropLayer.
	crop      *image.Rectangle
	cropLayer *surface.Surface
	// areas says where each layer was drawn.
	areas map[*surface.Surface]image.Rectangle
}

func newScene(ctx context.Context, p *page.Page, r Request) (*scene, error) {
	s := &scene{page: p}
	var err error
	switch {
	case r.Target.Given():
		err = s.frameElement(ctx, r.Target)
	case r.FullPage:
		err = s.frameDocument(ctx, r.Clip)
	case r.Clip != nil:
		err = s.frameArea(ctx, p.Surface(), *r.Clip)
	default:
		s.stage(p.Surface().Root())
	}
	if err == nil && len(s.layers) == 0 {
		err = tool.SurfaceUnsupported.Errorf("The window shows no page yet.")
	}
	return s, err
}

// stage lists what a window, or a view on its own, is made of.
func (s *scene) stage(base *surface.Surface) {
	s.base = base
	s.layers = slices.DeleteFunc(append([]*surface.Surface{base}, base.Children()...), func(layer *surface.Surface) bool {
		place := layer.Placement()
		hidden := layer.Kind() != surface.View || !place.Visible || layer.Crashed() || place.Bounds.Width*place.Bounds.Height == 0
		return layer.Blank() || layer != base && hidden
	})
	slices.SortStableFunc(s.layers, func(a, b *surface.Surface) int { return cmp.Compare(a.Placement().Z, b.Placement().Z) })
}

func (s *scene) frameElement(ctx context.Context, target page.Target) error {
	found, box, err := page.Ask[*Rect](ctx, s.page, page.Query{Target: target, Fn: "pictureBox"})
	if err != nil {
		return err
	}
	if box == nil {
		return tool.ElementNotVisible.Errorf("The %s is hidden.", target.Label())
	}
	if kind := found.Surface.Kind(); kind != surface.Frame && kind != surface.Webview {
		v, err := viewportOf(ctx, s.page, found.Surface)
		if err != nil {
			return err
		}
		if v.Scrolls && (box.Width > v.Width || box.Height > v.Height) {
			return s.frameBeyond(found.Surface, v, *box)
		}
	}
	return s.frameArea(ctx, found.Surface, *box)
}

// frameArea crops the window to an area of a surface's viewport.
func (s *scene) frameArea(ctx context.Context, in *surface.Surface, area Rect) error {
	where, err := project(ctx, s.page, in)
	if err != nil {
		return err
	}
	s.stage(in.Root())
	if where == nil || !slices.Contains(s.layers, where.layer) {
		return tool.ElementNotVisible.Errorf("The frame or view that holds the area is hidden.")
	}
	crop := where.of(area).pixels()
	if where.shown != nil {
		crop = crop.Intersect(*where.shown)
	}
	s.crop, s.cropLayer = &crop, where.layer
	return nil
}

func (s *scene) frameDocument(ctx context.Context, clip *Rect) error {
	layer := s.page.Surface()
	for layer.Parent() != nil && layer.Kind() != surface.View {
		layer = layer.Parent()
	}
	v, err := viewportOf(ctx, s.page, layer)
	switch {
	case err != nil:
		return err
	case clip != nil:
		return s.frameBeyond(layer, v, clip.moved(v.Document.X, v.Document.Y))
	case v.Scrolls:
		return s.frameBeyond(layer, v, v.Document)
	}
	s.stage(layer.Root())
	return nil
}

// frameBeyond captures an area that the viewport cannot show at once. It is given relative to the viewport.
func (s *scene) frameBeyond(layer *surface.Surface, v viewport, area Rect) error {
	kept := area.pixels().Intersect(v.Document.pixels())
	if kept.Empty() {
		return errOutside()
	}
	area = Rect{float64(kept.Min.X), float64(kept.Min.Y), float64(kept.Dx()), float64(kept.Dy())}
	pixels := area.scaled(v.Ratio).pixels()
	if pixels.Dx()*pixels.Dy() > mostPixels {
		return tool.BadArgument.Errorf("The picture would be %dx%d pixels, and at most %d million are taken at once.", pixels.Dx(), pixels.Dy(), mostPixels/1_000_000).
			Next("Take it in parts, with fullPage and clip.")
	}
	s.stage(layer)
	s.beyond, s.origin = new(area.moved(-v.Document.X, -v.Document.Y)), pixels.Min
	return nil
}

func errOutside() error {
	return tool.BadArgument.Errorf("The area lies outside what the window shows.")
}

// paint captures the layers together, stacks them and crops the result.
func (s *scene) paint(ctx context.Context, annotate bool) (image.Image, error) {
	shots := make([]image.Image, len(s.layers))
	group, each := errgroup.WithContext(ctx)
	for i, layer := range s.layers {
		group.Go(func() error {
			var beyond *Rect
			if layer == s.base {
				beyond = s.beyond
			}
			data, err := shoot(each, layer, beyond, Picture{Format: PNG})
			if err == nil {
				shots[i], err = png.Decode(bytes.NewReader(data))
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}

	bounds := s.arrange(shots)
	if s.crop != nil {
		if bounds = bounds.Intersect(s.crop.Add(s.areas[s.cropLayer].Min)); bounds.Empty() {
			return nil, errOutside()
		}
	}
	canvas := image.NewRGBA(bounds)
	if !slices.Contains(s.layers, s.base) {
		draw.Draw(canvas, bounds, image.White, image.Point{}, draw.Src)
	}
	for i, layer := range s.layers {
		draw.Draw(canvas, s.areas[layer], shots[i], image.Point{}, draw.Over)
		if annotate {
			// Drawn layer by layer, a mark is covered by the views that cover its control.
			if err := s.annotate(ctx, canvas, layer); err != nil {
				return nil, err
			}
		}
	}
	return canvas, nil
}

// arrange works out where each shot goes, and returns the bounds of the whole.
func (s *scene) arrange(shots []image.Image) (whole image.Rectangle) {
	s.areas = map[*surface.Surface]image.Rectangle{}
	factor := 1.0 // screen pixels per device-independent pixel
	for i, layer := range s.layers {
		size := shots[i].Bounds()
		if layer == s.base {
			s.areas[layer] = size.Add(s.origin)
			continue
		}
		place := Rect(layer.Placement().Bounds)
		factor = float64(size.Dx()) / place.Width
		s.areas[layer] = size.Add(place.scaled(factor).pixels().Min)
	}
	if own, ok := s.areas[s.base]; ok {
		return own
	}
	return Rect(s.base.Placement().Bounds).scaled(factor).pixels()
}
