package tree

import (
	"fmt"
	"math"
	"strconv"
	"unicode/utf8"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// Rules loosen a comparison.
type Rules struct {
	// Subset lets the actual objects have more members. Arrays keep their length.
	Subset bool
	// Tolerance is how far apart two numbers may be.
	Tolerance float64
}

// Difference is one place at which two values disagree.
type Difference struct {
	// Path is dotted, or "(root)".
	Path      string
	Want, Got Value
}

// Differences returns where got departs from want. An array differs as a whole.
func Differences(want, got Value, rules Rules) []Difference {
	var found []Difference
	rules.compare("", want, got, &found)
	return found
}

func (r Rules) compare(path string, want, got Value, found *[]Difference) {
	wanted, wantsObject := want.(Object)
	actual, isObject := got.(Object)
	if !wantsObject || !isObject {
		if !r.equal(want, got) {
			if path == "" {
				path = "(root)"
			}
			*found = append(*found, Difference{path, want, got})
		}
		return
	}
	if path != "" {
		path += "."
	}
	for _, member := range wanted {
		if actual.Has(member.Name) {
			r.compare(path+member.Name, member.Value, actual.Get(member.Name), found)
		} else {
			*found = append(*found, Difference{path + member.Name, member.Value, nil})
		}
	}
	for _, member := range actual {
		if !r.Subset && !wanted.Has(member.Name) {
			*found = append(*found, Difference{path + member.Name, nil, member.Value})
		}
	}
}

func (r Rules) equal(want, got Value) bool {
	switch want := want.(type) {
	case Object:
		_, isObject := got.(Object)
		return isObject && len(Differences(want, got, r)) == 0
	case []Value:
		list, isList := got.([]Value)
		if !isList || len(list) != len(want) {
			return false
		}
		for i := range want {
			if !r.equal(want[i], list[i]) {
				return false
			}
		}
		return true
	case Number:
		number, isNumber := got.(Number)
		return isNumber && (number == want || math.Abs(number.float()-want.float()) <= r.Tolerance)
	default:
		return want == got
	}
}

func (n Number) float() float64 {
	value, _ := strconv.ParseFloat(string(n), 64) // Out of range gives an infinity, which is near nothing.
	return value
}

// Brief returns value itself or, if its JSON is longer than limit characters,
// a string of the start of that JSON and its full length.
func Brief(value Value, limit int) Value {
	text := string(Encode(value))
	head, cut := tool.Cut(text, limit)
	if !cut {
		return value
	}
	return fmt.Sprintf("%s…[truncated %d chars]", head, utf8.RuneCountInString(text))
}
