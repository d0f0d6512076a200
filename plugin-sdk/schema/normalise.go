package schema

import (
	"bytes"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
)

// shape is what normalising needs of a schema, which may be anyone's.
type shape struct {
	kind       string
	anyTyped   bool
	keepsEmpty bool
	closed     bool
	fallback   codec.Raw
	items      *shape
	properties map[string]*shape
	required   []string
}

func shapeOf(tree any) *shape {
	node, _ := tree.(map[string]any)
	s := &shape{
		anyTyped:   node["type"] == nil && node["anyOf"] == nil && node["enum"] == nil,
		keepsEmpty: node["minLength"] == 0.0 || node["minItems"] == 0.0,
		closed:     node["additionalProperties"] == false && node["patternProperties"] == nil,
	}
	s.kind, _ = node["type"].(string)
	if value, ok := node["default"]; ok {
		s.fallback, _ = codec.Marshal(value) // It was decoded from JSON.
	}
	if s.kind == "array" {
		s.items = shapeOf(node["items"])
	}
	if properties, ok := node["properties"].(map[string]any); ok {
		s.properties = make(map[string]*shape, len(properties))
		for name, property := range properties {
			s.properties[name] = shapeOf(property)
		}
	}
	required, _ := node["required"].([]any)
	for _, name := range required {
		if name, ok := name.(string); ok {
			s.required = append(s.required, name)
		}
	}
	return s
}

// normaliser rewrites a value towards its shape. It works on encoded JSON, so that
// an any-typed value keeps its bytes. What it cannot convert it leaves for the validator.
type normaliser struct {
	forgiving bool
	issues    []Issue
}

func (n *normaliser) value(raw codec.Raw, s *shape, at string) codec.Raw {
	if n.forgiving && raw.Kind() == '"' {
		raw = spelt(raw, s)
	}
	switch kind := raw.Kind(); {
	case kind == '{' && s.properties != nil:
		return n.object(raw, s, at)
	case kind == '[' && s.items != nil && !s.items.anyTyped && s.items.kind != "string":
		var items []codec.Raw
		if codec.Unmarshal(raw, &items) != nil {
			return raw
		}
		for i := range items {
			items[i] = n.value(items[i], s.items, at+"."+strconv.Itoa(i))
		}
		return encoded(items, raw)
	case kind == '0' && s.kind == "integer" && bytes.ContainsAny(raw, ".eE"):
		// JSON Schema counts 3.0 as an integer, and Go's decoder does not.
		if value, err := strconv.ParseFloat(string(raw), 64); err == nil && value == math.Trunc(value) && math.Abs(value) < 1<<53 {
			return strconv.AppendInt(nil, int64(value), 10)
		}
	}
	return raw
}

func (n *normaliser) object(raw codec.Raw, s *shape, at string) codec.Raw {
	var members map[string]codec.Raw
	if codec.Unmarshal(raw, &members) != nil {
		return raw
	}
	for name, member := range members {
		property, known := s.properties[name]
		switch {
		case !known && s.closed:
			n.issues = append(n.issues, Issue{Field: fieldName(at + "." + name), Code: "unrecognized_keys", Message: unknown(name, s)})
		case !known:
		case n.forgiving && unused(member, property) && !slices.Contains(s.required, name):
			delete(members, name)
		default:
			members[name] = n.value(member, property, at+"."+name)
		}
	}
	for name, property := range s.properties {
		if property.fallback != nil && members[name] == nil {
			members[name] = property.fallback
		}
	}
	for _, name := range s.required {
		if members[name] == nil {
			issue := Issue{Field: fieldName(at + "." + name), Code: "invalid_type", Message: "is required"}
			if property := s.properties[name]; property != nil {
				issue.Expected = property.kind
			}
			n.issues = append(n.issues, issue)
		}
	}
	return encoded(members, raw)
}

func encoded(value any, otherwise codec.Raw) codec.Raw {
	data, err := codec.Marshal(value)
	if err != nil {
		return otherwise
	}
	return data
}

// unused reports whether a host filled the option in without meaning anything by it.
func unused(raw codec.Raw, s *shape) bool {
	switch {
	case s.anyTyped:
		return false
	case raw.Kind() == '"':
		return len(raw) == 2 && (!s.keepsEmpty || s.kind != "string")
	case raw.Kind() == '[':
		return len(bytes.TrimSpace(raw[1:len(raw)-1])) == 0 && (!s.keepsEmpty || s.kind != "array")
	}
	return raw.Kind() == 'n'
}

// spelt returns the value that a string spells, if it is of the wanted type.
// Any other string where a list of strings is wanted is its one item.
func spelt(raw codec.Raw, s *shape) codec.Raw {
	var kinds string
	switch s.kind {
	case "integer", "number":
		kinds = "0"
	case "boolean":
		kinds = "tf"
	case "array":
		kinds = "["
	case "object":
		kinds = "{"
	default:
		return raw
	}
	var text string
	if codec.Unmarshal(raw, &text) != nil {
		return raw
	}
	if inner := codec.Raw(strings.TrimSpace(text)); strings.ContainsRune(kinds, rune(inner.Kind())) && inner.IsValid() {
		return inner
	}
	if s.kind == "array" && s.items.kind == "string" {
		return slices.Concat(codec.Raw("["), raw, codec.Raw("]"))
	}
	return raw
}

func unknown(name string, s *shape) string {
	if len(s.properties) == 0 {
		return "is unknown; nothing is expected here"
	}
	return "is unknown; the nearest known name is " + Nearest(name, slices.Sorted(maps.Keys(s.properties)))
}

// Nearest returns the known name that a misspelt one most likely meant.
func Nearest(name string, known []string) string {
	const longestName = 64 // Bounds the work on a huge name.
	name = strings.ToLower(name[:min(len(name), longestName)])
	nearest, least := "", math.MaxInt
	for _, candidate := range known {
		lower := strings.ToLower(candidate)
		distance := levenshtein.ComputeDistance(name, lower)
		if !strings.Contains(lower, name) && !strings.Contains(name, lower) {
			distance *= 4 // "timeout" means timeoutMs, and "click" electron_click, whatever else is near.
		}
		if distance < least {
			nearest, least = candidate, distance
		}
	}
	return nearest
}
