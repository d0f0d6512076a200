package devtools

import (
	"context"
	"strconv"
	"sync"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
)

// subscriptionDepth is how many events a subscriber may fall behind before it loses the newest.
const subscriptionDepth = 1024

// Session addresses one target. Pass it to cdp.Call.
type Session struct {
	conn *Conn
	id   target.SessionID
}

var _ cdp.Session = (*Session)(nil)

// Session addresses an attached target, or with "" the other end itself.
func (c *Conn) Session(id target.SessionID) *Session { return &Session{c, id} }

// ID is the protocol's session id.
func (s *Session) ID() target.SessionID { return s.id }

// Conn is the connection that the session travels on.
func (s *Session) Conn() *Conn { return s.conn }

// Pending is a command that was sent and not yet waited for.
type Pending struct {
	session *Session
	id      int64
	method  string
	done    chan struct{}
	result  codec.Raw
	err     error
}

// Call sends a command and decodes its result into result, which may be nil.
// Under a context that has ended, nothing is sent.
func (s *Session) Call(ctx context.Context, method string, params, result any) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return s.Start(method, params).Wait(ctx, result)
}

// Start sends a command without waiting, so that several share one round trip.
// Commands leave in the order in which they were started.
func (s *Session) Start(method string, params any) *Pending {
	command := &Pending{session: s, method: method, done: make(chan struct{})}
	body := []byte("{}")
	if params != nil {
		var err error
		if body, err = codec.Marshal(params); err != nil {
			command.settle(nil, err)
			return command
		}
	}
	message := make([]byte, 0, len(body)+len(method)+len(s.id)+64)
	message = codec.AppendQuote(append(message, `{"method":`...), method)
	if s.id != "" {
		message = codec.AppendQuote(append(message, `,"sessionId":`...), s.id)
	}
	message = append(append(append(message, `,"params":`...), body...), `,"id":`...)

	c := s.conn
	if err := c.Err(); err != nil {
		command.settle(nil, err)
		return command
	}
	c.mu.Lock()
	c.lastID++
	command.id = c.lastID
	c.pending[command.id] = command
	c.outbox = append(c.outbox, append(strconv.AppendInt(message, command.id, 10), '}'))
	c.mu.Unlock()
	select {
	case c.wake <- struct{}{}:
	default:
	}
	return command
}

// Send sends a command whose outcome does not matter.
func (s *Session) Send(method string, params any) { s.conn.take(s.Start(method, params).id) }

// Abandon fails the session's pending commands with cause, for when no reply can come.
func (s *Session) Abandon(cause error) {
	s.conn.mu.Lock()
	defer s.conn.mu.Unlock()
	for id, command := range s.conn.pending {
		if command.session.id == s.id {
			delete(s.conn.pending, id)
			command.settle(nil, cause)
		}
	}
}

func (p *Pending) settle(result codec.Raw, err error) {
	p.result, p.err = result, err
	close(p.done)
}

// Done is closed when the reply has come.
func (p *Pending) Done() <-chan struct{} { return p.done }

// Answered reports whether the reply has come.
func (p *Pending) Answered() bool {
	select {
	case <-p.done:
		return true
	default:
		return false
	}
}

// Wait decodes the reply into result, which may be nil. When ctx ends first it returns the
// context's cause; the command may be waited for again.
func (p *Pending) Wait(ctx context.Context, result any) error {
	var cause error
	select {
	case <-p.done:
	case <-ctx.Done():
		cause = context.Cause(ctx)
	case <-p.session.conn.Done():
		cause = p.session.conn.Err()
	}
	select {
	case <-p.done: // A reply that came wins over an end that came with it.
	default:
		return cause
	}
	if p.err != nil || result == nil || len(p.result) == 0 {
		return p.err
	}
	return codec.Unmarshal(p.result, result)
}

// Listen is [Conn.Listen] for this session's events alone.
func (s *Session) Listen(listener func(Event)) (stop func()) {
	return s.conn.Listen(func(event Event) {
		if event.SessionID == s.id {
			listener(event)
		}
	})
}

// Subscribe buffers one kind of event for a reader that may block. The channel is closed
// by cancel, or when the connection ends.
func (s *Session) Subscribe(method string) (events <-chan codec.Raw, cancel func()) {
	var mu sync.Mutex
	queue, open := make(chan codec.Raw, subscriptionDepth), true
	stop := s.Listen(func(event Event) {
		mu.Lock()
		defer mu.Unlock()
		if open && event.Method == method && len(queue) < cap(queue) {
			queue <- event.Params
		}
	})
	end := sync.OnceFunc(func() {
		stop()
		mu.Lock()
		defer mu.Unlock()
		open = false
		close(queue)
	})
	unwatch := context.AfterFunc(s.conn.life, end)
	return queue, func() {
		unwatch()
		end()
	}
}
