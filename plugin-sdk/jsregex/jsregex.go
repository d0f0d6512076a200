// Package jsregex runs a caller's JavaScript regular expression outside the app, with a time limit,
// so that a runaway pattern can hang neither. It imports only tool.
package jsregex

import (
	"strings"
	"time"

	"github.com/dlclark/regexp2/v2"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

const matchLimit = 500 * time.Millisecond

// Regex is a compiled, unanchored pattern.
type Regex struct{ compiled *regexp2.Regexp }

// Compile checks a pattern and its flags, out of "imsu". Every refusal is BAD_ARGUMENT.
func Compile(pattern, flags string) (*Regex, error) {
	options := regexp2.ECMAScript
	for at, flag := range flags {
		known := strings.IndexRune("imsu", flag)
		if known < 0 || strings.ContainsRune(flags[:at], flag) {
			return nil, tool.BadArgument.Errorf("The flags %q must be out of i, m, s and u, each at most once.", flags)
		}
		options |= [...]regexp2.RegexOptions{regexp2.IgnoreCase, regexp2.Multiline, regexp2.Singleline, regexp2.Unicode}[known]
	}
	compiled, err := regexp2.Compile(pattern, options)
	if err != nil {
		return nil, tool.BadArgument.Errorf("The regular expression is not valid: %v.", err)
	}
	if repeatsARepetition(pattern) {
		return nil, tool.BadArgument.Errorf("The regular expression %q repeats a group that holds a repetition, which can take forever.", pattern)
	}
	compiled.MatchTimeout = matchLimit
	return &Regex{compiled}, nil
}

// Match reports whether the pattern occurs in text. Running out of time is BAD_ARGUMENT.
func (r *Regex) Match(text string) (bool, error) {
	matched, err := r.compiled.MatchString(text)
	if err != nil { // The library's error quotes the whole text.
		return false, tool.BadArgument.Errorf("The regular expression backtracks too much: it was stopped after %v.", matchLimit)
	}
	return matched, nil
}

// repeatsARepetition finds the likes of (a+)+ in a valid pattern.
func repeatsARepetition(pattern string) bool {
	repetitionAt := func(at int) bool {
		rest := pattern[min(at, len(pattern)):]
		return rest != "" && (rest[0] == '*' || rest[0] == '+' || len(rest) > 1 && rest[0] == '{' && rest[1] >= '0' && rest[1] <= '9')
	}
	repeats, inClass := []bool{false}, false // For each open group, whether it holds a repetition.
	for at := 0; at < len(pattern); at++ {
		top := len(repeats) - 1
		switch char := pattern[at]; {
		case char == '\\':
			at++
		case inClass || char == '[':
			inClass = char != ']'
		case char == '(':
			repeats = append(repeats, false)
		case char == ')' && top > 0:
			if repeats[top] && repetitionAt(at+1) {
				return true
			}
			repeats[top-1] = repeats[top-1] || repeats[top]
			repeats = repeats[:top]
		case repetitionAt(at):
			repeats[top] = true
		}
	}
	return false
}
