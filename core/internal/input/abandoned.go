package input

import (
	"context"
	"sync"
	"time"

	"github.com/electron-stagewright/stagewright-go/core/internal/devtools"
	"github.com/electron-stagewright/stagewright-go/core/internal/surface"
)

// abandoned maps a window's surface to the last event of a call that gave up, until the page has taken it.
var abandoned sync.Map

// abandon keeps the guards up until the events of a call that gave up have come and been swallowed.
func (s *spot) abandon(last *devtools.Pending) {
	window := s.found.Surface.Root()
	abandoned.Store(window, last)
	go func() {
		ctx, cancel := context.WithTimeout(context.Background(), longestGuard)
		defer cancel()
		_ = last.Wait(ctx, nil) // However it ends, the guards are no longer needed.
		s.standDown()
		abandoned.CompareAndDelete(window, last)
	}()
}

// awaitAbandoned holds an action back while such events are under way. A page that wakes up may run
// the action's script before them, and the new guard would take the place of the one that swallows them.
func awaitAbandoned(ctx context.Context, on *surface.Surface, deadline time.Time) {
	stored, _ := abandoned.Load(on.Root())
	if last, found := stored.(*devtools.Pending); found {
		ctx, cancel := context.WithTimeout(ctx, max(time.Until(deadline), handlingTime))
		defer cancel()
		_ = last.Wait(ctx, nil) // A page that is still busy is the action's to report.
	}
}
