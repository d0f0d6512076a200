package laststance

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/electron-stagewright/stagewright-go/core/internal/dialect/relay"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// score says how well any of an element's names answers a search, in any letter case: 100 if it
// is the search, 70 if it holds it as a phrase, 50 if it holds all its words, and else 0.
func score(search string, names ...string) (best int) {
	words := func(text string) []string {
		return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) })
	}
	wanted := words(search)
	for _, name := range names {
		had := words(name)
		switch {
		case name != "" && strings.EqualFold(strings.Join(strings.Fields(name), " "), strings.Join(strings.Fields(search), " ")):
			return 100
		case len(wanted) == 0:
		case strings.Contains(" "+strings.Join(had, " ")+" ", " "+strings.Join(wanted, " ")+" "):
			best = 70
		case !slices.ContainsFunc(wanted, func(word string) bool { return !slices.Contains(had, word) }):
			best = max(best, 50)
		}
	}
	return best
}

// bestOf returns the visible match of selector whose name, text or one of these attributes best
// answers a search. Of equals the first wins, or an element within it.
func bestOf(ctx context.Context, app relay.App, selector, search string, attributes ...string) (best relay.Element, points int, err error) {
	elements, _, err := app.List(ctx, relay.Visible(selector), relay.MostElements, A{"refs": true, "attributes": attributes})
	at := -1
	for i, e := range elements {
		names := []string{e.Name}
		if e.Type == "" || e.Tag == "button" { // The text of a field is its content, which does not name it.
			names = append(names, e.Text)
		}
		for _, attribute := range attributes {
			names = append(names, e.Attributes[attribute])
		}
		if earned := score(search, names...); earned > points || (earned == points && earned > 0 && within(at)(e)) {
			best, points, at = e, earned, i
		}
	}
	if err == nil && points == 0 {
		err = tool.SelectorNoMatch.Errorf("Nothing is called %q.", search)
	}
	return best, points, err
}

// byText returns the control that reads as text or, failing that, whatever reads exactly so.
func byText(ctx context.Context, app relay.App, text string) (relay.Element, int, error) {
	e, points, err := bestOf(ctx, app, clickable, text, "aria-label", "title")
	if relay.Missed(err) {
		// A click listener on a plain element leaves no mark that a selector could find.
		if plain, plainErr := app.Pick(ctx, relay.Visible(":text-is("+cssString(text)+")"), nil); plainErr == nil {
			return plain, 100, nil
		}
	}
	return e, points, err
}
