package redact

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/secret"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
	"github.com/electron-stagewright/stagewright-go/plugins/trace/internal/placeholder"
	"github.com/electron-stagewright/stagewright-go/plugins/trace/internal/tree"
)

// Field is what is known of the element that a call was aimed at.
type Field int

// A call that ended before it found its element leaves the field Unknown.
const (
	Unknown Field = iota
	Ordinary
	Password
)

// Call is as much of a call as decides whether it typed a password.
type Call struct {
	Tool  string
	Args  tree.Object
	OK    bool
	Code  string
	Field Field
	// Passed is what was typed by the call to which this one passed its text.
	Passed Typed
}

// Typed maps what a call entered into a password field to the placeholders that stand for it.
// A key that is pressed several times has one for each press.
type Typed map[string][]string

// form returns the next placeholder for the string of a member called name.
func (t Typed) form(name, text string) (string, bool) {
	forms := t[text]
	if len(forms) == 0 || addresses(name) {
		return "", false
	}
	t[text] = append(forms[1:len(forms):len(forms)], forms[0]) // In turn, and none is used up.
	return forms[0], true
}

// Typed finds what a call entered into a password field. When in doubt, it is a password.
func (r *Redactor) Typed(call Call) Typed {
	if !presses(call.Tool) || call.Field != Password {
		r.pressed = nil
	}
	enters := Enters(call.Tool) || (call.Tool == "electron_assert_pattern" && call.Field == Password)
	// A call that could not be read may have been meant for a typing tool.
	misspelt := call.Code == tool.BadArgument.Name && call.Field == Unknown
	if call.Field == Ordinary || (!enters && !misspelt) {
		return nil
	}
	typed := Typed{}
	tree.Map(call.Args, "", func(name string, scalar tree.Value) tree.Value {
		text, _ := scalar.(string)
		if number, isNumber := scalar.(tree.Number); isNumber && carriesText(name) {
			text = string(number)
		}
		if text == "" || addresses(name) || (!enters && !carriesText(name)) {
			return nil
		}
		character, isKey := text, name == "key" || name == "keys" || name == "shortcut"
		if isKey {
			if character = characterOf(text); character == "" {
				r.pressed = nil
				return nil
			}
		}
		form := secret.Redacted // A call that went nowhere fails as well with any text.
		switch {
		case call.Field == Unknown && !call.OK:
		case len(call.Passed) == 1: // Perhaps in another spelling, as "a" with Shift becomes "Shift+a".
			for _, forms := range call.Passed {
				form = forms[0]
			}
		case isKey:
			form = r.press(character)
		default:
			form = placeholder.Env(r.vault.variable(r.vault.learn(passwordName, text, true)))
		}
		typed[text] = append(typed[text], form)
		return nil
	})
	return typed
}

func presses(tool string) bool { return hasWord(tool, "key", "press", "shortcut") }

// Enters reports whether a tool, of the core or of a dialect, is given a field's text.
func Enters(tool string) bool {
	return presses(tool) || hasWord(tool, "type", "fill") || tool == "electron_expect_value"
}

func carriesText(name string) bool {
	return slices.Contains([]string{"text", "value", "keys", "args", "steps"}, name)
}

func hasWord(tool string, words ...string) bool {
	return slices.ContainsFunc(strings.Split(tool, "_"), func(word string) bool { return slices.Contains(words, word) })
}

// press adds a character to the password that is being entered key by key.
func (r *Redactor) press(character string) string {
	if r.pressed == nil {
		r.pressed = &entry{label: passwordName}
		r.vault.keep(r.pressed, true)
	}
	index := utf8.RuneCountInString(r.pressed.value)
	r.pressed.set(r.pressed.value+character, true)
	return placeholder.EnvChar(r.vault.variable(r.pressed), index)
}

// characterOf returns what a key enters, or "" for one that moves, deletes or commands.
// A name that it does not know is kept whole: it may be a password passed as a key.
func characterOf(key string) string {
	bare, shifted := strings.CutPrefix(key, "Shift+")
	lower := strings.ToLower(bare)
	first, _, isChord := strings.Cut(lower, "+")
	switch {
	case isChord && slices.Contains([]string{"control", "ctrl", "meta", "cmd", "command", "cmdorctrl", "commandorcontrol", "controlormeta", "alt"}, first),
		slices.Contains([]string{
			"enter", "return", "tab", "escape", "esc", "backspace", "delete", "insert", "home", "end", "pageup", "pagedown",
			"arrowleft", "arrowright", "arrowup", "arrowdown", "shift", "control", "alt", "meta", "capslock",
			"f1", "f2", "f3", "f4", "f5", "f6", "f7", "f8", "f9", "f10", "f11", "f12",
		}, lower):
		return ""
	case lower == "space":
		return " "
	}
	for _, prefix := range []string{"key", "digit", "numpad"} {
		if rest, isCode := strings.CutPrefix(lower, prefix); isCode && len(rest) == 1 {
			bare = rest
		}
	}
	if shifted {
		return strings.ToUpper(bare)
	}
	return bare
}

// Echoes blanks the parts of a reply that repeat what was typed, whole or in part.
func Echoes(result tree.Object) tree.Object {
	echoes := []string{"key", "keys", "value", "actual", "expected", "content"}
	switch result.Text("code") {
	case tool.BadArgument.Name, tool.ExpectationFailed.Name, tool.TypeNoEffect.Name:
		echoes = append(echoes, "error", "message", "next_actions")
	}
	return result.MapText(func(name, text string) string {
		if text != "" && slices.Contains(echoes, name) {
			return secret.Redacted
		}
		return text
	})
}
