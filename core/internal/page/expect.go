package page

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// longestActual bounds the text that an expectation quotes.
const longestActual = 4000

// Verdict is the reply to an expectation that holds.
type Verdict[T any] struct {
	Holds  bool `json:"matched"`
	Actual T    `json:"actual"`
	// Truncated says that Actual is the start of what was judged.
	Truncated bool `json:"truncated,omitzero"`
	Matched   `json:",inline"`
}

func unmet(expected string, actual any, message string) *tool.Error {
	return tool.ExpectationFailed.Errorf("Expected %s, but %s.", expected, message).With("expected", expected).With("actual", actual)
}

func nothingMatches(t Target) string { return "nothing matches the " + t.Label() }

// Expect waits until a subject of the target satisfies a matcher. The URL needs no target.
func (p *Page) Expect(ctx context.Context, t Target, s Subject, m Matcher, timeout time.Duration) (Verdict[*string], error) {
	if err := t.Check(s.fn != URL.fn); err != nil {
		return Verdict[*string]{}, err
	}
	judge := m
	if s.fn == RenderedText.fn {
		judge = m.folded()
	}
	var failure error
	var last reading
	found, _, err := Await(ctx, p, Query{Target: t, Fn: s.fn, Args: s.attribute, bySight: s.fn == RenderedText.fn, byAbsence: m.denies()}, timeout, func(f Found, r reading) (holds bool) {
		if last, failure = s.complete(ctx, p, f, r); failure == nil && !f.Missing {
			holds, failure = judge.holds(last.text())
			// Either spelling shows that the words are there.
			if failure == nil && last.Drawn != "" && holds == m.denies() {
				holds, failure = judge.holds(last.Drawn)
			}
		}
		return holds || failure != nil
	})
	if err != nil || failure != nil {
		return Verdict[*string]{}, cmp.Or(err, failure)
	}
	if s.editor != nil && !found.Missing {
		last.Text = new(last.text())
	}
	return p.verdict(t, s, m, found, last)
}

// Assert judges a subject of the target once. A target that is not there is an error of its own.
func (p *Page) Assert(ctx context.Context, t Target, s Subject, m Matcher) (Verdict[*string], error) {
	r, found, err := read[reading](ctx, p, t, s.fn, s.attribute)
	if err != nil {
		return Verdict[*string]{}, err
	}
	holds, err := m.holds(r.text())
	if err != nil {
		return Verdict[*string]{}, err
	}
	found.TimedOut = !holds
	return p.verdict(t, s, m, found, r)
}

func (r reading) text() string {
	if r.Text == nil {
		return ""
	}
	return *r.Text
}

func (p *Page) verdict(t Target, s Subject, m Matcher, found Found, last reading) (Verdict[*string], error) {
	v := Verdict[*string]{Holds: !found.TimedOut, Actual: p.masked(last), Matched: found.matched()}
	if v.Actual != nil {
		limit := longestActual
		if v.Holds {
			limit = Room / 2
		}
		*v.Actual, v.Truncated = tool.Cut(*v.Actual, limit)
	}
	if v.Holds {
		return v, nil
	}
	message := "it is absent"
	if found.Missing {
		message = nothingMatches(t)
	} else if v.Actual != nil {
		message = fmt.Sprintf("it is %s", appendQuoted(nil, *v.Actual, 200))
	}
	failure := unmet(m.describe(s.label, p.Mask(m.text, last.Password)), v.Actual, message)
	if v.Truncated {
		failure = failure.With("actual_truncated", true)
	}
	if v.MatchCount > 0 {
		failure = failure.With("match_count", v.MatchCount)
	}
	return v, failure
}

// ExpectVisible waits until a person could see the target.
func (p *Page) ExpectVisible(ctx context.Context, t Target, timeout time.Duration) (Matched, error) {
	if err := t.Check(true); err != nil {
		return Matched{}, err
	}
	found, _, err := Await(ctx, p, Query{Target: t, Fn: "seen", bySight: true}, timeout, func(_ Found, seen bool) bool { return seen })
	switch {
	case err != nil || !found.TimedOut:
		return found.matched(), err
	case found.Missing:
		return Matched{}, unmet("visible", "not visible", nothingMatches(t))
	}
	return Matched{}, unmet("visible", "not visible", "the "+t.Label()+" is hidden, transparent, empty or put away")
}

