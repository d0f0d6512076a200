package trace

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	sdk "github.com/electron-stagewright/stagewright-go/plugin-sdk"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
	"github.com/electron-stagewright/stagewright-go/plugins/trace/internal/play"
	"github.com/electron-stagewright/stagewright-go/plugins/trace/internal/redact"
	"github.com/electron-stagewright/stagewright-go/plugins/trace/internal/spec"
	"github.com/electron-stagewright/stagewright-go/plugins/trace/internal/tracefile"
	"github.com/electron-stagewright/stagewright-go/plugins/trace/internal/viewer"
)

func (p *plugin) fileTools() []tool.Tool {
	return []tool.Tool{
		tool.New("tokens", "Show which tools and calls cost the most tokens, in a trace or the running recording.", tool.Query, p.tokens),
		tool.New("view", "Write a trace as one offline HTML page with a timeline, costs, effects and screenshots.", tool.Destructive, p.view),
		tool.New("promote", "Turn a trace into a spec: a regression test that 'electron-stagewright replay' runs with no model. Record electron_expect_* calls for what must hold.", tool.Destructive, p.promote),
		tool.New("replay", "Make a trace's calls again, and report those whose outcome or error code differs.", tool.Destructive, p.replay),
	}
}

type tokensArgs struct {
	Path string `json:"path" doc:"A trace. Default: the running recording."`
}

type costs struct {
	Path       string               `json:"path"`
	Tokens     int                  `json:"total_estimated_tokens"`
	Calls      int                  `json:"calls"`
	Overflowed bool                 `json:"overflowed"`
	Dropped    int                  `json:"dropped,omitzero"`
	ByTool     []tracefile.ToolCost `json:"by_tool"`
	Largest    []tracefile.CallCost `json:"largest"`
	Budget     *tracefile.Budget    `json:"budget,omitzero"`
}

func costsOf(path string, info tracefile.Info, tally *tracefile.Tally) costs {
	return costs{path, tally.Tokens, info.Calls, info.Overflowed, info.Dropped, tally.ByTool(), slices.Clone(tally.Largest), info.Standing()}
}

func (p *plugin) tokens(ctx context.Context, a tokensArgs) (costs, error) {
	if a.Path == "" {
		p.mu.Lock()
		defer p.mu.Unlock()
		if p.live == nil {
			return costs{}, notRecording.Errorf("Nothing is being recorded, and no path was given.")
		}
		return costsOf(p.live.writer.Path(), p.live.writer.Info(), p.live.writer.Tally()), nil
	}
	path, err := p.locate(ctx, "path", a.Path)
	if err != nil {
		return costs{}, err
	}
	info, tally, err := tracefile.Summarise(ctx, path)
	return costsOf(path, info, tally), readFailure(path, err)
}

type conversion struct {
	Path string `json:"path" required:"true" min:"1" doc:"The trace."`
	Out  string `json:"out" doc:"The file to write. Default: beside the trace."`
}

// ends locates both files of a conversion.
func (p *plugin) ends(ctx context.Context, c conversion, suffix string) (source, out string, err error) {
	if source, err = p.locate(ctx, "path", c.Path); err == nil {
		out, err = p.locate(ctx, "out", cmp.Or(c.Out, strings.TrimSuffix(source, ".jsonl")+suffix))
	}
	return source, out, err
}

type viewed struct {
	Path   string `json:"path"`
	Source string `json:"source"`
	Calls  int    `json:"calls"`
	Bytes  int64  `json:"bytes"`
}

func (p *plugin) view(ctx context.Context, a conversion) (viewed, error) {
	source, out, err := p.ends(ctx, a, ".html")
	if err != nil {
		return viewed{}, err
	}
	page, err := viewer.Open(ctx, source)
	if err != nil {
		return viewed{}, readFailure(source, err)
	}
	size, err := viewer.Kind().Write(out, func(w io.Writer) error { return page.Write(ctx, w) })
	if err != nil {
		return viewed{}, writeFailure(out, err)
	}
	return viewed{out, source, page.Calls(), size}, nil
}

