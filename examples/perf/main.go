// Command perf is a third-party plugin for electron-stagewright. It reports each
// process's memory and CPU, and the pages' long tasks. It imports only the SDK.
//
//	go build -o bin/perf ./examples/perf
//	electron-stagewright --plugin ./bin/perf --allow-eval
package main

import (
	"context"
	_ "embed"
	"slices"
	"sync"

	sdk "github.com/electron-stagewright/stagewright-go/plugin-sdk"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/capturing"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

var (
	//go:embed js/processes.js
	processesScript sdk.Script
	//go:embed js/tasks.page.js
	tasksScript sdk.Script
)

func main() { sdk.Serve(newPlugin()) }

type config struct {
	// MaxTasks is how many of the longest tasks are kept.
	MaxTasks int `json:"maxTasks" default:"20" min:"1" max:"500"`
}

type perf struct {
	config  config
	watches capturing.Sessions[*watch]
}

func newPlugin() sdk.Plugin {
	p := &perf{}
	return sdk.Plugin{
		Name:             "perf",
		Version:          "1.0.0",
		CoreVersionRange: "^0.6",
		Config:           sdk.ConfigInto(&p.config, "maxTasks"),
		Codes:            []tool.Code{capturing.Already, capturing.Not},
		Needs:            sdk.Needs{Eval: []tool.EvalTarget{tool.Main, tool.Renderer}},
		Tools: []tool.Tool{
			tool.New("processes", "Report the memory and CPU of each of the app's processes.", tool.Query, processes),
			tool.New("watch", "Start noting tasks that block a page for 50 ms or more, in every window.", tool.Command, p.watch),
			tool.New("long_tasks", "List the longest tasks since perf_watch.", tool.Query, p.longTasks),
		},
		SessionEnded: p.watches.Ended,
	}
}

type processesArgs struct {
	sdk.InSession
	SampleMs int `json:"sampleMs" default:"250" min:"10" max:"4000" doc:"How long to measure CPU use."`
}

type processList struct {
	Processes []struct {
		PID        int      `json:"pid"`
		Type       string   `json:"type"`
		MemoryMB   float64  `json:"memory_mb"`
		CPUPercent float64  `json:"cpu_percent"`
		Pages      []string `json:"pages,omitempty"`
	} `json:"processes"`
}

func processes(ctx context.Context, a processesArgs) (list processList, err error) {
	session, err := a.Session(ctx)
	if err != nil {
		return list, err
	}
	err = session.Run(ctx, sdk.MainProcess, processesScript, "sample", a.SampleMs, &list.Processes)
	return list, err
}

type task struct {
	SurfaceID  string `json:"surface_id"`
	StartedAt  int64  `json:"started_at"`
	DurationMs int    `json:"duration_ms"`
}

type tasks struct {
	Count   int    `json:"count"`
	TotalMs int    `json:"total_ms"`
	Longest []task `json:"longest"`
	Dropped int    `json:"dropped,omitzero"`
}

type watch struct {
	hook *sdk.Installed

	mu   sync.Mutex
	seen tasks
}

func (p *perf) watch(ctx context.Context, a sdk.InSession) (struct{}, error) {
	session, err := a.Session(ctx)
	if err != nil {
		return struct{}{}, err
	}
	return struct{}{}, p.watches.Start(session.ID, func() (w *watch, err error) {
		w = &watch{}
		w.hook, err = session.Install(ctx, sdk.Hook{
			World: sdk.IsolatedWorld, Script: tasksScript,
			OnEvent: func(_ context.Context, event sdk.Event) { w.note(event, p.config.MaxTasks) },
		})
		return w, err
	})
}

func (w *watch) note(event sdk.Event, keep int) {
	t := task{SurfaceID: event.SurfaceID}
	if codec.Unmarshal(event.Data, &t) != nil {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	longest := append(slices.Clone(w.seen.Longest), t)
	slices.SortStableFunc(longest, func(a, b task) int { return b.DurationMs - a.DurationMs })
	w.seen = tasks{Count: w.seen.Count + 1, TotalMs: w.seen.TotalMs + t.DurationMs, Longest: longest[:min(keep, len(longest))]}
}

func (p *perf) longTasks(ctx context.Context, a sdk.InSession) (tasks, error) {
	w, _, err := p.watches.Of(ctx, a)
	if err != nil {
		return tasks{}, err
	}
	dropped, err := w.hook.Flush(ctx)
	w.mu.Lock()
	defer w.mu.Unlock()
	w.seen.Dropped = dropped
	return w.seen, err
}
