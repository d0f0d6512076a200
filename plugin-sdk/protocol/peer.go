// Package protocol is what the host and a plugin say to each other: the
// messages, and the Peer that both ends use to exchange them. pb/plugin.proto
// describes the wire. Plugin authors use package sdk instead.
//
// It imports only other packages of plugin-sdk, go-plugin and gRPC.
package protocol

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/crew"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/protocol/pb"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

const (
	// MaxBody is the largest body of one frame.
	MaxBody = 96 << 20
	// maxBacklog is how far either end may fall behind before the connection ends.
	maxBacklog = 32 << 20
	// offerBacklog is how far the other end may fall behind before Offer declines.
	offerBacklog = 8 << 20
	// maxServing is how many of the other end's requests may run at once.
	maxServing = 1024
)

// ErrClosed is wrapped by the error of every request that the end of the connection cut short.
var ErrClosed = errors.New("the plugin connection ended")

var errBacklog = errors.New("more than 32 MiB of messages were left unread")

// Stream is either end of the Connect stream.
type Stream interface {
	Send(*pb.Frame) error
	Recv() (*pb.Frame, error)
}

// Handler serves what the other end sends.
type Handler interface {
	// Request runs in a goroutine of its own.
	Request(ctx context.Context, method string, body codec.Raw) (any, error)
	// Notice is called for one notice at a time, in order.
	Notice(ctx context.Context, method string, body codec.Raw)
}

// Peer is one end of a connection. Sending never blocks.
type Peer struct {
	stream  Stream
	life    context.Context
	end     context.CancelCauseFunc
	outbox  *queue
	notices *queue
	crew    *crew.Crew

	mu      sync.Mutex
	lastID  uint64
	pending map[uint64]pending
	serving map[uint64]context.CancelFunc
}

type pending struct {
	ctx    context.Context
	answer chan *pb.Frame
}

type (
	// causeKey holds the id of the request of this peer's that a context serves.
	causeKey struct{ peer *Peer }
	// urgentKey marks a context that stems from a notice's handler.
	urgentKey struct{}
)

// NewPeer returns a peer that lives until ctx ends, the stream breaks or Close
// is called. Handlers' contexts carry the values of ctx.
func NewPeer(ctx context.Context, stream Stream) *Peer {
	life, end := context.WithCancelCause(ctx)
	return &Peer{
		stream: stream, life: life, end: end, outbox: newQueue(), notices: newQueue(), crew: crew.New(life),
		pending: map[uint64]pending{}, serving: map[uint64]context.CancelFunc{},
	}
}

// Start begins to exchange frames. The stream's owner closes it once Done.
func (p *Peer) Start(handler Handler) {
	go p.outbox.consume(p.life, func(frame *pb.Frame) {
		if err := p.stream.Send(frame); err != nil {
			p.Close(err)
		}
	})
	go p.notices.consume(p.life, func(frame *pb.Frame) {
		handler.Notice(context.WithValue(p.contextOf(frame), urgentKey{}, true), frame.GetMethod(), frame.GetBody())
	})
	go func() {
		for p.life.Err() == nil {
			frame, err := p.stream.Recv()
			if err != nil {
				p.Close(err)
				return
			}
			p.receive(handler, frame)
		}
	}()
}

// Close ends the connection for the given reason.
func (p *Peer) Close(reason error) { p.end(reason) }

// Done closes when the connection has ended.
func (p *Peer) Done() <-chan struct{} { return p.life.Done() }

// Err says why the connection ended, or is nil while it lasts.
func (p *Peer) Err() error {
	if p.life.Err() == nil {
		return nil
	}
	return fmt.Errorf("%w: %s", ErrClosed, context.Cause(p.life).Error())
}

