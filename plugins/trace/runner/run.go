package runner

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugins/trace/internal/outfile"
	"github.com/electron-stagewright/stagewright-go/plugins/trace/internal/placeholder"
	"github.com/electron-stagewright/stagewright-go/plugins/trace/internal/play"
	"github.com/electron-stagewright/stagewright-go/plugins/trace/internal/spec"
	"github.com/electron-stagewright/stagewright-go/plugins/trace/internal/tree"
)

// pictureTimeout is how long an app that has just failed gets to be photographed.
const pictureTimeout = 5 * time.Second

// report is how a spec went. It encodes as the line that --json prints.
type report struct {
	Format   string         `json:"format"`
	Version  int            `json:"version"`
	Source   string         `json:"source"`
	Passed   bool           `json:"passed"`
	ExitCode int            `json:"exit_code"`
	Summary  *summary       `json:"summary,omitzero"`
	Steps    []play.Outcome `json:"steps,omitzero"`
	Error    *problem       `json:"error,omitzero"`

	// name is the path as it was given, and number its place among those of all shards.
	name    string
	number  int
	elapsed time.Duration
}

type summary struct {
	Matched    int `json:"matched"`
	Mismatched int `json:"mismatched"`
	Skipped    int `json:"skipped"`
}

type problem struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

func (r *report) run(ctx context.Context, servers Servers, filter spec.Filter, out *printer) {
	started := time.Now()
	r.Format, r.Version = "stagewright-replay-report", 1
	if err := r.play(ctx, servers, filter, out); err != nil {
		r.Steps, r.ExitCode, r.Error = nil, exitInfrastructure, &problem{"INFRASTRUCTURE", err.Error()}
		if _, malformed := errors.AsType[*spec.MalformedError](err); malformed {
			r.ExitCode, r.Error.Code = exitMalformed, "MALFORMED_SPEC"
		}
	}
	r.Passed, r.elapsed = r.ExitCode == exitPassed, time.Since(started)
}

func (r *report) play(ctx context.Context, servers Servers, filter spec.Filter, out *printer) (err error) {
	if r.Source, err = filepath.Abs(r.name); err != nil {
		return err
	}
	loaded, err := spec.Load(r.Source)
	if err != nil {
		return err
	}
	keep := filter.Keep(loaded.Steps)
	switch {
	case !slices.ContainsFunc(loaded.Steps, spec.Step.Launches):
		return &spec.MalformedError{Cause: "the spec has no electron_launch step"}
	case !slices.Contains(keep, true):
		return &spec.MalformedError{Cause: "--include and --exclude leave no step to run"}
	case ctx.Err() != nil:
		return context.Cause(ctx)
	}
	server, err := servers.Start(ctx)
	if err != nil {
		return err
	}
	defer server.Close()

	counts := summary{Skipped: len(loaded.Steps)}
	r.Steps, err = play.SpecRun{
		Spec: loaded, Keep: keep, Call: server.Call, Scope: placeholder.Scope{Dir: filepath.Dir(r.Source), Env: os.Getenv},
		Finished: func(step *play.Outcome) {
			out.step(r, step, len(loaded.Steps))
			counts.Skipped--
			if step.Matched {
				counts.Matched++
				return
			}
			counts.Mismatched++
			r.ExitCode = max(r.ExitCode, exitMismatch)
			// A batch can launch the app and fail later, which is no failure to launch.
			if spec.IsLaunch(step.Tool) {
				r.ExitCode = exitLaunch
			}
			step.Screenshot = r.photograph(ctx, server, servers.ScreenshotDir, step)
		},
	}.Run(ctx)
	if err == nil {
		r.Summary = &counts
	}
	return err
}

// photograph returns the path of a picture of the app, or "" if it has no window to show.
// It moves the picture to dir itself: a folder that the server may write to is open to the spec too.
func (r *report) photograph(ctx context.Context, server Server, dir string, step *play.Outcome) string {
	args, _ := codec.Marshal(map[string]string{"sessionId": step.Session})
	ctx, cancel := context.WithTimeout(ctx, pictureTimeout)
	defer cancel()
	reply, _ := server.Call(ctx, "electron_screenshot", args)
	taken := tree.ParseObject(reply).Text("path")
	if taken == "" || dir == "" {
		return taken
	}
	stem := strings.TrimSuffix(strings.TrimSuffix(filepath.Base(r.name), ".json"), ".replay")
	path, _ := filepath.Abs(filepath.Join(dir, fmt.Sprintf("%d-%s-step-%d.png", r.number, stem, step.Step+1)))
	kind := outfile.Kind{Name: "a picture", Is: func(head []byte) bool { return bytes.HasPrefix(head, []byte("\x89PNG")) }}
	if picture, err := os.ReadFile(taken); err != nil || kind.WriteBytes(path, picture) != nil {
		return taken
	}
	_ = os.Remove(taken) // A second copy does no harm.
	return path
}
