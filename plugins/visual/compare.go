package visual

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"sync"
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
type imagePair struct{ expected, actual raster }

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

func decode(data []byte) (raster, error) {
	decoded, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return raster{}, err
	}
	switch decoded := decoded.(type) {
	case *image.NRGBA:
		return raster{decoded}, nil
	case *image.RGBA: // A PNG decodes to this only when it has no alpha, and then the two layouts are one.
		return raster{(*image.NRGBA)(decoded)}, nil
	}
	converted := image.NewNRGBA(decoded.Bounds())
	draw.Draw(converted, converted.Rect, decoded, image.Point{}, draw.Src)
	return raster{converted}, nil
}

// count returns how many pixels differ by more than threshold, anti-aliased ones aside.
func (pair imagePair) count(threshold float64) (differing int) {
	for _, antiAliased := range pair.changes(threshold) {
		if !antiAliased {
			differing++
		}
	}
	return differing
}

// drawDiff returns a PNG of the faded baseline, with differing pixels red and anti-aliased ones yellow.
func (pair imagePair) drawDiff(threshold float64) ([]byte, error) {
	const red, yellow, firstGrey, greys = 0, 1, 2, 64
	palette := color.Palette{red: color.RGBA{R: 255, A: 255}, yellow: color.RGBA{R: 255, G: 255, A: 255}}
	for shade := range uint8(greys) {
		palette = append(palette, color.Gray{Y: 255 - shade})
	}
	diff := image.NewPaletted(pair.expected.Rect, palette)
	for i := range diff.Pix {
		c := pixel(pair.expected.Pix[4*i:])
		darkness := (3*255 - int(c[0]) - int(c[1]) - int(c[2])) * int(c[3])
		diff.Pix[i] = uint8(firstGrey + darkness*(greys-1)/(3*255*255))
	}
	for p, antiAliased := range pair.changes(threshold) {
		diff.SetColorIndex(p.X, p.Y, red)
		if antiAliased {
			diff.SetColorIndex(p.X, p.Y, yellow)
		}
	}
	var encoded bytes.Buffer
	err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&encoded, diff)
	return encoded.Bytes(), err
}
