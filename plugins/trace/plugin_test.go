package trace_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v5"

	sdk "github.com/electron-stagewright/stagewright-go/plugin-sdk"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/protocol"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/sdktest"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
	"github.com/electron-stagewright/stagewright-go/plugins/trace"
)

type object = map[string]any

// server is the plugin with a host that the test plays.
type server struct {
	*sdktest.Host
	t     *testing.T
	dir   string
	calls uint64
}

func start(t *testing.T, config object) *server {
	return &server{Host: sdktest.Start(t, trace.New(), config), t: t, dir: t.TempDir()}
}

func (s *server) path(name string) string { return filepath.Join(s.dir, name) }

func (s *server) read(name string) string {
	s.t.Helper()
	data, err := os.ReadFile(s.path(name))
	if err != nil {
		s.t.Fatal(err)
	}
	return string(data)
}

// ok calls a tool, and checks that the JSON of its result holds each part.
func (s *server) ok(name string, args object, parts ...string) {
	s.t.Helper()
	var result codec.Raw
	if err := s.Call(name, args, &result); err != nil {
		s.t.Fatalf("%s: %v", name, err)
	}
	holds(s.t, string(result), parts...)
}

func (s *server) fails(code, name string, args object, parts ...string) {
	s.t.Helper()
	err := s.Call(name, args, nil)
	if err == nil || tool.AsError(err).Name != code {
		s.t.Fatalf("%s %v should fail with %s: %v", name, args, code, err)
	}
	holds(s.t, err.Error(), parts...)
}

// saw reports a call whose reply has these fields, of which one is "ok".
func (s *server) saw(name, args, fields string, tokens int) {
	s.calls++
	s.Observe(sdk.Call{ID: s.calls, Tool: name, Args: codec.Raw(args), Result: fmt.Appendf(nil, `{%s,"_meta":{"estimated_tokens":%d}}`, fields, tokens)})
}

func holds(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in %.3000s", part, text)
		}
	}
}

func conforms(t *testing.T, schema string, documents ...string) {
	t.Helper()
	compiled := jsonschema.MustCompile(filepath.Join("..", "..", "schemas", schema+".schema.json"))
	for _, document := range documents {
		var value any
		if err := codec.Unmarshal([]byte(document), &value); err != nil {
			t.Fatal(err)
		}
		if err := compiled.Validate(value); err != nil {
			t.Errorf("%.300s: %v", document, err)
		}
	}
}

func TestARecordingCountsTokensPastItsLastRecord(t *testing.T) {
	s := start(t, object{"maxRecords": 2, "budgetTokens": 100})
	s.fails("trace.NOT_RECORDING", "trace_stop", nil)
	s.fails("trace.NOT_RECORDING", "trace_tokens", nil)
	s.ok("trace_status", nil, `{"recording":false}`)
	s.ok("trace_start", object{"path": s.path("new/run.jsonl"), "enforce": true}, `"remaining":100`)
	s.fails("trace.ALREADY_RECORDING", "trace_start", nil)
	s.saw("electron_click", `{}`, `"ok":true`, 30)
	s.saw("trace_status", `{}`, `"ok":true`, 500)
	s.saw("electron_snapshot", `{}`, `"ok":false,"code":"NOT_RUNNING"`, 50)
	s.ok("trace_budget", nil, `"spent":80,"remaining":20,"over_budget":false,"near_budget":true`)
	s.saw("electron_click", `{}`, `"ok":true`, 20)
	if err := s.Guard(sdk.Call{Tool: "electron_click"}); err != nil {
		t.Errorf("a budget that is just met refuses: %v", err)
	}
	s.saw("electron_click", `{}`, `"ok":true`, 1)
	if s.Guard(sdk.Call{Tool: "electron_click"}) == nil || s.Guard(sdk.Call{Tool: "trace_stop"}) != nil {
		t.Error("over budget, only the plugin's own tools should run")
	}
	costs := []string{
		`"total_estimated_tokens":80,"calls":2,"overflowed":true,"dropped":2`, `"spent":101`,
		`"by_tool":[{"tool":"electron_snapshot","calls":1,"estimated_tokens":50},{"tool":"electron_click"`,
	}
	s.ok("trace_tokens", nil, costs...)
	s.ok("trace_stop", nil, `"records":2`)
	s.ok("trace_tokens", object{"path": s.path("new/run.jsonl")}, costs...)
	conforms(t, "trace", strings.Split(strings.TrimSpace(s.read("new/run.jsonl")), "\n")...)

	s.ok("trace_view", object{"path": s.path("new/run.jsonl")})
	s.ok("trace_promote", object{"path": s.path("new/run.jsonl")}, "overflowed", "No step launches")
	conforms(t, "replay-spec", s.read("new/run.replay.json"))
	written, _ := os.ReadDir(s.path("new"))
	for _, entry := range written {
		if info, _ := entry.Info(); len(written) != 3 || (info.Mode().Perm() != 0o600 && runtime.GOOS != "windows") {
			t.Errorf("%s, one of %d files, has mode %v", entry.Name(), len(written), info.Mode())
		}
	}
}

