// Package protocol tests what every call has in common: MCP itself, arguments, and the command line.
package protocol

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/electron-stagewright/stagewright-go/e2e/harness"
	"github.com/electron-stagewright/stagewright-go/e2e/mcpclient"
)

type A = harness.A

func ask(t *testing.T, s *harness.Server, method string, params A) string {
	t.Helper()
	message, err := s.Send(method, params).Wait(t.Context())
	if err != nil {
		t.Fatalf("%s: %v", method, err)
	}
	return string(message.Result)
}

func refused(t *testing.T, request *mcpclient.Request, code int) {
	t.Helper()
	_, err := request.Wait(t.Context())
	if failure, ok := errors.AsType[*mcpclient.RPCError](err); !ok || failure.Code != code {
		t.Errorf("got %v, want JSON-RPC error %d", err, code)
	}
}

func TestTheDefaultToolListIsSmallAndSorted(t *testing.T) {
	s := harness.Start(t)
	names, list, err := s.Tools(t.Context())
	if err != nil || !slices.IsSorted(names) || len(list.Result) > 41_000 {
		t.Errorf("%d bytes, %v, %v", len(list.Result), names, err)
	}
	refused(t, s.Send("tools/list", A{"cursor": "YQ=="}), -32602)
	if !strings.Contains(string(s.Initialized), "observe:true") {
		t.Errorf("no instructions in %s", s.Initialized)
	}
	for _, path := range []string{"docs/quickstart", "docs/concepts", "docs/security", "manifest/profile"} {
		if page := ask(t, s, "resources/read", A{"uri": "stagewright://" + path}); !strings.Contains(page, `"text":"# `) {
			t.Errorf("%s reads %s", path, page)
		}
	}
}

func TestProfilesAndEvalFlagsChooseTheTools(t *testing.T) {
	for flags, count := range map[string]int{
		"--tool-profile essential": 32, "--tool-profile=testing": 54, "--tool-profile debug": 52, "": 60,
		"--allow-eval": 62, "--allow-eval --allow-eval=main": 61, "--tool-profile essential --allow-eval=renderer": 33,
	} {
		if names, _, err := harness.Start(t, strings.Fields(flags)...).Tools(t.Context()); len(names) != count {
			t.Errorf("%q lists %d tools, want %d (%v)", flags, len(names), count, err)
		}
	}
	s := harness.Start(t, "--tool-profile", "essential")
	s.Fail("BAD_ARGUMENT", "electron_hover", nil).Has("next_actions.0", "--tool-profile")
	s.Fail("BAD_ARGUMENT", "electron_eval_main", A{"code": "1"}).Has("next_actions.0", "--allow-eval=main")
	s.Fail("BAD_ARGUMENT", "electron_clik", nil).Has("error", "electron_click")
}

func TestArgumentsAreTakenAsHostsSendThem(t *testing.T) {
	s := harness.Start(t)
	app := s.Page(`<button ondblclick="saw('double', event.shiftKey)">Go</button><p id="empty" style="height:9px"></p>`)
	reply := s.OK("electron_click", A{"selector": "button", "clickCount": "2", "modifiers": `["Shift"]`, "force": "false", "ref": nil, "button": "", "window": ""})
	app.SawOnly("double true")
	if reply.IsError == nil || string(reply.StructuredContent) != reply.Text() {
		t.Errorf("isError %v, structuredContent %s", reply.IsError, reply.StructuredContent)
	}
	reply.Want("_meta.session_id", app.ID)
	s.OK("electron_expect_text", A{"selector": "#empty", "equals": ""})
	s.OK("electron_expect_text", A{"selector": "button", "equals": "", "contains": "G", "regex": ""})

	s.Fail("BAD_ARGUMENT", "electron_click", A{"selector": "button", "timeout": 5}).Has("error", "timeoutMs").Want("details.issues.0.field", "timeout")
	s.Fail("BAD_ARGUMENT", "electron_wait", A{"ms": json.RawMessage("1e9999999")})
	s.Fail("BAD_ARGUMENT", "electron_type", A{"selector": "button", "sessionId": "x"}).Want("details.issues.0.code", "invalid_type").Want("_meta.session_id", "x")
}

