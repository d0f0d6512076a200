package acting_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/electron-stagewright/stagewright-go/e2e/harness"
)

func TestEditorsTakeAndGiveExactText(t *testing.T) {
	s := harness.Start(t)
	app := s.Launch("acting/editors.js")
	editors := []string{"monaco", "codemirror", "prosemirror"}
	wantEverywhere := func(text string) {
		t.Helper()
		app.Forget()
		s.OK("electron_click", on("text=Report"))
		var documents map[string]string
		if err := json.Unmarshal([]byte(app.After("documents ")), &documents); err != nil {
			t.Fatal(err)
		}
		for _, name := range editors {
			if documents[name] != text {
				t.Errorf("%s holds %.200q, want %.200q", name, documents[name], text)
			}
			if read := s.OK("electron_get_value", on("#"+name, "maxChars", 200000)).Str("value"); read != text {
				t.Errorf("%s reads %.200q, want %.200q", name, read, text)
			}
		}
		if documents["clipboard"] != "untouched" {
			t.Errorf("the clipboard holds %.200q", documents["clipboard"])
		}
	}
	everywhere := func(tool string, pairs ...any) {
		t.Helper()
		for _, name := range editors {
			s.OK(tool, on("#"+name, append(pairs, "timeoutMs", 30000)...)).Want("value", nil)
		}
	}

	s.OK("electron_expect_text", on("#monaco .view-lines", "contains", "let a = 1", "timeoutMs", 30000))
	everywhere("electron_type_into_editor", "text", "; // more")
	wantEverywhere("let a = 1; // more")

	// Brackets, indentation, blank lines, quotes and Markdown each set off some editor's help.
	tricky := "# if (a) {\n  b(\"c\" -- <d> &amp; 😀)\n\n\t* e  \n}\n"
	everywhere("electron_type_into_editor", "text", tricky, "replace", true)
	wantEverywhere(tricky)

	long := strings.Repeat("  const value = compute(1, [2, 3]) // ...\n", 2500)
	everywhere("electron_type", "text", long)
	wantEverywhere(long)

	everywhere("electron_clear_input")
	wantEverywhere("")
	everywhere("electron_keyboard_type", "text", "12")
	wantEverywhere("12")

	for _, locked := range []string{"#monaco-locked", "#codemirror-locked"} {
		s.Fail("ELEMENT_DISABLED", "electron_type_into_editor", on(locked, "text", "x"))
		s.Fail("TYPE_NO_EFFECT", "electron_keyboard_type", on(locked, "text", "x"))
		s.OK("electron_get_value", on(locked)).Want("value", "locked")
	}

	// An edit that is cancelled while the page is busy is not made afterwards.
	s.OK("electron_click", on("text=Stall"))
	cancelled := s.Go("electron_type", on("#monaco", "text", "too late"))
	before := app.After("stalling on ")
	cancelled.Cancel()
	s.OK("electron_click", on("text=Report"))
	s.OK("electron_get_value", on("#monaco")).Want("value", before)

	// With its listeners wrapped, as error reporters do, only a search of the heap finds Monaco.
	// That outlasts the edit's lease, and the edit must still go in once, at the end.
	s.OK("electron_click", on("text=Wrap listeners"))
	s.OK("electron_expect_text", on("#monaco .view-lines", "contains", "let a = 1", "timeoutMs", 30000))
	everywhere("electron_type_into_editor", "text", "0")
	wantEverywhere("let a = 10")
}
