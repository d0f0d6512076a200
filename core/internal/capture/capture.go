// Package capture takes pictures of a window as it is composited, views included, and saves them.
//
// It may import page, surface, devtools and the SDK's tool package.
package capture

import (
	"bytes"
	"context"
	"image"
	"image/jpeg"
	"image/png"

	"golang.org/x/image/draw"

	"github.com/electron-stagewright/stagewright-go/core/internal/page"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// Format is png or jpeg.
type Format string

// The formats.
const (
	PNG  Format = "png"
	JPEG Format = "jpeg"
)

// MIME is the format's media type.
func (f Format) MIME() string { return "image/" + string(f) }

const defaultQuality = 80

// Request says what to take a picture of. Its zero value is a PNG of the page's whole window.
type Request struct {
	// Target limits the picture to one element.
	Target page.Target
	// FullPage takes all that the page can scroll to.
	FullPage bool
	// Clip is in the CSS pixels of the viewport, or with FullPage of the document.
	Clip *Rect
	// Annotate draws each control's ref.
	Annotate bool
	Format   Format
	// Quality, from 0 to 100, is for JPEG.
	Quality *int
}

func (r Request) check() error {
	switch {
	case r.Quality != nil && r.Format != JPEG:
		return tool.BadArgument.Errorf(`quality needs format "jpeg".`)
	case r.Target.Given() && (r.FullPage || r.Clip != nil):
		return tool.BadArgument.Errorf("A picture of an element takes neither fullPage nor clip.")
	}
	return r.Target.Check(false)
}

// Picture is an encoded image, in the pixels of the screen.
type Picture struct {
	Data          []byte
	Format        Format
	Width, Height int

	quality int
}

// Take returns a picture of the window that shows the page.
func Take(ctx context.Context, p *page.Page, r Request) (Picture, error) {
	if r.Format == "" {
		r.Format = PNG
	}
	if err := r.check(); err != nil {
		return Picture{}, err
	}
	picture := Picture{Format: r.Format, quality: defaultQuality}
	if r.Quality != nil {
		picture.quality = *r.Quality
	}
	s, err := newScene(ctx, p, r)
	if err != nil {
		return Picture{}, err
	}
	if len(s.layers) == 1 && s.layers[0] == s.base && s.crop == nil && !r.Annotate {
		// Nothing is to be done to it, so the browser's own encoding serves.
		if picture.Data, err = shoot(ctx, s.base, s.beyond, picture); err != nil {
			return Picture{}, err
		}
		size, _, err := image.DecodeConfig(bytes.NewReader(picture.Data))
		picture.Width, picture.Height = size.Width, size.Height
		return picture, err
	}
	canvas, err := s.paint(ctx, r.Annotate)
	if err != nil {
		return Picture{}, err
	}
	return picture.of(canvas)
}

// of encodes an image in the picture's format.
func (p Picture) of(img image.Image) (Picture, error) {
	var out bytes.Buffer
	var err error
	if p.Format == JPEG {
		err = jpeg.Encode(&out, img, &jpeg.Options{Quality: p.quality})
	} else {
		err = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&out, img)
	}
	p.Data, p.Width, p.Height = out.Bytes(), img.Bounds().Dx(), img.Bounds().Dy()
	return p, err
}

// Fit returns the picture with no side longer than side, and the factor that it was scaled by.
func (p Picture) Fit(side int) (Picture, float64, error) {
	scale := float64(side) / float64(max(p.Width, p.Height))
	if scale >= 1 {
		return p, 1, nil
	}
	whole, _, err := image.Decode(bytes.NewReader(p.Data))
	if err != nil {
		return Picture{}, 0, err
	}
	small := image.NewRGBA(Rect{Width: float64(p.Width), Height: float64(p.Height)}.scaled(scale).pixels())
	if small.Rect.Empty() {
		small = image.NewRGBA(image.Rect(0, 0, max(1, small.Rect.Dx()), max(1, small.Rect.Dy())))
	}
	draw.ApproxBiLinear.Scale(small, small.Rect, whole, whole.Bounds(), draw.Src, nil)
	p, err = p.of(small)
	return p, scale, err
}
