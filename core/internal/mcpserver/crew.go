package mcpserver

import (
	"context"
	"sync"
	"sync/atomic"
)

// crew runs each call on a goroutine of its own, and keeps the last one that finished for the next call:
// a new goroutine would spend a third of a small call on growing its stack.
type crew struct {
	running sync.WaitGroup
	next    chan func()
	spare   atomic.Bool
}

// run starts work at once. The spare goroutine ends with ctx.
func (c *crew) run(ctx context.Context, work func()) {
	c.running.Add(1)
	select {
	case c.next <- work:
	default:
		go c.serve(ctx, work)
	}
}

func (c *crew) serve(ctx context.Context, work func()) {
	for {
		work()
		c.running.Done()
		if c.spare.Swap(true) {
			return
		}
		select {
		case work = <-c.next:
			c.spare.Store(false)
		case <-ctx.Done():
			return
		}
	}
}
