package tools

import (
	"context"
	"time"

	"github.com/electron-stagewright/stagewright-go/core/internal/page"
	"github.com/electron-stagewright/stagewright-go/core/internal/session"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

type sleepArgs struct {
	MS        int `json:"ms" required:"true" min:"0"`
	inSession `json:",inline"`
}

type slept struct {
	MS int `json:"waited_ms"`
}

type waitArgs struct {
	page.Target `json:",inline"`
	waiting     `json:",inline"`
}

type presenceArgs struct {
	waitArgs `json:",inline"`
	State    page.Presence `json:"state" enum:"attached,visible,hidden,detached" default:"visible"`
}

type stateWaitArgs struct {
	waitArgs `json:",inline"`
	State    page.WantedState `json:"state"`
	Load     string           `json:"load" enum:"domcontentloaded,load,networkidle"`
}

type eventArgs struct {
	waitArgs  `json:",inline"`
	EventName string `json:"eventName" required:"true" min:"1"`
}

// reached is a wait that ended in the state that it was for.
type reached[S any] struct {
	Holds        bool `json:"matched"`
	State        S    `json:"state,omitzero"`
	page.Matched `json:",inline"`
}

type eventFired struct {
	Fired bool   `json:"fired"`
	Event string `json:"event"`
}

func waitTools(k *Kit) []tool.Tool {
	return []tool.Tool{
		onSession(k, "electron_wait", "Sleep. Prefer wait_for_* and expect_*, which end on change.", tool.Query,
			func(ctx context.Context, _ *session.Session, a sleepArgs) (slept, error) {
				ms := min(a.MS, 60_000)
				return slept{ms}, sleep(ctx, time.Duration(ms)*time.Millisecond)
			}),
		wait(k, "electron_wait_for_selector", "Wait until an element appears or goes.",
			func(ctx context.Context, p *page.Page, a presenceArgs) (reached[page.Presence], error) {
				matched, err := p.WaitFor(ctx, a.Target, a.State, a.timeout())
				return reached[page.Presence]{true, a.State, matched}, err
			}),
		wait(k, "electron_wait_for_state", "Wait until an element has all the given flags, or the page reaches a load stage.",
			func(ctx context.Context, p *page.Page, a stateWaitArgs) (reached[*page.State], error) {
				if a.Load == "" {
					state, matched, err := p.WaitForState(ctx, a.Target, a.State, a.timeout())
					return reached[*page.State]{true, state, matched}, err
				}
				if a.Given() || a.State != (page.WantedState{}) {
					return reached[*page.State]{}, tool.BadArgument.Errorf("load is about the page: give it without ref, selector and state.")
				}
				return reached[*page.State]{Holds: true}, p.WaitForLoad(ctx, a.Load, a.timeout())
			}),
		wait(k, "electron_wait_for_event", "Wait for the next DOM event on an element or the document.",
			func(ctx context.Context, p *page.Page, a eventArgs) (eventFired, error) {
				return eventFired{true, a.EventName}, p.WaitForEvent(ctx, a.Target, a.EventName, a.timeout())
			}),
	}
}

func sleep(ctx context.Context, total time.Duration) error {
	defer session.Ticking(ctx, total, "")()
	select {
	case <-time.After(total):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
