// Package ipc is the plugin that captures, invokes and stubs an app's IPC. It imports only the SDK.
package ipc

import (
	"context"
	_ "embed"
	"slices"
	"time"

	sdk "github.com/electron-stagewright/stagewright-go/plugin-sdk"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/capturing"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

var (
	//go:embed js/values.js
	valuesScript sdk.Script
	//go:embed js/capture.js
	captureScript sdk.Script
	//go:embed js/invoke.js
	invokeScript sdk.Script
)

var (
	evalRequired      = tool.Code{Name: "EVAL_REQUIRED", HTTP: 403, Hint: "Restart the server with --allow-eval=main."}
	unsupported       = tool.Code{Name: "MAIN_EVAL_UNSUPPORTED", HTTP: 409, Hint: "Launch the app, inject, or attach with its pid."}
	channelNotAllowed = tool.Code{Name: "CHANNEL_NOT_ALLOWED", HTTP: 403, Hint: "Use one of details.allowed."}
	invokeFailed      = tool.Code{Name: "INVOKE_FAILED", HTTP: 422, Hint: "Check the channel's name and what its handler expects."}
)

type config struct {
	Redact      []string `json:"redact" default:"[]" doc:"Keys whose values are hidden in captured arguments."`
	MaxEvents   int      `json:"maxEvents" default:"1000" min:"1" doc:"Events kept per capture. Later ones are counted and dropped."`
	InvokeAllow []string `json:"invokeAllow" doc:"The only channels that ipc_invoke may call."`
}

type capture struct {
	hook     *sdk.Installed
	channels []string
}

type plugin struct {
	config   config
	captures capturing.Sessions[capture]
}

// New returns the plugin.
func New() sdk.Plugin {
	p := &plugin{}
	return sdk.Plugin{
		Name: "ipc", Version: "0.2.0",
		Config:       sdk.ConfigInto(&p.config, "redact", "maxEvents", "invokeAllow"),
		Needs:        sdk.Needs{Eval: []tool.EvalTarget{tool.Main}, Capabilities: []sdk.Capability{sdk.MainScripts}},
		Codes:        []tool.Code{evalRequired, unsupported, capturing.Already, capturing.Not, channelNotAllowed, invokeFailed},
		Unsupported:  unsupported,
		SessionEnded: p.captures.Ended,
		Tools: []tool.Tool{
			gated("capture_start", "Start recording the IPC messages on some channels. The app behaves as before.", tool.Command, p.start),
			gated("captured", "Read the recorded IPC messages, oldest first.", tool.Query, p.captured),
			gated("capture_stop", "Stop recording IPC, and drop its events and stubs.", tool.Command, p.stop),
			gated("invoke", "Call an ipcMain.handle handler as the selected window would, and return its result.", tool.Destructive, p.invoke),
			gated("stub", "Answer invokes on a captured channel with a fixed response, in place of the app's handler.", tool.Command, p.stub),
		},
	}
}

// gated declares a tool that is listed without main eval, so that it can say what it lacks.
func gated[A, R any](name, description string, kind tool.Kind, run func(context.Context, A) (R, error)) tool.Tool {
	return tool.New(name, description, kind, func(ctx context.Context, a A) (none R, err error) {
		if !sdk.ServerOf(ctx).MainEval {
			return none, evalRequired.Errorf("The ipc tools reach into the main process, which needs --allow-eval=main.")
		}
		return run(ctx, a)
	})
}

type startArgs struct {
	sdk.InSession
	Channels              []string `json:"channels" required:"true" min:"1" doc:"Exact names, or \"*\" for all."`
	CaptureSend           bool     `json:"captureSend" doc:"Also one-way messages to the main process."`
	CaptureSendToRenderer bool     `json:"captureSendToRenderer" doc:"Also messages to renderers."`
}

type started struct {
	Capturing bool     `json:"capturing"`
	Channels  []string `json:"channels"`
}

func (p *plugin) start(ctx context.Context, a startArgs) (started, error) {
	if slices.Contains(a.Channels, "") {
		return started{}, tool.BadArgument.Errorf("A channel's name cannot be empty.")
	}
	session, err := a.Session(ctx, sdk.MainScripts)
	if err != nil {
		return started{}, err
	}
	options := struct {
		startArgs
		config
	}{a, p.config}
	return started{true, a.Channels}, p.captures.Start(session.ID, func() (capture, error) {
		hook, err := session.Install(ctx, sdk.Hook{World: sdk.MainProcess, Script: valuesScript + captureScript, Args: options})
		return capture{hook, a.Channels}, err
	})
}

type capturedArgs struct {
	sdk.InSession
	Channel string `json:"channel" doc:"Only this channel."`
	Limit   int    `json:"limit,omitzero" min:"1" doc:"Only the newest so many, however long the reply."`
}

type events struct {
	Count  int     `json:"count"`
	Events sdk.Raw `json:"events"`
	// Overflowed counts the events that came when the capture was full.
	Overflowed int `json:"overflowed"`
}

func (p *plugin) captured(ctx context.Context, a capturedArgs) (result events, err error) {
	c, _, err := p.captures.Of(ctx, a.InSession, sdk.MainScripts)
	if err == nil {
		err = c.hook.Call(ctx, "read", a, &result)
	}
	return result, err
}

type stopped struct {
	Stopped    bool `json:"stopped"`
	Events     int  `json:"events"`
	Overflowed int  `json:"overflowed"`
}

func (p *plugin) stop(ctx context.Context, a sdk.InSession) (stopped, error) {
	result := stopped{Stopped: true}
	c, id, err := p.captures.Of(ctx, a, sdk.MainScripts)
	if err == nil {
		err = c.hook.Call(ctx, "count", nil, &result)
	}
	if err != nil {
		return result, err
	}
	p.captures.Forget(id)
	return result, c.hook.Remove(ctx)
}

type stubArgs struct {
	sdk.InSession
	Channel  string  `json:"channel" required:"true" min:"1"`
	Response sdk.Raw `json:"response" required:"true"`
}

type stubbed struct {
	Stubbed string `json:"stubbed"`
}

func (p *plugin) stub(ctx context.Context, a stubArgs) (stubbed, error) {
	c, _, err := p.captures.Of(ctx, a.InSession, sdk.MainScripts)
	if err != nil {
		return stubbed{}, err
	}
	if !slices.Contains(c.channels, a.Channel) && !slices.Contains(c.channels, "*") {
		return stubbed{}, notAllowed(a.Channel, "the running capture", c.channels)
	}
	return stubbed{a.Channel}, c.hook.Call(ctx, "stub", a, nil)
}

func notAllowed(channel, list string, allowed []string) error {
	return channelNotAllowed.Errorf("The channel %q is not in %s.", channel, list).With("channel", channel).With("allowed", allowed)
}

type invokeArgs struct {
	sdk.InSession
	Channel   string    `json:"channel" required:"true" min:"1"`
	Args      []sdk.Raw `json:"args"`
	TimeoutMs int32     `json:"timeoutMs" min:"1"`
}

type invoked struct {
	Channel string  `json:"channel"`
	Result  sdk.Raw `json:"result"`
}

func (p *plugin) invoke(ctx context.Context, a invokeArgs) (invoked, error) {
	result := invoked{Channel: a.Channel}
	if allowed := p.config.InvokeAllow; allowed != nil && !slices.Contains(allowed, a.Channel) {
		return result, notAllowed(a.Channel, "the config's invokeAllow", allowed)
	}
	session, err := a.Session(ctx, sdk.MainScripts)
	if err != nil {
		return result, err
	}
	bounded := ctx
	if a.TimeoutMs > 0 {
		var cancel context.CancelFunc
		bounded, cancel = context.WithTimeout(ctx, time.Duration(a.TimeoutMs)*time.Millisecond)
		defer cancel()
	}
	call := map[string]any{"channel": a.Channel, "args": a.Args, "contentsId": session.Selected.ContentsID}
	switch err = session.Run(bounded, sdk.MainProcess, valuesScript+invokeScript, "invoke", call, &result); {
	case tool.EvalRuntimeError.Matches(err):
		err = invokeFailed.Errorf("Invoking %q failed: %v", a.Channel, err).With("channel", a.Channel)
	case err != nil && bounded.Err() != nil && ctx.Err() == nil:
		err = invokeFailed.Errorf("The handler of %q did not answer within %d ms.", a.Channel, a.TimeoutMs).With("channel", a.Channel)
	}
	return result, err
}
