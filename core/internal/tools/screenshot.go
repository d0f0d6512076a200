package tools

import (
	"cmp"
	"context"
	"path/filepath"

	"github.com/electron-stagewright/stagewright-go/core/internal/capture"
	"github.com/electron-stagewright/stagewright-go/core/internal/dispatch"
	"github.com/electron-stagewright/stagewright-go/core/internal/page"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/confine"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// largestInlineSide is what every host accepts in an image.
const largestInlineSide = 2000

type screenshotArgs struct {
	page.Target
	FullPage    bool           `json:"fullPage"`
	Clip        *capture.Rect  `json:"clip"`
	Format      capture.Format `json:"format" enum:"png,jpeg"`
	Quality     *int           `json:"quality" min:"0" max:"100"`
	Path        string         `json:"path"`
	Dir         string         `json:"dir"`
	Inline      bool           `json:"inline" doc:"Also return the image, to look at"`
	Annotate    bool           `json:"annotate" doc:"Draw ref numbers"`
	WindowID    string         `json:"windowId"`
	WindowTitle string         `json:"windowTitle"`
	WindowIndex *int           `json:"windowIndex" min:"0"`
	aim
}

type savedPicture struct {
	Path   string         `json:"path"`
	Bytes  int            `json:"bytes"`
	Format capture.Format `json:"format"`
	Width  int            `json:"width"`
	Height int            `json:"height"`
	Inline *inlinePicture `json:"inline,omitzero"`
}

type inlinePicture struct {
	Width  int `json:"width"`
	Height int `json:"height"`
	// Scale is the size of the attached image over that of the file.
	Scale float64 `json:"scale"`
}

func screenshotTools(k *Kit) []tool.Tool {
	return []tool.Tool{
		tool.New("electron_screenshot", "Save a picture of the window, an element or a clip (CSS pixels) to an absolute path or dir. To read or aim, a snapshot is cheaper.", tool.Command, k.screenshot),
	}
}

// mayWrite keeps a place that the caller names inside --app-root or --screenshot-dir.
func (k *Kit) mayWrite(output capture.Output) error {
	argument, path := "path", output.Path
	if path == "" {
		argument, path = "dir", output.Dir
	}
	// A relative path has an error of its own.
	if !filepath.IsAbs(path) || k.ScreenshotDir != "" && confine.Root(k.ScreenshotDir).Check(argument, path) == nil {
		return nil
	}
	return k.Root.Check(argument, path)
}

func (k *Kit) screenshot(ctx context.Context, a screenshotArgs) (savedPicture, error) {
	s, err := k.use(ctx, a.SessionID)
	if err != nil {
		return savedPicture{}, err
	}
	named(ctx, s)
	output := capture.Output{Path: a.Path, Dir: a.Dir, DefaultDir: k.ScreenshotDir}
	request := capture.Request{
		Target: a.Target, FullPage: a.FullPage, Clip: a.Clip, Annotate: a.Annotate,
		Format: cmp.Or(a.Format, output.Format()), Quality: a.Quality,
	}
	if err := k.mayWrite(output); err != nil {
		return savedPicture{}, err
	}
	path, err := output.Resolve(request.Format)
	if err != nil {
		return savedPicture{}, err
	}
	if which := (switchWindowArgs{TargetID: a.WindowID, WindowTitle: a.WindowTitle, Index: a.WindowIndex}); which != (switchWindowArgs{}) {
		if a.Given() || a.Window != "" {
			return savedPicture{}, tool.BadArgument.Errorf("windowId, windowTitle and windowIndex go with neither an element nor window.").
				Next("For an element of another window, pass window.")
		}
		window, err := findWindow(ctx, s, which)
		if err != nil {
			return savedPicture{}, err
		}
		a.Window = window.ID
	}
	picture, err := visit(ctx, k, a, a.visit(), func(ctx context.Context, p *page.Page, _ screenshotArgs) (capture.Picture, error) {
		return capture.Take(ctx, p, request)
	})
	if err == nil {
		err = picture.Save(path)
	}
	reply := savedPicture{Path: path, Bytes: len(picture.Data), Format: picture.Format, Width: picture.Width, Height: picture.Height}
	if err != nil || !a.Inline {
		return reply, err
	}
	small, scale, err := picture.Fit(largestInlineSide)
	if err == nil {
		dispatch.From(ctx).Attach(dispatch.Image{MIME: small.Format.MIME(), Data: small.Data})
		reply.Inline = &inlinePicture{small.Width, small.Height, scale}
	}
	return reply, err
}
