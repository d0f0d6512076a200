package spec

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/jsregex"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/secret"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
	"github.com/electron-stagewright/stagewright-go/plugins/trace/internal/tree"
)

const (
	maxPatternChars = 512
	maxSubjectChars = 1000
)

// Verdict is how a reply met what its step expects.
type Verdict struct {
	Matched bool
	// Matcher is "ok" or the mode that decided.
	Matcher          string
	Expected, Actual tree.Value
	Message          string
}

// Judge compares a reply with what a step expects. want is the matcher's value with its placeholders expanded.
func (s *Spec) Judge(expect Expect, want tree.Value, reply tree.Object) Verdict {
	ok, actual := reply.Get("ok") == true, s.comparable(s.normalise(reply))
	if expect.OK != nil && *expect.OK != ok {
		message := "The call succeeded, but should have failed."
		if !ok {
			message = reply.Text("code") + ": " + reply.Text("error")
		}
		return Verdict{Matcher: "ok", Expected: *expect.OK, Actual: actual, Message: message}
	}
	m := expect.Result
	if m == nil {
		return Verdict{Matched: true, Matcher: "ok", Expected: ok, Actual: ok}
	}
	verdict := Verdict{Matcher: m.Mode, Expected: s.comparable(want), Actual: actual}
	switch m.Mode {
	case "ignore":
		verdict.Expected, verdict.Actual = "ignored", "ignored"
	case "regex":
		pattern, _ := want.(string)
		verdict.Message = matchPattern(pattern, string(tree.Encode(actual)))
	default:
		rules := tree.Rules{Subset: m.Mode == "subset"}
		if m.Tolerance != nil {
			rules.Tolerance = *m.Tolerance
		}
		if found := tree.Differences(verdict.Expected, actual, rules); len(found) > 0 {
			verdict.Message = "The reply differs at " + found[0].Path + "."
		}
	}
	verdict.Matched = verdict.Message == ""
	return verdict
}

// matchPattern returns why text does not match, or "".
func matchPattern(pattern, text string) string {
	if utf8.RuneCountInString(pattern) > maxPatternChars {
		return fmt.Sprintf("The pattern is longer than %d characters.", maxPatternChars)
	}
	compiled, err := jsregex.Compile(pattern, "u")
	if err != nil {
		return err.Error()
	}
	head, cut := tool.Cut(text, maxSubjectChars)
	switch matched, err := compiled.Match(head); {
	case err != nil:
		return err.Error()
	case matched:
		return ""
	case cut:
		return fmt.Sprintf("The pattern does not match the first %d characters of the reply.", maxSubjectChars)
	}
	return "The pattern does not match the reply."
}

var absolutePath = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:/|[A-Za-z]:[\\/])`) })

func normalizers() []string { return []string{"session_id", "timestamps", "absolute_paths"} }

// normalise takes out of a reply what differs from run to run.
func (s *Spec) normalise(reply tree.Value) tree.Value {
	sessions, times := slices.Contains(s.Normalizers, "session_id"), slices.Contains(s.Normalizers, "timestamps")
	reply = tree.Drop(reply, func(name string) bool {
		switch name[strings.LastIndex(name, "_")+1:] {
		case "at", "time", "timestamp", "ms":
			return times
		}
		return sessions && (name == "session_id" || name == "sessionId")
	})
	if !slices.Contains(s.Normalizers, "absolute_paths") {
		return reply
	}
	return tree.Map(reply, "", func(name string, scalar tree.Value) tree.Value {
		text, _ := scalar.(string)
		name = strings.ToLower(name)
		if (strings.HasSuffix(name, "path") || strings.HasSuffix(name, "file") || strings.HasSuffix(name, "main")) && absolutePath().MatchString(text) {
			return "<absolute-path>"
		}
		return scalar
	})
}

// comparable readies either side of a comparison.
func (s *Spec) comparable(value tree.Value) tree.Value {
	value = tree.Drop(value, func(name string) bool { return name == "_meta" })
	return applyRules(s.Redactions, "result", value, func([]string, tree.Value) tree.Value { return secret.Redacted })
}

// CheckRule fails unless rule is a dotted path into "args" or "result".
func CheckRule(rule string) error {
	path := strings.Split(rule, ".")
	if len(path) < 2 || slices.Contains(path, "") || (path[0] != "args" && path[0] != "result") {
		return fmt.Errorf("the redaction %.80q is not a path such as args.password or result.text", rule)
	}
	return nil
}

// applyRules replaces what the rules that start at root point to.
func applyRules(rules []string, root string, value tree.Value, hide func(path []string, old tree.Value) tree.Value) tree.Value {
	for _, rule := range rules {
		if path := strings.Split(rule, "."); path[0] == root {
			value = replaceAt(value, path[1:], func(old tree.Value) tree.Value { return hide(path[1:], old) })
		}
	}
	return value
}

func replaceAt(value tree.Value, path []string, with func(tree.Value) tree.Value) tree.Value {
	if len(path) == 0 {
		return with(value)
	}
	if object, _ := value.(tree.Object); object.Has(path[0]) {
		return object.With(path[0], replaceAt(object.Get(path[0]), path[1:], with))
	}
	return value
}