func TestOnlyAFileOfTheSameKindIsReplaced(t *testing.T) {
	s := start(t, nil)
	run := s.path("run.jsonl")
	for range 2 {
		s.ok("trace_start", object{"path": run})
		s.ok("trace_stop", nil)
		s.ok("trace_view", object{"path": run})
		s.ok("trace_promote", object{"path": run})
	}
	for name, text := range map[string]string{"index.html": "<!doctype html><title>My app</title>", "package.json": `{"name":"app"}`, "log.jsonl": "{\"kind\":\"note\"}\n"} {
		os.WriteFile(s.path(name), []byte(text), 0o600)
		s.fails("FILE_EXISTS", "trace_start", object{"path": s.path(name)})
		s.fails("FILE_EXISTS", "trace_view", object{"path": run, "out": s.path(name)})
		s.fails("FILE_EXISTS", "trace_promote", object{"path": run, "out": s.path(name)})
		holds(t, s.read(name), text)
	}
	s.fails("FILE_EXISTS", "trace_view", object{"path": run, "out": run})
	s.fails("trace.ARTIFACT_WRITE_FAILED", "trace_start", object{"path": s.dir})
	os.WriteFile(run+".partial", nil, 0o600)
	s.fails("trace.ARTIFACT_WRITE_FAILED", "trace_start", object{"path": run}, "run.jsonl.partial")
	s.fails("trace.ARTIFACT_NOT_FOUND", "trace_view", object{"path": s.path("absent")})
	s.fails("trace.ARTIFACT_INVALID", "trace_replay", object{"path": s.path("index.html")}, "line 1")

	// The path is taken while the recording runs.
	s.ok("trace_start", object{"path": s.path("late.jsonl")})
	os.WriteFile(s.path("late.jsonl"), []byte("notes"), 0o600)
	s.fails("FILE_EXISTS", "trace_stop", nil)
	s.saw("electron_click", `{}`, `"ok":true`, 1)
	os.Remove(s.path("late.jsonl"))
	s.ok("trace_stop", nil, `"records":1`)
}

func TestAKeptFileOfEachVersionOpens(t *testing.T) {
	s := start(t, nil)
	for name, want := range map[string]struct{ costs, spec string }{
		"version-1":         {`"calls":2,"overflowed":true`, `"text": "${env:STAGEWRIGHT_PASSWORD}"`},
		"stagewright-0.5.0": {`"total_estimated_tokens":437,"calls":7`, `"selector": "role=textbox[name=\"Name\"]"`},
		"version-2":         {`"calls":5,"overflowed":false`, `"selector": "#save"`},
	} {
		kept := filepath.Join("testdata", name+".jsonl")
		s.ok("trace_tokens", object{"path": kept}, want.costs)
		s.ok("trace_promote", object{"path": kept, "out": s.path("spec")})
		s.ok("trace_view", object{"path": kept, "out": s.path("page")})
		holds(t, s.read("spec"), want.spec, `"sessionId": "$stagewright.session.1"`)
		if strings.Contains(s.read("spec")+s.read("page"), "Tr0ub4dor") {
			t.Errorf("the password in %s was passed on", name)
		}
		lines, _ := os.ReadFile(kept)
		conforms(t, "trace", strings.Split(strings.TrimSpace(string(lines)), "\n")...)
		conforms(t, "replay-spec", s.read("spec"))
	}
}

