// Package schema derives JSON Schemas from Go structs, and checks values against them.
// Tool arguments and plugin configs both pass through it. It imports only codec.
package schema

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
)

// Schema is the part of JSON Schema that every MCP host understands. The zero value allows anything.
type Schema struct {
	Type             string             `json:"type,omitzero"`
	Description      string             `json:"description,omitzero"`
	AnyOf            []*Schema          `json:"anyOf,omitzero"`
	Enum             []any              `json:"enum,omitzero"`
	Default          codec.Raw          `json:"default,omitzero"`
	Minimum          *float64           `json:"minimum,omitzero"`
	ExclusiveMinimum *float64           `json:"exclusiveMinimum,omitzero"`
	Maximum          *float64           `json:"maximum,omitzero"`
	MinLength        *float64           `json:"minLength,omitzero"`
	MaxLength        *float64           `json:"maxLength,omitzero"`
	Pattern          string             `json:"pattern,omitzero"`
	MinItems         *float64           `json:"minItems,omitzero"`
	MaxItems         *float64           `json:"maxItems,omitzero"`
	Items            *Schema            `json:"items,omitzero"`
	Properties       map[string]*Schema `json:"properties,omitzero"`
	Required         []string           `json:"required,omitzero"`
	// AdditionalProperties is false for a struct, and the values' *Schema for a map.
	AdditionalProperties any `json:"additionalProperties,omitzero"`
}

// Describer is a type that gives its own schema, such as one that is a string or a number.
type Describer interface{ Schema() *Schema }

// JSON encodes the schema. It panics if a `default` tag is not JSON.
func (s *Schema) JSON() codec.Raw {
	data, err := codec.Marshal(s)
	if err != nil {
		panic(fmt.Sprintf("schema: %v", err))
	}
	return data
}

// For derives the schema of T. Embedded structs are flattened. These field tags count:
//
//	json:"name"        the property's name
//	doc:"…"            its description
//	required:"true"    it must be given
//	min:"1" max:"9"    bounds of a number, a string's length or a list's size
//	above:"0"          an exclusive lower bound of a number
//	enum:"a,b"         the allowed values, of the items if it is a list
//	default:"…"        the value when it is absent: bare text for a string, else JSON
//	pattern:"^…$"      a regular expression for a string
//
// An optional argument given as "" or [] counts as absent, unless it has min:"0".
// A malformed tag is the author's mistake, and panics.
func For[T any]() *Schema { return Of(reflect.TypeFor[T]()) }

// Of is [For] for a type that is known only at run time.
func Of(t reflect.Type) *Schema { return derive(t, nil) }

func derive(t reflect.Type, within []reflect.Type) *Schema {
	if t.Kind() == reflect.Pointer {
		return derive(t.Elem(), within)
	}
	if t == reflect.TypeFor[codec.Raw]() || slices.Contains(within, t) {
		return &Schema{}
	}
	if own, ok := reflect.New(t).Interface().(Describer); ok {
		return own.Schema()
	}
	switch zero := reflect.Zero(t); {
	case t.Kind() == reflect.String, t == reflect.TypeFor[[]byte]():
		return &Schema{Type: "string"}
	case t.Kind() == reflect.Bool:
		return &Schema{Type: "boolean"}
	case zero.CanInt(), zero.CanUint():
		return &Schema{Type: "integer"}
	case zero.CanFloat():
		return &Schema{Type: "number"}
	case t.Kind() == reflect.Slice, t.Kind() == reflect.Array:
		return &Schema{Type: "array", Items: derive(t.Elem(), within)}
	case t.Kind() == reflect.Map:
		return &Schema{Type: "object", AdditionalProperties: derive(t.Elem(), within)}
	case t.Kind() == reflect.Struct:
		object := &Schema{Type: "object", Properties: map[string]*Schema{}, AdditionalProperties: false}
		object.addFields(t, append(within, t))
		return object
	}
	return &Schema{}
}

func (s *Schema) addFields(t reflect.Type, within []reflect.Type) {
	for field := range t.Fields() {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" && (field.Anonymous || options == "inline") {
			inner := field.Type
			if inner.Kind() == reflect.Pointer {
				inner = inner.Elem()
			}
			if inner.Kind() == reflect.Struct {
				s.addFields(inner, within)
			}
			continue
		}
		if name == "-" || !field.IsExported() {
			continue
		}
		if name == "" {
			name = field.Name
		}
		s.Properties[name] = derive(field.Type, within)
		s.Properties[name].applyTags(field.Tag)
		if field.Tag.Get("required") == "true" && !slices.Contains(s.Required, name) {
			s.Required = append(s.Required, name)
		}
	}
}

func (s *Schema) applyTags(tag reflect.StructTag) {
	if doc := tag.Get("doc"); doc != "" {
		s.Description = doc
	}
	least, most := number(tag.Get("min")), number(tag.Get("max"))
	each := s
	switch s.Type {
	case "string":
		s.MinLength, s.MaxLength = least, most
	case "array":
		s.MinItems, s.MaxItems, each = least, most, s.Items
	default:
		s.Minimum, s.Maximum, s.ExclusiveMinimum = least, most, number(tag.Get("above"))
	}
	if pattern := tag.Get("pattern"); pattern != "" {
		each.Pattern = pattern
	}
	if values := tag.Get("enum"); values != "" {
		for value := range strings.SplitSeq(values, ",") {
			each.Enum = append(each.Enum, each.literal(value))
		}
	}
	if value, ok := tag.Lookup("default"); ok {
		s.Default = s.literal(value)
	}
}

func (s *Schema) literal(text string) codec.Raw {
	if s.Type == "string" {
		return codec.AppendQuote(nil, text)
	}
	return codec.Raw(text)
}

func number(text string) *float64 {
	if text == "" {
		return nil
	}
	value, err := strconv.ParseFloat(text, 64)
	if err != nil {
		panic(fmt.Sprintf("schema: the bound %q is not a number", text))
	}
	return &value
}
