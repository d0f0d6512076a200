package harness

import (
	"encoding/json"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/electron-stagewright/stagewright-go/e2e/mcpclient"
)

// Reply is a tool's answer. Paths into it are dotted, such as "windows.0.title".
// The checks return the reply, so that they chain.
type Reply struct {
	mcpclient.Result
	t    testing.TB
	tool string
	tree any
}

func newReply(t testing.TB, tool string, result mcpclient.Result) Reply {
	r := Reply{Result: result, t: t, tool: tool}
	_ = json.Unmarshal([]byte(result.Text()), &r.tree) // A dialect's reply may be plain text.
	return r
}

// OK ends the test unless the call succeeded.
func (r Reply) OK() Reply {
	r.t.Helper()
	if r.Failed() || r.Get("ok") == false {
		r.t.Fatalf("%s failed: %.3000s", r.tool, r.Text())
	}
	return r
}

// Fail ends the test unless the call failed with code.
func (r Reply) Fail(code string) Reply {
	r.t.Helper()
	if !r.Failed() || r.Str("code") != code {
		r.t.Fatalf("%s should fail with %s: %.3000s", r.tool, code, r.Text())
	}
	return r
}

// Get returns the value at path, or nil. The path "" is the whole reply.
func (r Reply) Get(path string) any {
	value := r.tree
	for step := range strings.FieldsFuncSeq(path, func(c rune) bool { return c == '.' }) {
		switch node := value.(type) {
		case map[string]any:
			value = node[step]
		case []any:
			at, err := strconv.Atoi(step)
			if err != nil || at >= len(node) {
				return nil
			}
			value = node[at]
		default:
			return nil
		}
	}
	return value
}

// Str returns the string at path, or "".
func (r Reply) Str(path string) string {
	text, _ := r.Get(path).(string)
	return text
}

// Num returns the number at path, or 0.
func (r Reply) Num(path string) float64 {
	number, _ := r.Get(path).(float64)
	return number
}

// Int returns the number at path, or 0.
func (r Reply) Int(path string) int { return int(r.Num(path)) }

// List returns the items of the list at path, each as a reply of its own.
func (r Reply) List(path string) []Reply {
	items, _ := r.Get(path).([]any)
	replies := make([]Reply, len(items))
	for i, item := range items {
		replies[i] = Reply{r.Result, r.t, r.tool, item}
	}
	return replies
}

// Want checks that the value at path equals want, as JSON. A nil want means null or absent.
func (r Reply) Want(path string, want any) Reply {
	r.t.Helper()
	var plain any
	if err := json.Unmarshal(encode(want), &plain); err != nil {
		r.t.Fatal(err)
	}
	if got := r.Get(path); !reflect.DeepEqual(got, plain) {
		r.t.Errorf("%s: %s is %.1000s, want %.1000s\n%.3000s", r.tool, path, encode(got), encode(want), r.Text())
	}
	return r
}

// Has checks that the value at path (a string, or else its JSON) contains each part.
func (r Reply) Has(path string, parts ...string) Reply {
	r.t.Helper()
	return r.contains(path, parts, true)
}

// Lacks checks that the value at path (a string, or else its JSON) contains no part.
func (r Reply) Lacks(path string, parts ...string) Reply {
	r.t.Helper()
	return r.contains(path, parts, false)
}

func (r Reply) contains(path string, parts []string, want bool) Reply {
	r.t.Helper()
	text, isText := r.Get(path).(string)
	if r.tree == nil {
		text = r.Text()
	} else if !isText {
		text = string(encode(r.Get(path)))
	}
	for _, part := range parts {
		if strings.Contains(text, part) != want {
			r.t.Errorf("%s: %q containing %q should be %v:\n%.3000s", r.tool, path, part, want, r.Text())
		}
	}
	return r
}

func encode(value any) []byte {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return []byte(strings.TrimSpace(text.String()))
}
