package page

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/electron-stagewright/stagewright-go/core/internal/surface"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// bindOwners returns the children that no element is known to show. One that is going away is left out.
func (p *Page) bindOwners(ctx context.Context, children []*surface.Surface) (unowned []*surface.Surface) {
	for _, child := range children {
		if !hasOwner(child) || tool.SurfaceUnsupported.Matches(p.BindOwner(ctx, child)) {
			unowned = append(unowned, child)
		}
	}
	return unowned
}

func hasOwner(s *surface.Surface) bool {
	return s.Kind() == surface.Frame || s.Kind() == surface.Webview
}

func withID(surfaces []*surface.Surface, id string) *surface.Surface {
	if at := slices.IndexFunc(surfaces, func(s *surface.Surface) bool { return s.ID() == id }); at >= 0 {
		return surfaces[at]
	}
	return nil
}

func isChain(selector string) bool { return strings.Contains(selector, ">>") }

// enterFrames follows a chain such as "iframe#pay >> text=Card" into the frames and webviews that it
// names. It returns the last one's document, and the rest of the chain.
func (p *Page) enterFrames(ctx context.Context, selector string) (*document, string, error) {
	d, err := p.memory.document(ctx, p.surface)
	if err != nil || !isChain(selector) {
		return d, selector, err
	}
	if view, rest := p.viewInChain(selector); view != nil {
		if inner, rest, err := p.On(view).enterFrames(ctx, rest); inner != nil || !view.Closed() {
			return inner, rest, err
		}
	}
	children := slices.DeleteFunc(p.surface.Children(), func(s *surface.Surface) bool { return !hasOwner(s) || !s.HasWorld() })
	if len(children) == 0 {
		return d, selector, nil
	}
	p.bindOwners(ctx, children)
	var door struct {
		Surface string `json:"surface"`
		Rest    string `json:"rest"`
	}
	err = Found{document: d, target: Target{Selector: selector}}.Call(ctx, "frameInChain", selector, &door)
	if child := withID(children, door.Surface); err == nil && child != nil {
		if inner, rest, err := p.On(child).enterFrames(ctx, door.Rest); inner != nil || !child.Closed() {
			return inner, rest, err
		}
	}
	return d, selector, err
}

// views are the views that a walk of the page takes in, oldest first.
func (p *Page) views() []*surface.Surface {
	return slices.DeleteFunc(slices.Concat(p.surface.Children(), p.surface.Peers()), func(s *surface.Surface) bool { return s.Kind() != surface.View })
}

// viewInChain reads a chain that starts with view="Title", or with view=0 for the oldest. It returns
// nil unless exactly one view is meant.
func (p *Page) viewInChain(selector string) (*surface.Surface, string) {
	rest, ok := strings.CutPrefix(strings.TrimSpace(selector), "view=")
	if !ok {
		return nil, ""
	}
	views := p.views()
	var title string
	if quoted, err := strconv.QuotedPrefix(rest); err == nil {
		title, _ = strconv.Unquote(quoted)
		_, rest, _ = strings.Cut(rest[len(quoted):], ">>")
	} else {
		title, rest, _ = strings.Cut(rest, ">>")
		title = strings.Trim(title, " '")
		if at, err := strconv.Atoi(title); err == nil && at >= 0 && at < len(views) {
			views, title = views[at:at+1], views[at].Title()
		}
	}
	views = slices.DeleteFunc(views, func(s *surface.Surface) bool { return s.Title() != title || !s.HasWorld() })
	if rest = strings.TrimSpace(rest); len(views) != 1 || rest == "" {
		return nil, ""
	}
	return views[0], rest
}

// viewSelector is the first part of a chain into one of the page's views, or "".
func (p *Page) viewSelector(view *surface.Surface) string {
	at := slices.Index(p.views(), view)
	if at < 0 {
		return ""
	}
	// A page without a title goes by its address, which need not last.
	byTitle := "view=" + strconv.Quote(view.Title())
	if found, _ := p.viewInChain(byTitle + " >> *"); found == view && !strings.HasSuffix(view.URL(), view.Title()) {
		return byTitle
	}
	return "view=" + strconv.Itoa(at)
}

// reach extends a selector of an embedded surface so that it works from the page. No chain leads to
// another window, and then it reports false.
func (p *Page) reach(ctx context.Context, from *surface.Surface, selector string) (string, bool) {
	for s := from; s != p.surface; s = s.Parent() {
		if owner := p.viewSelector(s); owner != "" {
			return owner + " >> " + selector, true
		}
		var owner string
		if !hasOwner(s) || p.BindOwner(ctx, s) != nil || p.Call(ctx, s.Parent(), "ownerSelector", s.ID(), &owner) != nil || owner == "" {
			return "", false
		}
		selector = owner + " >> " + selector
	}
	return selector, true
}

// shows reports whether nothing is known to hide an embedded surface from who looks at the page.
func (p *Page) shows(ctx context.Context, s *surface.Surface) bool {
	seen := true
	for ; seen && s != p.surface && s.Parent() != nil; s = s.Parent() {
		if !hasOwner(s) {
			seen = viewLine(s).seen
		} else if p.BindOwner(ctx, s) == nil {
			_ = p.Call(ctx, s.Parent(), "ownerSeen", s.ID(), &seen) // The query itself meets the same failure.
		}
	}
	return seen
}
