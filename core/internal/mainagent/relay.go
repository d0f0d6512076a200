package mainagent

import (
	"context"
	"net"

	"github.com/electron-stagewright/stagewright-go/core/internal/devtools"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
)

// Relay returns a browser-level DevTools connection that runs through the agent (js/relay.js).
// Closing it closes the agent's channel too.
func (a *Agent) Relay(ctx context.Context) (devtools.Transport, error) {
	r := &relay{agent: a, messages: make(chan codec.Raw)}
	a.conn.Listen(func(event devtools.Event) {
		if event.Method != "relay.message" {
			return
		}
		// The other reader never blocks either, so this wait is short, and it bounds a flood.
		select {
		case r.messages <- event.Params:
		case <-a.Done():
		}
	})
	return r, a.Load(ctx, builtin("relay", nil))
}

type relay struct {
	agent    *Agent
	messages chan codec.Raw
}

func (r *relay) Read() ([]byte, error) {
	select {
	case message := <-r.messages:
		return message, nil
	case <-r.agent.Done():
		return nil, net.ErrClosed
	}
}

func (r *relay) Write(messages ...[]byte) error {
	for _, message := range messages {
		r.agent.Session().Send("relay.send", codec.Raw(message))
	}
	return nil
}

func (r *relay) Close() error {
	r.agent.Close()
	return nil
}
