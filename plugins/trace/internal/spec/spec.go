// Package spec reads, makes and judges replay specs: the steps of a run with what each
// should answer. schemas/replay-spec.schema.json describes the file.
//
// It imports only the SDK and its siblings.
package spec

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugins/trace/internal/outfile"
)

const (
	format  = "stagewright-replay"
	version = 1
	// MaxBytes binds reading and promotion alike.
	MaxBytes = 64 << 20
)

// Spec is a replay spec.
type Spec struct {
	Schema      string   `json:"$schema,omitzero"`
	Format      string   `json:"format"`
	Version     int      `json:"version"`
	App         *App     `json:"app,omitzero"`
	Normalizers []string `json:"normalizers"`
	Redactions  []string `json:"redactions"`
	Steps       []Step   `json:"steps"`
}

// App tells a reader which app the spec is for.
type App struct {
	Main string `json:"main"`
}

// Step is one call.
type Step struct {
	Comment string    `json:"comment,omitzero"`
	Tool    string    `json:"tool"`
	Args    codec.Raw `json:"args,omitzero"`
	// CaptureSession is a name by which later steps refer to the session that this one shows.
	CaptureSession string `json:"captureSession,omitzero"`
	Expect         Expect `json:"expect"`
	// Line is where the step starts in its file.
	Line int `json:"-"`
}

// Expect is what a step should answer.
type Expect struct {
	OK     *bool    `json:"ok,omitzero"`
	Result *Matcher `json:"result,omitzero"`
}

// Matcher judges a reply.
type Matcher struct {
	Mode      string    `json:"mode"`
	Value     codec.Raw `json:"value,omitzero"`
	Tolerance *float64  `json:"numericTolerance,omitzero"`
}

// Kind recognises a spec among other files.
func Kind() outfile.Kind {
	return outfile.Kind{Name: "a replay spec", Is: func(head []byte) bool { return formatOf(asUTF8(head)) == format }}
}

// MalformedError says why a file is no usable spec.
type MalformedError struct{ Cause string }

func (e *MalformedError) Error() string { return e.Cause }

func malformed(format string, args ...any) error {
	return &MalformedError{fmt.Sprintf(format, args...)}
}

// Load reads the spec at path.
func Load(path string) (*Spec, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, MaxBytes+1))
	if err != nil {
		return nil, err
	}
	return Parse(data)
}

// Parse reads a spec. Every error is a [*MalformedError].
func Parse(data []byte) (*Spec, error) {
	if len(data) > MaxBytes {
		return nil, malformed("the file is larger than the %d bytes that a spec may have", MaxBytes)
	}
	data = asUTF8(data)
	switch found := formatOf(data); {
	case len(bytes.TrimSpace(data)) == 0:
		return nil, malformed("the file is empty")
	case found == "stagewright-trace":
		return nil, malformed("line 1: this is a trace; trace_promote makes a spec of it")
	case found != "" && found != format:
		return nil, malformed("the format is %.40q, not %q", found, format)
	}

	lines := lineCounter{data: data, line: 1}
	var starts []int
	noteStart := json.UnmarshalFromFunc(func(in *jsontext.Decoder, _ *Step) error {
		starts = append(starts, lines.at(in.InputOffset()))
		return json.SkipFunc // Go on to decode it in the usual way.
	})
	var s Spec
	if err := json.Unmarshal(data, &s, json.RejectUnknownMembers(true), json.WithUnmarshalers(noteStart)); err != nil {
		return nil, explain(err, &lineCounter{data: data, line: 1})
	}
	for i := range s.Steps {
		s.Steps[i].Line = starts[i]
	}
	return &s, s.check()
}

func asUTF8(data []byte) []byte {
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // What does not decode fails as JSON.
	return decoded
}

// formatOf returns the format that a JSON object names, even if the rest is cut off or broken.
func formatOf(data []byte) string {
	var named struct {
		Format string `json:"format"`
	}
	_ = codec.Unmarshal(data, &named)
	return named.Format
}

// lineCounter turns rising offsets into line numbers.
type lineCounter struct {
	data         []byte
	offset, line int
}

// at returns the line of the first token at or after offset.
func (c *lineCounter) at(offset int64) int {
	rest := bytes.TrimLeft(c.data[min(int(offset), len(c.data)):], ", \t\r\n")
	to := max(c.offset, len(c.data)-len(rest))
	c.line += bytes.Count(c.data[c.offset:to], []byte("\n"))
	c.offset = to
	return c.line
}

func explain(err error, lines *lineCounter) error {
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return malformed("line %d: not valid JSON: %v", lines.at(syntax.ByteOffset), syntax.Err)
	}
	meaning, ok := errors.AsType[*json.SemanticError](err)
	switch {
	case !ok:
		return malformed("not valid JSON: %v", err)
	case errors.Is(err, json.ErrUnknownName):
		return malformed("line %d: a spec has no key %q at %s", lines.at(meaning.ByteOffset), meaning.JSONPointer.LastToken(), meaning.JSONPointer)
	case meaning.JSONPointer == "":
		return malformed("line %d: a spec is a JSON object", lines.at(meaning.ByteOffset))
	}
	return malformed("line %d: %s has a value of the wrong type", lines.at(meaning.ByteOffset), meaning.JSONPointer)
}

func (s *Spec) check() error {
	switch {
	case s.Format != format:
		return malformed("the file lacks \"format\": %q", format)
	case s.Version != version:
		return malformed("the spec has version %d, and this program reads %d", s.Version, version)
	case s.Steps == nil:
		return malformed("the spec has no \"steps\"")
	}
	for _, name := range s.Normalizers {
		if !slices.Contains(normalizers(), name) {
			return malformed("there is no normalizer %.40q; use %s", name, strings.Join(normalizers(), ", "))
		}
	}
	for _, rule := range s.Redactions {
		if err := CheckRule(rule); err != nil {
			return malformed("%v", err)
		}
	}
	for i, step := range s.Steps {
		if err := step.check(); err != nil {
			return malformed("line %d: step %d: %v", step.Line, i+1, err)
		}
	}
	return nil
}

func (s Step) check() error {
	m := s.Expect.Result
	switch {
	case s.Tool == "":
		return errors.New(`it names no "tool"`)
	case s.Args != nil && s.Args.Kind() != '{':
		return errors.New(`"args" must be an object`)
	case s.Expect.OK == nil && m == nil:
		return errors.New(`"expect" needs "ok" or "result"`)
	case m == nil:
		return nil
	case !slices.Contains([]string{"ignore", "exact", "subset", "regex"}, m.Mode):
		return fmt.Errorf("there is no mode %.40q; use ignore, exact, subset or regex", m.Mode)
	case m.Mode == "ignore" && m.Value != nil:
		return errors.New(`mode ignore takes no "value"`)
	case m.Mode != "ignore" && m.Value == nil:
		return fmt.Errorf(`mode %s needs a "value"`, m.Mode)
	case m.Mode == "regex" && m.Value.Kind() != '"':
		return errors.New(`the "value" of mode regex is a string`)
	case m.Tolerance != nil && (*m.Tolerance < 0 || m.Mode == "ignore" || m.Mode == "regex"):
		return errors.New(`"numericTolerance" is 0 or more, and only for exact and subset`)
	}
	return nil
}
