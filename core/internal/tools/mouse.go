package tools

import (
	"context"

	"github.com/electron-stagewright/stagewright-go/core/internal/input"
	"github.com/electron-stagewright/stagewright-go/core/internal/page"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// atTarget are the arguments of an action on one element.
type atTarget struct {
	page.Target
	acting
}

func (a atTarget) inputAim() input.Aim { return input.Aim{Target: a.Target, Timeout: a.timeout()} }

// forcible are the arguments of an action whose checks can be skipped.
type forcible struct {
	atTarget
	Force bool `json:"force"`
}

func (a forcible) inputAim() input.Aim {
	aim := a.atTarget.inputAim()
	aim.Force = a.Force
	return aim
}

// actedOn is the reply of an action on an element.
type actedOn struct {
	Target string `json:"target,omitzero"`
}

func (a atTarget) echo() actedOn { return actedOn{a.Target.String()} }

type hoverArgs struct {
	forcible
	Position  *input.Point `json:"position" doc:"In the target, or in the window if there is none"`
	Modifiers []string     `json:"modifiers" doc:"Shift, Control, Alt, Meta, CmdOrCtrl"`
}

type clickArgs struct {
	hoverArgs
	Button     string `json:"button" enum:"left,right,middle"`
	ClickCount int    `json:"clickCount" min:"1" max:"100"`
}

type clicked struct {
	actedOn       `json:",inline"`
	Button        string `json:"button,omitzero"`
	ClickCount    int    `json:"clickCount,omitzero"`
	input.Pointed `json:",inline"`
}

type dragArgs struct {
	forcible
	TargetRef      int          `json:"targetRef" min:"1"`
	TargetSelector string       `json:"targetSelector"`
	From           *input.Point `json:"from"`
	To             *input.Point `json:"to"`
	Steps          int          `json:"steps" min:"1" max:"200"`
}

type dragged struct {
	Source string `json:"source,omitzero"`
	Target string `json:"target,omitzero"`
}

type scrollArgs struct {
	atTarget
	input.Move
}

type intoViewArgs struct {
	atTarget
	Block string `json:"block" enum:"start,center,end,nearest"`
}

type scrolled struct {
	actedOn        `json:",inline"`
	DX             *float64 `json:"dx,omitzero"`
	DY             *float64 `json:"dy,omitzero"`
	input.Scrolled `json:",inline"`
}

func mouseTools(k *Kit) []tool.Tool {
	return []tool.Tool{
		action(k, "electron_click", "Click an element with the real mouse. Waits until it is visible, enabled, still and uncovered, scrolling or hovering to reveal it.",
			func(ctx context.Context, p *page.Page, a clickArgs) (clicked, error) {
				reply, err := a.point(ctx, p, a.Button, max(a.ClickCount, 1))
				reply.Button, reply.ClickCount = a.Button, a.ClickCount
				return reply, err
			}),
		action(k, "electron_hover", "Move the mouse onto an element, to open a tooltip or a hover menu.",
			func(ctx context.Context, p *page.Page, a hoverArgs) (clicked, error) { return a.point(ctx, p, "", 0) }),
		action(k, "electron_drag", "Drag an element onto targetRef or targetSelector (pointer or HTML5). from and to are points in those, or in the window without them.",
			func(ctx context.Context, p *page.Page, a dragArgs) (dragged, error) {
				destination := page.Target{Ref: a.TargetRef, Selector: a.TargetSelector}
				err := input.Drag(ctx, p, a.inputAim(), input.Route{From: a.From, Destination: destination, To: a.To, Steps: a.Steps})
				return dragged{a.Target.String(), destination.String()}, err
			}),
		action(k, "electron_scroll", "Scroll the target container, or else where the mouse is, by dx/dy CSS pixels or to x/y; returns the position. A target alone is scrolled into view.", scroll),
		action(k, "electron_scroll_into_view", "Scroll an element to the middle of the view. Other actions do this by themselves.",
			func(ctx context.Context, p *page.Page, a intoViewArgs) (actedOn, error) {
				return a.echo(), input.ScrollIntoView(ctx, p, a.inputAim(), a.Block)
			}),
	}
}

func (a hoverArgs) point(ctx context.Context, p *page.Page, button string, clicks int) (clicked, error) {
	modifiers, err := input.ParseModifiers(a.Modifiers)
	if err != nil {
		return clicked{}, err
	}
	pointed, err := input.Click(ctx, p, a.inputAim(), input.Mouse{Position: a.Position, Modifiers: modifiers, Button: button, Clicks: clicks})
	return clicked{actedOn: a.echo(), Pointed: pointed}, err
}

func scroll(ctx context.Context, p *page.Page, a scrollArgs) (reply scrolled, err error) {
	reply.actedOn = a.echo()
	if a.Given() && a.Move == (input.Move{}) {
		return reply, input.ScrollIntoView(ctx, p, a.inputAim(), "")
	}
	dx, dy := a.Delta()
	reply.DX, reply.DY = &dx, &dy
	reply.Scrolled, err = input.Scroll(ctx, p, a.inputAim(), a.Move)
	return reply, err
}
