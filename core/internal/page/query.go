package page

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/electron-stagewright/stagewright-go/core/internal/devtools"
	"github.com/electron-stagewright/stagewright-go/core/internal/surface"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// Query runs api[Fn](element, Args) in the script, in the round trip that finds the element.
// Without a target the element is null.
type Query struct {
	Target Target
	// Act refuses a selector with several visible matches, and a ref whose node now stands for something else.
	Act  bool
	Fn   string
	Args any
	// Ahead is called with the query's document before each look there, so that a call which it
	// starts is heard first.
	Ahead func(Found)

	// all gives Fn the list of a selector's matches, however many.
	all bool
	// bySight tells the script when the frame or view around the target cannot be seen.
	bySight bool
	// byAbsence keeps a wait going while the document is parsed: what is not there may be yet to come.
	byAbsence bool
}

// request is the script's Query.
type request struct {
	Fn     string `json:"fn"`
	Args   any    `json:"args,omitzero"`
	Aim    *aim   `json:"aim,omitzero"`
	Veiled bool   `json:"veiled,omitzero"`
	Watch  int64  `json:"watch,omitzero"`
	Seen   int64  `json:"seen,omitzero"`
	MS     int64  `json:"ms,omitzero"`
}

type aim struct {
	ID       int    `json:"id,omitzero"`
	Selector string `json:"selector,omitzero"`
	Pin      int    `json:"pin,omitzero"`
	Act      bool   `json:"act,omitzero"`
	All      bool   `json:"all,omitzero"`
	Note     bool   `json:"note,omitzero"`
}

// outcome is the script's answer: a line of JSON, then the result.
type outcome struct {
	IDs            int      `json:"ids"`
	Missing        bool     `json:"missing"`
	Matches        int      `json:"matches"`
	Pin            int      `json:"pin"`
	Probe          *bool    `json:"probe"`
	NeedsInternals bool     `json:"needsInternals"`
	PlainRoots     bool     `json:"plainRoots"`
	Loading        bool     `json:"loading"`
	Password       *bool    `json:"password"`
	Selector       string   `json:"selector"`
	Refusal        *refusal `json:"refusal"`
	Rivals         []struct {
		ID              int `json:"id"`
		tool.SimilarRef `json:",inline"`
	} `json:"rivals"`
	body string
}

func (o outcome) asksForProbe() bool { return o.Probe != nil && *o.Probe }

// patternLimit is how long a selector with a regular expression may hold up the app. Then V8 stops it.
const patternLimit = 1500 * time.Millisecond

func (r request) mayRunAway() bool {
	selector, _ := r.Args.(string)
	if r.Aim != nil {
		selector = r.Aim.Selector
	}
	selector = strings.ReplaceAll(selector, " ", "")
	return strings.Contains(strings.ReplaceAll(selector, "xpath=/", ""), "=/") || strings.Contains(selector, "(/")
}

func (d *document) start(r request) (*devtools.Pending, error) {
	d.load(r.part())
	params, err := d.invocation("serve", r)
	if err != nil {
		return nil, err
	}
	params.AwaitPromise = r.Watch != 0 || script().functions[r.Fn].takesTime // It costs the page 20 µs.
	if r.mayRunAway() {
		params.Timeout = patternLimit.Milliseconds()
	}
	return d.cdp.Start("Runtime.evaluate", params), nil
}

// tell sends a request whose outcome does not matter.
func (d *document) tell(r request) {
	d.load(r.part())
	if params, err := d.invocation("serve", r); err == nil {
		d.cdp.Send("Runtime.evaluate", params)
	}
}

func (d *document) parse(text string) (answer outcome, err error) {
	head, body, _ := strings.Cut(text, "\n")
	if err := codec.Unmarshal([]byte(head), &answer); err != nil {
		return answer, err
	}
	answer.body = body
	d.number(answer.IDs)
	return answer, nil
}