type filterArgs struct {
	Include []string `json:"include" doc:"Only these tools."`
	Exclude []string `json:"exclude" doc:"Not these tools."`
}

type promoteArgs struct {
	conversion
	filterArgs
	Redactions  []string `json:"redactions" doc:"More paths to hide, such as args.text or result.value."`
	AssertReads bool     `json:"assertReads" doc:"Expect get_text, get_value, exists and the like to answer as they did."`
}

type promoted struct {
	Path     string   `json:"path"`
	Source   string   `json:"source"`
	Steps    int      `json:"steps"`
	Env      []string `json:"env,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}

func (p *plugin) promote(ctx context.Context, a promoteArgs) (promoted, error) {
	source, out, err := p.ends(ctx, a.conversion, ".replay.json")
	if err != nil {
		return promoted{}, err
	}
	for _, rule := range a.Redactions {
		if err := spec.CheckRule(rule); err != nil {
			return promoted{}, tool.BadArgument.Errorf("Bad redactions: %v.", err)
		}
	}
	made, err := spec.Promote(ctx, spec.Promotion{
		Trace: source, Dir: filepath.Dir(out), Filter: spec.Filter(a.filterArgs), Redactions: a.Redactions, AssertReads: a.AssertReads,
	})
	if err != nil {
		return promoted{}, readFailure(source, err)
	}
	if err := spec.Kind().WriteBytes(out, made.File); err != nil {
		return promoted{}, writeFailure(out, err)
	}
	return promoted{out, source, made.Steps, made.Env, made.Warnings}, nil
}

type replayArgs struct {
	Path string `json:"path" required:"true" min:"1" doc:"The trace."`
	filterArgs
	DryRun      bool `json:"dryRun" doc:"Only check tool names and arguments."`
	StopOnError bool `json:"stopOnError" doc:"Skip all after the first divergence."`
	MaxCalls    int  `json:"maxCalls" min:"1"`
}

func (p *plugin) replay(ctx context.Context, a replayArgs) (play.Replayed, error) {
	path, err := p.locate(ctx, "path", a.Path)
	if err != nil {
		return play.Replayed{}, err
	}
	run := play.TraceRun{
		Path: path, Filter: spec.Filter(a.filterArgs), DryRun: a.DryRun, StopOnError: a.StopOnError, MaxCalls: a.MaxCalls,
		Env: ownVariable, Call: dispatch, NewProfile: func() (string, error) { return p.newProfile(ctx) },
	}
	if a.DryRun {
		run.Call = validate
	}
	replayed, err := run.Run(ctx)
	return replayed, readFailure(path, err)
}

// ownVariable keeps a trace, which any caller can write, from reading the rest of the environment.
func ownVariable(name string) string {
	if !strings.HasPrefix(name, redact.VariablePrefix) {
		return ""
	}
	return os.Getenv(name)
}

func dispatch(ctx context.Context, name string, args codec.Raw) (codec.Raw, error) {
	return sdk.Dispatch(ctx, name, args)
}

func validate(ctx context.Context, name string, args codec.Raw) (codec.Raw, error) {
	err := sdk.Validate(ctx, name, args)
	reply := struct {
		*tool.Error `json:",inline"`
		OK          bool `json:"ok"`
	}{OK: err == nil}
	if err != nil {
		reply.Error = tool.AsError(err)
	}
	return codec.Marshal(reply)
}

// readFailure gives a code to what went wrong with the trace at path. Other errors pass.
func readFailure(path string, err error) error {
	_, isInvalid := errors.AsType[*tracefile.InvalidError](err)
	_, isFile := errors.AsType[*fs.PathError](err)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return notFound.Errorf("There is no trace at %s.", path).With("path", path)
	case isInvalid || isFile:
		return invalid.Errorf("%s cannot be used as a trace: %v.", path, err).With("path", path)
	}
	return err
}

func writeFailure(path string, err error) *tool.Error {
	if tool.FileExists.Matches(err) {
		return tool.AsError(err)
	}
	return writeFailed.Errorf("%s cannot be written: %v.", path, err).With("path", path).With("cause", err.Error())
}
