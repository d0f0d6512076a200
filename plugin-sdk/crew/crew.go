// Package crew runs requests side by side, for the server and its plugins. It imports nothing of the project.
package crew

import (
	"context"
	"sync/atomic"
)

// Crew gives each job a goroutine of its own, and keeps one that has finished for the next job:
// a new goroutine spends longer on growing its stack than on decoding a small request.
type Crew struct {
	life  context.Context
	next  chan func()
	spare atomic.Bool
}

// New returns a crew whose spare goroutine ends with ctx.
func New(ctx context.Context) *Crew { return &Crew{life: ctx, next: make(chan func())} }

// Go starts a job at once.
func (c *Crew) Go(job func()) {
	select {
	case c.next <- job:
	default:
		go c.serve(job)
	}
}

func (c *Crew) serve(job func()) {
	for job(); !c.spare.Swap(true); job() {
		select {
		case job = <-c.next:
			c.spare.Store(false)
		case <-c.life.Done():
			return
		}
	}
}