// look runs a request once. When the script suspects closed shadow roots, it gets them and looks again.
func (d *document) look(ctx context.Context, r request) (outcome, error) {
	for depth := 0; ; depth++ {
		if ctx.Err() != nil {
			return outcome{}, context.Cause(ctx)
		}
		before, probing := d.expectProbe(r.Fn)
		pending, err := d.start(r)
		if err != nil {
			return outcome{}, err
		}
		if probing { // It shares the round trip.
			d.probe()
		}
		reply, err := collect[string](ctx, d, pending)
		if _, stopped := errors.AsType[*devtools.Error](err); stopped && r.mayRunAway() && !errors.Is(err, surface.ErrDocumentGone) {
			return outcome{}, tool.BadArgument.Errorf("The selector's regular expression backtracks too much: it was stopped after %v.", patternLimit)
		} else if err != nil {
			return outcome{}, err
		}
		answer, err := d.parse(reply.Result.Value)
		if answer.NeedsInternals {
			if err := d.openInternals(ctx); err != nil {
				return outcome{}, err
			}
			continue
		}
		if asked := answer.asksForProbe(); asked != probing {
			d.noteHabit(r.Fn, asked)
			if asked {
				d.probe()
			}
		}
		// An answer that says nothing of probes may have had effects, and is never repeated.
		if err != nil || answer.Probe == nil || depth >= deepestClosedRoot {
			return answer, err
		}
		if opened, err := d.awaitProbes(ctx); err != nil || opened == before {
			return answer, err
		}
	}
}

// Call runs api[fn](args) in the current document of a surface. The result may be nil.
func (p *Page) Call(ctx context.Context, s *surface.Surface, fn string, args, result any) error {
	d, err := p.memory.document(ctx, s)
	if err != nil {
		return err
	}
	return Found{document: d}.Call(ctx, fn, args, result)
}

// Call runs api[fn](args) in the document where the target was found, or fails with [surface.ErrDocumentGone].
func (f Found) Call(ctx context.Context, fn string, args, result any) error {
	answer, err := f.document.look(ctx, request{Fn: fn, Args: args})
	switch {
	case err != nil:
		return err
	case answer.Refusal != nil:
		return answer.Refusal.coded(f.target)
	case result == nil:
		return nil
	}
	return codec.Unmarshal([]byte(answer.body), result)
}

// Ask runs a query once. A target that is not there is an error.
func Ask[R any](ctx context.Context, p *Page, q Query) (Found, R, error) {
	found, result, err := Await(ctx, p, q, 0, func(Found, R) bool { return true })
	if err == nil && found.Missing {
		err = p.Miss(ctx, q.Target)
	}
	return found, result, err
}

// errLostRef means that no live document knows a ref.
var errLostRef = errors.New("the ref's document is gone")

// route finds the document that a query runs in, and says it in the script's terms.
func (p *Page) route(ctx context.Context, q Query) (*document, request, error) {
	r := request{Fn: q.Fn, Args: q.Args, Aim: &aim{Act: q.Act, All: q.all}}
	t := q.Target
	if t.pinned != nil {
		r.Aim.Pin = t.pinned.pin
		return t.pinned.document, r, nil
	}
	r.Aim.Note = ctx.Value(notesKey{}) != nil
	if err := t.Check(false); err != nil {
		return nil, r, err
	}
	if ref := t.ref(); ref != 0 {
		d, id, _ := p.memory.origin(ref)
		if d == nil {
			return nil, r, errLostRef
		}
		r.Aim.ID = id
		return d, r, nil
	}
	d, rest, err := p.enterFrames(ctx, t.Selector)
	r.Aim.Selector = rest
	return d, r, err
}

// settle turns an outcome into what the caller of a query gets.
func settle[R any](ctx context.Context, p *Page, d *document, t Target, answer outcome) (Found, R, error) {
	var result R
	found := Found{Surface: d.surface, Matches: answer.Matches, Missing: answer.Missing, loading: answer.Loading, target: t, document: d, pin: answer.Pin}
	if take, ok := ctx.Value(notesKey{}).(func(Note)); ok && answer.Password != nil {
		if answer.Selector != "" {
			answer.Selector, _ = p.reach(ctx, d.surface, answer.Selector)
		}
		take(Note{Password: *answer.Password, Ref: t.ref(), Selector: answer.Selector})
	}
	if answer.Refusal != nil {
		failure := answer.Refusal.coded(t)
		for _, rival := range answer.Rivals {
			rival.Ref = d.ref(rival.ID)
			failure.SimilarRefs = append(failure.SimilarRefs, rival.SimilarRef)
		}
		if failure.Code == tool.RefNotFound {
			return found, result, p.suggest(ctx, t, failure)
		}
		return found, result, failure
	}
	if found.Missing {
		return found, result, nil
	}
	err := codec.Unmarshal([]byte(answer.body), &result)
	return found, result, err
}

// milliseconds never rounds a wait down to none.
func milliseconds(d time.Duration) int64 { return d.Milliseconds() + 1 }
