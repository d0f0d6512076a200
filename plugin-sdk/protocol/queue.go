package protocol

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/protocol/pb"
)

// frameOverhead makes a flood of empty frames count against a queue's limit.
const frameOverhead = 256

// laziness lets a run of calls share one wake-up of the plugin that observes them.
const laziness = 20 * time.Millisecond

// queue holds frames for one consumer and knows how far behind that is.
type queue struct {
	mu      sync.Mutex
	frames  []*pb.Frame
	bytes   int
	pushed  uint64
	handled uint64
	// waiting holds, under a count of frames, a channel to close once that many are handled.
	waiting map[uint64]chan struct{}
	wake    chan struct{}
	dozing  atomic.Bool
}

func newQueue() *queue {
	return &queue{waiting: map[uint64]chan struct{}{}, wake: make(chan struct{}, 1)}
}

// push adds a frame unless more than limit bytes wait already.
func (q *queue) push(frame *pb.Frame, limit int) bool {
	defer q.rouse()
	return q.add(frame, limit)
}

// pushLazily is push, but the frame waits for the next one that is pushed, or for laziness at most.
func (q *queue) pushLazily(frame *pb.Frame, limit int) bool {
	added := q.add(frame, limit)
	if !q.dozing.Swap(true) {
		time.AfterFunc(laziness, func() {
			q.dozing.Store(false)
			q.rouse()
		})
	}
	return added
}

func (q *queue) add(frame *pb.Frame, limit int) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.bytes > limit {
		return false
	}
	q.frames = append(q.frames, frame)
	q.bytes += weight(frame)
	q.pushed++
	return true
}

func (q *queue) rouse() {
	select {
	case q.wake <- struct{}{}:
	default:
	}
}

// caughtUp returns a channel that closes when every frame pushed so far is
// handled, or nil if they are.
func (q *queue) caughtUp() <-chan struct{} {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.handled == q.pushed {
		return nil
	}
	if q.waiting[q.pushed] == nil {
		q.waiting[q.pushed] = make(chan struct{})
	}
	return q.waiting[q.pushed]
}

// consume hands each frame to handle, in order, until ctx ends.
func (q *queue) consume(ctx context.Context, handle func(*pb.Frame)) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-q.wake:
		}
		q.mu.Lock()
		frames := q.frames
		q.frames = nil
		q.mu.Unlock()
		for i, frame := range frames {
			if ctx.Err() != nil {
				return
			}
			handle(frame)
			q.finish(frame)
			frames[i] = nil
		}
	}
}

func (q *queue) finish(frame *pb.Frame) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.bytes -= weight(frame)
	q.handled++
	if done := q.waiting[q.handled]; done != nil {
		close(done)
		delete(q.waiting, q.handled)
	}
}

func weight(frame *pb.Frame) int {
	return len(frame.GetBody()) + len(frame.GetMethod()) + frameOverhead
}
