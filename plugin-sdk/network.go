package sdk

import (
	"context"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/protocol"
)

// Names of the [Network] capability.
type (
	// RequestFilter picks requests.
	RequestFilter = protocol.RequestFilter
	// NetworkWatch says which requests to hear of. Its Hook is filled in for you.
	NetworkWatch = protocol.NetworkWatch
	// NetworkStub says which requests to answer, and how. Its Hook is filled in for you.
	NetworkStub = protocol.NetworkStub
	// Answer is what a stubbed request gets.
	Answer = protocol.Answer
	// StubReach says what a stub may answer.
	StubReach = protocol.StubReach
	// Exchange is a request that has finished or failed.
	Exchange = protocol.Exchange
	// Body is the start of a body, and the size of the whole.
	Body = protocol.Body
)

// WatchNetwork hears of the requests of every window and of the main process,
// until the result's Remove. Its Flush catches up with the app. It needs [Network].
func (s Session) WatchNetwork(ctx context.Context, watch NetworkWatch, hear func(Exchange)) (*Installed, error) {
	onEvent := func(_ context.Context, event Event) {
		var exchange Exchange
		if codec.Unmarshal(event.Data, &exchange) == nil {
			hear(exchange)
		}
	}
	return s.subscribe(ctx, onEvent, func(number uint64) error {
		watch.Hook = number
		return s.Request(ctx, "network.watch", watch, nil)
	})
}

// StubNetwork answers requests until the result's Remove. It needs [Network].
func (s Session) StubNetwork(ctx context.Context, stub NetworkStub) (installed *Installed, reach StubReach, err error) {
	installed, err = s.subscribe(ctx, nil, func(number uint64) error {
		stub.Hook = number
		return s.Request(ctx, "network.stub", stub, &reach)
	})
	return installed, reach, err
}
