package dispatch

import "context"

// Guard sees each call once its arguments are valid. An error takes the call's place.
type Guard func(ctx context.Context, call *Call) error

// Observer sees each finished call, refused and nested ones too, before its reply is sent. It must not block.
type Observer func(call *Call)

// Guard adds a guard, after those already there.
func (d *Dispatcher) Guard(guard Guard) (remove func()) { return d.guards.Add(guard) }

// Observe adds an observer, for which calls make notes.
func (d *Dispatcher) Observe(observer Observer) (remove func()) { return d.observers.Add(observer) }