func TestTheServerOutlivesBadMessages(t *testing.T) {
	s := harness.Start(t)
	s.WriteLine([]byte(`{"jsonrpc":"2.0","id":`))
	s.WriteLine([]byte("\r"))
	s.WriteLine([]byte(strings.Repeat("[", 100_000)))
	huge := strings.Repeat("x", 30<<20)
	refused(t, s.Begin("electron_type", A{"text": huge}), -32600)
	s.WriteLine([]byte(`{"method":"tools/call","params":{"arguments":{"id":1,"text":"` + huge + `"}},"jsonrpc":"2.0","id":777}`))
	refused(t, s.Send("no/such", A{}), -32601)
	s.OK("electron_status", nil)

	var codes []int
	unasked := s.Unasked()
	for _, message := range unasked {
		codes = append(codes, message.Error.Code)
	}
	if !slices.Equal(codes, []int{-32700, -32700, -32600}) || *unasked[2].ID != 777 {
		t.Errorf("answered with %v", codes)
	}
}

func TestAJSONRPCBatchGetsOneResponseForAllItsRequests(t *testing.T) {
	s := harness.Start(t)
	app := s.Page(`<button id="a" onclick="saw('a')">A</button><button id="b" onclick="saw('b')">B</button>`)
	call := func(id int, tool, selector string) A {
		return A{"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": A{"name": tool, "arguments": A{"selector": selector}}}
	}
	cancel := A{"jsonrpc": "2.0", "method": "notifications/cancelled", "params": A{"requestId": 903}}
	for _, batch := range [][]any{
		{cancel}, {}, slices.Repeat([]any{call(900, "electron_click", "#a")}, 101),
		{
			call(901, "electron_click", "#b"), call(902, "electron_click", "#a"), call(903, "electron_wait_for_selector", "#never"),
			cancel, A{"jsonrpc": "2.0", "id": 904, "method": "ping"}, 7,
		},
	} {
		line, _ := json.Marshal(batch)
		s.WriteLine(line)
	}
	harness.Eventually(t, "the batch is answered", func() bool { return len(s.Batches()) > 0 })
	app.SawOnly("b", "a")
	var answered []int
	for _, response := range slices.Concat(append(s.Batches(), s.Unasked())...) {
		if response.ID != nil && response.Error == nil {
			answered = append(answered, *response.ID)
		} else {
			answered = append(answered, response.Error.Code)
		}
	}
	if slices.Sort(answered); !slices.Equal(answered, []int{-32700, -32600, -32600, 901, 902, 904}) || len(s.Batches()[0]) != 4 {
		t.Errorf("answered with %v", answered)
	}
}

func TestAStatelessClientNeedsNoHandshake(t *testing.T) {
	meta := A{"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": A{}}
	s := harness.Start(t)
	for method, params := range map[string]A{
		"server/discover": {}, "tools/list": {}, "tools/call": {"name": "electron_status"},
		"subscriptions/listen": {"notifications": A{"toolsListChanged": true}},
	} {
		params["_meta"] = meta
		if result := ask(t, s, method, params); !strings.Contains(result, `"resultType":"complete"`) || !strings.Contains(result, "/serverInfo") {
			t.Errorf("%s: %.300s", method, result)
		}
	}
	if notices := s.Unasked(); len(notices) != 1 || notices[0].Method != "notifications/subscriptions/acknowledged" {
		t.Errorf("the subscription was answered with %v", notices)
	}
	delete(meta, "io.modelcontextprotocol/clientCapabilities")
	refused(t, s.Send("tools/call", A{"name": "electron_status", "_meta": meta}), -32602)
}

