package page

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/electron-stagewright/stagewright-go/core/internal/surface"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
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

// unread says, for each embedded surface that gave no answer, why.
func (v *view) unread() (reasons []string) {
	for i := range v.lines {
		if l := &v.lines[i]; l.kind == surfaceLine && l.shows != "" {
			reasons = append(reasons, l.value+" was "+l.shows)
		}
	}
	return reasons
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
		r.Aim.Note = r.Aim.Note && t.Given()
		v, err := p.walkDocument(ctx, d, r, t, options)
		if !errors.Is(err, surface.ErrDocumentGone) || d.surface == p.surface && errors.Is(err, surface.ErrClosed) && t.ref() == 0 {
			return v, err
		}
		if err := d.pause(ctx); err != nil {
			return nil, err
		}
	}
}

func (p *Page) walkDocument(ctx context.Context, d *document, r request, t Target, options walkOptions) (*view, error) {
	children := slices.Concat(d.surface.Children(), d.surface.Peers())
	unowned := p.bindOwners(ctx, children)
	look := d.look
	if options.Filter == nil || options.Filter.admitsPlain() {
		look = d.lookAndListen
	}
	answer, err := look(ctx, r)
	if err != nil {
		return nil, err
	}
	if answer.Refusal != nil || answer.Missing {
		if _, _, err := settle[codec.Raw](ctx, p, d, t, answer); err != nil {
			return nil, err
		}
		return nil, p.Miss(ctx, t)
	}
	v, err := p.parseWalk(d, answer.body)
	if err != nil {
		return nil, err
	}
	if !t.Given() {
		for _, child := range unowned {
			v.lines = append(v.lines, viewLine(child))
		}
	}
	if len(children) > 0 {
		v.lines = p.embed(ctx, v.lines, children, options)
	}
	return v, context.Cause(ctx)
}

// viewLine stands for a surface that no element shows.
func viewLine(s *surface.Surface) line {
	place := s.Placement()
	shown := place.Visible && place.Bounds.Width > 0 && place.Bounds.Height > 0 || place.ContentsID == 0
	box := Box{place.Bounds.X, place.Bounds.Y, place.Bounds.Width, place.Bounds.Height}
	return line{kind: surfaceLine, role: "view", value: s.ID(), seen: shown, inView: shown, box: box}
}

// embed puts the lines of each embedded surface after the line that stands for it.
func (p *Page) embed(ctx context.Context, lines []line, children []*surface.Surface, options walkOptions) []line {
	all := make([]line, 0, len(lines))
	for _, l := range lines {
		if l.kind != surfaceLine {
			all = append(all, l)
			continue
		}
		child := withID(children, l.value)
		if child == nil || child.Blank() && !child.HasWorld() {
			continue
		}
		inner, err := p.walkChild(ctx, child, options)
		if child.Closed() {
			continue
		} else if err != nil {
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

func (p *Page) walkChild(ctx context.Context, child *surface.Surface, options walkOptions) (*view, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, childPatience, errors.New("it does not answer"))
	defer cancel()
	return p.On(child).walk(ctx, Target{}, options)
}
