package protocol_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/protocol"
)

type handler struct {
	request func(ctx context.Context, method string) (any, error)
	notice  func(ctx context.Context)
}

func (h handler) Request(ctx context.Context, method string, _ codec.Raw) (any, error) {
	return h.request(ctx, method)
}

func (h handler) Notice(ctx context.Context, _ string, _ codec.Raw) { h.notice(ctx) }

func pair(t *testing.T) (host, plugin *protocol.Peer) {
	t.Helper()
	near, far := protocol.Pipe(t.Context())
	return protocol.NewPeer(t.Context(), near), protocol.NewPeer(t.Context(), far)
}

// An observer that dispatches a call is asked to guard it, while its own notice is still being handled.
func TestARequestThatStemsFromANoticeDoesNotWaitForIt(t *testing.T) {
	host, plugin := pair(t)
	var handled bool
	host.Start(handler{request: func(ctx context.Context, _ string) (any, error) { return nil, host.Request(ctx, "guard", nil, nil) }})
	plugin.Start(handler{
		request: func(context.Context, string) (any, error) { return handled, nil },
		notice:  func(ctx context.Context) { handled = plugin.Request(ctx, "dispatch", nil, nil) == nil },
	})
	if err := host.Notify(t.Context(), "observe", nil); err != nil {
		t.Fatal(err)
	}
	var seen bool
	if err := host.Request(t.Context(), "call", nil, &seen); err != nil || !seen {
		t.Errorf("the call saw the notice handled: %v, %v", seen, err)
	}
}

func TestEventsAreDeclinedLongBeforeTheConnectionEnds(t *testing.T) {
	host, _ := pair(t) // The other end never reads.
	host.Start(handler{})
	megabyte := strings.Repeat("x", 1<<20)
	accepted := 0
	for range 50 {
		if host.Offer("event", megabyte) {
			accepted++
		}
	}
	if accepted != 8 || host.Err() != nil {
		t.Fatalf("%d events were accepted, and the connection says %v", accepted, host.Err())
	}
	for range 30 {
		_ = host.Notify(t.Context(), "observe", megabyte)
	}
	if err := host.Request(t.Context(), "call", nil, nil); !errors.Is(err, protocol.ErrClosed) {
		t.Errorf("got %v", err)
	}
}

func TestAFloodOfRequestsIsRefused(t *testing.T) {
	host, plugin := pair(t)
	host.Start(handler{request: func(ctx context.Context, _ string) (any, error) { <-ctx.Done(); return nil, ctx.Err() }})
	plugin.Start(handler{})
	const limit = 1024
	failures := make(chan error, limit+1)
	for range limit + 1 {
		go func() { failures <- plugin.Request(t.Context(), "wait", nil, nil) }()
	}
	if err := <-failures; !strings.Contains(err.Error(), "at most 1024") {
		t.Errorf("got %v", err)
	}
}
