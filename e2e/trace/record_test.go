package trace_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/electron-stagewright/stagewright-go/e2e/harness"
)

func TestNoPasswordIsKeptHoweverItIsTyped(t *testing.T) {
	project, witness := checkout(t), NewWitness(t)
	s := StartCmd(t, command(t, project, witness, nil, "--plugin", "trace"))
	const field = "[type=password]"
	submit := func() { s.OK("electron_key", A{"key": "Enter"}) }

	s.OK("trace_start", A{"path": "run.jsonl"})
	s.OK("electron_launch", A{"main": filepath.Join(project, "app", "main.js")})
	s.OK("electron_type", A{"selector": "[name=user]", "text": "Ada"})
	s.Fail("SELECTOR_NO_MATCH", "electron_type", A{"selector": "#wrong", "text": "Ж-astray", "timeoutMs": 0})
	s.Fail("BAD_ARGUMENT", "electron_type", A{"selector": field, "txet": "Ж-misspelt"})
	s.OK("electron_type", A{"selector": field, "text": "Ж-filled"})
	s.OK("electron_expect_value", A{"selector": field, "equals": "Ж-filled"})
	s.Fail("EXPECTATION_FAILED", "electron_expect_value", A{"selector": field, "contains": "ЖЖ", "timeoutMs": 0})
	submit()
	s.OK("electron_keyboard_type", A{"text": "Ж-focused"})
	submit()
	s.OK("electron_key", A{"key": "Ж"})
	s.OK("electron_press_sequence", A{"keys": []string{"1", "Ж", "2", "Enter"}})
	s.OK("electron_click", A{"selector": "[name=user]"})
	s.OK("electron_press_sequence", A{"keys": []string{"Tab", "Ж", "3", "Ж", "4", "Enter"}})
	s.Fail("SELECTOR_NO_MATCH", "electron_batch", A{"steps": []A{
		{"tool": "electron_keyboard_type", "args": A{"selector": field, "text": "Ж-batched"}},
		{"tool": "electron_key", "args": A{"key": "Enter"}},
		{"tool": "electron_get_text", "args": A{"selector": "#absent"}},
		{"tool": "electron_type", "args": A{"selector": field, "text": "Ж-never-typed"}},
	}})
	witness.Saw("signed in Ada Ж-batched")
	s.OK("electron_console_logs", nil).Has("entries", "careless log of Ж-filled", "careless log of Ж1Ж2")
	s.OK("trace_stop", nil)
	variables := s.OK("trace_promote", A{"path": "run.jsonl"}).List("env")
	s.OK("trace_view", A{"path": "run.jsonl"})
	for _, name := range []string{"run.jsonl", "run.replay.json", "run.html"} {
		text := read(t, filepath.Join(project, name))
		lacks(t, name, text, "Ж")
		contains(t, name, text, "Ada", "Enter")
	}

	// Given other passwords, the spec types those, in the same ways.
	var env []string
	for i, value := range []string{"one-Я", "ЯЯ", "two-Я", "Я5Я6", "Я7Я8", "three-Я"} {
		env = append(env, variables[i].Str("")+"="+value)
	}
	witness.Forget()
	if stdout, _, code := RunCmd(t, command(t, project, witness, env, "replay", "run.replay.json", "--json")); code != 0 || strings.Contains(stdout, "Я") {
		t.Errorf("exit %d: %s", code, stdout)
	}
	witness.SawOnly("new profile", "signed in Ada one-Я", "signed in Ada two-Я", "signed in Ada Я5Я6", "signed in Ada Я7Я8", "signed in Ada three-Я")
}

func TestAnEnforcedBudgetStopsTheCallAfterTheOneThatCrossesIt(t *testing.T) {
	s := Start(t, "--plugin", "trace", "--plugin-config", `trace={"maxRecords":1}`)
	s.OK("trace_start", A{"dir": t.TempDir(), "budgetTokens": 1, "enforce": true})
	spent := s.OK("electron_status", nil).Int("_meta.estimated_tokens")
	s.Fail("trace.BUDGET_EXCEEDED", "electron_status", nil).Want("details.spent", spent).Want("details.remaining", 0)
	s.OK("trace_stop", nil).Want("records", 1).Want("overflowed", true).Want("dropped", 1).Want("budget.over_budget", true)
	s.OK("electron_status", nil)
}

