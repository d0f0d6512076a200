package driver

import (
	"cmp"
	"context"
	"math"
	"path/filepath"
	"slices"

	"github.com/electron-stagewright/stagewright-go/core/internal/dialect/relay"
	"github.com/electron-stagewright/stagewright-go/core/internal/surface"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// selected is the arguments of an action that takes no ref.
type selected struct {
	Selector string `json:"selector" required:"true" min:"1"`
	timed
}

func (s selected) target() target { return target{Selector: s.Selector} }

type forced struct {
	Force bool `json:"force" doc:"Skip the checks that it is visible, enabled and uncovered."`
}

type tickArgs struct {
	selected
	forced
}

type hoverArgs struct {
	target
	timed
	forced
}

type clickArgs struct {
	hoverArgs
	Button     string         `json:"button" enum:"left,right,middle"`
	ClickCount *float64       `json:"clickCount"`
	Position   *surface.Point `json:"position" doc:"From the element's top left corner."`
}

type typeArgs struct {
	target
	timed
	Text string `json:"text" required:"true"`
}

type sequenceArgs struct {
	Text    string   `json:"text" required:"true"`
	DelayMs *float64 `json:"delayMs" doc:"Between keys."`
}

type keystrokeArgs struct {
	sequenceArgs
	timed
	FocusSelector string `json:"focusSelector" doc:"Clicked first."`
}

type keyArgs struct {
	Key string `json:"key" required:"true"`
}

func (d *driver) actionRows() []relay.Row {
	tick := func(name string) func(context.Context, tickArgs) (A, error) {
		return func(ctx context.Context, a tickArgs) (A, error) {
			return d.act(ctx, name, a.target(), a.timed, A{"force": a.Force})
		}
	}
	return []relay.Row{
		relay.NewRow("click", tool.Action, "electron_click selector ref button clickCount position force timeoutMs", "Click an element, by selector or ref.",
			func(ctx context.Context, a clickArgs) (A, error) {
				return d.act(ctx, "click", a.target, a.timed, A{"force": a.Force, "button": a.Button, "clickCount": whole(a.ClickCount), "position": a.Position})
			}),
		relay.NewRow("hover", tool.Action, "electron_hover selector ref force timeoutMs", "Move the mouse onto an element.",
			func(ctx context.Context, a hoverArgs) (A, error) {
				return d.act(ctx, "hover", a.target, a.timed, A{"force": a.Force})
			}),
		relay.NewRow("type", tool.Action, "electron_type selector ref text timeoutMs", "Replace the text of a field or an editor.",
			func(ctx context.Context, a typeArgs) (A, error) {
				return d.act(ctx, "type", a.target, a.timed, A{"text": a.Text}, "value")
			}),
		relay.NewRow("clear_input", tool.Action, "electron_clear_input selector timeoutMs", "Empty a field.",
			func(ctx context.Context, a selected) (A, error) {
				return d.act(ctx, "clear_input", a.target(), a.timed, A{})
			}),
		relay.NewRow("keyboard_type", tool.Action, "electron_keyboard_type selector=$focusSelector text delayMs timeoutMs", "Type text as real keystrokes.", d.keystrokes),
		relay.NewRow("press_sequence", tool.Action, "electron_keyboard_type text delayMs", "Type text as real keystrokes into what has the focus.",
			func(ctx context.Context, a sequenceArgs) (A, error) {
				return d.keystrokes(ctx, keystrokeArgs{sequenceArgs: a})
			}),
		relay.NewRow("press", tool.Action, "electron_key key", `Press a key or a chord, such as "Enter" or "Control+S".`,
			func(ctx context.Context, a keyArgs) (A, error) { return d.pass(ctx, "key", A{"key": a.Key}) }),
		relay.NewRow("check", tool.Action, "electron_check selector force timeoutMs", "Tick a checkbox or a radio button.", tick("check")),
		relay.NewRow("uncheck", tool.Action, "electron_uncheck selector force timeoutMs", "Clear a checkbox.", tick("uncheck")),
		relay.NewRow("select_option", tool.Action, "electron_select_option selector values=$value index timeoutMs -- values takes labels too.", "Choose an option of a select by value, label or index.", d.choose),
		relay.NewRow("drag", tool.Action, "electron_drag from to steps", "Drag the mouse between two points of the window.", d.drag),
		relay.NewRow("scroll", tool.Action, "electron_scroll selector x y dx dy", "Scroll an element, or the page, to x and y and then by dx and dy.", d.scroll),
		relay.NewRow("scroll_into_view", tool.Action, "electron_scroll_into_view selector timeoutMs", "Scroll an element into view.",
			func(ctx context.Context, a selected) (A, error) {
				return d.act(ctx, "scroll_into_view", a.target(), a.timed, A{})
			}),
		relay.NewRow("set_input_files", tool.Action, "electron_set_files selector paths=$files timeoutMs", "Give files to a file input.", d.setFiles),
		relay.NewRow("drop_file", tool.Action, "electron_drop_file selector paths=$filePath mimeType", "Drop a file on an element, or on the page.", d.dropFile),
	}
}

// act is pass for an action on a target.
func (d *driver) act(ctx context.Context, name string, t target, limit timed, args A, fields ...string) (A, error) {
	args["timeoutMs"] = whole(limit.TimeoutMs)
	args, err := d.aim(t, args)
	if err != nil {
		return nil, err
	}
	return d.pass(ctx, name, args, fields...)
}

// pass makes a core call, and keeps the named fields of its reply, and any that qualify its success.
func (d *driver) pass(ctx context.Context, name string, args A, fields ...string) (A, error) {
	var reply map[string]codec.Raw
	err := d.app.First(ctx, name, args, &reply)
	kept := A{}
	for _, field := range append(fields, "warning", "landed_on") {
		if value, given := reply[field]; given {
			kept[field] = value
		}
	}
	return kept, err
}

func (d *driver) keystrokes(ctx context.Context, a keystrokeArgs) (A, error) {
	if a.FocusSelector != "" {
		if _, err := d.act(ctx, "click", target{Selector: a.FocusSelector}, a.timed, A{}); err != nil {
			return nil, err
		}
	}
	return d.pass(ctx, "keyboard_type", A{"text": a.Text, "delayMs": whole(a.DelayMs)})
}

type optionArgs struct {
	selected
	Value *string  `json:"value" min:"0"`
	Label string   `json:"label"`
	Index *float64 `json:"index"`
}

func (d *driver) choose(ctx context.Context, a optionArgs) (A, error) {
	var choice A
	switch {
	case a.Value != nil && *a.Value != "":
		choice = A{"values": []string{*a.Value}}
	case a.Label == "" && a.Index != nil:
		choice = A{"index": whole(a.Index)}
	case a.Label != "":
		choice = d.labelled(ctx, a.Selector, a.Label)
	case a.Value != nil:
		choice = A{"values": []string{""}}
	default:
		return nil, tool.BadArgument.Errorf("select_option needs at least one of value/label/index.")
	}
	return d.act(ctx, "select_option", a.target(), a.timed, choice, "selected")
}

// labelled names an option by its label. The core would prefer another whose value reads the same.
func (d *driver) labelled(ctx context.Context, selector, label string) A {
	// An option that is yet to come, and any failure, are left to the action.
	options, _, _ := d.app.List(ctx, relay.Visible(selector)+" >> nth=0 >> option", relay.MostElements, nil)
	if at := slices.IndexFunc(options, func(o relay.Element) bool { return o.Name == label }); at >= 0 {
		return A{"index": at}
	}
	return A{"values": []string{label}}
}

type dragArgs struct {
	From           surface.Point `json:"from" required:"true"`
	To             surface.Point `json:"to" required:"true"`
	Steps          float64       `json:"steps" default:"15"`
	DetectSelector string        `json:"detectSelector" doc:"Report whether this element moved."`
	FiberFallback  bool          `json:"fiberFallback" doc:"No effect: the drag is always the real mouse's."`
}

func (d *driver) drag(ctx context.Context, a dragArgs) (A, error) {
	watched := func() (*surface.Rect, error) {
		if a.DetectSelector == "" {
			return nil, nil
		}
		return d.box(ctx, target{Selector: a.DetectSelector})
	}
	if err := d.app.Call(ctx, "hover", A{"position": a.From}, nil); err != nil {
		return nil, err
	}
	// In quirks mode a bare :hover matches only links.
	under, err := d.innermost(ctx, ":hover:not(head)", nil)
	before, boxErr := watched()
	if err = cmp.Or(err, boxErr); err == nil {
		err = d.app.Call(ctx, "drag", A{"from": a.From, "to": a.To, "steps": whole(&a.Steps)}, nil)
	}
	reply := A{"from": a.From, "to": a.To, "steps": a.Steps, "strategy": "pointer-capture", "capturedTag": nil}
	if under != nil {
		reply["capturedTag"] = under.UpperTag()
	}
	if err == nil && a.DetectSelector != "" {
		after, _ := watched() // The drag has happened, even if it took the page away.
		moved := before != nil && after != nil && max(math.Abs(after.X-before.X), math.Abs(after.Y-before.Y)) > 0.5
		reply["detect"] = A{"before": before, "after": after, "moved": moved}
	}
	return reply, err
}

type scrollArgs struct {
	Selector string   `json:"selector"`
	X        *float64 `json:"x"`
	Y        *float64 `json:"y"`
	DX       float64  `json:"dx"`
	DY       float64  `json:"dy"`
}

func (d *driver) scroll(ctx context.Context, a scrollArgs) (A, error) {
	before, after, err := d.app.Scroll(ctx, a.Selector, a.X, a.Y, a.DX, a.DY)
	return A{"exists": true, "before": before, "after": after}, err
}

type filesArgs struct {
	selected
	Files []string `json:"files" required:"true"`
}

func (d *driver) setFiles(ctx context.Context, a filesArgs) (A, error) {
	for i, path := range a.Files {
		a.Files[i] = absolute(path)
	}
	_, err := d.act(ctx, "set_files", a.target(), a.timed, A{"paths": a.Files})
	return A{"files": a.Files}, err
}

type dropArgs struct {
	FilePath string `json:"filePath" required:"true" min:"1"`
	Selector string `json:"selector" default:"body"`
	MIMEType string `json:"mimeType" doc:"Overrides the type; the app then sees no path."`
}

func (d *driver) dropFile(ctx context.Context, a dropArgs) (A, error) {
	e, err := d.app.Pick(ctx, a.Selector, nil)
	if err != nil {
		return nil, err
	}
	err = d.app.Call(ctx, "drop_file", A{"ref": e.Ref, "paths": []string{absolute(a.FilePath)}, "mimeType": a.MIMEType}, nil)
	return A{"targetTag": e.UpperTag(), "name": filepath.Base(a.FilePath)}, err
}
