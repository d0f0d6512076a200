package page

import (
	"io/fs"
	"strings"
	"testing"
)

func TestBareKeepsCodeAndLineNumbers(t *testing.T) {
	source := "// a\r\n/**\n * b\n */\n  /** c */ x(/** d */ y, '//'); // e\n  * 2\n"
	if got, want := bare(source), "\n\n\n\n x(/** d */ y, '//'); // e\n* 2\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestInASCII(t *testing.T) {
	if got, want := inASCII("'a…😀'"), `'a\u2026\ud83d\ude00'`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// bare does not parse, so it would take such a line of a template literal for a comment.
func TestNoTemplateLineLooksLikeAComment(t *testing.T) {
	files, err := fs.Glob(scriptFiles, "js/*/*.js")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		source, err := scriptFiles.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		lines, inTemplate := strings.Split(string(source), "\n"), false
		for i, code := range strings.Split(bare(string(source)), "\n") {
			if inTemplate && code != strings.TrimSpace(lines[i]) {
				t.Errorf("%s:%d would be cut from its template", file, i+1)
			}
			inTemplate = inTemplate != (strings.Count(code, "`")%2 == 1)
		}
	}
}
