package tools

import (
	"context"

	"github.com/electron-stagewright/stagewright-go/core/internal/page"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

type stringExpectation struct {
	waitArgs    `json:",inline"`
	Equals      *string `json:"equals" min:"0"`
	Contains    *string `json:"contains" min:"0"`
	Regex       *string `json:"regex" min:"0" max:"1000"`
	NotEquals   *string `json:"not_equals" min:"0"`
	NotContains *string `json:"not_contains" min:"0"`
	Flags       string  `json:"flags" max:"8"`
}

type urlExpectation struct {
	Contains *string `json:"contains" min:"0"`
	Matches  *string `json:"matches" min:"0" max:"1000" doc:"Regex."`
	Flags    string  `json:"flags" max:"8"`
	waiting  `json:",inline"`
}

type patternAssertion struct {
	readArgs  `json:",inline"`
	Attribute string  `json:"attribute"`
	Equals    *string `json:"equals" min:"0"`
	Contains  *string `json:"contains" min:"0"`
	Regex     *string `json:"matches_regex" min:"0" max:"1000"`
	Flags     string  `json:"flags" max:"8"`
}

type stateExpectation struct {
	waitArgs `json:",inline"`
	State    page.WantedState `json:"state" required:"true"`
}

type countExpectation struct {
	page.Count `json:",inline"`
	waiting    `json:",inline"`
}

type stringVerdict = page.Verdict[*string]

func expectString(subject page.Subject) func(context.Context, *page.Page, stringExpectation) (stringVerdict, error) {
	return func(ctx context.Context, p *page.Page, a stringExpectation) (stringVerdict, error) {
		matcher, err := page.NewMatcher(a.Flags, page.Equals.As("equals", a.Equals), page.Contains.As("contains", a.Contains),
			page.Matches.As("regex", a.Regex), page.NotEquals.As("not_equals", a.NotEquals), page.NotContains.As("not_contains", a.NotContains))
		if err != nil {
			return stringVerdict{}, err
		}
		return p.Expect(ctx, a.Target, subject, matcher, a.timeout())
	}
}

func expectTools(k *Kit) []tool.Tool {
	return []tool.Tool{
		wait(k, "electron_expect_text", "Verify an element's visible text, waiting for it. One matcher; white space is folded.", expectString(page.RenderedText)),
		wait(k, "electron_expect_value", "Verify a field's value, waiting for it. One matcher.", expectString(page.Value(readEditor))),
		wait(k, "electron_expect_url", "Verify the page's URL, waiting for it.",
			func(ctx context.Context, p *page.Page, a urlExpectation) (stringVerdict, error) {
				matcher, err := page.NewMatcher(a.Flags, page.Contains.As("contains", a.Contains), page.Matches.As("matches", a.Matches))
				if err != nil {
					return stringVerdict{}, err
				}
				return p.Expect(ctx, page.Target{}, page.URL, matcher, a.timeout())
			}),
		read(k, "electron_assert_pattern", "Check an element's text or attribute once, without waiting.",
			func(ctx context.Context, p *page.Page, a patternAssertion) (stringVerdict, error) {
				matcher, err := page.NewMatcher(a.Flags, page.Equals.As("equals", a.Equals), page.Contains.As("contains", a.Contains), page.Matches.As("matches_regex", a.Regex))
				if err != nil {
					return stringVerdict{}, err
				}
				if a.Attribute != "" {
					return p.Assert(ctx, a.Target, page.Attribute(a.Attribute), matcher)
				}
				return p.Assert(ctx, a.Target, page.SourceText, matcher)
			}),
		wait(k, "electron_expect_visible", "Verify that an element is visible, waiting for it.",
			func(ctx context.Context, p *page.Page, a waitArgs) (reached[*page.State], error) {
				matched, err := p.ExpectVisible(ctx, a.Target, a.timeout())
				return reached[*page.State]{Holds: true, Matched: matched}, err
			}),
		wait(k, "electron_expect_state", "Verify an element's state flags, waiting for them.",
			func(ctx context.Context, p *page.Page, a stateExpectation) (reached[*page.State], error) {
				state, matched, err := p.ExpectState(ctx, a.Target, a.State, a.timeout())
				return reached[*page.State]{true, state, matched}, err
			}),
		wait(k, "electron_expect_count", "Verify how many elements match a selector or find's filters, waiting for it.",
			func(ctx context.Context, p *page.Page, a countExpectation) (page.Verdict[int], error) {
				return p.ExpectCount(ctx, a.Count, a.timeout())
			}),
	}
}
