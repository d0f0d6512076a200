package laststance

import (
	"context"
	"fmt"
	"strings"

	"github.com/electron-stagewright/stagewright-go/core/internal/dialect/relay"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// selected is the arguments of a tool that works on one element.
type selected struct {
	window
	Selector string `json:"selector" required:"true" min:"1"`
}

type attributeArgs struct {
	selected
	Name string `json:"attributeName" required:"true" min:"1"`
}

type scrollPositionArgs struct {
	window
	Selector string `json:"selector" min:"1" doc:"Default: the page."`
}

func (s *server) readRows() []relay.Row {
	return []relay.Row{
		onWindow(s, "get_title", tool.Query, "electron_get_text selector=title", "Read the page's title.",
			func(ctx context.Context, app relay.App, _ window) (string, error) { return done(app.Title(ctx)) }),
		onWindow(s, "get_url", tool.Query, "electron_expect_url matches=^", "Read the page's URL.",
			func(ctx context.Context, app relay.App, _ window) (string, error) { return done(app.URL(ctx)) }),
		onWindow(s, "get_body_text", tool.Query, "electron_get_text selector=body as=innerText", "Read the first 500 characters of the page's text.",
			func(ctx context.Context, app relay.App, _ window) (string, error) {
				text, err := app.Text(ctx, A{"selector": "body"}, "innerText")
				return done(relay.Head(text, 500), err)
			}),
		onWindow(s, "query_text_by_selector", tool.Query, "electron_get_text selector", "Read an element's text.",
			func(ctx context.Context, app relay.App, a selected) (string, error) {
				text, err := app.Text(ctx, A{"selector": a.Selector}, "textContent")
				return done(strings.TrimSpace(text), notFound(err, a.Selector))
			}),
		onWindow(s, "query_attribute_by_selector", tool.Query, "electron_get_attribute selector name=$attributeName", "Read an attribute.",
			func(ctx context.Context, app relay.App, a attributeArgs) (string, error) {
				value, err := valueOf(ctx, app, "get_attribute", A{"selector": a.Selector, "name": a.Name})
				if value == nil {
					value = new("Attribute not found: " + a.Name)
				}
				return done(*value, notFound(err, a.Selector))
			}),
		onWindow(s, "query_value_by_selector", tool.Query, "electron_get_value selector", "Read a field's value. A password reads [redacted].",
			func(ctx context.Context, app relay.App, a selected) (string, error) {
				value, err := valueOf(ctx, app, "get_value", A{"selector": a.Selector, "maxChars": 2 * tool.MaxReplyChars})
				if err != nil {
					return "", notFound(err, a.Selector)
				} else if value == nil {
					return "", fails(tool.BadArgument, executed+"Element has no value property: %s", a.Selector)
				}
				return done(*value, nil)
			}),
		onWindow(s, "query_visible_by_selector", tool.Query, "electron_get_state selector", "Say whether an element is visible.",
			func(ctx context.Context, app relay.App, a selected) (string, error) {
				e, err := app.Pick(ctx, a.Selector, nil)
				if err == nil && e.Visible { // This one also knows about opacity.
					err = app.Call(ctx, "expect_visible", A{"ref": e.Ref, "timeoutMs": 0}, nil)
				}
				if relay.TimedOut(err) {
					e.Visible, err = false, nil
				}
				return done(fmt.Sprint(e.Visible), notFound(err, a.Selector))
			}),
		onWindow(s, "query_enabled_by_selector", tool.Query, "electron_get_state selector", "Say whether an element is enabled.",
			func(ctx context.Context, app relay.App, a selected) (string, error) {
				e, err := app.Pick(ctx, a.Selector, nil)
				return done(fmt.Sprint(!e.Disabled), notFound(err, a.Selector))
			}),
		onWindow(s, "get_viewport_size", tool.Query, "electron_get_bbox viewport=true", "Read the viewport's size and pixel ratio.",
			func(ctx context.Context, app relay.App, _ window) (string, error) {
				g, err := app.Geometry(ctx, "")
				return done(string(relay.Encode(g.Viewport)), err)
			}),
		onWindow(s, "get_scroll_position", tool.Query, "electron_get_bbox viewport=true selector", "Read how far the page or an element is scrolled.", scrollPosition),
	}
}

// done puts the usual words before an answer.
func done(text string, err error) (string, error) { return executed + text, err }

func valueOf(ctx context.Context, app relay.App, name string, args A) (*string, error) {
	var reply struct {
		Value *string `json:"value"`
	}
	err := app.First(ctx, name, args, &reply)
	return reply.Value, err
}

func scrollPosition(ctx context.Context, app relay.App, a scrollPositionArgs) (string, error) {
	g, err := app.Geometry(ctx, a.Selector)
	if err != nil {
		return "", missing(err, executed+"%s", relay.Encode(A{"error": "Element not found: " + a.Selector}))
	}
	return done(fmt.Sprintf(`{"scrollX":%s,"scrollY":%s,"maxScrollX":%s,"maxScrollY":%s}`,
		relay.Encode(g.Scroll.X), relay.Encode(g.Scroll.Y), relay.Encode(g.Scroll.MaxX), relay.Encode(g.Scroll.MaxY)), nil)
}
