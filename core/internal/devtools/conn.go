package devtools

import (
	"context"
	"errors"
	"sync"

	"github.com/chromedp/cdproto/target"

	"github.com/electron-stagewright/stagewright-go/core/internal/listeners"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// ErrDetached fails the pending commands of a target that went away.
var ErrDetached = errors.New("the target was closed")

// Error is the other side's refusal of a command.
type Error struct {
	Method  string    `json:"-"`
	Code    int       `json:"code"`
	Message string    `json:"message"`
	Data    codec.Raw `json:"data"`
}

func (e *Error) Error() string { return e.Method + ": " + e.Message }

// Event is a notification. Its Params may be kept.
type Event struct {
	SessionID target.SessionID `json:"sessionId"`
	Method    string           `json:"method"`
	Params    codec.Raw        `json:"params"`
}

// Decode reads the event's parameters into v.
func (e Event) Decode(v any) error { return codec.Unmarshal(e.Params, v) }

// Conn is one connection, shared by the sessions of all targets.
type Conn struct {
	transport Transport
	life      context.Context
	end       context.CancelCauseFunc
	wake      chan struct{}
	listeners listeners.List[func(Event)]

	mu      sync.Mutex
	lastID  int64
	pending map[int64]*Pending
	outbox  [][]byte
}

// NewConn serves the transport until it fails or Close is called.
// The given listeners hear the very first event.
func NewConn(transport Transport, first ...func(Event)) *Conn {
	c := &Conn{transport: transport, wake: make(chan struct{}, 1), pending: map[int64]*Pending{}}
	c.life, c.end = context.WithCancelCause(context.Background())
	for _, listener := range first {
		c.Listen(listener)
	}
	go c.read()
	go c.write()
	return c
}

// Done is closed when the connection has ended.
func (c *Conn) Done() <-chan struct{} { return c.life.Done() }

// Err is nil, or CDP_DISCONNECTED once the connection has ended.
func (c *Conn) Err() error { return context.Cause(c.life) }

// Close ends the connection and fails all pending commands.
func (c *Conn) Close() { c.fail(errors.New("closed by the server")) }

func (c *Conn) fail(cause error) {
	c.end(tool.CDPDisconnected.Errorf("The connection to the app ended: %v.", cause))
	_ = c.transport.Close()
}

// Listen calls listener for each event of every session, in order, and before any later reply
// is delivered. It runs on the connection's reader: it must not block or wait for a command,
// though it may Start or Send one.
func (c *Conn) Listen(listener func(Event)) (stop func()) { return c.listeners.Add(listener) }

// write runs apart from callers so that a full pipe never holds one past its deadline.
// Commands started together leave in one write.
func (c *Conn) write() {
	for {
		select {
		case <-c.wake:
		case <-c.Done():
			return
		}
		c.mu.Lock()
		messages := c.outbox
		c.outbox = nil
		c.mu.Unlock()
		if err := c.transport.Write(messages...); err != nil {
			c.fail(err)
			return
		}
	}
}

func (c *Conn) read() {
	for {
		data, err := c.transport.Read()
		if err != nil {
			c.fail(err)
			return
		}
		c.deliver(data)
	}
}

func (c *Conn) deliver(data []byte) {
	var message struct {
		Event
		ID     int64     `json:"id"`
		Result codec.Raw `json:"result"`
		Error  *Error    `json:"error"`
	}
	// A message that cannot be read, such as one nested too deep, fails its own command alone.
	err := codec.Unmarshal(data, &message)
	if message.ID == 0 {
		if err == nil && message.Method != "" {
			c.announce(message.Event)
		}
		return
	}
	command := c.take(message.ID)
	if command == nil {
		return
	}
	if err == nil && message.Error != nil {
		message.Error.Method = command.method
		err = message.Error
	}
	command.settle(message.Result, err)
}

func (c *Conn) announce(event Event) {
	for listener := range c.listeners.All() {
		listener(event)
	}
	if event.Method != "Target.detachedFromTarget" {
		return
	}
	// Chromium never answers what a detached target left unanswered.
	var gone Event
	if event.Decode(&gone) != nil || gone.SessionID == "" {
		return
	}
	c.Session(gone.SessionID).Abandon(ErrDetached)
}

func (c *Conn) take(id int64) *Pending {
	c.mu.Lock()
	defer c.mu.Unlock()
	command := c.pending[id]
	delete(c.pending, id)
	return command
}
