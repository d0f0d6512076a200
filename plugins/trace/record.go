package trace

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"time"

	sdk "github.com/electron-stagewright/stagewright-go/plugin-sdk"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
	"github.com/electron-stagewright/stagewright-go/plugins/trace/internal/scribe"
	"github.com/electron-stagewright/stagewright-go/plugins/trace/internal/spec"
	"github.com/electron-stagewright/stagewright-go/plugins/trace/internal/tracefile"
)

type recording struct {
	writer  *tracefile.Writer
	scribe  *scribe.Scribe
	enforce bool
	// camera is nil unless screenshots were asked for.
	camera *camera
}

type startArgs struct {
	Path          string  `json:"path" doc:"The .jsonl file to write."`
	Dir           string  `json:"dir" doc:"Folder for a generated name, when there is no path."`
	BudgetTokens  int     `json:"budgetTokens" min:"1" doc:"Tokens that the replies may cost."`
	Enforce       *bool   `json:"enforce" doc:"Refuse calls once over budget."`
	WarnThreshold float64 `json:"warnThreshold" above:"0" max:"1" doc:"Share of the budget that counts as near."`
	Screenshots   *bool   `json:"screenshots" doc:"Keep a picture of the window after each step. Slower."`
}

type state struct {
	Recording  bool              `json:"recording"`
	Path       string            `json:"path,omitzero"`
	Records    *int              `json:"records,omitzero"`
	Overflowed *bool             `json:"overflowed,omitzero"`
	Dropped    int               `json:"dropped,omitzero"`
	Budget     *tracefile.Budget `json:"budget,omitzero"`
}

type stopped struct {
	Path       string            `json:"path"`
	Records    int               `json:"records"`
	Tokens     int               `json:"total_estimated_tokens"`
	Overflowed bool              `json:"overflowed"`
	Dropped    int               `json:"dropped,omitzero"`
	Budget     *tracefile.Budget `json:"budget,omitzero"`
}

func (p *plugin) recordingTools() []tool.Tool {
	return []tool.Tool{
		tool.New("start", "Record every call and its reply to a file, with secrets redacted. Start before electron_launch to get a trace that replays.", tool.Destructive, p.start),
		tool.New("stop", "End the recording and finish its file.", tool.Command, p.stop),
		tool.New("status", "Say whether a recording runs, and how many calls it holds.", tool.Query, p.status),
		tool.New("budget", "Say how much of the recording's token budget is left.", tool.Query, p.budget),
	}
}

func (p *plugin) start(ctx context.Context, a startArgs) (state, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.live != nil {
		return state{}, alreadyRecording.Errorf("Calls are already being recorded to %s.", p.live.writer.Path()).With("path", p.live.writer.Path())
	}
	argument, path := "path", a.Path
	if path == "" {
		argument, path = "dir", filepath.Join(cmp.Or(a.Dir, p.config.Dir, os.TempDir()), generatedName())
	}
	path, err := p.locate(ctx, argument, path)
	if err != nil {
		return state{}, err
	}
	header := tracefile.Header{StartedAt: time.Now().UnixMilli(), CoreVersion: sdk.ServerOf(ctx).Version, Redacted: true}
	if header.Budget = cmp.Or(a.BudgetTokens, p.config.BudgetTokens); header.Budget > 0 {
		header.WarnThreshold = cmp.Or(a.WarnThreshold, p.config.WarnThreshold)
	}
	live := &recording{scribe: scribe.New(p.config.Redact), enforce: *cmp.Or(a.Enforce, &p.config.EnforceBudget) && header.Budget > 0}
	if *cmp.Or(a.Screenshots, p.config.Screenshots, new(false)) {
		live.camera = &camera{}
	}
	// A guard is asked only when the calls before it have been observed. That makes the budget
	// exact, and holds the next step back until the last one's picture is taken.
	if err := sdk.Watch(ctx, sdk.Watching{Observe: true, Guard: live.enforce || live.camera != nil}); err != nil {
		return state{}, err
	}
	live.writer, err = tracefile.Create(tracefile.Options{Path: path, Header: header, MaxRecords: p.config.MaxRecords, Fsync: p.config.Fsync})
	if err != nil {
		p.stopWatching(ctx)
		return state{}, writeFailure(path, err)
	}
	p.live = live
	return state{Recording: true, Path: path, Budget: live.writer.Info().Standing()}, nil
}

func (p *plugin) stop(ctx context.Context, _ struct{}) (stopped, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.live == nil {
		return stopped{}, notRecording.Errorf("Nothing is being recorded.")
	}
	writer := p.live.writer
	if err := writer.Finish(); err != nil {
		return stopped{}, writeFailure(writer.Path(), err).Next("The recording goes on: call trace_stop again.")
	}
	p.live = nil
	p.stopWatching(ctx)
	info := writer.Info()
	return stopped{writer.Path(), info.Calls, writer.Tally().Tokens, info.Overflowed, info.Dropped, info.Standing()}, nil
}

// stopWatching spares the server work. No reply waits for it: until then, or if it fails, calls are reported and ignored.
func (p *plugin) stopWatching(ctx context.Context) {
	p.unwatching.Go(func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		if p.live == nil {
			_ = sdk.Watch(context.WithoutCancel(ctx), sdk.Watching{})
		}
	})
}

func (p *plugin) status(context.Context, struct{}) (state, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.live == nil {
		return state{}, nil
	}
	info := p.live.writer.Info()
	return state{true, p.live.writer.Path(), &info.Calls, &info.Overflowed, info.Dropped, info.Standing()}, nil
}

func (p *plugin) budget(ctx context.Context, none struct{}) (state, error) {
	all, err := p.status(ctx, none)
	return state{Recording: all.Recording, Path: all.Path, Budget: all.Budget}, err
}

func (p *plugin) observe(ctx context.Context, observed sdk.Call) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case p.live == nil:
	case spec.IsOwn(observed.Tool):
		p.live.scribe.Forget(observed.ID)
	default:
		call := p.live.scribe.Write(observed)
		if p.live.camera != nil && !p.live.writer.Info().Overflowed {
			call.Screenshot = p.live.camera.after(ctx, &call)
		}
		p.live.writer.Add(call)
	}
}

func (p *plugin) guard(_ context.Context, call sdk.Call) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.live == nil || !p.live.enforce || spec.IsOwn(call.Tool) || call.Parent != 0 {
		return nil
	}
	b := p.live.writer.Info().Standing()
	if !b.Over {
		return nil
	}
	return budgetExceeded.Errorf("The replies have cost %d tokens, and the budget is %d.", b.Spent, b.Tokens).
		With("budget_tokens", b.Tokens).With("spent", b.Spent).With("remaining", b.Remaining).
		With("over_budget", b.Over).With("near_budget", b.Near).With("warn_threshold", b.WarnThreshold)
}
