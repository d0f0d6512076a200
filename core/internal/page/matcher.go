package page

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/jsregex"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// Relation is how a string is compared, in the words of an expectation.
type Relation string

// The relations.
const (
	Equals      Relation = "equals"
	Contains    Relation = "contains"
	Matches     Relation = "matches regex"
	NotEquals   Relation = "does not equal"
	NotContains Relation = "does not contain"
)

// Option is one of a tool's matcher arguments.
type Option struct {
	argument string
	relation Relation
	text     *string
}

// As offers the relation under an argument's name. The text is nil when the caller left it out.
func (r Relation) As(argument string, text *string) Option { return Option{argument, r, text} }

// Matcher judges a string.
type Matcher struct {
	relation    Relation
	text, flags string
	regex       *jsregex.Regex
}

// NewMatcher takes the one option that is given. Hosts fill unused options with "", so an empty
// one counts only when it is alone.
func NewMatcher(flags string, options ...Option) (Matcher, error) {
	var names []string
	for _, option := range options {
		names = append(names, option.argument)
	}
	given := slices.DeleteFunc(options, func(o Option) bool { return o.text == nil })
	if len(given) > 1 {
		given = slices.DeleteFunc(given, func(o Option) bool { return *o.text == "" })
	}
	if len(given) != 1 {
		return Matcher{}, tool.BadArgument.Errorf("Give exactly one of %s.", strings.Join(names, ", "))
	}
	m := Matcher{relation: given[0].relation, text: *given[0].text, flags: flags}
	var err error
	if m.relation == Matches {
		m.regex, err = jsregex.Compile(m.text, flags)
	} else if flags != "" {
		err = tool.BadArgument.Errorf("flags go with a regular expression, not with %s.", given[0].argument)
	}
	return m, err
}

// folded is the matcher for text whose white space has been folded.
func (m Matcher) folded() Matcher {
	if m.regex == nil {
		m.text = strings.Join(strings.FieldsFunc(strings.ReplaceAll(m.text, "\u200b", ""), func(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' }), " ")
	}
	return m
}

// denies reports whether the matcher holds for want of a text.
func (m Matcher) denies() bool { return m.relation == NotEquals || m.relation == NotContains }

func (m Matcher) holds(actual string) (bool, error) {
	switch m.relation {
	case Equals, NotEquals:
		return (actual == m.text) == (m.relation == Equals), nil
	case Contains, NotContains:
		return strings.Contains(actual, m.text) == (m.relation == Contains), nil
	}
	return m.regex.Match(actual)
}

// describe words the expectation, with text in place of the matcher's own.
func (m Matcher) describe(subject, text string) string {
	words := fmt.Sprintf("%s %s %s", subject, m.relation, appendQuoted(nil, text, longestActual))
	if m.flags != "" {
		words += " (flags: " + m.flags + ")"
	}
	return words
}
