package broker

import (
	"context"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/protocol"
)

func callRequests() map[string]handler {
	return map[string]handler{
		"watch":          typed(watch),
		"calls.dispatch": typed(dispatchCall),
		"calls.validate": typed(validateCall),
	}
}

func watch(_ context.Context, b *Broker, watching protocol.Watching) (done, error) {
	if err := b.grantPower(protocol.Observe); err != nil && watching.Observe {
		return done{}, err
	}
	if err := b.grantPower(protocol.Guard); err != nil && watching.Guard {
		return done{}, err
	}
	b.plugin.Watch(watching)
	return done{}, nil
}

// dispatchCall gives a plugin no more than an agent has: hidden tools stay hidden, and guards apply.
func dispatchCall(ctx context.Context, b *Broker, call protocol.ToolCall) (codec.Raw, error) {
	if err := b.grantPower(protocol.Dispatch); err != nil {
		return nil, err
	}
	return b.services.Dispatcher.Call(ctx, call.Tool, call.Args).JSON, nil
}

func validateCall(_ context.Context, b *Broker, call protocol.ToolCall) (done, error) {
	if err := b.grantPower(protocol.Dispatch); err != nil {
		return done{}, err
	}
	return done{}, b.services.Dispatcher.Validate(call.Tool, call.Args)
}
