package laststance

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/electron-stagewright/stagewright-go/core/internal/dialect/relay"
	"github.com/electron-stagewright/stagewright-go/core/internal/page"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

type textArgs struct {
	window
	Text string `json:"text" required:"true" min:"1" doc:"Its text, aria-label or title, in any letter case."`
}

type dragArgs struct {
	window
	From string `json:"fromSelector" required:"true" min:"1"`
	To   string `json:"toSelector" required:"true" min:"1"`
}

type keyArgs struct {
	window
	Key       string   `json:"key" required:"true" min:"1"`
	Modifiers []string `json:"modifiers" enum:"Ctrl,Shift,Alt,Meta"`
}

type shortcutArgs struct {
	window
	Shortcut string `json:"shortcut" required:"true" min:"1" doc:"Such as Ctrl+N or Escape."`
}

type smoothly struct {
	Behavior string `json:"behavior" enum:"auto,smooth" default:"auto" doc:"No effect: the scroll is over when the call returns."`
}

type intoViewArgs struct {
	selected
	smoothly
	Block string `json:"block" enum:"start,center,end,nearest" default:"center"`
}

type scrollArgs struct {
	window
	smoothly
	DeltaX int `json:"deltaX" default:"0"`
	DeltaY int `json:"deltaY" default:"0"`
}

func (s *server) actionRows() []relay.Row {
	return []relay.Row{
		onWindow(s, "click_by_selector", tool.Action, "electron_click selector", "Click an element.", clickSelected),
		onWindow(s, "click_by_text", tool.Action, "electron_click selector=text=$text", "Click the control that best matches a text.", clickText),
		onWindow(s, "double_click_by_selector", tool.Action, "electron_click selector clickCount=2", "Double-click an element.", pointer("Double-clicked", "click", "clickCount", 2)),
		onWindow(s, "right_click_by_selector", tool.Action, "electron_click selector button=right", "Right-click an element.", pointer("Right-clicked", "click", "button", "right")),
		onWindow(s, "hover_by_selector", tool.Action, "electron_hover selector", "Move the mouse onto an element.", pointer("Hovered", "hover", "force", false)),
		onWindow(s, "hover_by_text", tool.Action, "electron_hover selector=text=$text", "Move the mouse onto the element that best matches a text.",
			func(ctx context.Context, app relay.App, a textArgs) (string, error) {
				e, _, err := byText(ctx, app, a.Text)
				if err == nil {
					err = app.Call(ctx, "hover", A{"ref": e.Ref}, nil)
				}
				return pointed(ctx, app, "Hovered", e, a.Text, err)
			}),
		onWindow(s, "drag_from_to", tool.Action, "electron_drag selector=$fromSelector targetSelector=$toSelector", "Drag one element onto another.", drag),
		onWindow(s, "press_key", tool.Action, "electron_key key -- Modifiers go in the key, as in Ctrl+a.", "Press a key, with modifiers.",
			func(ctx context.Context, app relay.App, a keyArgs) (string, error) {
				chord := strings.Join(append(a.Modifiers, a.Key), "+")
				return "✅ Pressed key: " + chord, app.Call(ctx, "key", A{"key": chord}, nil)
			}),
		onWindow(s, "send_keyboard_shortcut", tool.Action, "electron_key key=$shortcut", "Press a shortcut.",
			func(ctx context.Context, app relay.App, a shortcutArgs) (string, error) {
				return done("Keyboard shortcut sent: "+a.Shortcut, app.Call(ctx, "key", A{"key": a.Shortcut}, nil))
			}),
		onWindow(s, "scroll_to_element", tool.Action, "electron_scroll_into_view selector block", "Scroll an element into view.",
			func(ctx context.Context, app relay.App, a intoViewArgs) (string, error) {
				e, err := app.Pick(ctx, a.Selector, nil)
				if err == nil {
					err = app.Call(ctx, "scroll_into_view", A{"ref": e.Ref, "block": a.Block}, nil)
				}
				return done("Scrolled to: "+a.Selector, notFound(err, a.Selector))
			}),
		onWindow(s, "scroll_by_pixels", tool.Action, "electron_scroll dx=$deltaX dy=$deltaY", "Scroll the page.",
			func(ctx context.Context, app relay.App, a scrollArgs) (string, error) {
				_, now, err := app.Scroll(ctx, "", nil, nil, float64(a.DeltaX), float64(a.DeltaY))
				return done(fmt.Sprintf("Scrolled by (%d, %d), now at (%s, %s)", a.DeltaX, a.DeltaY, relay.Encode(now.X), relay.Encode(now.Y)), err)
			}),
	}
}

