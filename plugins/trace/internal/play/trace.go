package play

import (
	"context"
	"slices"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
	"github.com/electron-stagewright/stagewright-go/plugins/trace/internal/placeholder"
	"github.com/electron-stagewright/stagewright-go/plugins/trace/internal/redact"
	"github.com/electron-stagewright/stagewright-go/plugins/trace/internal/scribe"
	"github.com/electron-stagewright/stagewright-go/plugins/trace/internal/spec"
	"github.com/electron-stagewright/stagewright-go/plugins/trace/internal/tracefile"
	"github.com/electron-stagewright/stagewright-go/plugins/trace/internal/tree"
)

const (
	maxDiffs     = 8
	maxDiffChars = 300
	// listRoom leaves part of a reply for its other fields.
	listRoom = tool.MaxReplyChars - 8000
)

// TraceRun asks for the calls of a trace to be made again.
type TraceRun struct {
	Path   string
	Filter spec.Filter
	// DryRun says that Call only validates.
	DryRun, StopOnError bool
	MaxCalls            int
	Env                 func(name string) string
	Call                Caller
	// NewProfile makes a folder for an app that is launched more than once and expects to find its data again.
	NewProfile func() (string, error)
}

// Replayed is how a replay went.
type Replayed struct {
	Path     string  `json:"path"`
	Replayed int     `json:"replayed"`
	Matched  int     `json:"matched"`
	Diverged int     `json:"diverged"`
	Skipped  int     `json:"skipped"`
	DryRun   bool    `json:"dry_run"`
	Calls    []Entry `json:"calls"`
	// Omitted counts the entries that did not fit. Diverged ones go last.
	Omitted int `json:"calls_omitted,omitzero"`

	size int
}

// Entry is how one call went.
type Entry struct {
	Index        int    `json:"index"`
	Tool         string `json:"tool"`
	RecordedOK   bool   `json:"recorded_ok"`
	ReplayedOK   bool   `json:"replayed_ok"`
	RecordedCode string `json:"recorded_code,omitzero"`
	ReplayedCode string `json:"replayed_code,omitzero"`
	Diverged     bool   `json:"diverged"`
	Skipped      bool   `json:"skipped,omitzero"`
	SkipReason   string `json:"skip_reason,omitzero"`
	// Error says why a call could not be made at all.
	Error string `json:"error,omitzero"`
	Diff  []Diff `json:"diff,omitzero"`
}

// Diff is one place at which a reply changed.
type Diff struct {
	Path     string    `json:"path"`
	Recorded codec.Raw `json:"recorded"`
	Replayed codec.Raw `json:"replayed"`
}

// Run replays the outermost calls.
func (r TraceRun) Run(ctx context.Context) (Replayed, error) {
	total, homes := 0, profiles{create: r.NewProfile, launches: map[string]int{}, dirs: map[string]string{}}
	if _, err := scribe.Outermost(ctx, r.Path, func(call *tracefile.Call) error {
		total++
		homes.count(call)
		return nil
	}); err != nil {
		return Replayed{}, err
	}
	p := newPlayer(r.Call, placeholder.Scope{Env: r.Env})
	if r.DryRun {
		p.patience = 0
	}
	done := Replayed{Path: r.Path, DryRun: r.DryRun}
	_, err := scribe.Outermost(ctx, r.Path, func(call *tracefile.Call) error {
		entry := Entry{Index: done.Replayed + done.Skipped, Tool: call.Tool, RecordedOK: call.OK, RecordedCode: call.Code}
		if entry.Index >= total {
			return nil
		}
		tool.Progress(ctx, float64(entry.Index), float64(total), call.Tool)
		entry.SkipReason = r.skips(call.Tool, done)
		if entry.Skipped = entry.SkipReason != ""; !entry.Skipped {
			if err := r.replay(ctx, p, &homes, call, &entry); err != nil {
				return err
			}
		}
		done.add(entry)
		return nil
	})
	return done, err
}

func (r TraceRun) skips(name string, done Replayed) string {
	reason := r.Filter.Skips(name)
	switch {
	case r.StopOnError && done.Diverged > 0:
		return "stopped_on_error"
	case reason == "" && r.MaxCalls > 0 && done.Replayed >= r.MaxCalls:
		return "max_calls"
	}
	return reason
}

func (r TraceRun) replay(ctx context.Context, p *player, homes *profiles, call *tracefile.Call, entry *Entry) error {
	args, err := p.arguments(call.Tool, scribe.Template(call), call.OK)
	if err == nil && !r.DryRun {
		args, err = homes.assign(call.Tool, args)
	}
	if err != nil {
		entry.Diverged, entry.Error = true, "The call was not made: "+err.Error()+"."
		return nil
	}
	recorded := tree.ParseObject(call.Result)
	reply, err := p.runUntil(ctx, call.Tool, args, scribe.SessionOf(recorded), func(reply tree.Object) bool { return reply.Text("code") == call.Code })
	if err != nil {
		return err
	}
	if entry.ReplayedOK = reply.Get("ok") == true; !entry.ReplayedOK {
		entry.ReplayedCode = reply.Text("code")
	}
	if entry.Diverged = entry.ReplayedOK != call.OK || entry.ReplayedCode != call.Code; !entry.Diverged {
		return nil
	}
	if len(placeholder.Variables(string(call.ReplayArgs))) > 0 {
		reply = redact.Echoes(reply)
	}
	volatile := func(name string) bool {
		return slices.Contains([]string{"_meta", "session_id", "estimated_tokens", "elapsed_ms"}, name)
	}
	found := tree.Differences(tree.Drop(recorded, volatile), tree.Drop(p.redactor.Result(reply), volatile), tree.Rules{})
	for _, difference := range found[:min(len(found), maxDiffs)] {
		entry.Diff = append(entry.Diff, Diff{difference.Path, p.show(difference.Want, maxDiffChars), p.show(difference.Got, maxDiffChars)})
	}
	return nil
}

// add counts an entry, and lists it if there is room or it can take that of entries that say less.
func (r *Replayed) add(entry Entry) {
	switch {
	case entry.Skipped:
		r.Skipped++
	case entry.Diverged:
		r.Diverged++
	default:
		r.Matched++
	}
	r.Replayed = r.Matched + r.Diverged
	size := entry.size()
	for i := len(r.Calls) - 1; entry.Diverged && i >= 0 && r.size+size > listRoom; i-- {
		if !r.Calls[i].Diverged {
			r.size -= r.Calls[i].size()
			r.Calls = slices.Delete(r.Calls, i, i+1)
			r.Omitted++
		}
	}
	if r.size+size > listRoom {
		r.Omitted++
		return
	}
	r.size += size
	r.Calls = append(r.Calls, entry)
}

func (e Entry) size() int {
	encoded, _ := codec.Marshal(e)
	return len(encoded) + 1
}