// ExpectState waits until the target has the wanted flags.
func (p *Page) ExpectState(ctx context.Context, t Target, wanted WantedState, timeout time.Duration) (*State, Matched, error) {
	state, found, err := p.awaitState(ctx, t, wanted, true, timeout)
	if err != nil || !found.TimedOut {
		return state, found.matched(), err
	}
	message := "the " + t.Label() + " is in another state"
	if state == nil {
		message = nothingMatches(t)
	}
	return nil, Matched{}, unmet(wanted.String(), state, message).With("expected", wanted)
}

// Count says what to count, and the bounds that the number must keep.
type Count struct {
	Selector string `json:"selector"`
	Filter   `json:",inline"`
	Equals   *int `json:"equals" min:"0"`
	Min      *int `json:"min" min:"0"`
	Max      *int `json:"max" min:"0"`
}

func (c Count) bounds() (least, most int, words string, err error) {
	least, most = 0, math.MaxInt
	var parts []string
	if c.Equals != nil {
		least, most, parts = *c.Equals, *c.Equals, append(parts, fmt.Sprint("== ", *c.Equals))
	}
	if c.Min != nil {
		least, parts = max(least, *c.Min), append(parts, fmt.Sprint(">= ", *c.Min))
	}
	if c.Max != nil {
		most, parts = min(most, *c.Max), append(parts, fmt.Sprint("<= ", *c.Max))
	}
	words = "count " + strings.Join(parts, " and ")
	switch byEntry := c.Filter != (Filter{Visible: c.Visible}); {
	case len(parts) == 0:
		err = tool.BadArgument.Errorf("Give at least one of equals, min and max.")
	case least > most:
		err = tool.BadArgument.Errorf("No number can satisfy %s.", words)
	case c.Selector != "" && byEntry:
		err = tool.BadArgument.Errorf("Give either selector or the filters of electron_find; only visible goes with both.")
	case c.Selector == "" && c.Filter == (Filter{}):
		err = tool.BadArgument.Errorf("Give a selector, or a filter such as role or name_contains.")
	default:
		err = c.Check()
	}
	return least, most, words, err
}

// ExpectCount waits until the number of matches is within bounds.
func (p *Page) ExpectCount(ctx context.Context, c Count, timeout time.Duration) (Verdict[int], error) {
	least, most, words, err := c.bounds()
	if err != nil {
		return Verdict[int]{}, err
	}
	within := func(_ Found, n int) bool { return least <= n && n <= most }
	var n int
	if c.Selector != "" {
		_, n, err = Await(ctx, p, Query{Target: Target{Selector: c.Selector}, Fn: "count", Args: c.Visible, all: true, bySight: c.Visible != nil, byAbsence: most < math.MaxInt}, timeout, within)
	} else {
		n, err = p.awaitEntries(ctx, c.Filter, time.Now().Add(timeout), most < math.MaxInt, within)
	}
	if err == nil && !within(Found{}, n) {
		err = unmet(words, n, fmt.Sprint("it is ", n))
	}
	return Verdict[int]{Holds: true, Actual: n}, err
}

// awaitEntries counts over all the page's surfaces. It wakes when the page's own count changes,
// and looks at the embedded ones at intervals. A capped count waits for the parser.
func (p *Page) awaitEntries(ctx context.Context, f Filter, deadline time.Time, capped bool, done func(Found, int) bool) (int, error) {
	const interval = 100 * time.Millisecond
	own := Query{Fn: "entryStates", Args: f}
	for {
		state, before, err := Ask[string](ctx, p, own)
		if err != nil {
			return 0, err
		}
		started := time.Now()
		matches, unread, err := p.Search(ctx, f)
		late := !time.Now().Before(deadline)
		if err == nil && late && len(unread) > 0 {
			err = tool.ExpectationFailed.Errorf("The count is not known: %s.", strings.Join(unread, "; ")).With("actual", nil)
		}
		if err != nil || late || len(unread) == 0 && done(Found{}, len(matches)) && !(state.loading && capped) {
			return len(matches), err
		}
		pause := min(max(interval, 4*time.Since(started)), time.Until(deadline))
		if _, _, err = Await(ctx, p, own, pause, func(_ Found, now string) bool { return now != before }); err != nil {
			return 0, err
		}
	}
}
