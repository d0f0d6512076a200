// Package visual_test compares real windows with their baselines, and looks at the files that result.
package visual_test

import (
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/electron-stagewright/stagewright-go/e2e/harness"
)

type A = harness.A

func start(t *testing.T, config A) *harness.Server {
	text, _ := json.Marshal(config)
	return harness.Start(t, "--plugin", "visual", "--plugin-config", "visual="+string(text))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

func open(t *testing.T, path string) image.Image {
	t.Helper()
	decoded, err := png.Decode(strings.NewReader(read(t, path)))
	must(t, err)
	return decoded
}

func wantPixel(t *testing.T, path string, x, y int, want string) {
	t.Helper()
	c := color.RGBAModel.Convert(open(t, path).At(x, y)).(color.RGBA)
	if got := fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B); got != want {
		t.Errorf("%s at %d,%d is %s, want %s", filepath.Base(path), x, y, got, want)
	}
}

func TestAPageMatchesItselfUntilItChanges(t *testing.T) {
	baselines, artifacts := filepath.Join(t.TempDir(), "new"), t.TempDir()
	s := start(t, A{"baselineDir": baselines, "artifactsDir": artifacts, "fontFingerprint": "ci"})
	app := s.Launch("visual/main.js")
	s.OK("electron_expect_state", A{"selector": "input", "state": A{"focused": true}})
	s.Fail("visual.BASELINE_NOT_FOUND", "visual_expect", A{"name": "home"})
	s.Fail("BAD_ARGUMENT", "visual_update_baseline", A{"name": "home", "confirm": false})
	stored := s.OK("visual_update_baseline", A{"name": "home", "confirm": true}).
		Want("baseline", A{"path": filepath.Join(baselines, "home.png"), "metadata_path": filepath.Join(baselines, "home.meta.json"), "replaced": true}).
		Want("metadata.environment.viewport", A{"width": 480, "height": 320}).Want("metadata.environment.fontFingerprint", "ci")
	stored.Want("metadata", json.RawMessage(read(t, stored.Str("baseline.metadata_path"))))

	// All at once, so that they also have to keep out of each other's way.
	var calls []harness.Pending
	for range 25 {
		calls = append(calls, s.Go("visual_expect", A{"name": "home", "settleMs": 0, "threshold": 0}))
	}
	for _, call := range calls {
		call.Reply().OK().Want("matched", true).Want("diff_pixels", 0)
	}
	if left, _ := os.ReadDir(artifacts); len(left) > 0 {
		t.Errorf("matches wrote %v", left)
	}

	s.OK("electron_click", A{"selector": "#change"})
	steady := A{"name": "plain", "settleMs": 0, "style": "input, button { visibility: hidden }"}
	with := func(more A) A {
		for key, value := range steady {
			more[key] = value
		}
		return more
	}
	s.OK("visual_update_baseline", with(A{"confirm": true}))
	s.OK("electron_click", A{"selector": "#change"})
	failure := s.Fail("visual.MISMATCH", "visual_expect", steady).Want("details.diff_pixels", 1600).Want("details.diff_ratio", 1600.0/(480*320))
	wantPixel(t, failure.Str("details.actual_path"), 30, 120, "#000080")
	wantPixel(t, failure.Str("details.diff_path"), 30, 120, "#ff0000")
	s.OK("visual_expect", with(A{"maxDiffPixels": 1600})).Want("diff_pixels", 1600)
	s.OK("visual_expect", with(A{"maxDiffRatio": 0.02}))
	s.OK("visual_expect", with(A{"threshold": 1})).Want("diff_pixels", 0)
	s.Fail("visual.MISMATCH", "visual_expect", with(A{"maxDiffPixels": 1599}))
	s.Fail("visual.MISMATCH", "visual_expect", with(A{"maxDiffPixels": 1600, "maxDiffRatio": 0.01}))
	s.Fail("visual.ENV_MISMATCH", "visual_expect", A{"name": "home", "fullPage": true}).
		Want("details.fields", []string{"image.height", "captureProfile.fullPage", "captureProfile.hash"})

	masked := s.OK("visual_capture", A{"name": "masks", "fullPage": true, "masks": []string{"#dots > i", " #footer ", "text=Busy"}}).
		Want("masked", 152).Want("masks_truncated", false).Want("metadata.image.height", 940)
	for _, at := range []image.Point{{1, 201}, {299, 201}, {20, 920}, {320, 125}} {
		wantPixel(t, masked.Str("artifact.path"), at.X, at.Y, "#ff00ff")
	}
	wantPixel(t, masked.Str("artifact.path"), 30, 120, "#000080")
	s.Fail("visual.INVALID_SELECTOR", "visual_capture", A{"name": "x", "masks": []string{"#box", "p["}}).Want("details.selector", "p[")
	for _, style := range []string{`@import "a.css";`, "p { background: URL(a.png) }", `p { background: u\72l(a.png) }`} {
		s.Fail("BAD_ARGUMENT", "visual_capture", A{"name": "x", "style": style})
	}
	s.Fail("visual.IMAGE_TOO_LARGE", "visual_capture", A{"name": "x", "fullPage": true, "style": "#footer { top: 40000px }"})

	s.OK("electron_click", A{"selector": "#inspect"})
	app.SawOnly("running 3 sheets 0 last body")

	s.OK("electron_click", A{"selector": "#modal"})
	s.OK("visual_update_baseline", A{"name": "modal", "confirm": true, "masks": []string{"time"}})
	s.OK("visual_expect", A{"name": "modal", "masks": []string{"time"}})
	s.OK("electron_key", A{"key": "Escape"})
	s.OK("electron_click", A{"selector": "#grow"})
	s.Fail("visual.UNSTABLE", "visual_capture", A{"name": "x", "settleMs": 500})
}

