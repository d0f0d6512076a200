// Package tree holds JSON of unknown shape, such as a call's arguments. Unlike
// map[string]any it keeps the order of members and the spelling of numbers, so a
// file that is read and written again still looks as its author left it.
//
// It imports only the SDK's codec.
package tree

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
)

// Value is nil, a bool, a string, a [Number], a []Value or an [Object].
type Value = any

// Number is a JSON number as it was written.
type Number string

// Object is a JSON object. Its methods never change it.
type Object []Member

// Member is one name of an object, and its value.
type Member struct {
	Name  string
	Value Value
}

// Parse decodes one JSON value. No input at all is null.
func Parse(data []byte) (Value, error) {
	if len(data) == 0 {
		return nil, nil
	}
	in := jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	value, err := decode(in)
	if err != nil {
		return nil, err
	}
	if _, err := in.ReadToken(); !errors.Is(err, io.EOF) {
		return nil, errors.New("more follows the JSON value")
	}
	return value, nil
}

// ParseObject decodes JSON that is known to be valid. Anything but an object has no members.
func ParseObject(data []byte) Object {
	value, _ := Parse(data)
	object, _ := value.(Object)
	return object
}

func decode(in *jsontext.Decoder) (Value, error) {
	token, err := in.ReadToken()
	if err != nil {
		return nil, err
	}
	switch token.Kind() {
	case 'n':
		return nil, nil
	case 't', 'f':
		return token.Bool(), nil
	case '"':
		return token.String(), nil
	case '0':
		return Number(token.String()), nil
	case '[':
		list := []Value{}
		for in.PeekKind() != ']' {
			item, err := decode(in)
			if err != nil {
				return nil, err
			}
			list = append(list, item)
		}
		_, err = in.ReadToken()
		return list, err
	default:
		object := Object{}
		for in.PeekKind() != '}' {
			if token, err = in.ReadToken(); err != nil {
				return nil, err
			}
			member := Member{Name: token.String()}
			if member.Value, err = decode(in); err != nil {
				return nil, err
			}
			object = append(object, member)
		}
		_, err = in.ReadToken()
		return object, err
	}
}

// Encode returns value as compact JSON.
func Encode(value Value) codec.Raw { return encode(nil, value) }

func encode(out []byte, value Value) []byte {
	switch value := value.(type) {
	case bool:
		if value {
			return append(out, "true"...)
		}
		return append(out, "false"...)
	case string:
		return codec.AppendQuote(out, value)
	case Number:
		return append(out, value...)
	case []Value:
		out = append(out, '[')
		for i, item := range value {
			if i > 0 {
				out = append(out, ',')
			}
			out = encode(out, item)
		}
		return append(out, ']')
	case Object:
		out = append(out, '{')
		for i, member := range value {
			if i > 0 {
				out = append(out, ',')
			}
			out = encode(append(codec.AppendQuote(out, member.Name), ':'), member.Value)
		}
		return append(out, '}')
	default:
		return append(out, "null"...)
	}
}

func (o Object) index(name string) int {
	return slices.IndexFunc(o, func(m Member) bool { return m.Name == name })
}

// Has reports whether there is a member of this name.
func (o Object) Has(name string) bool { return o.index(name) >= 0 }

// Get returns a member's value, or nil.
func (o Object) Get(name string) Value {
	if i := o.index(name); i >= 0 {
		return o[i].Value
	}
	return nil
}

// Text returns a member that is a string, or "".
func (o Object) Text(name string) string { text, _ := o.Get(name).(string); return text }

// Object returns a member that is an object, or nil.
func (o Object) Object(name string) Object { object, _ := o.Get(name).(Object); return object }

// List returns a member that is an array, or nil.
func (o Object) List(name string) []Value { list, _ := o.Get(name).([]Value); return list }

// With returns a copy in which name has this value.
func (o Object) With(name string, value Value) Object { return o.Replace(name, Member{name, value}) }

// Replace returns a copy with member in the place of the one called name, or else at the end.
func (o Object) Replace(name string, member Member) Object {
	next := slices.Clone(o)
	if i := o.index(name); i >= 0 {
		next[i] = member
		return next
	}
	return append(next, member)
}

// Without returns a copy that lacks the named members.
func (o Object) Without(names ...string) Object {
	return slices.DeleteFunc(append(Object{}, o...), func(m Member) bool { return slices.Contains(names, m.Name) })
}

// Map returns a copy of value in which each scalar has passed through change. Its
// name is that of the nearest member around the scalar.
func Map(value Value, name string, change func(name string, scalar Value) Value) Value {
	switch value := value.(type) {
	case []Value:
		next := make([]Value, len(value))
		for i, item := range value {
			next[i] = Map(item, name, change)
		}
		return next
	case Object:
		next := make(Object, len(value))
		for i, member := range value {
			next[i] = Member{member.Name, Map(member.Value, member.Name, change)}
		}
		return next
	default:
		return change(name, value)
	}
}

// MapText is [Map] for the strings of an object.
func (o Object) MapText(change func(name, text string) string) Object {
	return Map(o, "", func(name string, scalar Value) Value {
		if text, ok := scalar.(string); ok {
			return change(name, text)
		}
		return scalar
	}).(Object)
}

// Drop returns a copy of value without the members, at any depth, whose names are unwanted.
func Drop(value Value, unwanted func(name string) bool) Value {
	switch value := value.(type) {
	case []Value:
		next := make([]Value, len(value))
		for i, item := range value {
			next[i] = Drop(item, unwanted)
		}
		return next
	case Object:
		next := Object{}
		for _, member := range value {
			if !unwanted(member.Name) {
				next = append(next, Member{member.Name, Drop(member.Value, unwanted)})
			}
		}
		return next
	default:
		return value
	}
}
