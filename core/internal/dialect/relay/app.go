package relay

import (
	"cmp"
	"context"
	"maps"
	"strings"
	"time"

	"github.com/electron-stagewright/stagewright-go/core/internal/dispatch"
	"github.com/electron-stagewright/stagewright-go/core/internal/page"
	"github.com/electron-stagewright/stagewright-go/core/internal/surface"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// A is the arguments of a core tool, or a reply of loose shape. Empty arguments count as absent.
type A = map[string]any

// App calls the core's tools on one window. Empty fields mean the only session, and its selected window.
type App struct {
	Dispatcher      *dispatch.Dispatcher
	Session, Window string
}

// Call runs a core tool, nested in the dialect's call, and decodes its reply into result unless that is nil.
func (a App) Call(ctx context.Context, name string, args A, result any) error {
	all := A{}
	maps.Copy(all, args)
	all["sessionId"], all["window"] = a.Session, a.Window
	raw, err := codec.Marshal(all)
	if err == nil {
		raw, err = withoutEmptyOptions(raw)
	}
	if err != nil {
		return err
	}
	reply := a.Dispatcher.Call(page.WithoutSuggestions(ctx), "electron_"+name, raw)
	dispatch.From(ctx).Attach(reply.Images...)
	if reply.Err != nil {
		return reply.Err
	}
	if result == nil {
		return nil
	}
	return codec.Unmarshal(reply.JSON, result)
}

// withoutEmptyOptions keeps what a trace shows to the arguments that say something.
func withoutEmptyOptions(raw codec.Raw) (codec.Raw, error) {
	var members map[string]codec.Raw
	if err := codec.Unmarshal(raw, &members); err != nil {
		return nil, err
	}
	maps.DeleteFunc(members, func(name string, value codec.Raw) bool {
		return name != "text" && name != "arg" && (string(value) == "null" || string(value) == `""`)
	})
	return codec.Marshal(members)
}

// Visible narrows a selector to its visible matches.
func Visible(selector string) string { return selector + " >> visible=true" }

// First is [App.Call] under the dialects' rule that of several matches the first visible one wins.
func (a App) First(ctx context.Context, name string, args A, result any) error {
	var reply codec.Raw
	var matched page.Matched
	err := a.Call(ctx, name, args, &reply)
	if err == nil {
		err = codec.Unmarshal(reply, &matched)
	}
	if tool.AmbiguousTarget.Matches(err) || matched.MatchCount > 1 {
		narrowed := maps.Clone(args)
		if selector, _ := args["selector"].(string); selector != "" {
			narrowed["selector"] = Visible(selector) + " >> nth=0"
		}
		// A read whose matches are all hidden keeps the first.
		if again := a.Call(ctx, name, narrowed, &reply); err != nil || !Missed(again) {
			err = again
		}
	}
	if err != nil || result == nil {
		return err
	}
	return codec.Unmarshal(reply, result)
}

// Missed reports whether a call failed for want of its element.
func Missed(err error) bool { return tool.SelectorNoMatch.Matches(err) }

// TimedOut reports whether a wait or an expectation ran out of time.
func TimedOut(err error) bool {
	return tool.WaitTimeout.Matches(err) || tool.ExpectationFailed.Matches(err)
}

// Until makes a wait that may be longer than the core's longest, whose time goes in the argument called field.
// It returns how long it waited, in milliseconds.
func (a App) Until(ctx context.Context, name string, args A, field string, ms int64, result any) (waited int64, err error) {
	const longest = 60_000
	started := time.Now()
	for left := ms; ; left -= longest {
		args[field] = min(left, longest)
		if err = a.Call(ctx, name, args, result); !TimedOut(err) || left <= longest {
			return time.Since(started).Milliseconds(), err
		}
	}
}

// Element is a match with all its details.
type Element struct {
	page.Match   `json:",inline"`
	page.Details `json:",inline"`
	Attributes   map[string]string `json:"attributes"`
}

// MostElements is the longest list that the core gives.
const MostElements = 100_000

// List returns the matches of a selector, and how many there are. more holds further arguments.
func (a App) List(ctx context.Context, selector string, limit int, more A) (elements []Element, count int, err error) {
	args := A{"selector": selector, "limit": limit, "details": true}
	maps.Copy(args, more)
	var reply struct {
		Matches []Element `json:"matches"`
		Count   int       `json:"count"`
	}
	err = a.Call(ctx, "elements_list", args, &reply)
	return reply.Matches, reply.Count, err
}

// UpperTag is the element's tagName.
func (e Element) UpperTag() string { return strings.ToUpper(e.Tag) }

// ClassName is the element's className.
func (e Element) ClassName() string { return strings.Join(e.Classes, " ") }

// Content is the element's value, or "" if it has none.
func (e Element) Content() string {
	if e.Value == nil {
		return ""
	}
	return *e.Value
}

// Head returns the first characters of text.
func Head(text string, limit int) string {
	head, _ := tool.Cut(text, limit)
	return head
}

// URL is the address of the window's page.
func (a App) URL(ctx context.Context) (string, error) {
	var reply struct {
		Actual string `json:"actual"`
	}
	err := a.Call(ctx, "expect_url", A{"matches": "^", "timeoutMs": 0}, &reply)
	return reply.Actual, err
}

// Text returns a selector's textContent or innerText.
func (a App) Text(ctx context.Context, target A, property string) (string, error) {
	var reply struct {
		Text string `json:"text"`
	}
	target["as"], target["maxChars"] = property, 2*tool.MaxReplyChars // The dialect's own reply is cut, and says so.
	err := a.First(ctx, "get_text", target, &reply)
	return reply.Text, err
}

// Title is the title of the window's page.
func (a App) Title(ctx context.Context) (string, error) {
	title, err := a.Text(ctx, A{"selector": "title:not(svg *) >> nth=0"}, "textContent")
	if Missed(err) {
		err = nil
	}
	return strings.Join(strings.Fields(title), " "), err
}

// Geometry measures the viewport, and the scroll position of selector or else of the page.
func (a App) Geometry(ctx context.Context, selector string) (g page.Geometry, err error) {
	err = a.First(ctx, "get_bbox", A{"selector": selector, "viewport": true}, &g)
	return g, err
}

// ISOTime writes epoch milliseconds as JavaScript does.
func ISOTime(ms int64) string { return time.UnixMilli(ms).UTC().Format("2006-01-02T15:04:05.000Z") }

// Encode returns the JSON of a value that was built from JSON and plain types.
func Encode(value any) codec.Raw {
	encoded, _ := codec.Marshal(value)
	return encoded
}

// Pick returns the match that a dialect acts on, with a ref: the first visible one, or else the first.
func (a App) Pick(ctx context.Context, selector string, attributes []string) (Element, error) {
	more := A{"refs": true, "attributes": attributes}
	found, count, err := a.List(ctx, selector, 1, more)
	if err == nil && count > 1 && !found[0].Visible {
		var visible []Element
		visible, _, err = a.List(ctx, Visible(selector), 1, more)
		found = append(visible, found...)
	}
	if err != nil || len(found) == 0 {
		return Element{}, cmp.Or(err, error(tool.SelectorNoMatch.Errorf("No element matches selector: %s", selector)))
	}
	return found[0], nil
}

// Scroll moves an element, or else the page, to x and y where they are given, and then by dx and dy.
// The move is sent as absolute, since a relative one without a target would turn the wheel where the mouse is.
func (a App) Scroll(ctx context.Context, selector string, x, y *float64, dx, dy float64) (before, after surface.Point, err error) {
	g, err := a.Geometry(ctx, selector)
	if err != nil {
		return before, after, err
	}
	before = surface.Point{X: g.Scroll.X, Y: g.Scroll.Y}
	var reply struct {
		Position surface.Point `json:"position"`
	}
	err = a.First(ctx, "scroll", A{"selector": selector, "x": *cmp.Or(x, &before.X) + dx, "y": *cmp.Or(y, &before.Y) + dy}, &reply)
	return before, reply.Position, err
}

// Evaluated is the reply of an eval tool.
type Evaluated struct {
	Result     codec.Raw `json:"result"`
	Truncated  bool      `json:"truncated"`
	Serialized bool      `json:"result_serialized"`
}

// Undefined reports whether the code returned nothing.
func (e Evaluated) Undefined() bool { return e.Serialized && string(e.Result) == `"undefined"` }
