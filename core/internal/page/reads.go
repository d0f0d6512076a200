package page

import (
	"context"
	"strings"
)

// Matched says how many elements a read's selector matched, when it was more than the one it took.
type Matched struct {
	MatchCount int `json:"match_count,omitzero"`
}

func (f Found) matched() Matched {
	if f.Matches > 1 {
		return Matched{f.Matches}
	}
	return Matched{}
}

// read runs one function of the script on a target that must be given and be there.
func read[R any](ctx context.Context, p *Page, t Target, fn string, args any) (R, Found, error) {
	if err := t.Check(true); err != nil {
		return *new(R), Found{}, err
	}
	found, result, err := Ask[R](ctx, p, Query{Target: t, Fn: fn, Args: args})
	return result, found, err
}

// Subject is a string of the page that can be read or expected.
type Subject struct {
	fn string
	// attribute is the name of one, for that subject.
	attribute string
	// label names the subject in an expectation.
	label  string
	editor EditorReader
}

// EditorReader returns the document of the code editor whose root has this pin.
type EditorReader func(ctx context.Context, p *Page, found Found, pin int) (string, error)

// The subjects that need no more said.
var (
	SourceText   = Subject{fn: "text", label: "text"}
	RenderedText = Subject{fn: "renderedText", label: "text"}
	URL          = Subject{fn: "url", label: "url"}
)

// TextAs is the subject of textContent or innerText, or else [SourceText].
func TextAs(property string) Subject {
	if property == "" {
		return SourceText
	}
	return Subject{fn: property, label: "text"}
}

// Value is the subject of a field's value, or an editor's document.
func Value(editor EditorReader) Subject { return Subject{fn: "value", label: "value", editor: editor} }

// Attribute is the subject of an attribute's value.
func Attribute(name string) Subject {
	return Subject{fn: "attribute", attribute: name, label: "attribute " + string(appendQuoted(nil, name, longestLabel))}
}

// reading is a subject as the script gives it.
type reading struct {
	Text     *string `json:"text"`
	Password bool    `json:"password"`
	// Drawn is the text in the letter case that a style gives it, where that differs.
	Drawn string `json:"drawn"`
	// Pin is set in place of Text for a code editor.
	Pin int `json:"pin"`
}

// complete fetches what the script cannot read.
func (s Subject) complete(ctx context.Context, p *Page, found Found, r reading) (reading, error) {
	if r.Pin == 0 {
		return r, nil
	}
	text, err := s.editor(ctx, p, found, r.Pin)
	return reading{Text: &text}, err
}

func (p *Page) masked(r reading) *string {
	if r.Text == nil {
		return nil
	}
	return new(p.Mask(*r.Text, r.Password))
}

// Read returns a subject of the target, redacted if it is a password, or nil if it has none.
func (p *Page) Read(ctx context.Context, t Target, s Subject) (*string, Matched, error) {
	r, found, err := read[reading](ctx, p, t, s.fn, s.attribute)
	if err == nil {
		r, err = s.complete(ctx, p, found, r)
	}
	return p.masked(r), found.matched(), err
}

// Exists reports whether the target is in the page.
func (p *Page) Exists(ctx context.Context, t Target) (bool, Matched, error) {
	if err := t.Check(true); err != nil {
		return false, Matched{}, err
	}
	found, _, err := Await(ctx, p, Query{Target: t, Fn: "present"}, 0, func(Found, bool) bool { return true })
	return !found.Missing, found.matched(), err
}

// Style returns computed properties of the target.
func (p *Page) Style(ctx context.Context, t Target, properties []string) (map[string]string, Matched, error) {
	style, found, err := read[map[string]string](ctx, p, t, "style", properties)
	return style, found.matched(), err
}

// Geometry says where an element, or the page, is.
type Geometry struct {
	Box      Box `json:"bbox"`
	Viewport *struct {
		Width      int     `json:"width"`
		Height     int     `json:"height"`
		PixelRatio float64 `json:"devicePixelRatio"`
	} `json:"viewport,omitzero"`
	Scroll *struct {
		X    float64 `json:"x"`
		Y    float64 `json:"y"`
		MaxX float64 `json:"maxX"`
		MaxY float64 `json:"maxY"`
	} `json:"scroll,omitzero"`
	Matched `json:",inline"`
}

// Geometry measures the target. With viewport it adds that and the scroll position, and without a target those are the page's.
func (p *Page) Geometry(ctx context.Context, t Target, viewport bool) (Geometry, error) {
	if err := t.Check(!viewport); err != nil {
		return Geometry{}, err
	}
	found, geometry, err := Ask[Geometry](ctx, p, Query{Target: t, Fn: "geometry", Args: viewport})
	geometry.Matched = found.matched()
	return geometry, err
}