func TestAServerThatEndsLeavesATraceThatLoads(t *testing.T) {
	reader := Start(t, "--plugin", "trace")
	for _, how := range []string{"closed", "killed", "killed with its plugin"} {
		cmd := exec.Command(Binary(), "--plugin", "trace")
		s, path := StartCmd(t, cmd), filepath.Join(t.TempDir(), "run.jsonl")
		s.OK("trace_start", A{"path": path})
		s.OK("electron_status", nil)
		plugin := s.OK("electron_plugins", nil).Int("plugins.0.pid")
		s.OK("trace_status", nil).Want("records", 2)
		switch how {
		case "killed with its plugin":
			process, _ := os.FindProcess(plugin)
			process.Kill()
			path += ".partial"
			fallthrough
		case "killed":
			cmd.Process.Kill()
		default:
			s.Close()
		}
		Eventually(t, "the trace of a server that was "+how, func() bool { return reader.Call("trace_tokens", A{"path": path}).Int("calls") == 2 })
	}
}

func TestTheViewerShowsARunAndKeepsPageTextAsText(t *testing.T) {
	project := checkout(t)
	s := StartCmd(t, command(t, project, NewWitness(t), nil, "--plugin", "trace"))
	const markup = `</script><script>saw("ran")</script><img src=x onerror=saw("ran")><!--`

	s.OK("trace_start", A{"path": "run.jsonl", "screenshots": true, "budgetTokens": 5000})
	s.OK("electron_launch", A{"main": filepath.Join(project, "app", "main.js")})
	s.OK("electron_snapshot", A{"format": "text"})
	s.OK("electron_batch", A{"steps": []A{
		{"tool": "electron_type", "args": A{"selector": "[name=user]", "text": markup}},
		{"tool": "electron_click", "args": A{"selector": "text=Sign in"}},
	}})
	s.OK("electron_menu", A{"path": []string{"File", "Import"}})
	s.OK("electron_dialog_answer", A{"paths": []string{filepath.Join(project, "app", "list.txt")}})
	s.OK("electron_expect_text", A{"selector": "#status", "equals": "Added Oats"})
	s.Fail("EXPECTATION_FAILED", "electron_expect_count", A{"selector": "li", "equals": 9, "timeoutMs": 0})
	s.OK("electron_stop", nil)
	page := s.OK("trace_view", A{"path": "run.jsonl.partial"}).Want("calls", 10).Str("path")
	s.OK("trace_stop", nil)

	app := s.Launch("page.js", A{"env": A{"PAGE": page}})
	s.OK("electron_window", A{"action": "resize", "width": 1200, "height": 760})
	shows := func(selector, text string) {
		t.Helper()
		s.OK("electron_expect_text", A{"selector": selector, "contains": text})
	}
	rows := func(count int) {
		t.Helper()
		s.OK("electron_expect_count", A{"selector": ".row", "equals": count})
	}
	rows(10)
	shows("#warnings", "no footer")
	shows("#budget", "of 5,000: within budget")
	shows("#call h2", "EXPECTATION_FAILED")
	s.OK("electron_expect_count", A{"selector": ".mark", "min": 2})
	if width := s.OK("electron_get_bbox", A{"selector": "#call img"}).Num("bbox.w"); width < 300 {
		t.Errorf("the step's picture is %v px wide", width)
	}

	s.OK("electron_type", A{"selector": "#filter", "text": "onerror type"})
	rows(2)
	s.OK("electron_click", A{"selector": ".row.nested"})
	shows("#call", strings.ReplaceAll(markup, `"`, `\"`))
	s.OK("electron_clear_input", A{"selector": "#filter"})
	s.OK("electron_check", A{"selector": "#only-effects"})
	s.OK("electron_click", A{"selector": ".row >> nth=0"})
	shows("#call ul", "dialog")
	s.OK("electron_click", A{"selector": "#tab-costs"})
	shows("#by-tool tbody tr", "electron_launch")
	s.OK("electron_console_logs", A{"type": "error", "source": "renderer"}).Want("count", 0)
	if lines := app.Lines(); len(lines) > 0 {
		t.Errorf("text of the trace ran as script: %q", lines)
	}
}
