package visual

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math"
	"sync"

	"github.com/orisano/pixelmatch"
)

const (
	maxImageBytes = 64 << 20
	maxPixels     = 16_000_000
)

func checkSize(s size, byteCount int64) error {
	if byteCount > maxImageBytes || int64(s.Width)*int64(s.Height) > maxPixels {
		return imageTooLarge.Errorf("The image exceeds %d MiB or %d pixels.", maxImageBytes>>20, maxPixels)
	}
	return nil
}

// measure reads a PNG's size from its header, without decoding it.
func measure(data []byte) (size, error) {
	header, err := png.DecodeConfig(bytes.NewReader(data))
	return size{header.Width, header.Height}, err
}

// imagePair is a baseline and a capture of the same size.
type imagePair struct{ expected, actual image.Image }

func decodePair(expected, actual []byte) (pair imagePair, err error) {
	var decoding sync.WaitGroup
	var baselineErr error
	decoding.Go(func() { pair.expected, baselineErr = decode(expected) })
	pair.actual, err = decode(actual)
	decoding.Wait()
	switch {
	case baselineErr != nil:
		return pair, baselineInvalid.Errorf("The baseline image is damaged: %v.", baselineErr)
	case err != nil:
		return pair, captureFailed.Errorf("The screenshot is damaged: %v.", err)
	}
	return pair, nil
}

func decode(data []byte) (image.Image, error) {
	decoded, err := png.Decode(bytes.NewReader(data))
	translucent, ok := decoded.(*image.NRGBA)
	if !ok {
		return decoded, err
	}
	if translucent.Opaque() {
		return (*image.RGBA)(translucent), nil
	}
	return flatten(translucent), nil
}

// flatten lays an image on pixelmatch 7's speckled backdrop. The Go library would use white,
// on which a white panel that turned transparent looks unchanged.
func flatten(source *image.NRGBA) image.Image {
	flat := image.NewRGBA64(source.Rect)
	for at := 0; at < len(source.Pix); at += 4 {
		alpha := float64(source.Pix[at+3]) / 255
		channel := func(i int, period float64) uint16 {
			backdrop := float64(48 + 159*(int(float64(at)/period)%2))
			return uint16(math.Round(257 * (float64(source.Pix[at+i])*alpha + backdrop*(1-alpha))))
		}
		width := source.Rect.Dx()
		flat.SetRGBA64(at/4%width, at/4/width, color.RGBA64{R: channel(0, 1), G: channel(1, math.Phi), B: channel(2, math.Phi+1), A: 0xffff})
	}
	return flat
}

// count returns how many pixels differ by more than threshold, anti-aliased ones aside.
func (p imagePair) count(threshold float64, options ...pixelmatch.MatchOption) (int, error) {
	// The library widens channels by 257 and narrows them by 256; the threshold grows with them.
	return pixelmatch.MatchPixel(p.expected, p.actual, append(options, pixelmatch.Threshold(threshold*257/256))...)
}

// drawDiff returns a PNG of the faded baseline, with differing pixels red and anti-aliased ones yellow.
func (p imagePair) drawDiff(threshold float64) ([]byte, error) {
	var diff image.Image
	if _, err := p.count(threshold, pixelmatch.WriteTo(&diff)); err != nil {
		return nil, err
	}
	var encoded bytes.Buffer
	err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&encoded, diff)
	return encoded.Bytes(), err
}