// brief is the script's briefOf.
type brief struct {
	ID   int    `json:"id"`
	Role string `json:"role"`
	Name string `json:"name"`
}

func (b brief) in(f Found) Brief { return Brief{refOrNull(f.Ref(b.ID)), b.Role, b.Name} }

// Description is what an element is, and how to find it again.
type Description struct {
	Brief `json:",inline"`
	State State `json:"state"`
	// Selector matches this element alone, and is likely to in another run of the app.
	Selector string `json:"selector"`
	Password bool   `json:"password,omitzero"`
	// SurfaceID is set when the element is in another window, and Selector holds only there.
	SurfaceID string `json:"surface_id,omitzero"`
	Matched   `json:",inline"`
}

// Describe returns the role, name and state of the target, and a stable selector for it.
func (p *Page) Describe(ctx context.Context, t Target) (Description, error) {
	r, found, err := read[struct {
		brief    `json:",inline"`
		Flags    flags  `json:"flags"`
		Selector string `json:"selector"`
		Password bool   `json:"password"`
	}](ctx, p, t, "state", nil)
	if err != nil {
		return Description{}, err
	}
	d := Description{Brief: r.in(found), State: r.Flags.state(), Selector: r.Selector, Password: r.Password, Matched: found.matched()}
	if whole, ok := p.reach(ctx, found.Surface, r.Selector); ok {
		d.Selector = whole
	} else {
		d.SurfaceID = found.Surface.ID()
	}
	return d, nil
}

// Focused returns the element that has the focus, following it into frames and webviews, or nil.
func (p *Page) Focused(ctx context.Context) (*Brief, error) {
	children := p.surface.Children()
	p.bindOwners(ctx, children)
	found, r, err := Ask[*struct {
		brief   `json:",inline"`
		Surface string `json:"surface"`
	}](ctx, p, Query{Fn: "focused"})
	if err != nil || r == nil {
		return nil, err
	}
	if child := withID(children, r.Surface); child != nil && child.HasWorld() {
		if inner, err := p.On(child).Focused(ctx); err != nil || inner != nil {
			return inner, err
		}
	}
	return new(r.in(found)), nil
}

// Listing says which elements to list, and how fully.
type Listing struct {
	Selector   string   `json:"selector" required:"true"`
	Limit      int      `json:"limit" min:"1" max:"100000"`
	Details    bool     `json:"details" doc:"Add tag, id, classes, text, value."`
	Attributes []string `json:"attributes" max:"30"`
	Refs       bool     `json:"refs" doc:"Give each a ref."`
}

// Element is a match of a selector.
type Element struct {
	Match      `json:",inline"`
	*Details   `json:",inline"`
	Attributes map[string]string `json:"attributes,omitzero"`
}

// Details are what an element is in the DOM.
type Details struct {
	Tag     string   `json:"tag"`
	ID      string   `json:"id"`
	Classes []string `json:"classes"`
	Text    string   `json:"text"`
	Value   *string  `json:"value"`
	Visible bool     `json:"visible"`
	// Parent is the index of the nearest match around this one.
	Parent *int `json:"parent,omitzero"`
	// The rest is for form controls.
	Type     string `json:"type,omitzero"`
	Disabled bool   `json:"disabled,omitzero"`
	Invalid  bool   `json:"invalid,omitzero"`
	Selected bool   `json:"selected,omitzero"`
}

// List returns the first matches of a selector, and how many there are. It gives out refs only when asked to.
func (p *Page) List(ctx context.Context, l Listing) ([]Element, int, error) {
	found, r, err := Ask[struct {
		Count int `json:"count"`
		Items []struct {
			brief      `json:",inline"`
			Box        Box               `json:"bbox"`
			Password   bool              `json:"password"`
			Details    *Details          `json:"details"`
			Attributes map[string]string `json:"attributes"`
		} `json:"items"`
	}](ctx, p, Query{Target: Target{Selector: l.Selector}, Fn: "list", Args: l, all: true})
	elements := make([]Element, len(r.Items))
	for i, item := range r.Items {
		if item.Details != nil {
			item.Details.Value = p.masked(reading{Text: item.Details.Value, Password: item.Password})
		}
		for name, value := range item.Attributes {
			item.Attributes[name] = p.Mask(value, item.Password && strings.EqualFold(name, "value"))
		}
		elements[i] = Element{Match{Brief: item.in(found), Box: item.Box}, item.Details, item.Attributes}
	}
	return elements, r.Count, err
}
