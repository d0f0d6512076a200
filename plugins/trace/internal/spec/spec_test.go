package spec

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugins/trace/internal/tree"
)

func withStep(step string) string {
	return "{\"format\": \"stagewright-replay\", \"version\": 1,\n\"steps\": [{\"tool\": \"t\", \"expect\": {\"ok\": true}},\n\n" + step + "]}"
}

func TestABadSpecIsRefusedWithItsLine(t *testing.T) {
	for text, want := range map[string]string{
		" ":                               "empty",
		"[]":                              "line 1: a spec is a JSON object",
		`{"steps": []}`:                   `lacks "format"`,
		`{"format": "stagewright-trace"}`: "trace_promote",
		`{"format": "stagewright-replay", "version": 2}`:                                     "version 2",
		`{"format": "stagewright-replay", "version": 1, "steps": [], "normalizers": ["x"]}`:  `no normalizer "x"`,
		`{"format": "stagewright-replay", "version": 1, "steps": [], "redactions": ["pin"]}`: `redaction "pin"`,
		withStep(`{"tool": "t",}`):                                            "line 4: not valid JSON",
		withStep(`{"tool": "t", "tool": "u"}`):                                "line 4: not valid JSON: duplicate",
		withStep(`{"tool": "t", "expects": {}}`):                              `line 4: a spec has no key "expects"`,
		withStep(`{"tool": "t", "expect": {"ok": "yes"}}`):                    "line 4: /steps/1/expect/ok has a value of the wrong type",
		withStep(`{"tool": "t", "expect": {}}`):                               `line 4: step 2: "expect" needs`,
		withStep(`null`):                                                      "line 4: step 2: it names no",
		withStep(`{"tool": "t", "args": [], "expect": {"ok": true}}`):         `line 4: step 2: "args"`,
		withStep(`{"tool": "t", "expect": {"result": {"mode": "subset"}}}`):   `needs a "value"`,
		withStep(`{"tool": "t", "expect": {"result": {"mode": "similar"}}}`):  `no mode "similar"`,
		withStep(`{"tool": "t", "expect": {"ok": true}}`) + "\n{\"more\": 1}": "line 5: not valid JSON",
	} {
		_, err := Parse([]byte(text))
		if _, malformed := errors.AsType[*MalformedError](err); !malformed || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
}

func TestASpecSavedOnWindowsReadsTheSame(t *testing.T) {
	s, err := Parse([]byte("\ufeff" + strings.ReplaceAll(withStep(`{"comment": "é", "tool": "u", "expect": {"ok": false}}`), "\n", "\r\n")))
	if err != nil || s.Steps[1].Comment != "é" || s.Steps[1].Line != 4 {
		t.Errorf("%+v, %v", s, err)
	}
}

func TestMatchers(t *testing.T) {
	s := Spec{Normalizers: normalizers(), Redactions: []string{"result.user.pin"}}
	reply := tree.ParseObject([]byte(`{"n": 1.0, "list": [{"a": 1, "b": 2}], "user": {"pin": "1", "savePath": "C:\\x", "seen_at": 5},
		"none": null, "session_id": "s", "ok": true, "_meta": {"elapsed_ms": 3}}`))
	const whole = `"n": 1, "list": [{"b": 2, "a": 1}], "user": {"pin": "2", "savePath": "<absolute-path>"}, "none": null, "ok": true`
	for expect, want := range map[string]bool{
		`{"ok": true}`: true,
		`{"ok": false, "result": {"mode": "ignore"}}`:                                       false,
		`{"result": {"mode": "ignore"}}`:                                                    true,
		`{"result": {"mode": "exact", "value": {` + whole + `}}}`:                           true,
		`{"result": {"mode": "exact", "value": {` + whole + `, "_meta": {"tokens": 9}}}}`:   true,
		`{"result": {"mode": "exact", "value": {"ok": true}}}`:                              false,
		`{"result": {"mode": "subset", "value": {"ok": true, "list": [{"a": 1}]}}}`:         true,
		`{"result": {"mode": "subset", "value": {"list": []}}}`:                             false,
		`{"result": {"mode": "subset", "value": {"absent": null}}}`:                         false,
		`{"result": {"mode": "subset", "value": {"n": "1"}}}`:                               false,
		`{"result": {"mode": "subset", "value": {"none": []}}}`:                             false,
		`{"result": {"mode": "subset", "value": {"n": 1.5, "numericTolerance": 0.5}}}`:      false,
		`{"result": {"mode": "subset", "value": {"n": 1.5}, "numericTolerance": 0.5}}`:      true,
		`{"result": {"mode": "subset", "value": {"n": 1e9999999}, "numericTolerance": 99}}`: false,
		`{"result": {"mode": "regex", "value": "(?<=\"n\":)\\d"}}`:                          true,
		`{"result": {"mode": "regex", "value": "session_id|_meta"}}`:                        false,
		`{"result": {"mode": "regex", "value": "(.+)+"}}`:                                   false,
		`{"result": {"mode": "regex", "value": "("}}`:                                       false,
	} {
		var e Expect
		if err := codec.Unmarshal([]byte(expect), &e); err != nil {
			t.Fatal(err)
		}
		var value tree.Value
		if e.Result != nil {
			value, _ = tree.Parse(e.Result.Value)
		}
		if verdict := s.Judge(e, value, reply); verdict.Matched != want || (verdict.Message == "") != want {
			t.Errorf("%s: %+v", expect, verdict)
		}
	}
}

func FuzzParse(f *testing.F) {
	kept, err := os.ReadFile("../../testdata/stagewright-0.5.0.replay.json")
	if _, parseErr := Parse(kept); err != nil || parseErr != nil {
		f.Fatal(err, parseErr)
	}
	f.Add(kept)
	f.Add([]byte(withStep(`{"tool": "t", "expect": {"result": {"mode": "exact", "value": [1], "numericTolerance": 1}}}`)))
	f.Fuzz(func(t *testing.T, data []byte) {
		s, err := Parse(data)
		if _, malformed := errors.AsType[*MalformedError](err); malformed {
			return
		}
		written, _ := codec.MarshalIndent(s)
		if again, err := Parse(written); err != nil || len(again.Steps) != len(s.Steps) {
			t.Errorf("written again, it gives %v:\n%s", err, written)
		}
	})
}
