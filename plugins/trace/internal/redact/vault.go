package redact

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
)

// VariablePrefix starts the name of every environment variable that stands for a secret.
const VariablePrefix = "STAGEWRIGHT_"

const (
	passwordName = "password"
	// A shorter value is hidden where it was entered, but not searched for: it would be found everywhere.
	minPassword = 4
	minOther    = 8
	// maxRemembered holds for passwords and for other secrets apart, so a flood of cookies pushes no password out.
	maxRemembered = 256
)

type entry struct {
	value string
	// label is the name under which it was first met.
	label string
	// variable is given on first use, so that secrets seen only in results use up no names.
	variable string
	// spellings are the forms to search text for.
	spellings []string
}

// vault remembers the secrets that a recording has met.
type vault struct {
	passwords, others []*entry
	variables         map[string]int
}

// learn returns the entry for value, which is new unless it was met before.
func (v *vault) learn(label, value string, password bool) *entry {
	found := &entry{label: label}
	for _, list := range [][]*entry{v.passwords, v.others} {
		if at := slices.IndexFunc(list, func(e *entry) bool { return e.value == value }); at >= 0 {
			found = list[at]
			break
		}
	}
	if found.value == "" || (password && !slices.Contains(v.passwords, found)) {
		found.set(value, password)
		v.keep(found, password)
	}
	return found
}

func (v *vault) keep(e *entry, password bool) {
	list := &v.others
	if password {
		list = &v.passwords
	}
	*list = append((*list)[max(0, len(*list)+1-maxRemembered):], e)
}

func (e *entry) set(value string, password bool) {
	e.value, e.spellings = value, nil
	if len(value) < minPassword || (!password && (len(value) < minOther || isWord(value))) {
		return
	}
	quoted, query := string(codec.AppendQuote(nil, value)), url.QueryEscape(value)
	// JavaScript's encodeURIComponent leaves these alone.
	component := strings.NewReplacer("+", "%20", "%21", "!", "%27", "'", "%28", "(", "%29", ")", "%2A", "*").Replace(query)
	e.spellings = []string{value, quoted[1 : len(quoted)-1], query, component}
	slices.Sort(e.spellings)
	e.spellings = slices.Compact(e.spellings)
}

// isWord reports whether a value could as well be an ordinary word, as test passwords often are.
func isWord(value string) bool {
	return len(value) <= 10 && !strings.ContainsFunc(value, func(r rune) bool { return !unicode.IsLower(r) })
}

// variable names the environment variable that gives a secret back to a replay.
func (v *vault) variable(e *entry) string {
	if e.variable != "" {
		return e.variable
	}
	words := strings.FieldsFunc(strings.ToUpper(e.label), func(r rune) bool { return (r < 'A' || r > 'Z') && (r < '0' || r > '9') })
	base := VariablePrefix + cmp.Or(strings.Join(words, "_"), "SECRET")
	if v.variables == nil {
		v.variables = map[string]int{}
	}
	for e.variable = base; v.variables[e.variable] > 0; e.variable = fmt.Sprintf("%s_%d", base, v.variables[base]) {
		v.variables[base]++
	}
	v.variables[e.variable]++
	return e.variable
}

// span is where a secret lies in a string.
type span struct {
	from, to int
	entry    *entry
}

func (s span) compare(other span) int { return cmp.Or(s.from-other.from, other.to-s.to) }

// find returns where known secrets lie in text. In an address, such as "#password" or
// "/home/admin", a secret that is a plain word is taken for the word.
func (v *vault) find(text string, address bool) (spans []span) {
	for _, list := range [][]*entry{v.passwords, v.others} {
		for _, e := range list {
			if address && isWord(e.value) {
				continue
			}
			for _, spelling := range e.spellings {
				for from := 0; ; {
					at := strings.Index(text[from:], spelling)
					if at < 0 {
						break
					}
					from += at + len(spelling)
					spans = append(spans, span{from - len(spelling), from, e})
				}
			}
		}
	}
	return spans
}
