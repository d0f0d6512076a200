package protocol

import (
	"context"
	"fmt"
	"time"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/protocol/pb"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

func (p *Peer) receive(handler Handler, frame *pb.Frame) {
	switch frame.GetKind() {
	case pb.Frame_KIND_REQUEST:
		p.serve(handler, frame)
	case pb.Frame_KIND_NOTICE:
		if !p.notices.push(frame, maxBacklog) {
			p.Close(errBacklog)
		}
	case pb.Frame_KIND_CANCEL:
		p.mu.Lock()
		cancel := p.serving[frame.GetId()]
		p.mu.Unlock()
		if cancel != nil {
			cancel()
		}
	case pb.Frame_KIND_RESULT, pb.Frame_KIND_FAILURE:
		p.mu.Lock()
		answer := p.pending[frame.GetId()].answer
		p.mu.Unlock()
		select {
		case answer <- frame:
		default: // Nobody waits any longer, or it is a second answer.
		}
	case pb.Frame_KIND_UNSPECIFIED:
	}
}

// contextOf gives a frame the values of the request that caused it, but not
// its cancellation: the other end may be undoing what a cancelled call did.
func (p *Peer) contextOf(frame *pb.Frame) context.Context {
	p.mu.Lock()
	defer p.mu.Unlock()
	if cause, ok := p.pending[frame.GetCause()]; ok {
		return causedContext{p.life, context.WithoutCancel(cause.ctx)}
	}
	return p.life
}

// causedContext ends with the peer and has the values of a request.
type causedContext struct {
	context.Context
	cause context.Context
}

func (c causedContext) Value(key any) any {
	if value := c.cause.Value(key); value != nil {
		return value
	}
	return c.Context.Value(key)
}

func (p *Peer) serve(handler Handler, frame *pb.Frame) {
	id := frame.GetId()
	ctx, cancel := context.WithCancel(context.WithValue(p.contextOf(frame), causeKey{p}, id))
	var earlier <-chan struct{}
	if frame.GetUrgent() {
		ctx = context.WithValue(ctx, urgentKey{}, true)
	} else {
		earlier = p.notices.caughtUp()
	}

	p.mu.Lock()
	refused := len(p.serving) >= maxServing || p.serving[id] != nil
	if !refused {
		p.serving[id] = cancel
	}
	p.mu.Unlock()
	if refused {
		cancel()
		p.answer(id, nil, fmt.Errorf("a request needs an id of its own, and at most %d may run at once", maxServing))
		return
	}

	p.crew.Go(func() {
		defer cancel()
		result, err := p.run(ctx, handler, frame, earlier)
		p.mu.Lock()
		delete(p.serving, id)
		p.mu.Unlock()
		p.answer(id, result, err)
	})
}

func (p *Peer) run(ctx context.Context, handler Handler, frame *pb.Frame, earlier <-chan struct{}) (result any, err error) {
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("panic in %s: %v", frame.GetMethod(), value)
		}
	}()
	if ms := frame.GetTimeoutMs(); ms > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Duration(ms)*time.Millisecond)
		defer cancel()
	}
	if err := p.await(ctx, earlier); err != nil {
		return nil, err
	}
	return handler.Request(ctx, frame.GetMethod(), frame.GetBody())
}

func (p *Peer) answer(id uint64, result any, err error) {
	frame := &pb.Frame{Kind: pb.Frame_KIND_RESULT, Id: id}
	if err == nil {
		frame.Body, err = encodeBody(result)
	}
	if err != nil {
		frame.Kind = pb.Frame_KIND_FAILURE
		if frame.Body, err = encodeBody(tool.AsError(err)); err != nil {
			frame.Body, _ = encodeBody(tool.AsError(err)) // Plain text always encodes.
		}
	}
	p.send(frame)
}

// Handle decodes the body of a request for a typed handler.
func Handle[P, R any](ctx context.Context, body codec.Raw, run func(context.Context, P) (R, error)) (any, error) {
	var params P
	if len(body) > 0 {
		if err := codec.Unmarshal(body, &params); err != nil {
			return nil, tool.BadArgument.Errorf("The body of a plugin request cannot be read: %v", err)
		}
	}
	return run(ctx, params)
}
