package driver

import (
	"context"

	"github.com/electron-stagewright/stagewright-go/core/internal/dialect/relay"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

const needsEval = " Needs the server's --allow-eval."

func (d *driver) waitRows() []relay.Row {
	return []relay.Row{
		relay.NewRow("wait", tool.Query, "electron_wait ms", "Sleep, for a minute at most. Prefer wait_for_selector.",
			func(ctx context.Context, a sleepArgs) (none, error) {
				return none{}, d.app.Call(ctx, "wait", A{"ms": whole(&a.Ms)}, nil)
			}),
		relay.NewRow("wait_for_selector", tool.Query, "electron_wait_for_selector selector state timeoutMs", "Wait until an element appears or goes.", d.awaitSelector),
		relay.NewRow("wait_for", tool.Destructive, "electron_eval_renderer code=$js waitMs=5000 pollMs", "Wait until a function body returns something truthy."+needsEval, d.awaitCode),
		relay.NewRow("eval_renderer", tool.Destructive, "electron_eval_renderer code=$js arg", "Run an async function body in the page; it sees arg."+needsEval,
			func(ctx context.Context, a evalArgs) (A, error) { return d.eval(ctx, "eval_renderer", a.JS, a.Arg) }),
		relay.NewRow("eval_main", tool.Destructive, "electron_eval_main code=$js arg -- The module is electronApp, not electron.", "Run an async function body in the main process; it sees electron and arg."+needsEval,
			func(ctx context.Context, a evalArgs) (A, error) {
				return d.eval(ctx, "eval_main", "const electron = electronApp; {"+a.JS+"\n}", a.Arg)
			}),
	}
}

type sleepArgs struct {
	Ms float64 `json:"ms" required:"true" min:"0" max:"60000"`
}

type presenceArgs struct {
	selected
	State string `json:"state" enum:"attached,detached,visible,hidden" default:"visible"`
}

func (d *driver) awaitSelector(ctx context.Context, a presenceArgs) (A, error) {
	args := A{"selector": a.Selector, "state": a.State}
	if a.State == "visible" || a.State == "hidden" {
		args["selector"] = relay.Visible(a.Selector)
	}
	waited, err := d.app.Until(ctx, "wait_for_selector", args, "timeoutMs", a.ms(), nil)
	if err != nil {
		return nil, err
	}
	reply := A{"selector": a.Selector, "state": a.State, "elapsedMs": waited, "box": nil}
	found, count, _ := d.app.List(ctx, a.Selector, 1, nil) // The wait has succeeded, even if the page is gone by now.
	if reply["count"] = count; count > 0 {
		reply["box"] = boxOf(found[0].Box)
	}
	return reply, nil
}

type conditionArgs struct {
	JS string `json:"js" required:"true"`
	timed
	PollMs *float64 `json:"pollMs"`
}

func (d *driver) awaitCode(ctx context.Context, a conditionArgs) (A, error) {
	var result relay.Evaluated
	_, err := d.app.Until(ctx, "eval_renderer", A{"code": a.JS, "pollMs": whole(a.PollMs)}, "waitMs", a.ms(), &result)
	return valueOf(result), err
}

type evalArgs struct {
	JS  string    `json:"js" required:"true"`
	Arg codec.Raw `json:"arg" doc:"Any JSON. A string that holds JSON is parsed."`
}

func (d *driver) eval(ctx context.Context, name, code string, arg codec.Raw) (A, error) {
	args := A{"code": code}
	var text string
	if codec.Unmarshal(arg, &text) == nil && codec.Raw(text).IsValid() {
		arg = codec.Raw(text)
	}
	if arg != nil {
		args["arg"] = arg
	}
	var result relay.Evaluated
	err := d.app.Call(ctx, name, args, &result)
	return valueOf(result), err
}

func valueOf(result relay.Evaluated) A {
	switch {
	case result.Undefined():
		return A{}
	case result.Truncated:
		return A{"value": result.Result, "truncated": true}
	}
	return A{"value": result.Result}
}
