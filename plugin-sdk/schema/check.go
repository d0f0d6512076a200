package schema

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
)

// Issue is one way in which a value breaks its schema. It never quotes the value, which may be secret.
type Issue struct {
	// Field is a dotted path, or "(root)".
	Field    string `json:"field"`
	Code     string `json:"code"`
	Expected string `json:"expected,omitzero"`
	Message  string `json:"message"`
}

// Checker checks values against one schema. It is safe for concurrent use.
type Checker struct {
	compiled *jsonschema.Schema
	shape    *shape
}

// Compile prepares a JSON Schema. It loads nothing that the schema refers to outside itself.
func Compile(document codec.Raw) (*Checker, error) {
	const url = "memory:///schema.json"
	compiler := jsonschema.NewCompiler()
	compiler.LoadURL = func(url string) (io.ReadCloser, error) {
		return nil, fmt.Errorf("$ref may not leave the schema: %s", url)
	}
	// The validator panics on a number such as 1e9999999, which decoding refuses.
	var tree any
	if err := codec.Unmarshal(document, &tree); err != nil {
		return nil, err
	}
	if err := compiler.AddResource(url, bytes.NewReader(document)); err != nil {
		return nil, err
	}
	compiled, err := compiler.Compile(url)
	if err != nil {
		return nil, err
	}
	return &Checker{compiled: compiled, shape: shapeOf(tree)}, nil
}

// Arguments checks a tool's arguments, after undoing what MCP hosts do to them: "3", "true"
// and "[…]" become what they spell, and null, "" and [] in an unused option are dropped.
// It returns them with defaults filled in.
func (c *Checker) Arguments(value codec.Raw) (codec.Raw, []Issue) { return c.check(value, true) }

// Exact checks a value, such as a config, as it stands, and returns it with defaults filled in.
func (c *Checker) Exact(value codec.Raw) (codec.Raw, []Issue) { return c.check(value, false) }

func (c *Checker) check(value codec.Raw, forgiving bool) (codec.Raw, []Issue) {
	if len(value) == 0 || value.Kind() == 'n' {
		value = codec.Raw("{}")
	}
	pass := normaliser{forgiving: forgiving}
	value = pass.value(value, c.shape, "")
	var tree any
	if err := codec.Unmarshal(value, &tree); err != nil {
		return nil, []Issue{{Field: fieldName(""), Code: "invalid_type", Message: "is not JSON, or holds a number out of range"}}
	}
	issues := pass.issues
	if err := c.compiled.Validate(tree); err != nil {
		issues = appendIssues(issues, err, len(issues) > 0)
	}
	slices.SortStableFunc(issues, func(a, b Issue) int {
		return cmp.Or(cmp.Compare(a.Field, b.Field), cmp.Compare(a.Message, b.Message))
	})
	return value, issues
}

// appendIssues flattens the validator's tree of errors. With named set, missing and unknown
// members have been reported already, each under its own path.
func appendIssues(issues []Issue, err error, named bool) []Issue {
	failure, ok := errors.AsType[*jsonschema.ValidationError](err)
	if !ok {
		return append(issues, Issue{Field: fieldName(""), Code: "custom", Message: err.Error()})
	}
	keyword := path.Base(failure.KeywordLocation)
	if len(failure.Causes) > 0 && keyword != "anyOf" && keyword != "oneOf" {
		for _, cause := range failure.Causes {
			issues = appendIssues(issues, cause, named)
		}
		return issues
	}
	issue := Issue{Field: fieldName(strings.ReplaceAll(failure.InstanceLocation, "/", ".")), Code: "custom"}
	issue.Message, _, _ = strings.Cut(failure.Message, " but found ")
	switch keyword {
	case "required", "additionalProperties":
		if named {
			return issues
		}
	case "type":
		issue.Code = "invalid_type"
		issue.Expected, _, _ = strings.Cut(strings.TrimPrefix(issue.Message, "expected "), ",")
	case "anyOf", "oneOf":
		issue.Code, issue.Message = "invalid_union", "has none of the allowed forms"
	case "enum", "const":
		issue.Code = "invalid_value"
	case "pattern":
		issue.Code = "invalid_format"
	case "format":
		issue.Code, issue.Message = "invalid_format", "is not in the required format"
	case "multipleOf":
		issue.Message = "is not a multiple of the required number"
	case "minimum", "exclusiveMinimum", "minLength", "minItems":
		issue.Code = "too_small"
	case "maximum", "exclusiveMaximum", "maxLength", "maxItems":
		issue.Code = "too_big"
	}
	issue.Message = strings.TrimSuffix(issue.Message, ",")
	return append(issues, issue)
}

func fieldName(dotted string) string { return cmp.Or(strings.TrimPrefix(dotted, "."), "(root)") }
