// Package codec is how the server and its plugins read and write JSON.
//
// It follows encoding/json/v2: names are case-sensitive, nil slices and maps are
// written as [] and {}, and `omitzero` and `inline` work. It imports nothing of the project.
package codec

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Raw is encoded JSON, passed on as it is.
type Raw = jsontext.Value

// Pages cut strings between the halves of an emoji. Such a half becomes U+FFFD instead of an error.
var lenient = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true), json.Deterministic(true))

// Marshal encodes v compactly, with map keys sorted.
func Marshal(v any) ([]byte, error) { return json.Marshal(v, lenient) }

// MarshalIndent encodes v for a file that people read: two spaces a level and a final newline.
func MarshalIndent(v any) ([]byte, error) {
	data, err := json.Marshal(v, lenient, jsontext.WithIndent("  "))
	return append(data, '\n'), err
}

// Unmarshal decodes data into v, ignoring members that v lacks.
func Unmarshal(data []byte, v any) error { return json.Unmarshal(data, v, lenient) }

// AppendQuote appends text to dst as a JSON string.
func AppendQuote[T ~string | ~[]byte](dst []byte, text T) []byte {
	dst, _ = jsontext.AppendQuote(dst, text) // It fails only to report invalid UTF-8, which it has replaced.
	return dst
}
