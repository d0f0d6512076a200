package visual

import (
	"bytes"
	"encoding/json"
	"image"
	"image/color"
	"image/png"
	"math"
	"math/rand/v2"
	"os/exec"
	"testing"
)

// discs draws overlapping anti-aliased discs. The same seed gives the same discs; drift moves and tints them.
func discs(seed uint64, drift float64, backdrop color.NRGBA) *image.NRGBA {
	random := rand.New(rand.NewPCG(seed, 1))
	picture := image.NewNRGBA(image.Rect(0, 0, 1+random.IntN(60), 1+random.IntN(60)))
	for at := 0; at < len(picture.Pix); at += 4 {
		copy(picture.Pix[at:], []byte{backdrop.R, backdrop.G, backdrop.B, backdrop.A})
	}
	for range 8 {
		x, y, radius := 60*random.Float64()+drift, 60*random.Float64(), 15*random.Float64()
		ink := []float64{200*random.Float64() + 25*drift, 200*random.Float64() + 25*drift, 255 * random.Float64(), 255}
		for at := range picture.Pix {
			column, row := at/4%picture.Rect.Dx(), at/picture.Stride
			cover := min(1, max(0, radius-math.Hypot(float64(column)-x, float64(row)-y)))
			picture.Pix[at] = uint8(math.Round(cover*ink[at%4] + (1-cover)*float64(picture.Pix[at])))
		}
	}
	return picture
}

func TestCountsAgreeWithPixelmatch(t *testing.T) {
	type pixelCase struct {
		A         []byte  `json:"a"`
		B         []byte  `json:"b"`
		Width     int     `json:"width"`
		Height    int     `json:"height"`
		Threshold float64 `json:"threshold"`
	}
	encode := func(picture image.Image) []byte {
		var data bytes.Buffer
		png.Encode(&data, picture)
		return data.Bytes()
	}
	white, clear, veil := color.NRGBA{255, 255, 255, 255}, color.NRGBA{}, color.NRGBA{255, 255, 255, 128}
	var cases []pixelCase
	var got []int
	for seed := range uint64(300) {
		backdrops := [][2]color.NRGBA{{white, white}, {white, white}, {white, white}, {white, clear}, {clear, clear}, {veil, veil}}[seed%6]
		a, b := discs(seed, 0, backdrops[0]), discs(seed, float64(seed%7)/3, backdrops[1])
		threshold := []float64{0, 0.05, 0.1, 0.1, 0.3}[seed%5]
		pair, err := decodePair(encode(a), encode(b))
		if err != nil {
			t.Fatal(err)
		}
		cases, got = append(cases, pixelCase{a.Pix, b.Pix, a.Rect.Dx(), a.Rect.Dy(), threshold}), append(got, pair.count(threshold))
	}

	input, _ := json.Marshal(cases)
	reference := exec.Command("node", "testdata/reference.mjs")
	reference.Stdin, reference.Stderr = bytes.NewReader(input), t.Output()
	output, err := reference.Output()
	var want []int
	if err != nil || json.Unmarshal(output, &want) != nil || len(want) != len(got) {
		t.Fatalf("pixelmatch did not run (npm ci installs it): %v", err)
	}
	for seed := range want {
		if got[seed] != want[seed] {
			t.Errorf("seed %d: %d pixels differ, pixelmatch counts %d", seed, got[seed], want[seed])
		}
	}
}
