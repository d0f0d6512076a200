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

// Record has a page that was never shown draw frames until stop is called. Otherwise it draws only what changes.
func (s *Surface) Record() (stop func()) {
	cdp := s.CDP()
	cdp.Send("Page.startScreencast", map[string]any{"format": "jpeg", "quality": 0, "maxWidth": 16, "maxHeight": 16})
	return func() { cdp.Send("Page.stopScreencast", nil) }
}

// Wake is Record for any page that is not on screen. One that was hidden needs the agent too.
func (s *Surface) Wake(ctx context.Context) (rest func()) {
	agent := s.Tree().Agent()
	if agent == nil {
		return s.Record()
	}
	contents := map[string]int{"id": s.Placement().ContentsID}
	_ = agent.Call(ctx, "frames.wake", contents, nil) // A failure shows in what waits for a frame.
	stop := s.Record()
	return func() {
		stop()
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), restTime)
		defer cancel()
		_ = agent.Call(ctx, "frames.rest", contents, nil) // It is carried out even if the reply is late.
	}
}
