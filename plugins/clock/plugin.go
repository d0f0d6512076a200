// Package clock fakes time in an app's pages: dates, timers, animation frames and performance.now.
// It keeps one setting per session, from which every document, present or future, derives its time.
//
// It imports only the SDK. The page's half is the host's built-in hook for [sdk.Clock].
package clock

import (
	"context"
	"sync"

	sdk "github.com/electron-stagewright/stagewright-go/plugin-sdk"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

var (
	unsupported  = tool.Code{Name: "UNSUPPORTED", HTTP: 409, Hint: "Use a session that reaches the app's pages, such as one from electron_launch."}
	notInstalled = tool.Code{Name: "NOT_INSTALLED", HTTP: 409, Hint: "Call clock_install first."}
)

type plugin struct {
	clocks sync.Map // session id → *clock
}

// New returns the plugin.
func New() sdk.Plugin {
	p := &plugin{}
	return sdk.Plugin{
		Name:         "clock",
		Version:      "0.1.4",
		Codes:        []tool.Code{unsupported, notInstalled},
		Unsupported:  unsupported,
		Needs:        sdk.Needs{Capabilities: []sdk.Capability{sdk.Clock}},
		SessionEnded: func(_ context.Context, end sdk.SessionEnd) { p.clocks.Delete(end.SessionID) },
		Tools: []tool.Tool{
			tool.New("install", "Fake dates and timers in every page, starting at time and ticking on. "+
				"Timers set earlier stay real: reload to bring them under the clock.", tool.Action, p.install),
			tool.New("set_time", "Set the fake time and hold it there. No timer fires.", tool.Action, p.setTime),
			tool.New("set_system_time", "Set the fake time and let it tick on. No timer fires for the gap.", tool.Action, p.setSystemTime),
			tool.New("advance", "Jump ahead, as after sleep: each due timer fires at most once.", tool.Action, p.advance),
			tool.New("run_for", "Step through a span, firing intervals and chained timers each time they are due.", tool.Action, p.runFor),
			tool.New("pause", "Jump ahead to time, firing due timers once, and hold there.", tool.Action, p.pause),
			tool.New("resume", "Let the fake time tick at real speed.", tool.Action, p.resume),
			tool.New("status", "Tell whether the clock is installed, and its last mode and time.", tool.Query, p.status),
		},
	}
}

type timeArgs struct {
	sdk.InSession
	Time moment `json:"time" required:"true" doc:"Epoch ms or a date string."`
}

type spanArgs struct {
	sdk.InSession
	Ms int64 `json:"ms" required:"true" min:"0" max:"8640000000000000"`
}

type installArgs struct {
	sdk.InSession
	Time moment `json:"time" doc:"Epoch ms or a date string. Default: now."`
}

type (
	state struct {
		Installed bool   `json:"installed"`
		Mode      string `json:"mode,omitzero" enum:"installed,fixed,system,paused,running"`
		Time      moment `json:"time,omitzero" doc:"The argument of the call that set the mode, not a live reading."`
	}
	fixed struct {
		Fixed moment `json:"fixed"`
	}
	systemTime struct {
		SystemTime moment `json:"systemTime"`
	}
	advanced struct {
		AdvancedMs int64 `json:"advancedMs"`
	}
	ran struct {
		RanForMs int64 `json:"ranForMs"`
	}
	paused struct {
		PausedAt moment `json:"pausedAt"`
	}
	resumed struct {
		Resumed bool `json:"resumed"`
	}
)

func (p *plugin) install(ctx context.Context, a installArgs) (state, error) {
	return state{Installed: true, Time: a.Time}, p.with(ctx, a.InSession, func(c *clock) error { return c.install(ctx, a.Time) })
}

func (p *plugin) setTime(ctx context.Context, a timeArgs) (fixed, error) {
	return fixed{a.Time}, p.withInstalled(ctx, a.InSession, func(c *clock) error { return c.set(ctx, a.Time, "fixed") })
}

func (p *plugin) setSystemTime(ctx context.Context, a timeArgs) (systemTime, error) {
	return systemTime{a.Time}, p.withInstalled(ctx, a.InSession, func(c *clock) error { return c.set(ctx, a.Time, "system") })
}

func (p *plugin) advance(ctx context.Context, a spanArgs) (advanced, error) {
	return advanced{a.Ms}, p.withInstalled(ctx, a.InSession, func(c *clock) error { return c.skip(ctx, jump, a.Ms) })
}

func (p *plugin) runFor(ctx context.Context, a spanArgs) (ran, error) {
	return ran{a.Ms}, p.withInstalled(ctx, a.InSession, func(c *clock) error { return c.skip(ctx, step, a.Ms) })
}

func (p *plugin) pause(ctx context.Context, a timeArgs) (paused, error) {
	return paused{a.Time}, p.withInstalled(ctx, a.InSession, func(c *clock) error { return c.pause(ctx, a.Time) })
}

func (p *plugin) resume(ctx context.Context, a sdk.InSession) (resumed, error) {
	return resumed{true}, p.withInstalled(ctx, a, func(c *clock) error { return c.resume(ctx) })
}

func (p *plugin) status(ctx context.Context, a sdk.InSession) (current state, err error) {
	err = p.with(ctx, a, func(c *clock) error {
		current = c.state
		return nil
	})
	return current, err
}

// with runs do on the session's clock, one call at a time.
func (p *plugin) with(ctx context.Context, a sdk.InSession, do func(*clock) error) error {
	session, err := a.Session(ctx, sdk.Clock)
	if err != nil {
		return err
	}
	stored, _ := p.clocks.LoadOrStore(session.ID, &clock{session: session, busy: make(chan struct{}, 1)})
	c := stored.(*clock)
	select {
	case c.busy <- struct{}{}:
		defer func() { <-c.busy }()
		return do(c)
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (p *plugin) withInstalled(ctx context.Context, a sdk.InSession, do func(*clock) error) error {
	return p.with(ctx, a, func(c *clock) error {
		if c.hook == nil {
			return notInstalled.Errorf("Session %s has no fake clock.", c.session.ID).With("sessionId", c.session.ID)
		}
		return do(c)
	})
}
