// Package secret holds the one rule for which names stand for secrets, shared
// by everything that redacts. It imports only the standard library.
package secret

import (
	"net/url"
	"strings"
	"unicode"
)

// Redacted is what a secret value reads as.
const Redacted = "[redacted]"

// Name reports whether name holds password, secret, token, authorization or
// api key as a whole word, in any letter case or joining style: "X-Api-Key",
// "authToken" and "DB_PASSWORD2" do; "key", "budgetTokens" and "secretary" do not.
func Name(name string) bool {
	// Case may mark the words ("authToken") or mean nothing ("PassWord").
	return holdsSecret(words(name)) || holdsSecret(words(strings.ToLower(name)))
}

func holdsSecret(words []string) bool {
	for i, word := range words {
		switch word {
		case "password", "secret", "token", "authorization", "apikey":
			return true
		}
		if i > 0 && words[i-1]+word == "apikey" {
			return true
		}
	}
	return false
}

// words splits name at everything but letters and at changes of case, and
// lowers each word.
func words(name string) []string {
	var found []string
	for _, run := range strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) }) {
		letters, start := []rune(run), 0
		for i := 1; i < len(letters); i++ {
			// The last capital of an acronym opens the next word: "JWTToken".
			endsAcronym := i+1 < len(letters) && unicode.IsLower(letters[i+1])
			if unicode.IsUpper(letters[i]) && (unicode.IsLower(letters[i-1]) || endsAcronym) {
				found = append(found, strings.ToLower(string(letters[start:i])))
				start = i
			}
		}
		found = append(found, strings.ToLower(string(letters[start:])))
	}
	return found
}

// URL masks the password of a URL and each parameter with a secret name, in
// its query or its fragment. Every other byte stays as it is.
func URL(address string) string {
	rest, fragment, hasFragment := strings.Cut(address, "#")
	base, query, hasQuery := strings.Cut(rest, "?")
	masked := maskPassword(base)
	if hasQuery {
		masked += "?" + Form(query)
	}
	if hasFragment {
		// A single-page app's route has a query of its own: "#/login?token=…".
		route, parameters, hasRoute := strings.Cut(fragment, "?")
		masked += "#" + Form(route)
		if hasRoute {
			masked += "?" + Form(parameters)
		}
	}
	return masked
}

func maskPassword(base string) string {
	scheme, rest, _ := strings.Cut(base, "://")
	authority, _, _ := strings.Cut(rest, "/")
	colon, at := strings.Index(authority, ":"), strings.LastIndex(authority, "@")
	if colon < 0 || at < colon {
		return base
	}
	return scheme + "://" + rest[:colon+1] + Redacted + rest[at:]
}

// Form masks each value with a secret name in text of the form "a=1&b=2".
func Form(form string) string {
	pairs := strings.Split(form, "&")
	for i, pair := range pairs {
		written, _, hasValue := strings.Cut(pair, "=")
		name, err := url.QueryUnescape(written)
		if err != nil {
			name = written
		}
		if hasValue && Name(name) {
			pairs[i] = written + "=" + Redacted
		}
	}
	return strings.Join(pairs, "&")
}
