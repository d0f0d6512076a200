package page

import (
	"context"
	"slices"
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

// reach extends a selector of an embedded surface so that it works from the page. No element leads
// to a view or to another window, and then it reports false.
func (p *Page) reach(ctx context.Context, from *surface.Surface, selector string) (string, bool) {
	for s := from; s != p.surface; s = s.Parent() {
		var owner string
		if !hasOwner(s) || p.BindOwner(ctx, s) != nil || p.Call(ctx, s.Parent(), "ownerSelector", s.ID(), &owner) != nil || owner == "" {
			return "", false
		}
		selector = owner + " >> " + selector
	}
	return selector, true
}
