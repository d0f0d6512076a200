package page

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

const (
	// Room is what a reply's main part may take, in characters. The rest is for its other fields and effects.
	Room              = tool.MaxReplyChars - 4000
	defaultMaxEntries = 2000
)

// SnapshotOptions say what a snapshot covers, and in which form.
type SnapshotOptions struct {
	Target          `json:",inline"`
	Format          string `json:"format" enum:"json,text" doc:"text is 10x smaller."`
	Since           string `json:"since" enum:"last" doc:"Only what changed."`
	InteractiveOnly bool   `json:"interactiveOnly"`
	MaxEntries      int    `json:"maxEntries" min:"1" max:"1000000" doc:"Lifts the size limit."`
	DiffFormat      string `json:"diffFormat" enum:"compact,full"`
	BudgetTokens    int    `json:"budgetTokens" min:"50"`
}

// Snapshot is the reply to a snapshot: a whole page or a diff, as JSON or as text.
type Snapshot struct {
	Kind       string `json:"kind"`
	Format     string `json:"format,omitzero"`
	Tree       *Tree  `json:"snapshot,omitzero"`
	Text       string `json:"snapshot_text,omitzero"`
	EntryCount *int   `json:"entry_count,omitzero"`
	DiffFormat string `json:"diff_format,omitzero"`
	Diff       *Diff  `json:"diff,omitzero"`
	DiffText   string `json:"diff_text,omitzero"`
	SurfaceID  string `json:"surface_id"`
	Reloaded   bool   `json:"renderer_reloaded"`
	Truncated  bool   `json:"truncated"`
	// Unread names the embedded surfaces that gave no answer.
	Unread []string `json:"unread,omitzero"`
	// Hint says how to get what was left out.
	Hint string `json:"truncation_hint,omitzero"`
}

// Tree is the JSON form of a snapshot.
type Tree struct {
	SchemaVersion int     `json:"schemaVersion"`
	Entries       []Entry `json:"entries"`
	Texts         []Text  `json:"texts"`
	Meta          struct {
		Viewport struct {
			Width  int `json:"width"`
			Height int `json:"height"`
		} `json:"viewport"`
		URL          string  `json:"url"`
		Title        string  `json:"title"`
		TimeOrigin   float64 `json:"navigation_started_at_ms"`
		DiffBaseline string  `json:"diff_baseline"`
		Reloaded     bool    `json:"renderer_reloaded_since_last_snapshot"`
	} `json:"meta"`
}

// Text is a line of visible text.
type Text struct {
	Text string `json:"text"`
	// Before is the index of the entry that follows it.
	Before int `json:"before"`
}

// Snapshot walks the page and makes the walk the baseline of the next diff.
func (p *Page) Snapshot(ctx context.Context, o SnapshotOptions) (Snapshot, error) {
	v, err := p.walk(ctx, o.Target, walkOptions{Forget: true})
	if err != nil {
		return Snapshot{}, err
	}
	before, reloaded := p.rebase(o.Target, v)
	reply := Snapshot{Kind: "full", SurfaceID: p.surface.ID(), Reloaded: reloaded, Unread: v.unread()}
	room := Room
	if o.MaxEntries > 0 {
		room = math.MaxInt
	}
	limit := room
	if o.BudgetTokens > 0 && (o.Since != "" && before != nil || o.Format == "text") {
		room = min(room, min(o.BudgetTokens, math.MaxInt32)*4)
	}
	var omitted int
	if o.Format == "text" {
		reply.Format = o.Format
	}
	switch {
	case o.Since != "" && before != nil && o.Format == "text":
		reply.Kind = "diff"
		reply.DiffText, omitted = diffText(compare(before, v, true), room)
	case o.Since != "" && before != nil:
		reply.Kind, reply.DiffFormat = "diff", cmp.Or(o.DiffFormat, "compact")
		reply.Diff = diffJSON(compare(before, v, false), v, reply.DiffFormat == "full", room, limit)
		omitted = reply.Diff.Meta.Truncated
	case o.Format == "text":
		var entries int
		reply.Text, entries, omitted = v.text(o, room, v.changedSince(before))
		reply.EntryCount = &entries
	default:
		reply.Tree, omitted = v.tree(o, room, v.changedSince(before))
		reply.Tree.Meta.Reloaded = reloaded
	}
	if reply.Truncated = omitted > 0; reply.Truncated {
		reply.Hint = fmt.Sprintf(`%d items are left out. Scroll, snapshot a ref or selector, use format:"text" or electron_find, or raise maxEntries.`, omitted)
	}
	return reply, nil
}

