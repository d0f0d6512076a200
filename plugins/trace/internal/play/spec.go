package play

import (
	"context"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugins/trace/internal/placeholder"
	"github.com/electron-stagewright/stagewright-go/plugins/trace/internal/redact"
	"github.com/electron-stagewright/stagewright-go/plugins/trace/internal/scribe"
	"github.com/electron-stagewright/stagewright-go/plugins/trace/internal/spec"
	"github.com/electron-stagewright/stagewright-go/plugins/trace/internal/tree"
)

const maxReportedChars = 1000

// SpecRun is a spec with all that it needs to run.
type SpecRun struct {
	Spec  *spec.Spec
	Keep  []bool
	Scope placeholder.Scope
	Call  Caller
	// Finished hears of each step before the next one starts, and may add to its outcome.
	Finished func(*Outcome)
}

// Outcome is how a step went.
type Outcome struct {
	// Step counts from 0.
	Step       int       `json:"step"`
	Tool       string    `json:"tool"`
	Matched    bool      `json:"matched"`
	Matcher    string    `json:"matcher"`
	Expected   codec.Raw `json:"expected"`
	Actual     codec.Raw `json:"actual"`
	Message    string    `json:"message,omitzero"`
	Screenshot string    `json:"screenshot,omitzero"`

	// Session is the one that the step used, if its reply says.
	Session string `json:"-"`
	Line    int    `json:"-"`
}

// Run makes every kept step, going on after a mismatch.
func (r SpecRun) Run(ctx context.Context) ([]Outcome, error) {
	p := newPlayer(r.Call, r.Scope)
	outcomes := []Outcome{}
	for i, step := range r.Spec.Steps {
		if !r.Keep[i] {
			continue
		}
		verdict, reply, err := r.step(ctx, p, step)
		if err != nil {
			return outcomes, err
		}
		outcome := Outcome{
			Step: i, Tool: step.Tool, Matched: verdict.Matched, Matcher: verdict.Matcher,
			Expected: p.show(verdict.Expected, maxReportedChars), Actual: p.show(verdict.Actual, maxReportedChars),
			Message: p.redactor.Text(verdict.Message), Session: scribe.SessionOf(reply), Line: step.Line,
		}
		r.Finished(&outcome)
		outcomes = append(outcomes, outcome)
	}
	return outcomes, nil
}

func (r SpecRun) step(ctx context.Context, p *player, step spec.Step) (spec.Verdict, tree.Object, error) {
	shouldSucceed := step.Expect.OK == nil || *step.Expect.OK
	template := tree.ParseObject(step.Args)
	args, err := p.arguments(step.Tool, template, shouldSucceed)
	var want tree.Value
	if m := step.Expect.Result; m != nil && err == nil {
		want, _ = tree.Parse(m.Value) // It was parsed with its spec.
		want, err = p.expand(want)
	}
	if err != nil {
		return spec.Verdict{Matcher: "ok", Expected: shouldSucceed, Message: "The step did not run: " + err.Error() + "."}, nil, nil
	}
	reply, err := p.runUntil(ctx, step.Tool, args, step.CaptureSession, func(reply tree.Object) bool {
		return r.Spec.Judge(step.Expect, want, reply).Matched
	})
	if err != nil {
		return spec.Verdict{}, nil, err
	}
	verdict := r.Spec.Judge(step.Expect, want, reply)
	// Single keys and short passwords cannot be found by their value.
	if actual, isReply := verdict.Actual.(tree.Object); isReply && len(placeholder.Variables(string(step.Args))) > 0 {
		verdict.Actual = redact.Echoes(actual)
		if shown := redact.Echoes(reply); verdict.Matcher == "ok" && shouldSucceed {
			verdict.Message = shown.Text("code") + ": " + shown.Text("error")
		}
	}
	return verdict, reply, nil
}
