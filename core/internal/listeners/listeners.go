// Package listeners keeps a list of callbacks that may change while it is being called.
// It imports nothing of the project.
package listeners

import (
	"iter"
	"slices"
	"sync"
)

// List holds callbacks in the order of their adding. The zero value is empty.
type List[F any] struct {
	mu  sync.Mutex
	all []*F // Replaced, never changed in place, so that it can be ranged over unlocked.
}

// Add appends a callback.
func (l *List[F]) Add(callback F) (remove func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.all = append(slices.Clip(l.all), &callback)
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.all = slices.DeleteFunc(slices.Clone(l.all), func(other *F) bool { return other == &callback })
	}
}

// All yields the callbacks that were there when it began.
func (l *List[F]) All() iter.Seq[F] {
	return func(yield func(F) bool) {
		for _, callback := range l.now() {
			if !yield(*callback) {
				return
			}
		}
	}
}

// Empty reports whether there are no callbacks.
func (l *List[F]) Empty() bool { return len(l.now()) == 0 }

func (l *List[F]) now() []*F {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.all
}
