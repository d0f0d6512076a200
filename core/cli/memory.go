package cli

import (
	"io"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	// restTime is how long after its last reply the server counts as idle.
	restTime = 500 * time.Millisecond
	// smallHeap is not worth the page faults that giving it back would cost the next call.
	smallHeap = 12 << 20
)

// spareTheStart puts off collecting the garbage of checking manifests, which would add a quarter to the server's start.
func spareTheStart() {
	usual := debug.SetGCPercent(400)
	time.AfterFunc(restTime, func() {
		debug.SetGCPercent(usual)
		debug.FreeOSMemory()
	})
}

// thrifty gives memory back when replies pause. Go alone keeps what a large snapshot took for minutes.
type thrifty struct {
	io.Writer
	idle *time.Timer
}

func newThrifty(replies io.Writer) thrifty { return thrifty{replies, time.AfterFunc(restTime, shrink)} }

func (t thrifty) Write(reply []byte) (int, error) {
	defer t.idle.Reset(restTime)
	return t.Writer.Write(reply)
}

func shrink() {
	heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/free:bytes"}}
	if metrics.Read(heap); heap[0].Value.Uint64()+heap[1].Value.Uint64() > smallHeap {
		debug.FreeOSMemory()
	}
}
