package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const tasks = "Whole tasks"

func taskRows(b *bench) {
	if b.only.rows.has("task") {
		b.count("Launch, open a file from the menu, edit, save, verify, stop", 4, 2.4, ourServer("--demo"), editANote)
	}
	if b.only.rows.has("why") {
		b.count("Why does this button do nothing?", 1, 0, ourServer(), func(s *seat, do func(string, A) string) {
			s.page = "controls"
			s.ready()
			if reply := do("electron_click", on("#broken", "observe", true)); !strings.Contains(reply, "TypeError") {
				fail("the reply does not tell of the handler's exception: %s", reply)
			}
		})
	}
	if b.only.rows.has("editors") {
		editorRows(b)
	}
}

// count records the calls that a task takes, and the size of their replies.
func (b *bench) count(title string, mostCalls, mostKB float64, sv server, task func(s *seat, do func(string, A) string)) {
	all := b.seats("", sv)
	defer all.close()
	var calls, bytes float64
	b.race(row{section: tasks, title: title, unit: "calls", atMost: mostCalls, once: true}, all.trials(func(s *seat) float64 {
		task(s.startServer(), func(tool string, args A) string {
			text := s.do(tool, args).Text()
			calls, bytes = calls+1, bytes+float64(len(text))
			return text
		})
		return calls
	})...)
	if n := len(b.results); len(all) > 0 && b.results[n-1].cells[0].measured() {
		b.record(result{row{section: tasks, title: title, unit: "KB of replies", atMost: mostKB}, []cell{{server: ours, samples: []float64{bytes / 1000}}}})
	}
}

func editANote(s *seat, do func(string, A) string) {
	note := filepath.Join(s.b.tempDir(), "note.md")
	check(os.WriteFile(note, []byte("first draft"), 0o644))
	step := func(tool string, args A) A { return A{"tool": tool, "args": args} }
	do("electron_launch", nil)
	do("electron_batch", A{"steps": []A{
		step("electron_menu", A{"path": []string{"File", "Open…"}}),
		step("electron_dialog_answer", A{"paths": []string{note}}),
		step("electron_expect_value", on("#editor", "equals", "first draft")),
		step("electron_type", on("#editor", "text", "second draft")),
		step("electron_menu", A{"path": []string{"File", "Save"}}),
		step("electron_expect_text", on("#status", "equals", "Saved note.md")),
	}})
	do("electron_stop", nil)
	if saved := string(must(os.ReadFile(note))); saved != "second draft" {
		fail("the app saved %q", saved)
	}
}

func editorRows(b *bench) {
	for _, editor := range []struct{ title, page, selector string }{
		{"Monaco", "monaco", "#monaco"},
		{"CodeMirror", "editors", "#codemirror"},
		{"ProseMirror", "editors", "#prosemirror"},
	} {
		all := b.seats(editor.page, ourServer())
		b.race(row{section: tasks, title: "100 KB into " + editor.title, atMost: 1000, least: 3}, all.trials(func(s *seat) float64 {
			line := fmt.Sprintf("%-49s\n", s.newText()+" and a few more words (with brackets)")
			text := strings.Repeat(strings.ReplaceAll(line, "  ", ".."), 2000) + "end"
			result := s.ready().do("electron_type_into_editor", on(editor.selector, "text", text, "replace", true))
			s.app.confirm(text, "document", editor.selector)
			return took(result)
		})...)
		all.close()
	}
}
