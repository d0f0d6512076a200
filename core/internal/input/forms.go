package input

import (
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/electron-stagewright/stagewright-go/core/internal/page"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// tickPatience is the least time that an app gets to show a click on a tick box.
const tickPatience = 100 * time.Millisecond

// SetChecked clicks a checkbox, a radio button or a switch unless it is as wanted, and waits until it is.
func SetChecked(ctx context.Context, p *page.Page, aim Aim, want bool) error {
	if err := aim.Target.Check(true); err != nil {
		return err
	}
	press := Mouse{Clicks: 1}
	a := pointerAction(p, aim, "aimTick", press)
	a.args.Want = &want
	for {
		var clicked *spot
		err := a.try(ctx, func(s *spot) (v verdict, err error) {
			if s.Done {
				return v, nil
			}
			if v, err = a.click(ctx, s, press); v.Refused == 0 && v.cut == nil {
				clicked = s
			}
			return v, err
		})
		if err != nil || clicked == nil {
			return err
		}
		state, err := a.tickAfter(ctx, clicked)
		if err != nil {
			_, err = cutShort(err)
			return err
		}
		if state == "" || state == strconv.FormatBool(want) {
			return nil
		}
		// A box of three states may need a second click.
		if a.begun || state == clicked.State {
			return noEffect("The %s was clicked, and its checked state is still %s.", aim.Target.Label(), state)
		}
		a.begun = true
	}
}

// tickAfter waits for a clicked box to change, and gives its state. That is "" when the box has
// left the page, as a finished task leaves a list.
func (a *action) tickAfter(ctx context.Context, clicked *spot) (string, error) {
	type tick struct {
		State string `json:"state"`
		Name  string `json:"name"`
	}
	// If the app draws the box anew, the target leads to its successor, or else to another row's.
	for i, target := range []page.Target{clicked.found.Pin(), a.target} {
		gone := func(f page.Found, t tick) bool { return f.Missing || i > 0 && t.Name != clicked.What }
		found, now, err := page.Await(ctx, a.page, page.Query{Target: target, Fn: "tickState"}, max(time.Until(a.deadline), tickPatience),
			func(f page.Found, t tick) bool { return gone(f, t) || t.State != clicked.State })
		if tool.RefNotFound.Matches(err) {
			break
		}
		if err != nil || !gone(found, now) {
			return now.State, err
		}
	}
	return "", nil
}

// Choice names options by value or label, or one by its place.
type Choice struct {
	Values []string `json:"values,omitzero"`
	Index  *int     `json:"index,omitzero"`
}

// Select sets the selection of a <select>, and returns the selected values.
func Select(ctx context.Context, p *page.Page, aim Aim, c Choice) (selected []string, err error) {
	if err := aim.Target.Check(true); err != nil {
		return nil, err
	}
	if (len(c.Values) == 0) == (c.Index == nil) {
		return nil, tool.BadArgument.Errorf("Give either values or index.")
	}
	type outcome struct {
		Wanted   []string `json:"wanted"`
		Selected []string `json:"selected"`
	}
	a := newAction(p, aim, "aimOptions")
	a.args.Values, a.args.Index = c.Values, c.Index
	err = a.try(ctx, func(s *spot) (verdict, error) {
		s.leaveFocus()
		selected = s.Values
		now, v, err := commit[outcome](ctx, a, s, "chooseOptions", struct {
			guardID `json:",inline"`
			Choice  `json:",inline"`
		}{guardID{s.order.ID}, c})
		if now == nil {
			return v, err
		}
		if selected = now.Selected; !slices.Equal(now.Selected, now.Wanted) {
			err = noEffect("The app heard of the choice, and set the list to %q.", now.Selected).With("selected", now.Selected)
		}
		return v, err
	})
	return selected, err
}
