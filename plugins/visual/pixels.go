package visual

import (
	"bytes"
	"image"
	"iter"
	"math"
)

// This file counts differences by the method of pixelmatch 7, whose counts users have set their
// limits by: colour distance in YIQ (Kotsarenko and Ramos), less anti-aliasing (Vyšniauskas).
// The Go port of pixelmatch lays translucent pixels on white, and so misses a white panel that turns transparent.

// farthest is the distance between the two most different colours.
const farthest = 35215

// pixel is red, green, blue and alpha, not premultiplied.
type pixel [4]byte

// raster is an image that starts at the origin and has no padding.
type raster struct{ *image.NRGBA }

func (r raster) at(p image.Point) pixel { return pixel(r.Pix[r.offset(p):]) }

func (r raster) offset(p image.Point) int { return p.Y*r.Stride + 4*p.X }

// around yields the pixels that touch p, column by column.
func (r raster) around(p image.Point) iter.Seq[image.Point] {
	return func(yield func(image.Point) bool) {
		for i := range 9 {
			if q := p.Add(image.Pt(i/3-1, i%3-1)); q != p && q.In(r.Rect) && !yield(q) {
				return
			}
		}
	}
}

// isFlat reports whether p lies in an area of its own colour: three neighbours are alike, the border counting as one.
func (r raster) isFlat(p image.Point, alike func(q image.Point) bool) bool {
	count := 0
	if p.X == 0 || p.Y == 0 || p.X == r.Rect.Max.X-1 || p.Y == r.Rect.Max.Y-1 {
		count++
	}
	for q := range r.around(p) {
		if alike(q) {
			count++
		}
	}
	return count >= 3
}

// yiq returns a's colour less b's, both laid on a speckled backdrop that varies with the offset.
// The conversions to float64 keep the compiler from fusing operations, which would round otherwise on Arm.
func yiq(a, b pixel, offset int) (y, i, q float64) {
	var rgb [3]float64
	for c, period := range [3]float64{1, math.Phi, math.Phi + 1} {
		backdrop := 48 + 159*(int(float64(offset)/period)%2)
		rgb[c] = float64((int(a[c])-backdrop)*int(a[3])-(int(b[c])-backdrop)*int(b[3])) / 255
	}
	mix := func(red, green, blue float64) float64 {
		return float64(rgb[0]*red) + float64(rgb[1]*green) + float64(rgb[2]*blue)
	}
	return mix(0.29889531, 0.58662247, 0.11448223), mix(0.59597799, -0.27417610, -0.32180189), mix(0.21147017, -0.52261711, 0.31114694)
}

func distance(a, b pixel, offset int) float64 {
	y, i, q := yiq(a, b, offset)
	return 0.5053*y*y + 0.299*i*i + 0.1957*q*q
}

// smoothsEdge reports whether p is anti-aliasing: it lies on a slope of brightness, one end of which is flat in both images.
func (r raster) smoothsEdge(p image.Point, other raster) bool {
	slope := func(q image.Point) float64 {
		y, _, _ := yiq(r.at(p), r.at(q), r.offset(p))
		return y
	}
	if r.isFlat(p, func(q image.Point) bool { return slope(q) == 0 }) {
		return false
	}
	var up, down float64
	var top, bottom image.Point
	for q := range r.around(p) {
		if s := slope(q); s < up {
			up, top = s, q
		} else if s > down {
			down, bottom = s, q
		}
	}
	solid := func(in raster, end image.Point) bool {
		return in.isFlat(end, func(q image.Point) bool { return in.at(q) == in.at(end) })
	}
	return up != 0 && down != 0 && (solid(r, top) && solid(other, top) || solid(r, bottom) && solid(other, bottom))
}

// changes yields each pixel whose colour moved by more than threshold, and whether it is only anti-aliasing.
func (pair imagePair) changes(threshold float64) iter.Seq2[image.Point, bool] {
	a, b, limit := pair.expected, pair.actual, farthest*threshold*threshold
	return func(yield func(image.Point, bool) bool) {
		for y := range a.Rect.Dy() {
			if start := y * a.Stride; bytes.Equal(a.Pix[start:start+a.Stride], b.Pix[start:start+a.Stride]) {
				continue
			}
			for x := range a.Rect.Dx() {
				p := image.Pt(x, y)
				moved := a.at(p) != b.at(p) && distance(a.at(p), b.at(p), a.offset(p)) > limit
				if moved && !yield(p, a.smoothsEdge(p, b) || b.smoothsEdge(p, a)) {
					return
				}
			}
		}
	}
}
