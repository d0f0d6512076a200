package session

import (
	"context"
	"time"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

const tickTime = 130 * time.Millisecond

// Ticking reports a call's progress until stop is called: the time that it has
// taken out of total, or steps when total is 0.
func Ticking(ctx context.Context, total time.Duration, message string) (stop func()) {
	if !tool.WantsProgress(ctx) {
		return func() {}
	}
	ctx, cancel := context.WithCancel(ctx)
	began := time.Now()
	first := time.AfterFunc(tickTime, func() { // Most calls end sooner, and need no goroutine.
		for step := 1; ctx.Err() == nil; step++ {
			done := float64(step)
			if total > 0 {
				done = float64(min(time.Since(began), total).Milliseconds())
			}
			tool.Progress(ctx, done, float64(total.Milliseconds()), message)
			select {
			case <-ctx.Done():
			case <-time.After(tickTime):
			}
		}
	})
	return func() {
		first.Stop()
		cancel()
	}
}
