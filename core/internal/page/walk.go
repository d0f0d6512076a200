package page

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/electron-stagewright/stagewright-go/core/internal/surface"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// childPatience is how long a walk waits for an embedded surface. One stuck frame must not hide the window.
const childPatience = 2 * time.Second

// walkOptions are the script's WalkOptions.
type walkOptions struct {
	// Filter, when set, leaves out text and every entry that does not pass.
	Filter *Filter `json:"filter,omitzero"`
	// Forget drops the refs of nodes that have left the page.
	Forget bool `json:"forget,omitzero"`
}

// view is one walk of a surface and all that it embeds.
type view struct {
	Title      string  `json:"title"`
	URL        string  `json:"url"`
	Width      int     `json:"width"`
	Height     int     `json:"height"`
	TimeOrigin float64 `json:"timeOrigin"`

	document uint64
	lines    []line
}

// walk lists a target's subtree, or without one the whole page.
func (p *Page) walk(ctx context.Context, t Target, options walkOptions) (*view, error) {
	for {
		d, r, err := p.route(ctx, Query{Target: t, Fn: "walk", Args: options})
		if errors.Is(err, errLostRef) {
			return nil, p.lostRef(ctx, t)
		} else if err != nil {
			return nil, err
		}
		r.Note = r.Note && t.Given()
		v, err := p.walkDocument(ctx, d, r, t)
		if !errors.Is(err, surface.ErrDocumentGone) || errors.Is(err, surface.ErrClosed) && t.ref() == 0 {
			return v, err
		}
		if err := d.awaitEnd(ctx); err != nil {
			return nil, err
		}
	}
}

func (p *Page) walkDocument(ctx context.Context, d *document, r request, t Target) (*view, error) {
	children := slices.Concat(d.surface.Children(), d.surface.Peers())
	unowned := p.bindOwners(ctx, children)
	answer, err := d.look(ctx, r)
	if err == nil && answer.Listeners {
		var news bool
		if news, err = d.findListeners(ctx); news {
			answer, err = d.look(ctx, r)
		}
	}
	if err != nil {
		return nil, err
	}
	if answer.Refusal != nil || answer.Missing {
		if _, _, err := settle[codec.Raw](ctx, p, d, t, answer); err != nil {
			return nil, err
		}
		return nil, p.Miss(ctx, t)
	}
	v := &view{document: d.world.Document}
	head, body, _ := strings.Cut(answer.body, "\n")
	if err := codec.Unmarshal([]byte(head), v); err != nil {
		return nil, err
	}
	v.lines = p.parseLines(d, body)
	if !t.Given() {
		for _, child := range unowned {
			v.lines = append(v.lines, viewLine(child))
		}
	}
	if len(children) > 0 {
		v.lines = p.embed(ctx, v.lines, children, r.Args)
	}
	return v, context.Cause(ctx)
}

// bindOwners returns the children that no element is known to show. One that is going away is left out.
func (p *Page) bindOwners(ctx context.Context, children []*surface.Surface) (unowned []*surface.Surface) {
	for _, child := range children {
		if kind := child.Kind(); kind != surface.Frame && kind != surface.Webview || tool.SurfaceUnsupported.Matches(p.BindOwner(ctx, child)) {
			unowned = append(unowned, child)
		}
	}
	return unowned
}

// viewLine stands for a surface that no element shows.
func viewLine(s *surface.Surface) line {
	place := s.Placement()
	shown := place.Visible && place.Bounds.Width > 0 && place.Bounds.Height > 0 || place.ContentsID == 0
	box := Box{place.Bounds.X, place.Bounds.Y, place.Bounds.Width, place.Bounds.Height}
	return line{kind: surfaceLine, role: "view", value: s.ID(), seen: shown, inView: shown, box: box}
}

// embed puts the lines of each embedded surface after the line that stands for it.
func (p *Page) embed(ctx context.Context, lines []line, children []*surface.Surface, options any) []line {
	all := make([]line, 0, len(lines))
	for _, l := range lines {
		if l.kind != surfaceLine {
			all = append(all, l)
			continue
		}
		at := slices.IndexFunc(children, func(s *surface.Surface) bool { return s.ID() == l.value })
		if at < 0 || children[at].Blank() && !children[at].HasWorld() {
			continue
		}
		inner, err := p.walkChild(ctx, children[at], options)
		if err != nil {
			l.shows = "not read: " + err.Error()
			all = append(all, l)
			continue
		}
		if l.name == "" {
			l.name = inner.Title
		}
		all = append(all, l)
		for _, nested := range inner.lines {
			nested.nestIn(&l)
			all = append(all, nested)
		}
	}
	return all
}

func (p *Page) walkChild(ctx context.Context, child *surface.Surface, options any) (*view, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, childPatience, errors.New("it does not answer"))
	defer cancel()
	d, err := p.memory.document(ctx, child)
	if err != nil {
		return nil, err
	}
	return p.walkDocument(ctx, d, request{Fn: "walk", Args: options, Aim: &aim{}}, Target{})
}

// parseLines reads what walk.js writes: one line per item, with tabs between its fields.
func (p *Page) parseLines(d *document, body string) []line {
	lines := make([]line, 0, strings.Count(body, "\n")+1)
	for text := range strings.Lines(body) {
		text = strings.TrimSuffix(text, "\n")
		next := func() (field string) {
			field, text, _ = strings.Cut(text, "\t")
			return field
		}
		integer := func() int {
			n, _ := strconv.Atoi(next())
			return n
		}
		number := func() float64 {
			n, _ := strconv.ParseFloat(next(), 64)
			return n
		}
		marks := integer()
		l := line{kind: lineKind(marks & 3), seen: marks&4 != 0, inView: marks&8 != 0, depth: integer(), role: next(), name: next()}
		if l.kind != textLine {
			l.ref, l.tag, l.flags = d.ref(integer()), next(), flags(next())
			l.box = Box{number(), number(), number(), number()}
			l.ancestry, l.placeholder, l.description, l.shows = next(), next(), next(), next()
			if text != "" {
				_ = codec.Unmarshal([]byte(text), &l.value) // The script quoted it.
				l.value = p.Mask(l.value, marks&16 != 0)
			}
		}
		lines = append(lines, l)
	}
	return lines
}