// Request asks the other end and decodes its answer into result, unless that
// is nil. A refusal is a *tool.Error. The end of ctx cancels the request there too.
func (p *Peer) Request(ctx context.Context, method string, params, result any) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	frame, err := p.frame(ctx, pb.Frame_KIND_REQUEST, method, params)
	if err != nil {
		return err
	}
	frame.Urgent = ctx.Value(urgentKey{}) != nil
	if deadline, ok := ctx.Deadline(); ok {
		// Rounded up, so that this end's deadline, which knows its cause, comes first.
		frame.TimeoutMs = max(time.Until(deadline).Milliseconds(), 0) + deadlineSlackMs
	}
	answer := make(chan *pb.Frame, 1)
	p.mu.Lock()
	p.lastID++
	id := p.lastID
	p.pending[id] = pending{ctx, answer}
	p.mu.Unlock()
	defer func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		delete(p.pending, id)
	}()
	frame.Id = id
	p.send(frame)

	select {
	case reply := <-answer:
		return decodeAnswer(reply, result)
	case <-ctx.Done():
		p.send(&pb.Frame{Kind: pb.Frame_KIND_CANCEL, Id: id})
		return context.Cause(ctx)
	case <-p.life.Done():
		return p.Err()
	}
}

const deadlineSlackMs = 20

// Notify sends a notice that must not be lost: if the other end has fallen too
// far behind, the connection ends instead.
func (p *Peer) Notify(ctx context.Context, method string, params any) error {
	frame, err := p.frame(ctx, pb.Frame_KIND_NOTICE, method, params)
	if err == nil {
		p.send(frame)
	}
	return err
}

// Mention is Notify for a notice that nothing waits for. It keeps its order, and goes with the next frame or in 20 ms.
func (p *Peer) Mention(method string, params any) error {
	frame, err := p.frame(context.Background(), pb.Frame_KIND_NOTICE, method, params)
	if err == nil && !p.outbox.pushLazily(frame, maxBacklog) {
		p.Close(errBacklog)
	}
	return err
}

// Offer sends a notice unless the other end has fallen behind, and reports whether it did.
func (p *Peer) Offer(method string, params any) bool {
	frame, err := p.frame(p.life, pb.Frame_KIND_NOTICE, method, params)
	return err == nil && p.outbox.push(frame, offerBacklog)
}

// CatchUp waits until the notices received so far have been handled. Within a
// notice's handler it returns at once.
func (p *Peer) CatchUp(ctx context.Context) error {
	if ctx.Value(urgentKey{}) != nil {
		return nil
	}
	return p.await(ctx, p.notices.caughtUp())
}

func (p *Peer) await(ctx context.Context, done <-chan struct{}) error {
	if done == nil {
		return nil
	}
	select {
	case <-done:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-p.life.Done():
		return p.Err()
	}
}

func (p *Peer) frame(ctx context.Context, kind pb.Frame_Kind, method string, params any) (*pb.Frame, error) {
	body, err := encodeBody(params)
	if err != nil {
		return nil, err
	}
	cause, _ := ctx.Value(causeKey{p}).(uint64)
	return &pb.Frame{Kind: kind, Method: method, Body: body, Cause: cause}, nil
}

func (p *Peer) send(frame *pb.Frame) {
	if !p.outbox.push(frame, maxBacklog) {
		p.Close(errBacklog)
	}
}

func encodeBody(value any) ([]byte, error) {
	body, err := codec.Marshal(value)
	if err == nil && len(body) > MaxBody {
		err = tool.BadArgument.Errorf("A message of %d bytes exceeds the %d MiB that a plugin can exchange.", len(body), MaxBody>>20)
	}
	return body, err
}

func decodeAnswer(reply *pb.Frame, result any) error {
	if reply.GetKind() == pb.Frame_KIND_FAILURE {
		failure := new(tool.Error)
		if err := codec.Unmarshal(reply.GetBody(), failure); err != nil {
			return fmt.Errorf("reading a failure: %w", err)
		}
		return failure
	}
	if result == nil {
		return nil
	}
	return codec.Unmarshal(reply.GetBody(), result)
}
