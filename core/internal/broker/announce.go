package broker

import (
	"context"

	"github.com/electron-stagewright/stagewright-go/core/internal/hook"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/protocol"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

func announceHook(ctx context.Context, a app, k *kept, script hook.Hook, call protocol.HookCall) ([]codec.Raw, error) {
	announcer, inDocuments := script.(hook.Announcer)
	if !inDocuments {
		return nil, tool.BadArgument.Errorf("Hook %d is not in documents.", call.Hook)
	}
	sent := false
	results, err := throughout(ctx, a, k.world, func(ctx context.Context) ([]codec.Raw, error) {
		sent = true
		return announcer.Announce(ctx, call.Function, call.Args)
	})
	if err != nil {
		return nil, tool.AsError(err).With("sent", sent)
	}
	return results, nil
}
