package page

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/electron-stagewright/stagewright-go/core/internal/surface"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// Target names an element, by a ref from a snapshot or by a selector.
type Target struct {
	Ref      int    `json:"ref,omitzero" min:"1"`
	Selector string `json:"selector,omitzero"`

	pinned *Found
}

const refPrefix, refSuffix = `[data-sw-ref="`, `"]`

// Given reports whether the target names anything.
func (t Target) Given() bool { return t.Ref != 0 || t.Selector != "" }

// Check refuses a target with both a ref and a selector and, if one is required, with neither.
func (t Target) Check(required bool) error {
	switch {
	case t.Ref != 0 && t.Selector != "":
		return tool.BadArgument.Errorf("Give either ref or selector, not both.")
	case required && !t.Given():
		return tool.BadArgument.Errorf("Give a ref from electron_snapshot or electron_find, or a selector.")
	}
	return nil
}

// String is the target as replies echo it.
func (t Target) String() string {
	if t.Ref != 0 {
		return refPrefix + strconv.Itoa(t.Ref) + refSuffix
	}
	return t.Selector
}

// Label is the target as a sentence names it.
func (t Target) Label() string {
	if ref := t.ref(); ref != 0 {
		return "ref " + strconv.Itoa(ref)
	}
	selector, _ := tool.Cut(t.Selector, 200)
	return "selector " + strconv.Quote(selector)
}

// ref also reads a ref that was echoed and came back as a selector: the attribute is never trusted.
func (t Target) ref() int {
	if rest, ok := strings.CutPrefix(t.Selector, refPrefix); ok {
		if ref, err := strconv.Atoi(strings.TrimSuffix(rest, refSuffix)); err == nil {
			return ref
		}
	}
	return t.Ref
}

// Found is what became of a query's target.
type Found struct {
	// Surface is where the query ran.
	Surface *surface.Surface
	// Matches counts the elements that a selector matched.
	Matches int
	// Missing says that the target is not there, so the query's function did not run.
	Missing bool
	// TimedOut says that [Await] ran out of time.
	TimedOut bool

	loading  bool
	target   Target
	document *document
	pin      int
}

// Pin is a target for the very node that was found, whatever its selector matches later.
// Without a node, it keeps further queries in the same document.
func (f Found) Pin() Target {
	return Target{Ref: f.target.Ref, Selector: f.target.Selector, pinned: &f}
}

// Ref is the session's ref for an id that the script's idFor gave in this query.
func (f Found) Ref(id int) int { return f.document.ref(id) }

// Miss is the error for a target that is not there.
func (p *Page) Miss(ctx context.Context, t Target) error {
	ref := t.ref()
	if ref == 0 {
		return p.suggest(ctx, t, tool.SelectorNoMatch.Errorf("No element matches the %s.", t.Label()))
	}
	if d, _, _ := p.memory.origin(ref); d == nil {
		return p.lostRef(ctx, t)
	}
	return p.suggest(ctx, t, tool.SelectorNoMatch.Errorf("The element of %s has left the page.", t.Label()))
}

func (p *Page) lostRef(ctx context.Context, t Target) error {
	why := "was never given out in this session"
	if _, _, issued := p.memory.origin(t.ref()); issued {
		why = "belongs to a page that has since reloaded, navigated or closed"
	}
	return p.suggest(ctx, t, tool.RefNotFound.Errorf("The %s %s.", t.Label(), why))
}

// refusal is an error as the script reports it.
type refusal struct {
	Code    string         `json:"code"`
	Message string         `json:"message"`
	Details map[string]any `json:"details"`
	// OfTarget says that the message goes on from the target's label.
	OfTarget bool `json:"ofTarget"`
}

func (r *refusal) coded(t Target) *tool.Error {
	failure := tool.InternalError.Errorf("%s", r.Message)
	for _, code := range tool.Codes() {
		if code.Name == r.Code {
			failure.Code, failure.Details = code, r.Details
		}
	}
	if r.OfTarget {
		failure.Message = fmt.Sprintf("The %s %s.", t.Label(), strings.TrimSuffix(r.Message, "."))
	}
	return failure
}
