package session

import (
	"context"
	"slices"
	"sync"
)

// queue runs actions one at a time, in order of arrival.
type queue struct {
	mu sync.Mutex
	// waiting holds a channel per action. That of the first is closed.
	waiting []chan struct{}
}

// enter takes a place, calls queued, and waits for the turn. The caller must call leave.
func (q *queue) enter(ctx context.Context, queued func()) (leave func(), err error) {
	turn := make(chan struct{})
	q.mu.Lock()
	if q.waiting = append(q.waiting, turn); len(q.waiting) == 1 {
		close(turn)
	}
	q.mu.Unlock()
	if queued != nil {
		queued()
	}
	leave = func() {
		q.mu.Lock()
		defer q.mu.Unlock()
		at := slices.Index(q.waiting, turn)
		if q.waiting = slices.Delete(q.waiting, at, at+1); at == 0 && len(q.waiting) > 0 {
			close(q.waiting[0])
		}
	}
	select {
	case <-turn:
	case <-ctx.Done():
	}
	if ctx.Err() != nil {
		leave()
		return nil, context.Cause(ctx)
	}
	return leave, nil
}
