package dispatch

import (
	"context"
	"maps"
	"sync"
	"time"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// Session is what a reply needs from the session that its call used.
type Session interface {
	ID() string
	// TakeEffects returns, once, what the app has done since the last reply.
	TakeEffects() []any
}

// Image is a picture that goes to the model beside a reply.
type Image struct {
	MIME string
	Data []byte
}

// Call is one call on its way through the dispatcher. A handler reaches it with [From].
// Its methods do nothing on nil, so code that runs outside a call needs no check.
type Call struct {
	ID uint64
	// Parent is the batch, dialect or plugin call that made this one, or nil.
	Parent *Call
	Tool   string
	// Args are as the caller sent them.
	Args    codec.Raw
	Started time.Time
	// Observed says that an observer listens, so that notes are worth making.
	Observed bool

	// These are set when the call has finished. Result is what the handler returned.
	Finished time.Time
	Result   any
	Err      *tool.Error
	Reply    Reply

	depth int
	turn  *turn

	mu      sync.Mutex
	session Session
	fields  map[string]any
	notes   map[string]any
	images  []Image
	effects []any
	relays  bool
}

type callKey struct{}

// From returns the call that ctx belongs to, or nil.
func From(ctx context.Context) *Call {
	call, _ := ctx.Value(callKey{}).(*Call)
	return call
}

func (c *Call) update(change func()) {
	if c != nil {
		c.mu.Lock()
		defer c.mu.Unlock()
		change()
	}
}

// Use names the call's session, whose id goes into _meta and whose effects ride on the reply.
func (c *Call) Use(session Session) { c.update(func() { c.session = session }) }

// SessionID is the id of the session that the call used, or "".
func (c *Call) SessionID() (id string) {
	c.update(func() {
		if c.session != nil {
			id = c.session.ID()
		}
	})
	return id
}

// Add puts a field beside those of the result, if the call succeeds. The result must not have it too.
func (c *Call) Add(field string, value any) { c.update(func() { set(&c.fields, field, value) }) }

// Note tells observers something that the caller is not told.
func (c *Call) Note(key string, value any) { c.update(func() { set(&c.notes, key, value) }) }

// Notes returns a copy of what was noted.
func (c *Call) Notes() (notes map[string]any) {
	c.update(func() { notes = maps.Clone(c.notes) })
	return notes
}

// Attach sends pictures with the reply.
func (c *Call) Attach(images ...Image) { c.update(func() { c.images = append(c.images, images...) }) }

// Relay says that the call passes the replies of its nested calls on to its caller.
// Otherwise their effects are repeated on its own reply, or they would be lost.
func (c *Call) Relay() { c.update(func() { c.relays = true }) }

// Repeat puts the effects of a nested call whose reply is not passed on onto this call's reply.
func (c *Call) Repeat(effects []any) { c.update(func() { c.effects = append(c.effects, effects...) }) }

// Queued lets the action that arrived next go ahead. An action calls it once it has
// its place in its session's queue; at the latest it happens when the call ends.
func (c *Call) Queued() {
	if c != nil && c.turn != nil {
		c.turn.pass()
	}
}

func set(m *map[string]any, key string, value any) {
	if *m == nil {
		*m = map[string]any{}
	}
	(*m)[key] = value
}
