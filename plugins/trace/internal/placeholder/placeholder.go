// Package placeholder reads and writes the ${…} forms in the strings of a spec:
//
//	${env:NAME}     an environment variable
//	${env:NAME[3]}  its fourth character, for a password that was pressed key by key
//	${specDir}      the spec's folder, with any "/.." that follows
//	${$}            a dollar sign, for text that would otherwise read as one of these
//
// It imports only the SDK's secret.
package placeholder

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/secret"
)

// SpecDir stands for the folder that holds the spec.
const SpecDir = "${specDir}"

var forms = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\$\{(?:\$\}|env:([A-Za-z_]\w*)(?:\[(\d{1,6})\])?\}|specDir\}((?:/\.\.)*))`)
})

// Env stands for an environment variable.
func Env(name string) string { return "${env:" + name + "}" }

// EnvChar stands for one character of an environment variable, counted from 0.
func EnvChar(name string, index int) string { return fmt.Sprintf("${env:%s[%d]}", name, index) }

// Escape returns what expands to exactly text.
func Escape(text string) string {
	return replace(text, func(parts []string) string { return "${$}" + parts[0][1:] })
}

func replace(text string, with func(parts []string) string) string {
	if !strings.Contains(text, "${") {
		return text
	}
	return forms().ReplaceAllStringFunc(text, func(form string) string { return with(forms().FindStringSubmatch(form)) })
}

// Mask expands text with every variable reading [redacted].
func Mask(text string) string {
	return replace(text, func(parts []string) string {
		switch {
		case parts[1] != "":
			return secret.Redacted
		case parts[0] == "${$}":
			return "$"
		}
		return parts[0]
	})
}

// Variables lists the environment variables that text reads.
func Variables(text string) (names []string) {
	replace(text, func(parts []string) string {
		if parts[1] != "" {
			names = append(names, parts[1])
		}
		return ""
	})
	return names
}

// Scope is what placeholders stand for.
type Scope struct {
	Dir string
	// Env gives a variable's value. An empty one is missing: that is how CI passes an unset secret.
	Env func(name string) string
}

// Expand replaces the placeholders of text. A value is never expanded again.
func (s Scope) Expand(text string) (string, error) {
	var missing error
	expanded := replace(text, func(parts []string) string {
		name, position := parts[1], parts[2]
		if parts[0] == "${$}" {
			return "$"
		}
		if name == "" {
			return filepath.Join(s.Dir, parts[3])
		}
		value := s.Env(name)
		if value == "" {
			missing = fmt.Errorf("the environment variable %s is not set", name)
			return ""
		}
		if position == "" {
			return value
		}
		index, _ := strconv.Atoi(position)
		if characters := []rune(value); index < len(characters) {
			return string(characters[index])
		}
		missing = fmt.Errorf("the environment variable %s is shorter than the %d characters that are pressed", name, index+1)
		return ""
	})
	return expanded, missing
}