func TestPromotionFiltersRedactsAndPinsReads(t *testing.T) {
	s := start(t, nil)
	s.ok("trace_start", object{"path": s.path("run.jsonl")})
	launch, _ := codec.Marshal(object{"main": s.path("app/main.js"), "profile": "app", "args": []string{"--in=" + s.path("data"), s.dir + "2"}})
	s.saw("electron_launch", string(launch), `"ok":true,"session_id":"one"`, 1)
	s.saw("electron_snapshot", `{}`, `"ok":true`, 1)
	s.saw("electron_get_text", `{"selector":"#pin","window":"one-window-0"}`, `"ok":true,"text":"${env:X}"`, 1)
	s.saw("ipc_invoke", `{"channel":"c","args":{"pin":"4711"}}`, `"ok":true,"result":{"saved_at":5,"file":"/home/a.txt"}`, 1)
	s.ok("trace_stop", nil)
	s.fails("BAD_ARGUMENT", "trace_promote", object{"path": s.path("run.jsonl"), "redactions": []string{"pin"}})
	s.ok("trace_promote", object{
		"path": s.path("run.jsonl"), "out": s.path("specs/a.json"), "assertReads": true,
		"include": []string{"electron_get_text", "ipc_invoke"}, "redactions": []string{"args.args.pin"},
	}, `"steps":3,"env":["STAGEWRIGHT_ARGS_PIN"]}`)
	spec := s.read("specs/a.json")
	holds(t, spec, `"main": "${specDir}/../app/main.js"`, `"--in=${specDir}/..`, filepath.Base(s.dir)+`2"`,
		`"window": "$stagewright.session.1-window-0"`, `"text": "${$}{env:X}"`, `"file": "<absolute-path>"`)
	if strings.Contains(spec, "4711\"") || strings.Contains(spec, "profile") || strings.Contains(spec, "saved_at") {
		t.Error(spec)
	}
}

func TestReplayReportsWhereARunDeparts(t *testing.T) {
	s := start(t, nil)
	run := s.path("run.jsonl")
	s.ok("trace_start", object{"path": run})
	s.saw("electron_launch", `{"main":"/app"}`, `"ok":true,"session_id":"old"`, 1)
	for range 1000 {
		s.saw("electron_hover", `{"sessionId":"old"}`, `"ok":true`, 1)
	}
	s.saw("electron_click", `{}`, `"ok":true,"target":"`+strings.Repeat("é", 400)+`"`, 1)
	s.saw("electron_type", `{"text":"unnoted"}`, `"ok":true`, 1)
	s.ok("trace_stop", nil)
	s.Answer("calls.dispatch", func(body sdk.Raw) (any, error) {
		var call protocol.ToolCall
		codec.Unmarshal(body, &call)
		switch string(call.Args) {
		case `{"main":"/app","profile":"fresh"}`, `{"sessionId":"new"}`:
			return object{"ok": true, "session_id": "new"}, nil
		}
		return object{"ok": false, "code": "NOT_RUNNING"}, nil
	})
	s.ok("trace_replay", object{"path": run}, `"replayed":1003,"matched":1001,"diverged":2`, `"calls_omitted"`,
		`{"index":1001,"tool":"electron_click","recorded_ok":true,"replayed_ok":false,"replayed_code":"NOT_RUNNING","diverged":true`,
		`é…[truncated 402 chars]","replayed":null}`, "STAGEWRIGHT_PASSWORD is not set")
	s.ok("trace_replay", object{"path": run, "include": []string{"electron_click", "electron_type"}, "stopOnError": true}, `"replayed":1,`, "not_included")
	s.ok("trace_replay", object{"path": run, "exclude": []string{"electron_launch"}, "stopOnError": true}, `"excluded"`, "stopped_on_error")
	s.ok("trace_replay", object{"path": run, "maxCalls": 2}, `"replayed":2,"matched":2,"diverged":0,"skipped":1001`, "max_calls")
}

func TestARunWhoseAppNeverStartedMakesNoSpec(t *testing.T) {
	s := start(t, nil)
	s.ok("trace_start", object{"path": s.path("run.jsonl")})
	s.saw("electron_launch", `{"script":"dev"}`, `"ok":false,"code":"LAUNCH_FAILED"`, 1)
	s.saw("electron_expect_text", `{"selector":"h1","equals":"Hi"}`, `"ok":false,"code":"NOT_RUNNING"`, 1)
	s.fails("trace.ARTIFACT_INVALID", "trace_promote", object{"path": s.path("run.jsonl.partial")}, "never started")

	s.saw("electron_launch", `{"script":"start"}`, `"ok":true,"session_id":"one"`, 1)
	s.ok("trace_stop", nil)
	s.ok("trace_promote", object{"path": s.path("run.jsonl")}, "mistakes: 1 (electron_launch), 2 (electron_expect_text).", "No step checks")
}
