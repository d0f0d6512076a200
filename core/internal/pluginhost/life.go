package pluginhost

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/electron-stagewright/stagewright-go/core/internal/broker"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/protocol"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// errStopped ends a life that the host has no more use for.
var errStopped = errors.New("the server stopped it")

// life is one run of a plugin, from its start until its connection ends.
type life struct {
	peer *protocol.Peer
	pid  int
	// broker is nil until the manifest has been accepted.
	broker atomic.Pointer[broker.Broker]
	// ready is set once setup has succeeded.
	ready atomic.Bool
	// ended closes when the process is gone and its hooks have left the app.
	ended chan struct{}
	// exited closes before that, once ending says how the process ended.
	exited chan struct{}
	ending string
}

// begin starts the plugin and asks for its manifest.
func (p *plugin) begin(ctx context.Context) (*life, codec.Raw, error) {
	link, err := connect(ctx, p.source, p.log)
	if err != nil {
		return nil, nil, err
	}
	l := &life{peer: protocol.NewPeer(context.Background(), link.stream), pid: link.pid, ended: make(chan struct{}), exited: make(chan struct{})}
	l.peer.Start(l)
	go func() {
		defer close(l.ended)
		<-l.peer.Done()
		l.ending = link.end()
		close(l.exited)
		if l.ready.Load() {
			p.log.Warn("the plugin ended", "cause", l.peer.Err(), "status", l.ending)
		}
		if b := l.broker.Load(); b != nil {
			p.stopObserving()
			b.Close()
		}
	}()
	var described codec.Raw
	if err := l.request(ctx, "describe", nil, &described); err != nil {
		l.stop()
		return nil, nil, err
	}
	return l, described, nil
}

func (l *life) alive() bool { return l.peer.Err() == nil }

func (l *life) stop() {
	l.ready.Store(false)
	l.peer.Close(errStopped)
	<-l.ended
}

// request is Peer.Request, with the end of the connection explained.
func (l *life) request(ctx context.Context, method string, params, result any) error {
	err := l.peer.Request(ctx, method, params, result)
	if !errors.Is(err, protocol.ErrClosed) {
		return err
	}
	select {
	case <-l.exited:
		return &deathError{fmt.Sprintf("%s (%v)", l.ending, err)}
	case <-ctx.Done():
		return &deathError{err.Error()}
	}
}

// deathError is the failure of a request during which the plugin ended.
type deathError struct{ how string }

func (e *deathError) Error() string { return "it ended: " + e.how }

// Request implements protocol.Handler.
func (l *life) Request(ctx context.Context, method string, body codec.Raw) (any, error) {
	b := l.broker.Load()
	if b == nil {
		return nil, tool.CapabilityDenied.Errorf("A plugin can ask for nothing before its setup.")
	}
	return b.Request(ctx, method, body)
}

// Notice implements protocol.Handler.
func (l *life) Notice(ctx context.Context, method string, body codec.Raw) {
	var progress protocol.Progress
	if method == "progress" && codec.Unmarshal(body, &progress) == nil {
		message, _ := tool.Cut(progress.Message, 200)
		tool.Progress(ctx, progress.Done, progress.Total, message)
	}
}
