package tools

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/electron-stagewright/stagewright-go/core/internal/eval"
	"github.com/electron-stagewright/stagewright-go/core/internal/hook"
	"github.com/electron-stagewright/stagewright-go/core/internal/page"
	"github.com/electron-stagewright/stagewright-go/core/internal/session"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

func evalTools(k *Kit) []tool.Tool {
	return []tool.Tool{
		onSession(k, "electron_eval_main", "Run JavaScript in the main process and return its JSON result. electronApp is the electron module; there is no require.",
			tool.Eval, k.evalMain).NeedsEval(tool.Main),
		onSession(k, "electron_eval_renderer", "Run JavaScript in the page's own world and return its JSON result. Prefer another tool where one fits.",
			tool.Eval, k.evalRenderer).NeedsEval(tool.Renderer),
	}
}

type evalMainArgs struct {
	eval.Code
	inSession
}

func (k *Kit) evalMain(ctx context.Context, s *session.Session, a evalMainArgs) (result eval.Result, err error) {
	k.logEval(tool.Main, a.Code)
	err = s.Main(ctx, 0, func(ctx context.Context) error {
		agent, err := s.Agent()
		if err == nil {
			result, err = eval.InMain(ctx, agent, a.Code)
		}
		return err
	})
	return result, err
}

type evalRendererArgs struct {
	eval.Code
	aim
	WaitMs *int `json:"waitMs" min:"0" doc:"Run it again, for up to this long, until it returns something truthy."`
	PollMs int  `json:"pollMs" min:"1" max:"60000" doc:"The pause between those runs; 20 by default."`
}

func (k *Kit) evalRenderer(ctx context.Context, _ *session.Session, a evalRendererArgs) (eval.Result, error) {
	k.logEval(tool.Renderer, a.Code)
	if a.WaitMs != nil {
		return k.awaitCode(ctx, a)
	}
	begun := false
	return visit(ctx, k, a, a.visit(), func(ctx context.Context, p *page.Page, a evalRendererArgs) (eval.Result, error) {
		if begun { // It may have had effects, so it is not run again in the next document.
			return eval.Result{}, tool.EvalRuntimeError.Errorf("The page navigated or closed before the code had finished. It may have run in part.")
		}
		if err := session.From(ctx).AwaitArrival(ctx, p.Surface()); err != nil {
			return eval.Result{}, err
		}
		result, err := eval.InPage(ctx, p.Surface(), a.Code)
		begun = !errors.Is(err, hook.ErrNotRun)
		return result, err
	})
}

// awaitCode polls, since nothing tells when the value of arbitrary code changes. It goes on across navigation.
func (k *Kit) awaitCode(ctx context.Context, a evalRendererArgs) (eval.Result, error) {
	v := a.visit()
	v.Mode, v.Timeout = session.Wait, millis(a.WaitMs, 0, maxWait)
	deadline := time.Now().Add(v.Timeout)
	return visit(ctx, k, a, v, func(ctx context.Context, p *page.Page, a evalRendererArgs) (eval.Result, error) {
		for {
			attempt, cancel := context.WithTimeout(ctx, max(time.Until(deadline), time.Second))
			result, err := eval.InPage(attempt, p.Surface(), a.Code)
			unsettled := err != nil && attempt.Err() != nil && ctx.Err() == nil
			cancel()
			falsy := slices.Contains([]string{"null", "false", "0", `""`}, string(result.Result)) || (result.Serialized && string(result.Result) == `"undefined"`)
			if !unsettled && (err != nil || !falsy) {
				return result, err
			}
			left := time.Until(deadline)
			if left <= 0 {
				return result, tool.WaitTimeout.Errorf("The code returned nothing truthy within %d ms.", v.Timeout.Milliseconds())
			}
			if err := sleep(ctx, min(left, time.Duration(cmp.Or(a.PollMs, 20))*time.Millisecond)); err != nil {
				return result, err
			}
		}
	})
}

func (k *Kit) logEval(target tool.EvalTarget, code eval.Code) {
	k.Log.Info("eval", "target", target, "length", len(code.Code), "hash", eval.Hash(code.Code))
}
