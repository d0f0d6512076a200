package hook

import (
	"cmp"
	"context"
	"errors"

	"github.com/electron-stagewright/stagewright-go/core/internal/devtools"
	"github.com/electron-stagewright/stagewright-go/core/internal/mainagent"
	"github.com/electron-stagewright/stagewright-go/core/internal/surface"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

const runMethod = "script.run"

// unserved reports whether the agent refused a call because no module serves it.
func unserved(err error) bool {
	refusal, ok := errors.AsType[*devtools.Error](err)
	return ok && refusal.Message == "the agent has no method "+refusal.Method
}

type mainConfig struct {
	Key    string  `json:"key"`
	Source *string `json:"source,omitzero"`
}

type mainCall struct {
	Source string    `json:"source,omitzero"`
	Fn     string    `json:"fn,omitzero"`
	Args   codec.Raw `json:"args,omitzero"`
}

func module(config mainConfig) mainagent.Module {
	return mainagent.Module{Name: config.Key, Source: invokeScript + mainScript, Config: config}
}

// RunInMain evaluates a module in the main process and calls one of its exports.
func RunInMain(ctx context.Context, agent *mainagent.Agent, source, fn string, args codec.Raw) (codec.Raw, error) {
	call := mainCall{source, fn, args}
	result, err := callMain(ctx, agent, runMethod, call)
	if unserved(err) {
		if err := agent.Load(ctx, module(mainConfig{Key: runMethod})); err != nil {
			return nil, err
		}
		return callMain(ctx, agent, runMethod, call)
	}
	return result, err
}

func callMain(ctx context.Context, agent *mainagent.Agent, method string, call mainCall) (codec.Raw, error) {
	var o outcome
	err := agent.Call(ctx, method, call, &o)
	if refusal, ok := errors.AsType[*devtools.Error](err); ok && !unserved(err) {
		return nil, tool.EvalRuntimeError.Errorf("The script's result is not JSON: %s", refusal.Message)
	}
	if err != nil {
		return nil, err
	}
	return o.result()
}

type mainHook struct {
	agent *mainagent.Agent
	key   string
	stop  func()
}

// InstallInMain leaves a module in the main process.
func InstallInMain(ctx context.Context, agent *mainagent.Agent, spec Spec) (Hook, error) {
	h := &mainHook{agent: agent, key: newKey()}
	h.stop = agent.Listen(func(event devtools.Event) {
		var e emitted
		if event.Method == h.key && spec.Events != nil && event.Decode(&e) == nil {
			spec.Events.Emit(e.Name, e.Data, "")
		}
	})
	loading := agent.Session().Start("agent.load", module(mainConfig{h.key, &spec.Source}))
	_, err := callMain(ctx, agent, h.key+".install", mainCall{Args: spec.Args})
	if err = cmp.Or(loading.Wait(ctx, nil), err); err != nil {
		h.Remove(ctx)
		return nil, err
	}
	return h, nil
}

func (h *mainHook) Call(ctx context.Context, _ *surface.Surface, fn string, args codec.Raw) (codec.Raw, error) {
	return callMain(ctx, h.agent, h.key+".call", mainCall{Fn: fn, Args: args})
}

func (h *mainHook) Broadcast(ctx context.Context, fn string, args codec.Raw) ([]codec.Raw, error) {
	result, err := h.Call(ctx, nil, fn, args)
	return []codec.Raw{result}, err
}

func (h *mainHook) Update(context.Context, codec.Raw) error { return nil }

func (h *mainHook) Flush(ctx context.Context) error {
	return h.agent.Call(ctx, h.key+".flush", nil, nil)
}

func (h *mainHook) Remove(ctx context.Context) {
	h.stop()
	// Sent even if ctx has ended. An app that does not answer has gone, or will get to it.
	_ = h.agent.Session().Start("agent.unload", map[string]string{"name": h.key}).Wait(ctx, nil)
}
