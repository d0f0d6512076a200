// Package redact takes secrets out of calls. It knows a secret by where it is typed,
// by the name that it stands under, or by having met its value before.
//
// It imports only the SDK and its siblings tree and placeholder.
package redact

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/secret"
	"github.com/electron-stagewright/stagewright-go/plugins/trace/internal/placeholder"
	"github.com/electron-stagewright/stagewright-go/plugins/trace/internal/tree"
)

// Redactor redacts the calls of one recording, in order. It is for one goroutine.
type Redactor struct {
	// Keys are further argument names whose values are secret.
	Keys []string

	vault vault
	// pressed is the password that is being entered key by key.
	pressed *entry
	// names remembers verdicts of secret.Name: a snapshot repeats each name thousands of times.
	names map[string]bool
}

// Remember makes value a secret wherever it turns up.
func (r *Redactor) Remember(value string) { r.vault.learn(passwordName, value, true) }

// Template returns arguments with a placeholder for each secret. [Mask] makes them readable.
func (r *Redactor) Template(tool string, args tree.Object, typed Typed) tree.Object {
	w := walk{Redactor: r, typed: typed, args: true}
	object, _ := w.value(args, "", "", tool == "storage_set_cookie").(tree.Object)
	return object
}

// Mask returns a template with every secret reading [redacted].
func Mask(template tree.Object) tree.Object {
	return template.MapText(func(_, text string) string { return placeholder.Mask(text) })
}

// Result returns a reply, or part of one, with every secret reading [redacted].
func (r *Redactor) Result(result tree.Value) tree.Value {
	return walk{Redactor: r}.value(result, "", "", false)
}

// Text is [Redactor.Result] for a string.
func (r *Redactor) Text(text string) string { return walk{Redactor: r}.text(text, "") }

// walk is one pass over arguments, which become a template, or over a result.
type walk struct {
	*Redactor
	args  bool
	typed Typed
}

// value copies a member called name. Within a secret, under is the name that makes it one.
func (w walk) value(value tree.Value, name, under string, cookie bool) tree.Value {
	switch value := value.(type) {
	case []tree.Value:
		next := make([]tree.Value, len(value))
		for i, item := range value {
			next[i] = w.value(item, name, under, cookie)
			if flag, _ := item.(string); i+1 < len(value) && name == "args" {
				under = w.secretFlag(flag, under)
			}
		}
		return next
	case tree.Object:
		next := make(tree.Object, len(value))
		for i, member := range value {
			inner := under
			if inner == "" {
				inner = w.secretName(value, member.Name, cookie)
			}
			next[i] = tree.Member{Name: member.Name, Value: w.value(member.Value, member.Name, inner, member.Name == "cookies")}
		}
		return next
	case tree.Number:
		if form, isTyped := w.typed.form(name, string(value)); isTyped && carriesText(name) {
			return form
		}
		if under != "" {
			return w.hide(w.vault.learn(under, string(value), false))
		}
	case string:
		if form, isTyped := w.typed.form(name, value); isTyped {
			return form
		}
		if under != "" && value != "" && value != secret.Redacted {
			return w.hide(w.vault.learn(under, value, false))
		}
		return w.text(value, name)
	}
	return value
}

// secretFlag follows a command line, in which "--token" makes the next word secret.
func (w walk) secretFlag(word, under string) string {
	switch {
	case strings.HasPrefix(word, "-") && !strings.Contains(word, "=") && w.isSecret(word):
		return word
	case strings.HasPrefix(under, "-"):
		return ""
	}
	return under
}

// secretName returns the name that makes a member of object secret, or "".
func (w walk) secretName(object tree.Object, name string, cookie bool) string {
	if w.isSecret(name) || (w.args && slices.Contains(w.Keys, name)) {
		return name
	}
	if name != "value" {
		return ""
	}
	// Cookies, storage items and form controls carry their name beside their value.
	for _, label := range []string{object.Text("name"), object.Text("key")} {
		if cookie {
			return "cookie " + label
		}
		if w.isSecret(label) {
			return label
		}
	}
	return ""
}

func (r *Redactor) isSecret(name string) bool {
	verdict, known := r.names[name]
	if !known {
		verdict = secret.Name(name) || strings.EqualFold(name, "cookie") || strings.EqualFold(name, "set-cookie")
		if r.names == nil || len(r.names) > 4096 {
			r.names = map[string]bool{}
		}
		if len(name) <= 64 {
			r.names[name] = verdict
		}
	}
	return verdict
}

func (w walk) hide(found *entry) string {
	if !w.args {
		return secret.Redacted
	}
	return placeholder.Env(w.vault.variable(found))
}

// namedInText finds a name and a value inside a string: a parameter of a URL or a form,
// a command-line switch, a member of JSON text, or the password before a URL's host.
var namedInText = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:^|[?&#]|--)([\w.-]{5,64})=([^&#\s"']+)|"([\w.-]{5,64})"\s*:\s*"((?:[^"\\]|\\.)+)"|(://)[^/\s:@]*:([^/\s@]+)@`)
})

// mayNameSecret spares most text the regular expression.
func mayNameSecret(text string) bool {
	if !strings.ContainsAny(text, "=:") {
		return false
	}
	lower := strings.ToLower(text)
	return slices.ContainsFunc([]string{"password", "secret", "token", "authorization", "key", "cookie", "@"}, func(word string) bool {
		return strings.Contains(lower, word)
	})
}

// text replaces the secrets within the string of a member called name.
func (w walk) text(text, name string) string {
	var spans []span
	if mayNameSecret(text) {
		for _, match := range namedInText().FindAllStringSubmatchIndex(text, -1) {
			groups := match[2+slices.IndexFunc(match[2:], func(at int) bool { return at >= 0 }):]
			label, value := text[groups[0]:groups[1]], text[groups[2]:groups[3]]
			if label == "://" {
				label = passwordName
			}
			if w.isSecret(label) && value != secret.Redacted {
				spans = append(spans, span{groups[2], groups[3], w.vault.learn(label, value, false)})
			}
		}
	}
	spans = append(spans, w.vault.find(text, addresses(name))...)
	plain := func(text string) string { return text }
	if w.args {
		plain = placeholder.Escape
	}
	if len(spans) == 0 {
		return plain(text)
	}
	slices.SortStableFunc(spans, span.compare)
	var out strings.Builder
	done := 0
	for _, s := range spans {
		if s.from >= done {
			out.WriteString(plain(text[done:s.from]) + w.hide(s.entry))
		}
		done = max(done, s.to)
	}
	return out.String() + plain(text[done:])
}

// addresses reports whether a member says where something is or what kind it is, and is no content.
func addresses(name string) bool {
	switch name {
	case "ref", "selector", "target", "targetSelector", "sessionId", "session_id", "window", "windowTitle", "targetId",
		"surfaceId", "surface_id", "id", "tool", "command", "attribute", "flags", "role", "kind", "code", "hint",
		"main", "executablePath", "cwd", "path", "paths", "dir", "timeoutMs", "delayMs",
		"focusSelector", "fromSelector", "toSelector", "placeholder", "modifiers":
		return true
	}
	return false
}
