package page

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/electron-stagewright/stagewright-go/core/internal/devtools"
	"github.com/electron-stagewright/stagewright-go/core/internal/surface"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// Presence is a condition of WaitFor: attached, detached, visible or hidden.
type Presence string

// WaitFor waits until the target is, or is not, in the page or laid out.
func (p *Page) WaitFor(ctx context.Context, t Target, wanted Presence, timeout time.Duration) (Matched, error) {
	if err := t.Check(true); err != nil {
		return Matched{}, err
	}
	q := Query{Target: t, Fn: "laidOut"}
	if wanted == "attached" || wanted == "detached" {
		q.Fn = "present"
	}
	positive := wanted == "attached" || wanted == "visible"
	q.byAbsence = !positive
	found, holds, err := Await(ctx, p, q, timeout, func(_ Found, holds bool) bool { return holds == positive })
	if err != nil || !found.TimedOut {
		return found.matched(), err
	}
	actual := "it is there, but hidden"
	switch {
	case found.Missing:
		actual = "nothing matches it"
	case holds:
		actual = "it is still there"
	}
	// last_state repeats the state that was waited for, as scripts expect.
	return Matched{}, tool.WaitTimeout.Errorf("The %s did not become %s in time: %s.", t.Label(), wanted, actual).With("last_state", wanted)
}

// WantedState holds the flags that must all have these values at once.
type WantedState struct {
	Visible  *bool `json:"visible,omitzero"`
	Enabled  *bool `json:"enabled,omitzero"`
	Disabled *bool `json:"disabled,omitzero"`
	Checked  *bool `json:"checked,omitzero"`
	Selected *bool `json:"selected,omitzero"`
	Expanded *bool `json:"expanded,omitzero"`
	Pressed  *bool `json:"pressed,omitzero"`
	Focused  *bool `json:"focused,omitzero"`
	Readonly *bool `json:"readonly,omitzero"`
	Required *bool `json:"required,omitzero"`
	Invalid  *bool `json:"invalid,omitzero"`
	Busy     *bool `json:"busy,omitzero"`
}

func (w WantedState) metBy(s State) bool {
	for _, pair := range [...][2]*bool{
		{w.Visible, s.Visible}, {w.Enabled, s.Enabled}, {w.Disabled, s.Disabled}, {w.Checked, s.Checked},
		{w.Selected, s.Selected}, {w.Expanded, s.Expanded}, {w.Pressed, s.Pressed}, {w.Focused, s.Focused},
		{w.Readonly, s.Readonly}, {w.Required, s.Required}, {w.Invalid, s.Invalid}, {w.Busy, s.Busy},
	} {
		if wanted, actual := pair[0], pair[1]; wanted != nil && (actual == nil || *actual != *wanted) {
			return false
		}
	}
	return true
}

func (w WantedState) String() string {
	text, _ := codec.Marshal(w) // Booleans always encode.
	return string(text)
}

// awaitState gives the last state, which is nil while the target is missing. With seen, transparent is not visible.
func (p *Page) awaitState(ctx context.Context, t Target, wanted WantedState, seen bool, timeout time.Duration) (*State, Found, error) {
	if err := t.Check(true); err != nil {
		return nil, Found{}, err
	}
	if wanted == (WantedState{}) {
		return nil, Found{}, tool.BadArgument.Errorf(`Give at least one flag in state, such as {"enabled":true}.`)
	}
	found, last, err := Await(ctx, p, Query{Target: t, Fn: "flags", Args: seen, bySight: seen && wanted.Visible != nil}, timeout, func(f Found, now flags) bool {
		return !f.Missing && wanted.metBy(now.state())
	})
	if err != nil || found.Missing {
		return nil, found, err
	}
	return new(last.state()), found, nil
}

// WaitForState waits until the target has the wanted flags.
func (p *Page) WaitForState(ctx context.Context, t Target, wanted WantedState, timeout time.Duration) (*State, Matched, error) {
	state, found, err := p.awaitState(ctx, t, wanted, false, timeout)
	switch {
	case err != nil || !found.TimedOut:
		return state, found.matched(), err
	case state == nil:
		return nil, Matched{}, tool.WaitTimeout.Errorf("The %s did not reach %v in time: nothing matches it.", t.Label(), wanted)
	}
	return nil, Matched{}, tool.WaitTimeout.Errorf("The %s did not reach %v in time.", t.Label(), wanted).With("last_state", state)
}

