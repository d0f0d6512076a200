package acting_test

import (
	"bytes"
	"image"
	"image/color"
	_ "image/jpeg"
	_ "image/png"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"testing"

	"github.com/electron-stagewright/stagewright-go/e2e/harness"
)

var (
	white  = color.RGBA{255, 255, 255, 255}
	black  = color.RGBA{0, 0, 0, 255}
	red    = color.RGBA{255, 0, 0, 255}
	green  = color.RGBA{0, 255, 0, 255}
	blue   = color.RGBA{0, 0, 255, 255}
	yellow = color.RGBA{255, 255, 0, 255}
	ink    = color.RGBA{0xd0, 0, 0x90, 255}
)

type shot struct {
	image.Image
	t     *testing.T
	reply harness.Reply
}

// picture takes a screenshot, and checks the reply against the file.
func picture(t *testing.T, s *harness.Server, args A) shot {
	t.Helper()
	if args["path"] == nil {
		args["dir"] = t.TempDir()
	}
	reply := s.OK("electron_screenshot", args)
	file, err := os.Open(reply.Str("path"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	img, format, err := image.Decode(file)
	if err != nil {
		t.Fatal(err)
	}
	info, _ := file.Stat()
	reply.Want("format", format).Want("bytes", info.Size()).Want("width", img.Bounds().Dx()).Want("height", img.Bounds().Dy())
	return shot{img, t, reply}
}

func (s shot) want(x, y int, want color.RGBA) {
	s.t.Helper()
	if got := color.RGBAModel.Convert(s.At(x, y)); got != want {
		s.t.Errorf("the pixel at %d,%d is %v, want %v", x, y, got, want)
	}
}

func (s shot) wantSize(width, height int) {
	s.t.Helper()
	if got := s.Bounds().Size(); got != image.Pt(width, height) {
		s.t.Errorf("the picture is %v, want %dx%d", got, width, height)
	}
}

// wantSolid checks that the picture is exactly a box of one colour.
func (s shot) wantSolid(width, height int, want color.RGBA) {
	s.t.Helper()
	s.wantSize(width, height)
	s.want(0, 0, want)
	s.want(width-1, height-1, want)
}

func TestPicturesAtAZoomAndAScaleFactor(t *testing.T) {
	s := harness.Start(t)
	s.Launch("acting/pictures.js", A{"env": A{"ZOOM": "1.5"}, "args": []string{"--force-device-scale-factor=2"}})
	// A CSS pixel is three of the screen's.
	window := picture(t, s, A{})
	window.wantSize(1200, 900)
	window.want(1199, 899, red)
	picture(t, s, on("#corner")).wantSolid(180, 120, red)
	picture(t, s, A{"clip": A{"x": 100, "y": 40, "width": 60, "height": 40}}).wantSolid(180, 120, black)

	marked := picture(t, s, A{"annotate": true})
	marked.want(400, 239, ink)
	marked.want(1199, 899, ink)
	marked.want(50, 500, white)

	picture(t, s, on("#far")).wantSolid(180, 120, green)
	picture(t, s, on("#tall")).wantSolid(60, 2400, yellow)
	picture(t, s, A{"fullPage": true, "clip": A{"x": 100, "y": 40, "width": 60, "height": 40}}).wantSolid(180, 120, black)
	whole := picture(t, s, A{"fullPage": true, "inline": true})
	whole.wantSize(1200, 3000)
	whole.want(90, 2760, green)
	whole.reply.Want("inline.width", 800).Want("inline.height", 2000).Want("inline.scale", 2.0/3)
	attached := whole.reply.Content[len(whole.reply.Content)-1]
	if size, _, err := image.DecodeConfig(bytes.NewReader(attached.Data)); err != nil || size.Height != 2000 || attached.MIMEType != "image/png" {
		t.Errorf("the attached %s is %+v (%v)", attached.MIMEType, size, err)
	}

	s.OK("electron_click", on("#corner"))
	picture(t, s, A{}).want(900, 500, blue)

	// A picture that is asked for as the page reloads is of the old page or the new one.
	for range 5 {
		s.OK("electron_key", A{"key": "r"})
		picture(t, s, A{}).wantSize(1200, 900)
	}
}

func TestPicturesOfHiddenWindowsAreFresh(t *testing.T) {
	for _, hidden := range []string{"never shown", "later"} {
		t.Run(hidden, func(t *testing.T) {
			s := harness.Start(t)
			app := s.Launch("acting/pictures.js", A{"env": A{"HIDDEN": hidden}})
			picture(t, s, A{}).want(599, 449, red) // This also waits for the first frame.
			s.OK("electron_click", on("#hide"))
			expect(t, app, "hidden, throttled: true")
			picture(t, s, A{}).want(400, 200, white)
			picture(t, s, A{}).want(599, 449, red)
			s.OK("electron_click", on("#corner"))
			picture(t, s, A{}).want(400, 200, blue)
			s.OK("electron_hover", on("#corner"))
			s.OK("electron_scroll", A{"dy": 100}).Want("position.y", 100)
			picture(t, s, on("#far")).wantSolid(60, 40, green)
			s.OK("electron_key", A{"key": "CmdOrCtrl+S"}).Has("warning", "hidden")
			s.OK("electron_click", on("#hide"))
			expect(t, app, "hidden, throttled: true")
		})
	}
}

// limitFiles sets the most bytes that the server can write to a file.
func limitFiles(t *testing.T, s *harness.Server, size string) {
	t.Helper()
	if out, err := exec.Command("prlimit", "--pid", strconv.Itoa(s.Cmd.Process.Pid), "--fsize="+size+":").CombinedOutput(); err != nil {
		t.Fatalf("prlimit: %v: %s", err, out)
	}
}

func TestAPictureReplacesOnlyAPicture(t *testing.T) {
	s := harness.Start(t)
	s.Launch("acting/pictures.js")
	notes := tempFile(t, "notes.png", 4)
	s.Fail("FILE_EXISTS", "electron_screenshot", A{"path": notes})
	s.Fail("FILE_EXISTS", "electron_screenshot", A{"path": filepath.Dir(notes)})
	s.Fail("BAD_ARGUMENT", "electron_screenshot", A{"path": filepath.Join(notes, "under a file.png")})
	if kept, _ := os.ReadFile(notes); string(kept) != "text" {
		t.Errorf("the file now holds %q", kept)
	}

	path := filepath.Join(t.TempDir(), "new", "folder", "shot.png")
	picture(t, s, A{"path": path}).wantSize(600, 450)
	picture(t, s, on("#corner", "path", path)).wantSize(60, 40)
	s.Fail("FILE_EXISTS", "electron_screenshot", A{"path": path, "format": "jpeg"})
	if runtime.GOOS == "linux" {
		whole, _ := os.ReadFile(path)
		limitFiles(t, s, "64") // As on a full disk, the write fails halfway.
		s.Fail("BAD_ARGUMENT", "electron_screenshot", A{"path": path}).Has("error", "cannot be saved")
		limitFiles(t, s, "unlimited")
		if kept, _ := os.ReadFile(path); !bytes.Equal(kept, whole) {
			t.Error("a picture that could not be saved has spoilt the one before")
		}
	}
	if entries, _ := os.ReadDir(filepath.Dir(path)); len(entries) != 1 {
		t.Errorf("the folder holds %v", entries)
	}
	picture(t, s, A{"format": "jpeg", "quality": 30, "windowIndex": 0}).reply.Want("format", "jpeg").Has("path", ".jpg")

	s.Fail("ABSOLUTE_PATH_REQUIRED", "electron_screenshot", A{"path": "shot.png"})
	s.Fail("REF_NOT_FOUND", "electron_screenshot", A{"windowTitle": "No such window"})
	for _, bad := range []A{
		{"path": path, "dir": t.TempDir()}, {"quality": 50}, on("#corner", "fullPage", true), on("#corner", "windowIndex", 0),
		{"clip": A{"x": 5000, "y": 0, "width": 10, "height": 10}},
	} {
		s.Fail("BAD_ARGUMENT", "electron_screenshot", bad)
	}
}
