// Package docs runs what the documentation tells its readers to run, and checks what it points at.
package docs

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/electron-stagewright/stagewright-go/e2e/harness"
)

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(harness.Root(), path))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// files reads the repository's files whose names end in suffix, by path.
func files(t *testing.T, suffix string) map[string]string {
	found := map[string]string{}
	err := fs.WalkDir(os.DirFS(harness.Root()), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && regexp.MustCompile(`^(node_modules|dist|bin|\.git)$`).MatchString(entry.Name()):
			return fs.SkipDir
		case strings.HasSuffix(path, suffix):
			found[path] = read(t, path)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return found
}

// captures returns the first group of each match, and fails if there is none: a pattern must not rot unseen.
func captures(t *testing.T, pattern string, texts ...string) (found []string) {
	t.Helper()
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(strings.Join(texts, "\n"), -1) {
		found = append(found, match[1])
	}
	if found == nil {
		t.Fatalf("nothing matches %s", pattern)
	}
	return found
}

func TestLinksAndNamedTestsExist(t *testing.T) {
	for path, text := range files(t, ".md") {
		for _, link := range regexp.MustCompile(`(?:\]\(|src=")([^):"#]+)[)"#]`).FindAllStringSubmatch(text, -1) {
			if _, err := os.Stat(filepath.Join(harness.Root(), filepath.Dir(path), link[1])); err != nil {
				t.Errorf("%s links to %s, which is not there", path, link[1])
			}
		}
	}
	var tests strings.Builder
	for _, text := range files(t, "_test.go") {
		tests.WriteString(text)
	}
	for _, name := range captures(t, "`(Test\\w+)`", read(t, "SECURITY.md")) {
		if !strings.Contains(tests.String(), "func "+name+"(") {
			t.Errorf("SECURITY.md names %s, which is no test", name)
		}
	}
}

func TestTheArchitecturePageMatchesTheFolders(t *testing.T) {
	page, root := read(t, "docs/architecture.md"), os.DirFS(harness.Root())
	listed := captures(t, "(?m)^\\| `core/internal/(\\w+)`", page)
	internal, _ := fs.ReadDir(root, "core/internal")
	for _, folder := range internal {
		if !slices.Contains(listed, folder.Name()) || len(listed) != len(internal) {
			t.Fatalf("the table lists %v, and the folders are %v", listed, internal)
		}
	}
	for path, source := range files(t, ".go") {
		top, _, _ := strings.Cut(path, "/")
		if !strings.Contains(page, "`"+top) {
			t.Errorf("the table lacks %s", top)
		}
		rest, isInternal := strings.CutPrefix(path, "core/internal/")
		if !isInternal || strings.HasSuffix(path, "_test.go") {
			continue
		}
		own, _, _ := strings.Cut(rest, "/")
		for _, above := range listed[:slices.Index(listed, own)] {
			if strings.Contains(source, "/core/internal/"+above+`"`) {
				t.Errorf("%s imports %s, which the table has above it", path, above)
			}
		}
	}
	outside := []string{"agent", "plugin", "renderers", "main", "process"}
	for _, name := range captures(t, `\b([a-z]+)`, captures(t, "(?s)```\n(.*?)```", page)[0]) {
		if !slices.Contains(listed, name) && !slices.Contains(outside, name) {
			t.Errorf("the diagram has %s, which is no folder", name)
		}
	}
}
