package surface

import (
	"context"
	_ "embed"
	"time"
)

// WakeModule is the agent module that Wake needs.
//
//go:embed js/wake.js
var WakeModule string

// restTime bounds the wait for the agent to end a Wake.
const restTime = 150 * time.Millisecond

// Wake has a page that is not on screen draw frames until rest is called. One that was never
// shown draws only what changes, unless somebody records it; one that was hidden needs the agent.
func (s *Surface) Wake(ctx context.Context) (rest func()) {
	cdp, agent := s.CDP(), s.Tree().Agent()
	contents := map[string]int{"id": s.Placement().ContentsID}
	if agent != nil {
		_ = agent.Call(ctx, "frames.wake", contents, nil) // A failure shows in what waits for a frame.
	}
	cdp.Send("Page.startScreencast", map[string]any{"format": "jpeg", "quality": 0, "maxWidth": 16, "maxHeight": 16})
	return func() {
		cdp.Send("Page.stopScreencast", nil)
		if agent != nil {
			ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), restTime)
			defer cancel()
			_ = agent.Call(ctx, "frames.rest", contents, nil) // It is carried out even if the reply is late.
		}
	}
}
