package page

import (
	"strconv"
	"strings"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
)

// The marks of a line, as lines.js sets them.
const (
	kindBits   = 3
	seenMark   = 4
	inViewMark = 8
	secretMark = 16
)

// fields is the rest of a line with tabs in it. Past its end, fields are empty.
type fields string

func (f *fields) next() string {
	field, rest, _ := strings.Cut(string(*f), "\t")
	*f = fields(rest)
	return field
}

func (f *fields) integer() int {
	n, _ := strconv.Atoi(f.next())
	return n
}

func (f *fields) number() float64 {
	n, _ := strconv.ParseFloat(f.next(), 64)
	return n
}

// parseWalk reads what lines.js writes.
func (p *Page) parseWalk(d *document, text string) (*view, error) {
	head, body, _ := strings.Cut(text, "\n")
	var page struct {
		view   `json:",inline"`
		Shapes []fields `json:"shapes"`
	}
	if err := codec.Unmarshal([]byte(head), &page); err != nil {
		return nil, err
	}
	shapes := make([]line, len(page.Shapes))
	for at, f := range page.Shapes {
		l := &shapes[at]
		l.role, l.tag, l.flags, l.box.W, l.box.H = f.next(), f.next(), flags(f.next()), f.number(), f.number()
		l.ancestry, l.placeholder, l.description, l.shows = f.next(), f.next(), f.next(), f.next()
	}
	v := page.view
	v.document, v.lines = d.world.Document, make([]line, 0, strings.Count(body, "\n")+1)
	for text := range strings.Lines(body) {
		f := fields(strings.TrimSuffix(text, "\n"))
		marks, depth := f.integer(), f.integer()
		l := shapes[f.integer()]
		l.kind, l.seen, l.inView = lineKind(marks&kindBits), marks&seenMark != 0, marks&inViewMark != 0
		l.depth, l.name = depth, f.next()
		if l.kind != textLine {
			l.ref, l.box.X, l.box.Y = d.ref(f.integer()), f.number(), f.number()
			l.value = p.Mask(unquote(string(f)), marks&secretMark != 0)
		}
		v.lines = append(v.lines, l)
	}
	return &v, nil
}

// unquote reads a string that the script has quoted, or left out.
func unquote(quoted string) (text string) {
	if !strings.Contains(quoted, `\`) {
		return strings.Trim(quoted, `"`)
	}
	_ = codec.Unmarshal([]byte(quoted), &text)
	return text
}
