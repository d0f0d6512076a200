package eval

import (
	"testing"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

func TestTheScreenNamesWhatItBlocks(t *testing.T) {
	for code, want := range map[string]string{
		`// require("fs")`:                      "require(",
		`eval("1"); process.exit(1)`:            "process.exit",
		`return eval ("1")`:                     "eval()",
		`return window["eval"]("1")`:            "eval()",
		`return new Function ("")`:              "new Function()",
		`return (globalThis.require) ("fs")`:    "require()",
		`return await import("fs")`:             "import()",
		`return [].constructor["constructor"]`:  ".constructor.constructor",
		"global.process[`kill`](1)":             "process.kill",
		`const f = () => { process["exit"]() }`: "process.exit",
		`return process.pid + document.title`:   "",
		`return job.kill() + x.constructor`:     "",
		`return "process . kill"`:               "",
		`return (`:                              "",
	} {
		var got any = ""
		if err := screen(code); err != nil {
			details := tool.AsError(err).Details
			if got = details["keyword"]; got == nil {
				got = details["construct"]
			}
		}
		if got != want {
			t.Errorf("%s: blocked %q, want %q", code, got, want)
		}
	}
}

func TestHashIsFNV1a(t *testing.T) {
	if got := Hash("a"); got != "e40c292c" {
		t.Errorf("got %s", got)
	}
}
