package schema_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/schema"
)

type shared struct {
	TimeoutMs *int `json:"timeoutMs" min:"0"`
}

type sample struct {
	shared
	Text   string    `json:"text" required:"true" max:"5"`
	Force  bool      `json:"force"`
	Keys   []string  `json:"keys" enum:"a,b"`
	Ports  []int     `json:"ports" max:"2"`
	Equals *string   `json:"equals" min:"0"`
	Name   string    `json:"name"`
	Format string    `json:"format" enum:"png,jpeg" default:"png"`
	Arg    codec.Raw `json:"arg"`
	At     *struct {
		X float64 `json:"x" required:"true"`
	} `json:"at"`
}

func compile(t testing.TB) *schema.Checker {
	checker, err := schema.Compile(schema.For[sample]().JSON())
	if err != nil {
		t.Fatal(err)
	}
	return checker
}

func TestArgumentsAreReadAsHostsSendThem(t *testing.T) {
	checker := compile(t)
	for given, want := range map[string]string{
		`{"text":"3","timeoutMs":"3","force":"true"}`:                   `{"force":true,"format":"png","text":"3","timeoutMs":3}`,
		`{"text":"","name":"","keys":[],"at":null,"timeoutMs":""}`:      `{"format":"png","text":""}`,
		`{"text":"","equals":"","format":""}`:                           `{"equals":"","format":"png","text":""}`,
		`{"text":"","keys":"a","ports":"[\"1\",2.0]"}`:                  `{"format":"png","keys":["a"],"ports":[1,2],"text":""}`,
		`{"text":"","at":"{\"x\":\"1.5\"}"}`:                            `{"at":{"x":1.5},"format":"png","text":""}`,
		`{"text":"","arg":{"z":"3","a":null,"n":12345678901234567890}}`: `{"arg":{"z":"3","a":null,"n":12345678901234567890},"format":"png","text":""}`,
		`{"text":"","arg":""}`:                                          `{"arg":"","format":"png","text":""}`,
	} {
		if got, issues := checker.Arguments(codec.Raw(given)); string(got) != want || issues != nil {
			t.Errorf("%s became %s %v, want %s", given, got, issues, want)
		}
	}
}

func TestEachIssueNamesItsFieldAndNeverItsValue(t *testing.T) {
	checker := compile(t)
	for given, want := range map[string]string{
		`{}`:                                "text invalid_type is required",
		`{"text":null}`:                     "text invalid_type expected string, but got null",
		`{"text":"","timeout":1}`:           "timeout unrecognized_keys is unknown; the nearest known name is timeoutMs",
		`{"text":"","timeoutMs":-77}`:       "timeoutMs too_small must be >= 0",
		`{"text":"","keys":["a","hunter"]}`: `keys.1 invalid_value value must be one of "a", "b"`,
		`{"text":"","at":{}}`:               "at.x invalid_type is required",
		`{"text":"","timeoutMs":1e9999999}`: "(root) invalid_type is not JSON, or holds a number out of range",
		`[]`:                                "(root) invalid_type expected object, but got array",
	} {
		_, issues := checker.Arguments(codec.Raw(given))
		if len(issues) != 1 || strings.Join([]string{issues[0].Field, issues[0].Code, issues[0].Message}, " ") != want {
			t.Errorf("%s gave %v, want %s", given, issues, want)
		}
	}
}

func TestAConfigIsNotConverted(t *testing.T) {
	if _, issues := compile(t).Exact(codec.Raw(`{"text":"","force":"true"}`)); len(issues) != 1 || issues[0].Field != "force" {
		t.Errorf("got %v", issues)
	}
}

func TestASchemaCannotLoadAFile(t *testing.T) {
	file := filepath.Join(t.TempDir(), "other.json")
	if err := os.WriteFile(file, []byte("{}"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := schema.Compile(codec.Raw(`{"$ref":"file://` + filepath.ToSlash(file) + `"}`)); err == nil {
		t.Error("the file was loaded")
	}
}

func FuzzArguments(f *testing.F) {
	f.Add(`{"text":"a","ports":"[1]","at":{"x":"1e3"},"arg":[{}]}`)
	f.Add(`{"text":"","timeoutMs":"1e9999999"}`)
	checker := compile(f)
	f.Fuzz(func(t *testing.T, given string) {
		once, issues := checker.Arguments(codec.Raw(given))
		if issues != nil {
			return
		}
		if _, issues := checker.Exact(once); issues != nil {
			t.Errorf("%s was accepted as %s, which is not valid: %v", given, once, issues)
		}
	})
}
