package session

import (
	"context"
	"time"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// Ticking reports a call's progress until stop is called: the time that it has
// taken out of total, or steps when total is 0.
func Ticking(ctx context.Context, total time.Duration, message string) (stop func()) {
	if !tool.WantsProgress(ctx) {
		return func() {}
	}
	ctx, stop = context.WithCancel(ctx)
	go func() {
		began, ticks := time.Now(), time.NewTicker(130*time.Millisecond)
		defer ticks.Stop()
		for step := 1; ; step++ {
			select {
			case <-ctx.Done():
				return
			case <-ticks.C:
			}
			done := float64(step)
			if total > 0 {
				done = float64(min(time.Since(began), total).Milliseconds())
			}
			tool.Progress(ctx, done, float64(total.Milliseconds()), message)
		}
	}()
	return stop
}