// changedSince holds the entries that were there before, and differ.
func (v *view) changedSince(before *view) map[*line]bool {
	if before == nil {
		return nil
	}
	differing := map[*line]bool{}
	for _, c := range compare(before, v, false) {
		if c.sort() == changed {
			differing[c.now] = true
		}
	}
	return differing
}

// choose picks the lines to show, in their order. With maxEntries those are the first; past the
// limit of a reply, those in the viewport and then those nearest after it.
func (v *view) choose(o SnapshotOptions, room int, wanted func(*line) bool, size func(*line) int) (chosen []*line, omitted int) {
	var candidates []*line
	firstInView := -1
	for i := range v.lines {
		if l := &v.lines[i]; wanted(l) && (!o.InteractiveOnly || l.ref != 0) {
			if firstInView < 0 && l.inView {
				firstInView = len(candidates)
			}
			candidates = append(candidates, l)
		}
	}
	entries := cmp.Or(o.MaxEntries, defaultMaxEntries)
	taken := make([]bool, len(candidates))
	take := func(at int) bool {
		l := candidates[at]
		if taken[at] {
			return true
		}
		if l.kind == entryLine {
			entries--
		}
		if entries >= 0 && room != math.MaxInt {
			room -= size(l)
		}
		taken[at] = entries >= 0 && room >= 0
		return taken[at]
	}
	fits, start := true, 0
	if o.MaxEntries == 0 {
		for at := 0; fits && at < len(candidates); at++ {
			if candidates[at].inView {
				fits, start = take(at), max(firstInView, 0)
			}
		}
	}
	for at := start; fits && at < len(candidates); at++ {
		fits = take(at)
	}
	for at := start - 1; fits && at >= 0; at-- {
		fits = take(at)
	}
	for at, l := range candidates {
		if taken[at] {
			chosen = append(chosen, l)
		}
	}
	return chosen, len(candidates) - len(chosen)
}

func (v *view) text(o SnapshotOptions, room int, differing map[*line]bool) (text string, entries, omitted int) {
	var scratch []byte
	chosen, omitted := v.choose(o, room, func(l *line) bool { return l.seen }, func(l *line) int {
		scratch = l.appendTree(scratch[:0], l.depth, differing[l])
		return escapedLength(scratch)
	})
	for _, l := range chosen {
		if l.kind == entryLine {
			entries++
		}
	}
	out := v.appendHeader(make([]byte, 0, 48*len(chosen)), entries)
	for _, l := range chosen {
		depth := l.depth
		if o.InteractiveOnly {
			depth = 0
		}
		out = l.appendTree(out, depth, differing[l])
	}
	if omitted > 0 {
		out = fmt.Appendf(out, "\n(truncated %d)", omitted)
	}
	return string(out), entries, omitted
}

func (v *view) tree(o SnapshotOptions, room int, differing map[*line]bool) (*Tree, int) {
	wanted := func(l *line) bool { return l.kind == entryLine || l.kind == textLine && l.seen }
	chosen, omitted := v.choose(o, room, wanted, func(l *line) int {
		if l.kind == textLine {
			return encodedLength(Text{l.name, len(v.lines)})
		}
		return encodedLength(l.entry())
	})
	t := &Tree{SchemaVersion: 1, Entries: make([]Entry, 0, len(chosen))}
	for _, l := range chosen {
		if l.kind == textLine {
			t.Texts = append(t.Texts, Text{l.name, len(t.Entries)})
		} else {
			t.Entries = append(t.Entries, l.entry())
			t.Entries[len(t.Entries)-1].RecentlyChanged = differing[l]
		}
	}
	t.Meta.Viewport.Width, t.Meta.Viewport.Height = v.Width, v.Height
	t.Meta.URL, t.Meta.Title, t.Meta.TimeOrigin, t.Meta.DiffBaseline = v.URL, v.Title, v.TimeOrigin, "full"
	return t, omitted
}

// encodedLength is what a value takes in a JSON list, with its comma.
func encodedLength(value any) int {
	data, _ := codec.Marshal(value) // Our own types always encode.
	return Length(string(data)) + 1
}

// Fit returns how many of the first items a reply has room for.
func Fit[T any](items []T) int {
	room := Room
	for i, item := range items {
		if room -= encodedLength(item); room < 0 {
			return i
		}
	}
	return len(items)
}
