// Package trace is the plugin that records calls, counts what they cost, shows them,
// replays them and promotes them to specs. Package runner runs those specs.
//
// It imports only the SDK and its own packages.
package trace

import (
	"context"
	"errors"
	"os"
	"sync"

	sdk "github.com/electron-stagewright/stagewright-go/plugin-sdk"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

var (
	alreadyRecording = tool.Code{Name: "ALREADY_RECORDING", HTTP: 409, Hint: "End the running recording with trace_stop."}
	notRecording     = tool.Code{Name: "NOT_RECORDING", HTTP: 409, Hint: "Start a recording with trace_start."}
	notFound         = tool.Code{Name: "ARTIFACT_NOT_FOUND", HTTP: 404, Hint: "Check the path; an interrupted recording ends in .partial."}
	invalid          = tool.Code{Name: "ARTIFACT_INVALID", HTTP: 400, Hint: "Pass a trace that trace_start recorded."}
	writeFailed      = tool.Code{Name: "ARTIFACT_WRITE_FAILED", HTTP: 500, Retryable: true, Hint: "Remove the cause, or choose another path, and call again."}
	budgetExceeded   = tool.Code{Name: "BUDGET_EXCEEDED", HTTP: 429, Hint: "See trace_tokens for where they went; trace_stop lifts the limit."}
)

type config struct {
	Dir           string   `json:"dir" doc:"Folder for traces that are given no path. Default: the temp folder."`
	MaxRecords    int      `json:"maxRecords" min:"1" default:"10000" doc:"Calls kept in one trace."`
	Redact        []string `json:"redact" default:"[]" doc:"More argument names whose values are secret."`
	BudgetTokens  int      `json:"budgetTokens" min:"1"`
	EnforceBudget bool     `json:"enforceBudget" default:"false"`
	WarnThreshold float64  `json:"warnThreshold" above:"0" max:"1" default:"0.8"`
	Fsync         bool     `json:"fsync" default:"false" doc:"Sync the file after its header and before it is renamed."`
	Screenshots   *bool    `json:"screenshots" doc:"Keep a picture of the window after each step."`
}

type plugin struct {
	config config

	mu sync.Mutex
	// live is nil between recordings.
	live *recording
	// profiles are the folders made for replayed apps, which may run until the server ends.
	profiles []string

	unwatching sync.WaitGroup
}

// New returns the plugin.
func New() sdk.Plugin {
	p := &plugin{}
	return sdk.Plugin{
		Name: "trace", Version: "0.4.0",
		Tools: append(p.recordingTools(), p.fileTools()...),
		Codes: []tool.Code{alreadyRecording, notRecording, notFound, invalid, writeFailed, budgetExceeded},
		Config: sdk.ConfigInto(&p.config,
			"maxRecords", "redact", "budgetTokens", "enforceBudget", "warnThreshold", "fsync", "screenshots"),
		Needs:    sdk.Needs{Dispatch: true, Capabilities: []sdk.Capability{sdk.Surfaces}},
		Setup:    func(ctx context.Context) error { return sdk.Watch(ctx, sdk.Watching{}) },
		Teardown: p.teardown,
		Observe:  p.observe,
		Guard:    p.guard,
	}
}

func (p *plugin) teardown(context.Context) (err error) {
	p.unwatching.Wait()
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.live != nil {
		err, p.live = p.live.writer.Finish(), nil
	}
	for _, dir := range p.profiles {
		err = errors.Join(err, os.RemoveAll(dir))
	}
	return err
}
