package tools

import (
	"context"

	"github.com/electron-stagewright/stagewright-go/core/internal/dispatch"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/schema"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

type batchArgs struct {
	Steps []struct {
		Tool string   `json:"tool" required:"true" doc:"Full tool name."`
		Args stepArgs `json:"args"`
	} `json:"steps" required:"true" min:"1" max:"50"`
}

// stepArgs is any object. The step's own tool validates it.
type stepArgs struct {
	Members codec.Raw `json:",inline"`
}

func (stepArgs) Schema() *schema.Schema { return &schema.Schema{Type: "object"} }

type batchResult struct {
	Results []codec.Raw `json:"results"`
}

func batchTools(k *Kit) []tool.Tool {
	return []tool.Tool{
		tool.New("electron_batch", "Run up to 50 calls in order and return their results. Stops at the first failure, reporting what ran before it.", tool.Action, k.runBatch),
	}
}

func (k *Kit) runBatch(ctx context.Context, a batchArgs) (batchResult, error) {
	call := dispatch.From(ctx)
	call.Relay()
	// The batch reports progress in steps, which a step's own milliseconds would garble.
	quiet := tool.WithProgress(ctx, nil)
	results := make([]codec.Raw, 0, len(a.Steps))
	for i, step := range a.Steps {
		tool.Progress(ctx, float64(i), float64(len(a.Steps)), step.Tool)
		reply := k.Dispatcher.Call(quiet, step.Tool, step.Args.Members)
		call.Attach(reply.Images...)
		if reply.Err == nil {
			results = append(results, reply.Fields())
			continue
		}
		failure := reply.Err.With("step", i).With("results", results)
		call.Repeat(reply.Effects)
		return batchResult{}, failure
	}
	return batchResult{results}, nil
}
