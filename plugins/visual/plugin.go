// Package visual compares a window with a stored picture of it, pixel by pixel.
//
// It imports only the SDK and libraries.
package visual

import (
	"bytes"
	"context"
	"sync"

	sdk "github.com/electron-stagewright/stagewright-go/plugin-sdk"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

var (
	unsupported        = tool.Code{Name: "UNSUPPORTED", HTTP: 409, Hint: "Use a session that reaches the app's pages, such as one from electron_launch."}
	surfaceUnsupported = tool.Code{Name: "SURFACE_UNSUPPORTED", HTTP: 409, Hint: "Select a window with electron_switch_surface."}
	invalidSelector    = tool.Code{Name: "INVALID_SELECTOR", HTTP: 400, Hint: "Correct the selector in masks."}
	unstable           = tool.Code{Name: "UNSTABLE", HTTP: 409, Retryable: true, Hint: "Wait for the page to finish laying out, or raise settleMs."}
	captureFailed      = tool.Code{Name: "CAPTURE_FAILED", HTTP: 500, Retryable: true, Hint: "Check that the window is open and has loaded."}
	writeFailed        = tool.Code{Name: "WRITE_FAILED", HTTP: 500, Retryable: true, Hint: "Check the folder's permissions and free space."}
	imageTooLarge      = tool.Code{Name: "IMAGE_TOO_LARGE", HTTP: 413, Hint: "Capture without fullPage, or make the window smaller."}
	pathInvalid        = tool.Code{Name: "PATH_INVALID", HTTP: 400, Hint: "Set baselineDir and artifactsDir in --plugin-config visual=… to absolute folders that are not symlinks."}
	baselineNotFound   = tool.Code{Name: "BASELINE_NOT_FOUND", HTTP: 404, Hint: "Look at the window, then store it with visual_update_baseline."}
	baselineInvalid    = tool.Code{Name: "BASELINE_INVALID", HTTP: 409, Hint: "Restore both files from version control, or store the baseline again."}
	envMismatch        = tool.Code{Name: "ENV_MISMATCH", HTTP: 409, Hint: "Use the baseline's window size, options and platform, or keep a baseline for this environment."}
	mismatch           = tool.Code{Name: "MISMATCH", HTTP: 409, Hint: "Look at the diff image. If the change is meant, call visual_update_baseline."}
)

type config struct {
	BaselineDir     string `json:"baselineDir" min:"1" doc:"Absolute folder of the baselines."`
	ArtifactsDir    string `json:"artifactsDir" min:"1" doc:"Absolute folder for captures and diffs."`
	FontFingerprint string `json:"fontFingerprint" min:"1" max:"512" doc:"A label for the installed fonts; baselines with another are not compared."`
}

type plugin struct {
	config config
	// turns holds a one-slot channel per session: two preparations of one page would spoil each other.
	turns sync.Map
	// baselines keeps a reader from seeing a new image with the old sidecar.
	baselines sync.RWMutex
}

// New returns the plugin.
func New() sdk.Plugin {
	p := &plugin{}
	return sdk.Plugin{
		Name:    "visual",
		Version: "0.2.0",
		Codes: []tool.Code{
			unsupported, surfaceUnsupported, invalidSelector, unstable, captureFailed, writeFailed, imageTooLarge,
			pathInvalid, baselineNotFound, baselineInvalid, envMismatch, mismatch,
		},
		Unsupported:  unsupported,
		Config:       sdk.ConfigInto(&p.config, "baselineDir", "artifactsDir", "fontFingerprint"),
		Needs:        sdk.Needs{Capabilities: []sdk.Capability{sdk.RendererScripts, sdk.Surfaces}, Scripts: []sdk.Script{stage}},
		SessionEnded: func(_ context.Context, end sdk.SessionEnd) { p.turns.Delete(end.SessionID) },
		Tools: []tool.Tool{
			tool.New("capture", "Save a steady picture of the window in artifactsDir. No baseline changes.", tool.Command, p.capture),
			tool.New("update_baseline", "Store the window's picture as the named baseline, replacing any earlier one.", tool.Destructive, p.update),
			tool.New("expect", "Compare the window with the named baseline. A mismatch writes an actual and a diff image.", tool.Command, p.expect),
		},
	}
}

type shotArgs struct {
	sdk.InSession
	Name string `json:"name" required:"true" min:"1" max:"120" pattern:"^[A-Za-z0-9][A-Za-z0-9._-]*$"`
	look
	SettleMs int `json:"settleMs" min:"0" max:"5000" default:"100" doc:"Pause before the picture is taken."`
}

type updateArgs struct {
	shotArgs
	Confirm bool `json:"confirm" required:"true" enum:"true" doc:"Confirms that the window looks right."`
}

type expectArgs struct {
	shotArgs
	Threshold     float64  `json:"threshold" min:"0" max:"1" default:"0.1" doc:"How far a pixel's colour may drift."`
	MaxDiffPixels *int     `json:"maxDiffPixels" min:"0" max:"1000000" doc:"With neither limit, no pixel may differ."`
	MaxDiffRatio  *float64 `json:"maxDiffRatio" min:"0" max:"1"`
}

// source is what every reply says about its picture.
type source struct {
	SessionID      string `json:"session_id"`
	SurfaceID      string `json:"surface_id"`
	MasksTruncated bool   `json:"masks_truncated" doc:"Always false: every mask is drawn."`
	Masked         *int   `json:"masked,omitzero" doc:"How many elements were painted over."`
}

type captured struct {
	source
	Artifact saved    `json:"artifact"`
	Metadata metadata `json:"metadata"`
}

type updated struct {
	source
	Baseline saved    `json:"baseline"`
	Metadata metadata `json:"metadata"`
}

type matched struct {
	source
	Name       string  `json:"name"`
	Matched    bool    `json:"matched"`
	DiffPixels int     `json:"diff_pixels"`
	DiffRatio  float64 `json:"diff_ratio"`
}

func (p *plugin) capture(ctx context.Context, a shotArgs) (captured, error) {
	folder, err := rootAt("artifactsDir", p.config.ArtifactsDir)
	if err != nil {
		return captured{}, err
	}
	actual, from, err := p.shoot(ctx, a)
	if err != nil {
		return captured{}, err
	}
	files, err := folder.save(uniqueStem(a.Name)+".capture", actual)
	return captured{from, files, actual.metadata}, err
}

func (p *plugin) update(ctx context.Context, a updateArgs) (updated, error) {
	folder, err := rootAt("baselineDir", p.config.BaselineDir)
	if err != nil {
		return updated{}, err
	}
	actual, from, err := p.shoot(ctx, a.shotArgs)
	if err != nil {
		return updated{}, err
	}
	p.baselines.Lock()
	defer p.baselines.Unlock()
	files, err := folder.save(a.Name, actual)
	files.Replaced = true
	return updated{from, files, actual.metadata}, err
}

func (p *plugin) baseline(name string) (picture, error) {
	folder, err := rootAt("baselineDir", p.config.BaselineDir)
	if err != nil {
		return picture{}, err
	}
	p.baselines.RLock()
	defer p.baselines.RUnlock()
	return folder.load(name)
}

func (p *plugin) expect(ctx context.Context, a expectArgs) (matched, error) {
	expected, err := p.baseline(a.Name)
	if err != nil {
		return matched{}, err
	}
	actual, from, err := p.shoot(ctx, a.shotArgs)
	if err != nil {
		return matched{}, err
	}
	if fields := expected.metadata.differences(actual.metadata); fields != nil {
		return matched{}, envMismatch.Errorf("The baseline %q was made under other conditions: %v.", a.Name, fields).With("fields", fields)
	}
	result := matched{source: from, Name: a.Name, Matched: true}
	if bytes.Equal(expected.png, actual.png) {
		return result, nil
	}
	pair, err := decodePair(expected.png, actual.png)
	if err != nil {
		return matched{}, err
	}
	result.DiffPixels = pair.count(a.Threshold)
	result.DiffRatio = float64(result.DiffPixels) / float64(actual.metadata.Image.Width*actual.metadata.Image.Height)
	if !a.tolerates(result) {
		return matched{}, p.explain(a, result, pair, actual)
	}
	return result, nil
}

// tolerates applies the limits that were given. With none, no pixel may differ.
func (a expectArgs) tolerates(found matched) bool {
	if a.MaxDiffPixels == nil && a.MaxDiffRatio == nil {
		return found.DiffPixels == 0
	}
	return (a.MaxDiffPixels == nil || found.DiffPixels <= *a.MaxDiffPixels) && (a.MaxDiffRatio == nil || found.DiffRatio <= *a.MaxDiffRatio)
}

// explain returns the MISMATCH, which stands even if its images cannot be written.
func (p *plugin) explain(a expectArgs, found matched, pair imagePair, actual picture) error {
	if a.MaxDiffPixels == nil && a.MaxDiffRatio == nil {
		a.MaxDiffPixels, a.MaxDiffRatio = new(0), new(0.0)
	}
	failure := mismatch.Errorf("%d pixels (%.3g%%) differ from the baseline %q.", found.DiffPixels, 100*found.DiffRatio, a.Name)
	failure.Details = map[string]any{
		"name": a.Name, "diff_pixels": found.DiffPixels, "diff_ratio": found.DiffRatio,
		"max_diff_pixels": a.MaxDiffPixels, "max_diff_ratio": a.MaxDiffRatio, "masks_truncated": false,
	}
	actualPath, diffPath, err := p.keepEvidence(a, pair, actual)
	if err != nil {
		return failure.Next("No actual or diff image was written. " + err.Error())
	}
	return failure.With("actual_path", actualPath).With("diff_path", diffPath).Next("Look at the images at actual_path and diff_path.")
}

func (p *plugin) keepEvidence(a expectArgs, pair imagePair, actual picture) (actualPath, diffPath string, err error) {
	folder, err := rootAt("artifactsDir", p.config.ArtifactsDir)
	if err != nil {
		return "", "", err
	}
	diff, err := pair.drawDiff(a.Threshold)
	if err != nil {
		return "", "", err
	}
	folder = root(folder.path(uniqueStem(a.Name) + ".mismatch"))
	return folder.path("actual.png"), folder.path("diff.png"), folder.write(file{"actual.png", actual.png}, file{"diff.png", diff})
}