func TestTwoHundredCallsAtOnceLandInOrder(t *testing.T) {
	s := harness.Start(t)
	app := s.Page(`<input aria-label="Log" onkeydown="if (event.key === 'Enter') saw(this.value)">`)
	var calls []harness.Pending
	var typed strings.Builder
	for i := range 200 {
		key := string(rune('a' + i*7%26))
		typed.WriteString(key)
		calls = append(calls, s.Go("electron_key", A{"selector": "input", "key": key}), s.Go("electron_get_value", A{"selector": "input"}))
	}
	calls = append(calls, s.Go("electron_key", A{"key": "Enter"}))
	for _, call := range calls {
		call.Reply().OK()
	}
	app.SawOnly(typed.String())
}

func TestProgressComesOnlyWhenAskedForAndBeforeTheReply(t *testing.T) {
	s := harness.Start(t)
	s.Page(`<p>Nothing comes</p>`)
	args := A{"selector": "#never", "timeoutMs": 1200}
	silent := s.Go("electron_wait_for_selector", args)
	ask(t, s, "tools/call", A{"name": "electron_wait_for_selector", "arguments": args, "_meta": A{"progressToken": "p"}})
	reports := s.Unasked()
	silent.Reply().Fail("WAIT_TIMEOUT")
	last := 0.0
	for _, report := range reports {
		var p struct {
			ProgressToken   string
			Progress, Total float64
		}
		if err := json.Unmarshal(report.Params, &p); err != nil || p.ProgressToken != "p" || p.Progress <= last || p.Total != 1200 {
			t.Errorf("after %v came %s", last, report.Params)
		}
		last = p.Progress
	}
	if len(reports) == 0 || len(s.Unasked()) != len(reports) {
		t.Errorf("%d reports before the reply, %d in all", len(reports), len(s.Unasked()))
	}
}

func TestABatchStopsAtItsFirstFailureAndSaysWhatRan(t *testing.T) {
	s := harness.Start(t)
	app := s.Page(`<button id="a" onclick="saw('a')">A</button><button id="b" onclick="saw('b')">B</button>`)
	click := func(selector string) A {
		return A{"tool": "electron_click", "args": A{"selector": selector, "timeoutMs": 0}}
	}
	s.Fail("SELECTOR_NO_MATCH", "electron_batch", A{"steps": []A{click("#a"), click("#c"), click("#a")}}).
		Want("details.step", 1).Want("details.results.0.target", "#a").Want("details.results.1", nil)
	s.OK("electron_batch", A{"steps": []A{click("#b"), {"tool": "electron_status"}}}).Want("results.1.active_sessions", 1)
	app.SawOnly("a", "b")
	s.Fail("BAD_ARGUMENT", "electron_batch", A{"steps": slices.Repeat([]A{click("#a")}, 51)})
}

func TestTheCommandLineRefusesWhatItDoesNotUnderstand(t *testing.T) {
	for args, cause := range map[string]string{
		"--nope": "--nope", "stray": "stray", "--app-root": "--app-root", "--app-root --headless": "needs a value",
		"--tool-profile huge": "huge", "--allow-eval=page": "page", "--operation-timeout-ms -1": "-1",
		"--screenshot-dir a --screenshot-dir b": "only once", "--demo --app-root .": "--demo",
	} {
		if stdout, stderr, code := harness.Run(t, strings.Fields(args)...); code != 1 || stdout != "" || !strings.HasPrefix(stderr, "fatal: ") || !strings.Contains(stderr, cause) {
			t.Errorf("%s: exit %d, stdout %q, stderr %q", args, code, stdout, stderr)
		}
	}
	for flag, want := range map[string]string{"-h": "Examples:", "--help": "Usage:", "-V": "0.", "--version": "0."} {
		if stdout, _, code := harness.Run(t, flag); code != 0 || !strings.Contains(stdout, want) {
			t.Errorf("%s: exit %d, %q", flag, code, stdout)
		}
	}
}
