package driver

import (
	"cmp"
	"context"
	"strings"

	"github.com/electron-stagewright/stagewright-go/core/internal/dialect/relay"
	"github.com/electron-stagewright/stagewright-go/core/internal/page"
	"github.com/electron-stagewright/stagewright-go/core/internal/surface"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

func (d *driver) readRows() []relay.Row {
	return []relay.Row{
		relay.NewRow("exists", tool.Query, "electron_exists selector ref", "Say whether, and how often, something is in the page now.", d.exists),
		relay.NewRow("get_text", tool.Query, "electron_get_text selector ref", "Read an element's text.", d.text),
		relay.NewRow("get_attribute", tool.Query, "electron_get_attribute selector ref name", "Read an attribute; null if absent.",
			func(ctx context.Context, a attributeArgs) (A, error) {
				return d.read(ctx, "get_attribute", a.target, A{"name": a.Name}, "value", "value")
			}),
		relay.NewRow("get_value", tool.Query, "electron_get_value selector ref", "Read a field's value. A password reads [redacted].",
			func(ctx context.Context, a target) (A, error) {
				return d.read(ctx, "get_value", a, A{}, "value", "value")
			}),
		relay.NewRow("get_bbox", tool.Query, "electron_get_bbox selector ref", "Read an element's box in CSS pixels.",
			func(ctx context.Context, a target) (A, error) {
				found, err := d.box(ctx, a)
				return A{"exists": found != nil, "box": found}, err
			}),
		relay.NewRow("get_computed_style", tool.Query, "electron_get_computed_style selector properties", "Read computed CSS properties.",
			func(ctx context.Context, a styleArgs) (A, error) {
				return d.read(ctx, "get_computed_style", target{Selector: a.Selector}, A{"properties": a.Properties}, "style", "styles")
			}),
		relay.NewRow("elements_list", tool.Query, "electron_elements_list selector limit attributes details=true", "List a selector's matches with tag, text, box and attributes.", d.elements),
		relay.NewRow("focused_element", tool.Query, "electron_focused_element", "Describe the element that has the focus.", d.focused),
	}
}

type attributeArgs struct {
	target
	Name string `json:"name" required:"true"`
}

type styleArgs struct {
	Selector   string   `json:"selector" required:"true"`
	Properties []string `json:"properties" required:"true"`
}

// present turns the failure of a read whose element is absent into an answer.
func present(err error) (bool, error) {
	if relay.Missed(err) {
		return false, nil
	}
	return err == nil, err
}

// read passes one field of a core read on under the dialect's name for it.
func (d *driver) read(ctx context.Context, name string, t target, args A, from, to string) (A, error) {
	var reply map[string]codec.Raw
	args, err := d.aim(t, args)
	if err == nil {
		err = d.app.First(ctx, name, args, &reply)
	}
	exists, err := present(err)
	answer := A{"exists": exists, to: reply[from]}
	if reply["truncated"] != nil {
		answer["truncated"] = reply["truncated"]
	}
	return answer, err
}

func (d *driver) exists(ctx context.Context, t target) (A, error) {
	var reply struct {
		Exists bool `json:"exists"`
		Count  int  `json:"match_count"`
	}
	args, err := d.aim(t, A{})
	if err == nil {
		err = d.app.Call(ctx, "exists", args, &reply)
	}
	if reply.Exists {
		reply.Count = max(reply.Count, 1)
	}
	return A{"exists": reply.Exists, "count": reply.Count}, err
}

type textArgs struct {
	target
	Trim bool `json:"trim" default:"true"`
}

func (d *driver) text(ctx context.Context, a textArgs) (A, error) {
	var text string
	args, err := d.aim(a.target, A{})
	if err == nil {
		text, err = d.app.Text(ctx, args, "textContent")
	}
	if exists, err := present(err); !exists {
		return A{"exists": false, "text": nil}, err
	}
	if a.Trim {
		text = strings.TrimSpace(text)
	}
	return A{"exists": true, "text": text}, nil
}

func boxOf(b page.Box) *surface.Rect { return &surface.Rect{X: b.X, Y: b.Y, Width: b.W, Height: b.H} }

// box returns nil for an element that is absent.
func (d *driver) box(ctx context.Context, t target) (*surface.Rect, error) {
	var geometry page.Geometry
	args, err := d.aim(t, A{})
	if err == nil {
		err = d.app.First(ctx, "get_bbox", args, &geometry)
	}
	if exists, err := present(err); !exists {
		return nil, err
	}
	return boxOf(geometry.Box), nil
}

func orNull(text string) any {
	if text == "" {
		return nil
	}
	return text
}

func detailsOf(e relay.Element) A {
	return A{"tag": e.UpperTag(), "id": orNull(e.ID), "classes": orNull(e.ClassName()), "text": relay.Head(e.Text, 80), "box": boxOf(e.Box)}
}

type elementsArgs struct {
	Selector   string   `json:"selector" required:"true"`
	Limit      *float64 `json:"limit" min:"1" doc:"Default 50."`
	Attributes []string `json:"attributes" doc:"Default: aria-label, role, href, title."`
}

func (d *driver) elements(ctx context.Context, a elementsArgs) (A, error) {
	if a.Attributes == nil {
		a.Attributes = []string{"aria-label", "role", "href", "title"}
	}
	found, total, err := d.app.List(ctx, a.Selector, int(min(*cmp.Or(a.Limit, new(50.0)), relay.MostElements)), A{"attributes": a.Attributes})
	elements := make([]A, len(found))
	for i, e := range found {
		elements[i] = detailsOf(e)
		for name, value := range e.Attributes {
			elements[i][name] = value
		}
	}
	return A{"count": len(elements), "total": total, "elements": elements}, err
}

// innermost returns the last match of a selector, or nil. Of :focus and :hover, that is the one meant.
func (d *driver) innermost(ctx context.Context, selector string, more A) (*relay.Element, error) {
	found, _, err := d.app.List(ctx, selector+" >> nth=-1", 1, more)
	if len(found) == 0 {
		return nil, err
	}
	return &found[0], err
}

func (d *driver) focused(ctx context.Context, _ none) (A, error) {
	e, err := d.innermost(ctx, ":focus", A{"attributes": []string{"type", "name"}})
	if e == nil {
		return A{"focused": false}, err
	}
	reply := detailsOf(*e)
	reply["focused"], reply["type"], reply["name"] = true, orNull(e.Attributes["type"]), orNull(e.Attributes["name"])
	return reply, nil
}
