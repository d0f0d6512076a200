package clock

import (
	"context"
	"slices"
	"time"

	sdk "github.com/electron-stagewright/stagewright-go/plugin-sdk"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// setting says that the clock read Time at the real time At, and has run on since if Ticking.
type setting struct {
	Turn    int   `json:"turn"`
	Time    int64 `json:"time"`
	At      int64 `json:"at"`
	Ticking bool  `json:"ticking"`
}

// current returns the same setting, restated for this instant.
func (s setting) current() setting {
	now := time.Now().UnixMilli()
	if s.Ticking {
		s.Time += now - s.At
	}
	s.At = now
	return s
}

// The ways in which a document reaches a new setting.
const (
	set  = "set"  // no timer fires
	jump = "jump" // each due timer fires once
	step = "step" // timers fire each time they are due
)

type change struct {
	setting
	How string `json:"how"`
	By  *int64 `json:"by,omitzero"`
}

// clock is the fake time of one session.
type clock struct {
	session sdk.Session
	busy    chan struct{}
	hook    *sdk.Installed
	setting setting
	state   state
}

func (c *clock) install(ctx context.Context, start moment) error {
	if c.hook != nil {
		return c.set(ctx, start, "installed")
	}
	now := time.Now().UnixMilli()
	c.setting = setting{Time: now, At: now, Ticking: true}
	ms, known, err := start.absolute()
	if err != nil {
		return err
	}
	if known {
		c.setting.Time = ms
	}
	if c.hook, err = c.session.Install(ctx, sdk.Hook{Builtin: sdk.Clock, Args: c.setting}); err != nil {
		return err
	}
	c.state = state{Installed: true, Mode: "installed", Time: start}
	if known {
		return nil
	}
	// Only a page can read a local date. Until one has, the clock shows the real time.
	if err = c.set(ctx, start, "installed"); err != nil {
		_ = c.hook.Remove(context.WithoutCancel(ctx)) // The first failure is the one to report.
		c.hook, c.state = nil, state{}
	}
	return err
}

func (c *clock) set(ctx context.Context, to moment, mode string) error {
	ms, err := to.resolve(ctx, c.hook)
	if err != nil {
		return err
	}
	next := setting{Time: ms, At: time.Now().UnixMilli(), Ticking: mode != "fixed"}
	return c.move(ctx, change{setting: next, How: set}, state{Installed: true, Mode: mode, Time: to})
}

func (c *clock) skip(ctx context.Context, how string, ms int64) error {
	next := c.setting.current()
	if next.Time += ms; next.Time > lastDate {
		return tool.BadArgument.Errorf("%d ms would take the clock past the last date that JavaScript can hold.", ms)
	}
	return c.move(ctx, change{setting: next, How: how, By: &ms}, c.state)
}

func (c *clock) pause(ctx context.Context, at moment) error {
	ms, err := at.resolve(ctx, c.hook)
	if err != nil {
		return err
	}
	next := c.setting.current()
	if ms < next.Time {
		return tool.BadArgument.Errorf("The clock reads %s, which is already past %s.", iso(next.Time), iso(ms)).
			Next("Pause at a later time, or use clock_set_time, which goes either way.")
	}
	next.Time, next.Ticking = ms, false
	return c.move(ctx, change{setting: next, How: jump}, state{Installed: true, Mode: "paused", Time: at})
}

func (c *clock) resume(ctx context.Context) error {
	next := c.setting.current()
	next.Ticking = true
	return c.move(ctx, change{setting: next, How: set}, state{Installed: true, Mode: "running"})
}

func (c *clock) move(ctx context.Context, to change, then state) error {
	c.setting.Turn++
	to.Turn = c.setting.Turn
	var cutShort []bool
	err := c.hook.Announce(ctx, "move", to, &cutShort)
	// A timer may open a blocking dialog, or the caller may give up: the pages still get there.
	if err == nil || tool.AsError(err).Details["sent"] != false {
		c.setting, c.state = to.setting, then
	}
	if slices.Contains(cutShort, true) {
		return tool.BadArgument.Errorf("The span holds more than 250,000 timer firings in one page. "+
			"The clock stepped through those and jumped the rest, to %s.", iso(to.Time)).
			Next("Run for shorter spans, or use clock_advance.")
	}
	return err
}

func iso(ms int64) string { return time.UnixMilli(ms).UTC().Format(time.RFC3339Nano) }