// WaitForLoad waits until the document is parsed ("domcontentloaded"), has loaded ("load"), or has
// since gone half a second without a request ("networkidle").
func (p *Page) WaitForLoad(ctx context.Context, stage string, timeout time.Duration) error {
	deadline := time.Now().Add(timeout)
	found, now, err := Await(ctx, p, Query{Fn: "readyState"}, timeout, func(_ Found, now string) bool {
		return now == "complete" || now == "interactive" && stage == "domcontentloaded"
	})
	if err == nil && found.TimedOut {
		return tool.WaitTimeout.Errorf("The page did not reach %s in time: its readyState is %s.", stage, now)
	}
	if err != nil || stage != "networkidle" {
		return err
	}
	return found.document.awaitIdle(ctx, deadline)
}

func (d *document) awaitIdle(ctx context.Context, deadline time.Time) error {
	idle, end := make(chan struct{}, 1), time.After(time.Until(deadline))
	defer d.cdp.Listen(func(event devtools.Event) {
		var stage struct {
			FrameID string `json:"frameId"`
			Name    string `json:"name"`
		}
		if event.Method == "Page.lifecycleEvent" && codec.Unmarshal(event.Params, &stage) == nil &&
			stage.Name == "networkIdle" && stage.FrameID == d.surface.FrameID() && len(idle) == 0 {
			idle <- struct{}{}
		}
	})()
	// Before it replies, this repeats the stages that the document has passed.
	if err := d.cdp.Call(ctx, "Page.setLifecycleEventsEnabled", map[string]bool{"enabled": true}, nil); err != nil || len(idle) > 0 {
		return surface.Explain(err)
	}
	select {
	case <-idle:
		return nil
	case <-d.world.Gone:
		return d.whyGone()
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-end:
		return tool.WaitTimeout.Errorf("The page did not reach networkidle in time: it has loaded, but its requests go on.")
	}
}

// WaitForEvent waits for the next DOM event of a type on the target, or without one on the document or window.
func (p *Page) WaitForEvent(ctx context.Context, t Target, event string, timeout time.Duration) error {
	deadline := time.Now().Add(timeout)
	fired, err := p.hear(ctx, t, event, deadline, true)
	for errors.Is(err, errNavigated) && t.ref() == 0 && time.Now().Before(deadline) {
		fired, err = p.hear(ctx, t, event, deadline, false)
	}
	if fired || err != nil && !errors.Is(err, errNavigated) {
		return err
	}
	return tool.WaitTimeout.Errorf("No %q event came in time.", event).Next("Start the wait before the action that fires the event, or expect its result instead.")
}

// errNavigated means that a document went while it was listened to.
var errNavigated = errors.New("the page has navigated")

// hear listens in one document. In the first, the target must be there; in a later one it may yet come.
func (p *Page) hear(ctx context.Context, t Target, event string, deadline time.Time, first bool) (fired bool, err error) {
	id := p.memory.watches.Add(1)
	// The question goes ahead of the listener, so that an event needs no further round trip.
	questions := map[*document]Started{}
	listen := Query{Target: t, Fn: "listen", Args: map[string]any{"id": id, "type": event}, Ahead: func(at Found) {
		if _, asked := questions[at.document]; !asked {
			questions[at.document] = at.Start("heard", id)
		}
	}}
	stop := func() {
		for d := range questions {
			d.tell(request{Fn: "stopListening", Args: id})
		}
	}
	defer func() {
		if !fired {
			stop()
		}
	}()
	var armed Found
	if first {
		armed, _, err = Ask[any](ctx, p, listen)
	} else {
		armed, _, err = Await(ctx, p, listen, time.Until(deadline), func(f Found, _ any) bool { return !f.Missing })
	}
	if err != nil || armed.TimedOut {
		return false, err
	}
	defer time.AfterFunc(time.Until(deadline), stop).Stop()
	err = questions[armed.document].Wait(ctx, &fired)
	if errors.Is(err, surface.ErrDocumentGone) && !p.surface.Closed() {
		return false, cmp.Or(armed.document.pause(ctx), errNavigated)
	}
	return fired, err
}
