package laststance

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"

	"github.com/electron-stagewright/stagewright-go/core/internal/dialect/relay"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

const maxCodeChars = 10_000

type evalArgs struct {
	window
	Code string `json:"code" required:"true" min:"1" doc:"An expression, a function, or statements with return."`
}

type conditionArgs struct {
	briefly
	Code string `json:"code" required:"true" min:"1"`
}

func (s *server) evalRows() []relay.Row {
	const needs = " Needs the server's --allow-eval; SECURITY_LEVEL narrows it."
	return []relay.Row{
		onWindow(s, "eval", tool.Destructive, "electron_eval_renderer code=return_$code", "Run JavaScript in the page."+needs, s.eval),
		onWindow(s, "wait_for_function", tool.Destructive, "electron_eval_renderer code=return_$code waitMs=5000", "Wait until JavaScript gives something truthy."+needs,
			func(ctx context.Context, app relay.App, a conditionArgs) (string, error) {
				if err := screen(s.core.SecurityLevel, a.Code); err != nil {
					return "", err
				}
				var result relay.Evaluated
				ms, err := app.Until(ctx, "eval_renderer", A{"code": asBody(a.Code)}, "waitMs", a.TimeoutMs, &result)
				return waited("Condition met: "+string(result.Result), ms, err, "condition did not become truthy within %dms", a.TimeoutMs)
			}),
	}
}

func (s *server) eval(ctx context.Context, app relay.App, a evalArgs) (string, error) {
	if err := screen(s.core.SecurityLevel, a.Code); err != nil {
		return "", err
	}
	var result relay.Evaluated
	body := asBody(a.Code)
	err := app.Call(ctx, "eval_renderer", A{"code": body}, &result)
	switch {
	case tool.EvalRuntimeError.Matches(err), tool.EvalSyntaxError.Matches(err):
		return "", fails(tool.AsError(err).Code, "❌ Command failed: JavaScript error: %v", err)
	case tool.EvalBlockedKeyword.Matches(err), tool.EvalBlockedConstruct.Matches(err):
		return "", blocked("critical", err.Error())
	case err != nil:
		return "", err
	case string(result.Result) == "null":
		return "", fails(tool.EvalRuntimeError, "❌ Command failed: Command returned null - element may not exist")
	case result.Truncated:
		return "✅ Command successful: " + string(result.Result) + "\n[Cut: this is the start of its JSON.]", nil
	case !result.Undefined():
		return "✅ Command successful: " + indented(result.Result), nil
	case body == a.Code:
		return `✅ Command successful: "executed"`, nil
	// A call may well return nothing, and to report a failure would invite its repetition.
	case strings.Contains(a.Code, "(") || strings.HasPrefix(a.Code, "window."):
		return "✅ Command successful: null", nil
	}
	return "", fails(tool.EvalRuntimeError, "❌ Command failed: Command returned undefined - element may not exist")
}

// asBody returns code as the body of a function: an expression is returned, and called first if it is a function.
func asBody(code string) string {
	expression := "(" + code + "\n)"
	if _, err := js.Parse(parse.NewInputString("(async () => "+expression+")"), js.Options{}); err != nil {
		return code
	}
	return "return ((value) => (typeof value === 'function' ? value() : value))(" + expression + ");"
}

func blocked(risk, why string) error {
	return fails(tool.EvalBlockedKeyword, "Command blocked: Input validation failed: %s\nRisk Level: %s", why, risk)
}

var (
	dangerous = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\b(?:Function|constructor|__proto__|prototype|process|require|import|global|globalThis|child_process|worker_threads|vm|repl)\b`)
	})
	// Comparisons and arrows are matched first, so that what the group takes is an assignment.
	assignment = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(<<=|>>=|\+\+|--)|[=!]==?|[<>]=|=>|(=)`) })
	called     = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([\w$]+|[\])])\s*(?:\?\.)?\s*\(`) })
	quoted     = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`) })
)

// screen applies SECURITY_LEVEL. Like the original's, it judges text: it prevents slips, and is no sandbox.
func screen(level, code string) error {
	if utf8.RuneCountInString(code) > maxCodeChars {
		return blocked("critical", "Command too long")
	}
	if word := dangerous().FindString(code); word != "" {
		return blocked("critical", "Dangerous keyword detected in eval: "+word)
	}
	allowed := []string{
		"querySelector", "querySelectorAll", "getElementById", "getElementsByClassName", "getElementsByTagName",
		"getComputedStyle", "getBoundingClientRect", "focus", "blur", "scrollIntoView", "dispatchEvent",
	}
	assigns := false
	switch strings.ToLower(strings.TrimSpace(level)) {
	case "development":
		return nil
	case "strict":
		allowed = nil
	case "permissive":
		allowed, assigns = append(allowed, "click", "submit", "addEventListener", "removeEventListener"), true
	}
	code = quoted().ReplaceAllString(code, `""`)
	var calls []string
	for _, match := range called().FindAllStringSubmatch(code, -1) {
		if !slices.Contains([]string{"return", "typeof", "if", "while", "for", "switch", "catch", "function", "async", "await"}, match[1]) {
			calls = append(calls, match[1])
		}
	}
	if len(calls) > 0 && !slices.ContainsFunc(calls, func(name string) bool { return slices.Contains(allowed, name) }) {
		return blocked("low", "Function calls in eval are restricted ("+calls[0]+")")
	}
	if !assigns && slices.ContainsFunc(assignment().FindAllStringSubmatch(code, -1), func(match []string) bool { return cmp.Or(match[1], match[2]) != "" }) {
		return blocked("low", "Assignment operations in eval are restricted")
	}
	return nil
}
