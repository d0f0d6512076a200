package tools

import (
	"cmp"
	"context"
	"fmt"
	"sort"

	"github.com/electron-stagewright/stagewright-go/core/internal/input"
	"github.com/electron-stagewright/stagewright-go/core/internal/page"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

type readArgs struct {
	page.Target `json:",inline"`
	aim         `json:",inline"`
}

type longReadArgs struct {
	readArgs `json:",inline"`
	MaxChars int `json:"maxChars" min:"1"`
}

type textArgs struct {
	longReadArgs `json:",inline"`
	As           string `json:"as" enum:"textContent,innerText" doc:"That DOM property, as it is."`
}

type attributeArgs struct {
	readArgs `json:",inline"`
	Name     string `json:"name" required:"true" min:"1"`
}

type boxArgs struct {
	readArgs `json:",inline"`
	Viewport bool `json:"viewport" doc:"Add viewport and scroll position; needs no target."`
}

type styleArgs struct {
	readArgs   `json:",inline"`
	Properties []string `json:"properties" required:"true" min:"1" max:"50"`
}

type elementsArgs struct {
	page.Listing `json:",inline"`
	aim          `json:",inline"`
}

// shortened says that a string is the start of a longer one.
type shortened struct {
	Truncated bool   `json:"truncated,omitzero"`
	Chars     int    `json:"total_chars,omitzero"`
	Hint      string `json:"truncation_hint,omitzero"`
}

// shorten cuts text, if there is any, to maxChars, or without that to what a reply has room for.
func shorten(text *string, maxChars int) shortened {
	if text == nil || len(*text) <= cmp.Or(maxChars, page.Room/len(`\u0000`)) {
		return shortened{}
	}
	if maxChars == 0 {
		maxChars = sort.Search(page.Room, func(n int) bool {
			head, _ := tool.Cut(*text, n+1)
			return page.Length(string(codec.AppendQuote(nil, head))) > page.Room
		})
	}
	total := page.Length(*text)
	head, cut := tool.Cut(*text, maxChars)
	if !cut {
		return shortened{}
	}
	*text = head
	return shortened{true, total, fmt.Sprintf("Pass maxChars:%d for all of it.", total)}
}

type textRead struct {
	Text         *string `json:"text"`
	shortened    `json:",inline"`
	page.Matched `json:",inline"`
}

type valueRead struct {
	Value        *string `json:"value"`
	shortened    `json:",inline"`
	page.Matched `json:",inline"`
}

type styleRead struct {
	Style        map[string]string `json:"style"`
	page.Matched `json:",inline"`
}

type existence struct {
	Exists       bool `json:"exists"`
	page.Matched `json:",inline"`
}

type focusRead struct {
	Focused *page.Brief `json:"focused"`
}

func readEditor(ctx context.Context, p *page.Page, found page.Found, pin int) (string, error) {
	return input.Editor{Pin: pin}.Document(ctx, p, found)
}

func readTools(k *Kit) []tool.Tool {
	return []tool.Tool{
		read(k, "electron_get_text", "Read an element's text, hidden parts too, or else its label.",
			func(ctx context.Context, p *page.Page, a textArgs) (textRead, error) {
				text, matched, err := p.Read(ctx, a.Target, page.TextAs(a.As))
				return textRead{text, shorten(text, a.MaxChars), matched}, err
			}),
		read(k, "electron_get_value", "Read a field's value, or an editor's whole document.",
			func(ctx context.Context, p *page.Page, a longReadArgs) (valueRead, error) {
				value, matched, err := p.Read(ctx, a.Target, page.Value(readEditor))
				return valueRead{value, shorten(value, a.MaxChars), matched}, err
			}),
		read(k, "electron_get_attribute", "Read an attribute; null if absent.",
			func(ctx context.Context, p *page.Page, a attributeArgs) (valueRead, error) {
				value, matched, err := p.Read(ctx, a.Target, page.Attribute(a.Name))
				return valueRead{Value: value, Matched: matched}, err
			}),
		read(k, "electron_get_bbox", "Read an element's box in CSS px.",
			func(ctx context.Context, p *page.Page, a boxArgs) (page.Geometry, error) {
				return p.Geometry(ctx, a.Target, a.Viewport)
			}),
		read(k, "electron_get_computed_style", "Read computed CSS properties.",
			func(ctx context.Context, p *page.Page, a styleArgs) (styleRead, error) {
				style, matched, err := p.Style(ctx, a.Target, a.Properties)
				return styleRead{style, matched}, err
			}),
		read(k, "electron_get_state", "Read an element's role, name, state flags and a stable selector.",
			func(ctx context.Context, p *page.Page, a readArgs) (page.Description, error) {
				return p.Describe(ctx, a.Target)
			}),
		read(k, "electron_exists", "Say whether an element is in the DOM now.",
			func(ctx context.Context, p *page.Page, a readArgs) (existence, error) {
				exists, matched, err := p.Exists(ctx, a.Target)
				return existence{exists, matched}, err
			}),
		read(k, "electron_focused_element", "Say which element has the focus.",
			func(ctx context.Context, p *page.Page, _ aim) (focusRead, error) {
				focused, err := p.Focused(ctx)
				return focusRead{focused}, err
			}),
		read(k, "electron_elements_list", "List a selector's matches (50 by default) with role, name and box.",
			func(ctx context.Context, p *page.Page, a elementsArgs) (listed[page.Element], error) {
				listing := a.Listing
				listing.Limit = cmp.Or(a.Limit, 50)
				elements, count, err := p.List(ctx, listing)
				return listOf(elements, count, a.Limit), err
			}),
	}
}
