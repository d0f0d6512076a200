package page

import (
	"encoding/hex"
	"hash/fnv"
)

// Box is a rectangle in the CSS pixels of its own document's viewport.
type Box struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
	W float64 `json:"w"`
	H float64 `json:"h"`
}

// State holds an element's flags. Nil means that its role has no such flag.
type State struct {
	Visible      *bool `json:"visible"`
	Enabled      *bool `json:"enabled"`
	Disabled     *bool `json:"disabled"`
	Checked      *bool `json:"checked"`
	Selected     *bool `json:"selected"`
	Expanded     *bool `json:"expanded"`
	Pressed      *bool `json:"pressed"`
	Focused      *bool `json:"focused"`
	Readonly     *bool `json:"readonly"`
	Required     *bool `json:"required"`
	Invalid      *bool `json:"invalid"`
	Busy         *bool `json:"busy"`
	ShadowClosed *bool `json:"shadow_closed"`
}

// flags is a state as the script writes it: for each flag 1, 0, or - where it does not apply.
type flags string

const (
	flagVisible = iota
	flagDisabled
	flagChecked
	flagSelected
	flagExpanded
	flagPressed
	flagFocused
	flagReadonly
	flagRequired
	flagInvalid
	flagBusy
	flagShadowClosed
)

var flagNames = [...]string{"visible", "disabled", "checked", "selected", "expanded", "pressed", "focused", "readonly", "required", "invalid", "busy", "shadow_closed"}

func (f flags) is(flag int) bool { return flag < len(f) && f[flag] == '1' }

func (f flags) state() State {
	values := &[2]bool{false, true}
	get := func(flag int) *bool {
		if flag >= len(f) || f[flag] == '-' {
			return nil
		}
		return &values[f[flag]-'0']
	}
	return State{
		Visible: get(flagVisible), Enabled: new(!f.is(flagDisabled)), Disabled: get(flagDisabled),
		Checked: get(flagChecked), Selected: get(flagSelected), Expanded: get(flagExpanded), Pressed: get(flagPressed),
		Focused: get(flagFocused), Readonly: get(flagReadonly), Required: get(flagRequired), Invalid: get(flagInvalid),
		Busy: get(flagBusy), ShadowClosed: get(flagShadowClosed),
	}
}

type lineKind uint8

const (
	entryLine   lineKind = iota // a control, a heading, an image or a landmark
	textLine                    // visible text, or the row that the lines below it belong to
	surfaceLine                 // a frame, a webview or a view; value is its id
)

// line is one item of a walk.
type line struct {
	kind lineKind
	// seen says that the text form lists it.
	seen, inView    bool
	depth           int
	ref             int
	tag, role, name string
	flags           flags
	box             Box
	// ancestry holds the roles of the outermost landmarks around it.
	ancestry                        string
	value, placeholder, description string
	// shows is what a control displays beyond its name: its text, or a list's options.
	shows string
}

// nestIn makes a line of an embedded surface part of its host's walk.
func (l *line) nestIn(host *line) {
	l.depth += host.depth + 1
	l.seen, l.inView = l.seen && host.seen, l.inView && host.inView
	if !host.seen && l.flags.is(flagVisible) {
		l.flags = "0" + l.flags[1:]
	}
}

func (l *line) fingerprint() string {
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(l.role + "|" + l.name + "|" + l.ancestry))
	return hex.EncodeToString(hash.Sum(nil))
}

// Ref is a ref that may be absent, and is then written as null.
type Ref = *int

func refOrNull(ref int) Ref {
	if ref == 0 {
		return nil
	}
	return &ref
}

// Brief names an element.
type Brief struct {
	Ref  Ref    `json:"ref"`
	Role string `json:"role"`
	Name string `json:"name"`
}

func (l *line) brief() Brief { return Brief{refOrNull(l.ref), l.role, l.name} }

// Entry is an element in a JSON snapshot.
type Entry struct {
	Ref             Ref    `json:"ref"`
	Tag             string `json:"tag"`
	Role            string `json:"role"`
	Name            string `json:"name"`
	Description     string `json:"description"`
	Interactive     bool   `json:"interactive"`
	State           State  `json:"state"`
	Box             Box    `json:"bbox"`
	Fingerprint     string `json:"fingerprint"`
	RecentlyChanged bool   `json:"recently_changed"`
	Value           string `json:"value"`
	Placeholder     string `json:"placeholder"`
}

func (l *line) entry() Entry {
	return Entry{
		Ref: refOrNull(l.ref), Tag: l.tag, Role: l.role, Name: l.name, Description: l.description,
		Interactive: l.ref != 0, State: l.flags.state(), Box: l.box, Fingerprint: l.fingerprint(),
		Value: l.value, Placeholder: l.placeholder,
	}
}
