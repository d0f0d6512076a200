package dispatch

import (
	"context"
	"slices"
	"sync"
)

// Guard sees each call once its arguments are valid. An error takes the call's place.
type Guard func(ctx context.Context, call *Call) error

// Observer sees each finished call, refused and nested ones too, before its reply is sent. It must not block.
type Observer func(call *Call)

// Guard adds a guard, after those already there.
func (d *Dispatcher) Guard(guard Guard) (remove func()) { return d.guards.add(guard) }

// Observe adds an observer, for which calls make notes.
func (d *Dispatcher) Observe(observer Observer) (remove func()) { return d.observers.add(observer) }

// subscribers is a list that can change while calls range over it.
type subscribers[F any] struct {
	mu  sync.Mutex
	all []*F
}

func (s *subscribers[F]) add(f F) (remove func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.all = append(slices.Clip(s.all), &f)
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.all = slices.DeleteFunc(slices.Clone(s.all), func(other *F) bool { return other == &f })
	}
}

func (s *subscribers[F]) list() []*F {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.all
}

func (s *subscribers[F]) any() bool { return len(s.list()) > 0 }
