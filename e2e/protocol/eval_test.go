package protocol

import (
	"strings"
	"testing"

	"github.com/electron-stagewright/stagewright-go/e2e/harness"
)

func TestEvalRunsAFunctionBodyInEitherProcess(t *testing.T) {
	s := harness.Start(t, "--allow-eval")
	s.Fail("EVAL_BLOCKED_KEYWORD", "electron_eval_main", A{"code": "require('fs')"}).Want("details.keyword", "require(")
	app := s.Page(`<meta http-equiv="Content-Security-Policy" content="default-src 'none'; require-trusted-types-for 'script'"><title>Strict</title>`)
	for _, name := range []string{"electron_eval_main", "electron_eval_renderer"} {
		arg := A{"quote": "'\"`${x}\u2028", "none": nil}
		s.OK(name, A{"code": "await null; return arg // the end", "arg": arg}).Want("result", arg).Want("result_serialized", nil)
		s.OK(name, A{"code": "return typeof arg"}).Want("result", "undefined").Want("result_serialized", nil)
		s.OK(name, A{"code": "1 + 1"}).Want("result", "undefined").Want("result_serialized", true)
		s.OK(name, A{"code": "return 10n"}).Want("result", "10").Want("result_chars", 2)
		s.OK(name, A{"code": "return 'x'.repeat(20000)"}).Want("truncated", true).Want("result_chars", 20002).Want("result", `"`+strings.Repeat("x", 9999))
		s.Fail("EVAL_SYNTAX_ERROR", name, A{"code": "return ("})
		s.Fail("EVAL_SYNTAX_ERROR", name, A{"code": "}); (function () {"})
		s.Fail("EVAL_RUNTIME_ERROR", name, A{"code": "JSON.parse('{')"})
		s.Fail("EVAL_RUNTIME_ERROR", name, A{"code": "throw new Error('timed out\\nsecond line')"}).Want("error", "Error: timed out")
	}
	s.OK("electron_eval_main", A{"code": "return [electronApp.BrowserWindow.getAllWindows()[0].title, typeof require]"}).Want("result", []string{"Strict", "undefined"})

	s.Fail("EVAL_RUNTIME_ERROR", "electron_eval_renderer", A{"code": "saw('ran'); location.reload(); await new Promise(() => {})"}).Has("error", "navigated")
	want := []string{"ran"}
	for range 10 { // Code that is sent into a page that is leaving runs once, there or in the next.
		s.OK("electron_eval_renderer", A{"code": "saw('after')"})
		s.OK("electron_eval_main", A{"code": `const [page] = electronApp.webContents.getAllWebContents();
			await new Promise((begun) => page.once('did-start-navigation', () => begun()).reload())`})
		want = append(want, "after")
	}
	app.SawOnly(want...)
	if log := s.Stderr(); !strings.Contains(log, "hash=") || strings.Contains(log, "BrowserWindow") {
		t.Errorf("the log must have the code's hash and never the code:\n%s", log)
	}
}