func TestMasksFollowTheLayoutOfAFullPage(t *testing.T) {
	s := start(t, A{"artifactsDir": t.TempDir()})
	s.Page(`<style>p { background: lime; width: 100px; height: 40px }</style><div style="height: 900px"></div>
		<p style="margin: auto"></p><p style="position: fixed; right: 20px; bottom: 0"></p>`)
	picture := open(t, s.OK("visual_capture", A{"name": "x", "fullPage": true, "masks": []string{"p"}}).Str("artifact.path"))
	counts := map[color.Color]int{}
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			counts[color.RGBAModel.Convert(picture.At(x, y))]++
		}
	}
	if bare, masked := counts[color.RGBA{0, 255, 0, 255}], counts[color.RGBA{255, 0, 255, 255}]; bare != 0 || masked != 8000 {
		t.Errorf("%d pixels of the two boxes are masked and %d are bare", masked, bare)
	}
}

func TestABaselineOutlivesTheAppsVersionButNotItsFonts(t *testing.T) {
	baselines := t.TempDir()
	s := start(t, A{"baselineDir": baselines})
	shot := A{"name": "home", "style": "input { visibility: hidden }"}
	s.Launch("visual/main.js")
	s.OK("visual_update_baseline", A{"name": "home", "style": shot["style"], "confirm": true}).Has("metadata.environment.userAgent", "notes/1.0.0")
	s.OK("electron_stop", nil)
	s.Launch("visual/main.js", A{"env": A{"VERSION": "2.0.0-beta.1", "HIDDEN": "1"}})
	s.OK("visual_expect", shot)

	s.OK("electron_click", A{"selector": "#change"})
	s.Fail("visual.MISMATCH", "visual_expect", shot).Want("details.diff_path", nil).Has("next_actions", "artifactsDir")
	s.Fail("visual.PATH_INVALID", "visual_capture", shot)

	sidecar := filepath.Join(baselines, "home.meta.json")
	edited := strings.Replace(read(t, sidecar), `"locale"`, `"fontFingerprint": "other", "locale"`, 1)
	edited = strings.ReplaceAll(edited, "\n", "\r\n")
	for _, saved := range []string{"\uFEFF" + edited, "\xFF\xFE" + strings.Join(strings.Split(edited, ""), "\x00") + "\x00"} { // UTF-8 and UTF-16
		must(t, os.WriteFile(sidecar, []byte(saved), 0o600))
		s.Fail("visual.ENV_MISMATCH", "visual_expect", shot).Want("details.fields", []string{"environment.fontFingerprint"})
	}
}

func TestNothingOutsideTheRootsIsTouched(t *testing.T) {
	baselines, outside := t.TempDir(), t.TempDir()
	in := func(name string) string { return filepath.Join(baselines, name) }
	precious := filepath.Join(outside, "precious")
	must(t, os.WriteFile(precious, []byte("keep"), 0o600))
	must(t, os.Symlink(precious, in("image.png")))
	must(t, os.Symlink(precious, in("sidecar.meta.json")))
	must(t, os.Symlink(outside, in("link")))
	must(t, os.WriteFile(in("notes.png"), []byte("not a picture"), 0o600))

	s := start(t, A{"baselineDir": baselines, "artifactsDir": in("link") + "/"})
	s.Page(`<iframe srcdoc="inner"></iframe>`)
	update := func(name string) A { return A{"name": name, "confirm": true, "settleMs": 0} }
	for _, name := range []string{"../escape", "a/b", `a\b`, "..", "a\n"} {
		s.Fail("BAD_ARGUMENT", "visual_update_baseline", update(name))
	}
	s.Fail("visual.PATH_INVALID", "visual_capture", A{"name": "x"})
	s.Fail("visual.PATH_INVALID", "visual_expect", A{"name": "image"})
	s.Fail("visual.PATH_INVALID", "visual_update_baseline", update("image"))
	s.Fail("visual.PATH_INVALID", "visual_update_baseline", update("sidecar"))
	s.Fail("FILE_EXISTS", "visual_update_baseline", update("notes"))
	left, _ := os.ReadDir(outside)
	inside, _ := os.ReadDir(baselines)
	if len(left) != 1 || len(inside) != 4 || read(t, precious) != "keep" || read(t, in("notes.png")) != "not a picture" {
		t.Errorf("refused calls left %v outside and %v inside", left, inside)
	}

	s.OK("visual_update_baseline", update("home"))
	picture, sidecar := read(t, in("home.png")), read(t, in("home.meta.json"))
	for _, damaged := range [][2]string{
		{picture[:len(picture)/2], sidecar}, {picture, sidecar[:40]}, {picture, strings.Replace(sidecar, `"home"`, `"away"`, 1)},
	} {
		must(t, os.WriteFile(in("home.png"), []byte(damaged[0]), 0o600))
		must(t, os.WriteFile(in("home.meta.json"), []byte(damaged[1]), 0o600))
		s.Fail("visual.BASELINE_INVALID", "visual_expect", A{"name": "home"})
	}
	s.OK("visual_update_baseline", update("home"))
	s.OK("visual_expect", A{"name": "home"})

	frame := s.OK("electron_surfaces_list", nil).Str("surfaces.1.id")
	s.OK("electron_switch_surface", A{"surfaceId": frame})
	s.Fail("visual.SURFACE_UNSUPPORTED", "visual_expect", A{"name": "home"}).Want("details.surface_id", frame)
}
