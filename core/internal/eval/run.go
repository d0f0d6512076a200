package eval

import (
	"context"
	_ "embed"
	"strings"

	"github.com/electron-stagewright/stagewright-go/core/internal/hook"
	"github.com/electron-stagewright/stagewright-go/core/internal/mainagent"
	"github.com/electron-stagewright/stagewright-go/core/internal/surface"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

const (
	maxResultChars  = 10_000
	maxMessageChars = 200
)

//go:embed js/run.js
var runScript string

// Code is the body of an async function, and its argument.
type Code struct {
	Code string    `json:"code" required:"true" min:"1" max:"100000" doc:"The body of an async function: use return, and await if needed."`
	Arg  codec.Raw `json:"arg,omitzero" doc:"Any JSON, bound as arg."`
}

// Result is what the code returned: the value itself, or text if it is too long or has no JSON form.
type Result struct {
	Result     codec.Raw `json:"result"`
	Truncated  bool      `json:"truncated,omitzero"`
	Serialized bool      `json:"result_serialized,omitzero"`
	Chars      int       `json:"result_chars,omitzero"`
}

// InMain runs code in the main process, where electronApp is the electron module.
func InMain(ctx context.Context, agent *mainagent.Agent, code Code) (Result, error) {
	return run(code, true, func(args codec.Raw) (codec.Raw, error) { return hook.RunInMain(ctx, agent, runScript, "run", args) })
}

// InPage runs code in the page's own world, whatever its CSP. If the document goes first, the error is [hook.ErrNotRun].
func InPage(ctx context.Context, on *surface.Surface, code Code) (Result, error) {
	return run(code, false, func(args codec.Raw) (codec.Raw, error) {
		return hook.RunOnce(ctx, on, runScript, "run", args)
	})
}

func run(code Code, main bool, send func(args codec.Raw) (codec.Raw, error)) (Result, error) {
	args, err := codec.Marshal(struct {
		Code `json:",inline"`
		Main bool `json:"main"`
		Most int  `json:"most"`
	}{code, main, maxResultChars})
	if err != nil {
		return Result{}, err
	}
	raw, err := send(args)
	if tool.EvalRuntimeError.Matches(err) {
		return Result{}, failure(tool.EvalRuntimeError, err.Error(), code)
	} else if err != nil {
		return Result{}, err
	}
	var outcome struct {
		Syntax string `json:"syntax"`
		JSON   string `json:"json"`
		Text   string `json:"text"`
		Chars  int    `json:"chars"`
	}
	var value codec.Raw
	switch err := codec.Unmarshal(raw, &outcome); {
	case outcome.Syntax != "":
		return Result{}, failure(tool.EvalSyntaxError, outcome.Syntax, code)
	case err != nil, outcome.JSON != "" && codec.Unmarshal([]byte(outcome.JSON), &value) != nil:
		return Result{}, failure(tool.EvalRuntimeError, "The result cannot be read: the app has replaced JSON.stringify.", code)
	case outcome.JSON != "":
		return Result{Result: value}, nil
	}
	return Result{codec.AppendQuote(nil, outcome.Text), outcome.Chars > maxResultChars, true, outcome.Chars}, nil
}

func failure(kind tool.Code, message string, code Code) error {
	message, _, _ = strings.Cut(message, "\n")
	message, _ = tool.Cut(message, maxMessageChars)
	return kind.Errorf("%s", message).With("code_hash", Hash(code.Code))
}