func clickSelected(ctx context.Context, app relay.App, a selected) (string, error) {
	e, err := app.Pick(ctx, a.Selector, nil)
	if err != nil {
		return "", notFound(err, a.Selector)
	}
	args := A{"ref": e.Ref}
	if !e.Visible { // The original does not wait. One try still reaches a button that appears on hover.
		args["timeoutMs"] = 0
	}
	if err = app.Call(ctx, "click", args, nil); tool.ElementNotVisible.Matches(err) && !e.Visible {
		return "", fails(tool.ElementNotVisible, executed+"Element not visible")
	}
	return done(fmt.Sprintf("Successfully clicked element: %s - \"%s\"", e.UpperTag(), relay.Head(e.Text, 50)), err)
}

func clickText(ctx context.Context, app relay.App, a textArgs) (string, error) {
	e, points, err := byText(ctx, app, a.Text)
	if err != nil {
		return "", missing(err, executed+"No clickable elements found containing text: \"%s\"", a.Text)
	}
	text := fmt.Sprintf("Successfully clicked element (score: %d): \"%s\" - searched for: \"%s\"", points, relay.Head(cmp.Or(e.Text, e.Name), 50), a.Text)
	return done(text, app.Call(ctx, "click", A{"ref": e.Ref}, nil))
}

// pointer returns a tool that makes a mouse call with one more argument.
func pointer(verb, name, option string, setting any) func(context.Context, relay.App, selected) (string, error) {
	return func(ctx context.Context, app relay.App, a selected) (string, error) {
		e, err := app.Pick(ctx, a.Selector, nil)
		if err == nil {
			err = app.Call(ctx, name, A{"ref": e.Ref, option: setting}, nil)
		}
		return pointed(ctx, app, verb, e, a.Selector, err)
	}
}

func pointed(ctx context.Context, app relay.App, verb string, e relay.Element, asked string, err error) (string, error) {
	if err != nil {
		return "", missing(err, "Element not found: %s", asked)
	}
	// It may have been scrolled to. If the action took it away, its earlier place is the best there is.
	geometry := page.Geometry{Box: e.Box}
	_ = app.Call(ctx, "get_bbox", A{"ref": e.Ref}, &geometry)
	return fmt.Sprintf("✅ %s at %s on: %s", verb, middle(geometry.Box), asked), nil
}

func middle(b page.Box) string {
	return fmt.Sprintf("(%.0f, %.0f)", math.Round(b.X+b.W/2), math.Round(b.Y+b.H/2))
}

func drag(ctx context.Context, app relay.App, a dragArgs) (string, error) {
	from, fromErr := app.Pick(ctx, a.From, nil)
	to, toErr := app.Pick(ctx, a.To, nil)
	if err := cmp.Or(fromErr, toErr); err != nil {
		return "", missing(err, "Drag elements not found: from=\"%s\" to=\"%s\"", a.From, a.To)
	}
	text := fmt.Sprintf("✅ Dragged from %s → %s: \"%s\" → \"%s\"", middle(from.Box), middle(to.Box), a.From, a.To)
	return text, app.Call(ctx, "drag", A{"ref": from.Ref, "targetRef": to.Ref}, nil)
}
