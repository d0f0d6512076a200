package page

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// Filter picks entries. All that is given must hold; names match in any letter case.
type Filter struct {
	Role         string `json:"role,omitzero"`
	NameContains string `json:"name_contains,omitzero"`
	NameExact    string `json:"name_exact,omitzero"`
	Visible      *bool  `json:"visible,omitzero"`
	Enabled      *bool  `json:"enabled,omitzero"`
	Interactive  *bool  `json:"interactive,omitzero"`
}

// Check refuses a filter that contradicts itself.
func (f Filter) Check() error {
	if f.NameContains != "" && f.NameExact != "" {
		return tool.BadArgument.Errorf("Give either name_contains or name_exact, not both.")
	}
	return nil
}

// admitsPlain reports whether an element that is a control only by its listener may pass.
func (f Filter) admitsPlain() bool {
	return f.Role == "" || strings.EqualFold(f.Role, "generic") || f.Interactive != nil
}

// keep applies what the script leaves to us: the state of a line depends on the surfaces around it too.
func (f Filter) keep(lines []line) []line {
	differs := func(wanted *bool, actual bool) bool { return wanted != nil && *wanted != actual }
	return slices.DeleteFunc(lines, func(l line) bool {
		return l.kind != entryLine || differs(f.Visible, l.flags.is(flagVisible)) ||
			differs(f.Enabled, !l.flags.is(flagDisabled)) || differs(f.Interactive, l.ref != 0)
	})
}

// Match is an element that a search found.
type Match struct {
	Brief `json:",inline"`
	Box   Box `json:"bbox"`
	// Row is the text of the row that the element sits in, which tells namesakes apart.
	Row string `json:"row,omitzero"`
}

// Find lists the entries of the page and of all that it embeds that pass a filter.
func (p *Page) Find(ctx context.Context, f Filter) ([]Match, error) {
	matches, _, err := p.Search(ctx, f)
	return matches, err
}

// Search is Find that also tells which embedded surfaces could not be searched, and why.
func (p *Page) Search(ctx context.Context, f Filter) (matches []Match, unread []string, err error) {
	if err := f.Check(); err != nil {
		return nil, nil, err
	}
	v, err := p.walk(ctx, Target{}, walkOptions{Filter: &f})
	if err != nil {
		return nil, nil, err
	}
	unread = v.unread()
	lines := f.keep(v.lines)
	matches = make([]Match, len(lines))
	for i := range lines {
		matches[i] = Match{lines[i].brief(), lines[i].box, lines[i].shows}
	}
	return matches, unread, nil
}

type terseKey struct{}

// WithoutSuggestions spares the misses under a context their search of the whole page, for a caller that would not show it.
func WithoutSuggestions(ctx context.Context) context.Context {
	return context.WithValue(ctx, terseKey{}, true)
}

// suggest adds to a miss the controls that the caller may have meant.
func (p *Page) suggest(ctx context.Context, t Target, failure *tool.Error) error {
	const most, patience = 5, time.Second
	failure = failure.Next("Call electron_snapshot or electron_find, and use a ref from the reply.")
	if ctx.Value(terseKey{}) != nil {
		return failure
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	matches, err := p.Find(ctx, Filter{Interactive: new(true)})
	if err != nil {
		return failure
	}
	if lost := strings.ToLower(cmp.Or(p.memory.nameOf(t.ref()), soughtText(t.Selector))); lost != "" {
		distance := func(m Match) int {
			name := strings.ToLower(m.Name)
			if name != "" && (strings.Contains(name, lost) || strings.Contains(lost, name)) {
				return max(len(name)-len(lost), len(lost)-len(name))
			}
			return 1 << 30
		}
		slices.SortStableFunc(matches, func(a, b Match) int { return distance(a) - distance(b) })
	}
	for _, m := range matches[:min(most, len(matches))] {
		name, _ := tool.Cut(m.Name, 200)
		failure.SimilarRefs = append(failure.SimilarRefs, tool.SimilarRef{Ref: *m.Ref, Role: m.Role, Name: name, Row: m.Row})
	}
	return failure
}

// soughtText guesses the words that a selector was after.
func soughtText(selector string) string {
	if quoted := strings.FieldsFunc(" "+selector, func(r rune) bool { return r == '"' || r == '\'' }); len(quoted) > 1 {
		return quoted[1]
	}
	return selector[strings.LastIndexAny(selector, "=#.")+1:]
}
