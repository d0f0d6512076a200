// Package docs runs what the documentation tells its readers to run, and checks what it points at.
package docs

import (
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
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

func manual(t *testing.T) (pages []string) {
	for _, text := range files(t, ".md") {
		pages = append(pages, strings.ReplaceAll(text, "\\\n", ""))
	}
	return pages
}

const callLine = `(?m)^([a-z0-9]+_[a-z_]+( +\{.*)?)$`

func call(t *testing.T, s *harness.Server, line string) harness.Reply {
	t.Helper()
	name, rest, _ := strings.Cut(line, " ")
	var args harness.A
	if err := json.NewDecoder(strings.NewReader(rest + " {}")).Decode(&args); err != nil {
		t.Fatalf("%s: %v", line, err)
	}
	return s.Call(name, args)
}

// shell runs a line of the docs in dir, with the built binary on PATH.
func shell(dir, line string) *exec.Cmd {
	cmd := exec.Command("sh", "-c", line)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "PATH="+filepath.Dir(harness.Binary())+string(os.PathListSeparator)+os.Getenv("PATH"))
	return cmd
}

func TestTheReadmesSessionRunsAndReplays(t *testing.T) {
	harness.Electron(t)
	readme, dir := read(t, "README.md"), t.TempDir()
	if err := os.CopyFS(filepath.Join(dir, "notes"), os.DirFS(filepath.Join(harness.Root(), "core", "internal", "demo", "app"))); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, "todo.md"), []byte("Buy tea"), 0o600); err != nil {
		t.Fatal(err)
	}
	s := harness.StartCmd(t, shell(dir, captures(t, "claude mcp add electron -- ([^`]+)", readme)[0]))
	for _, line := range captures(t, callLine, readme) {
		call(t, s, strings.ReplaceAll(line, "/work", filepath.ToSlash(dir))).OK()
	}
	stdout, stderr, code := harness.RunCmd(t, shell(dir, captures(t, `(?m)^(electron-stagewright replay.*)`, readme)[0]))
	if code != 0 || !strings.Contains(stdout, "PASS") {
		t.Errorf("the replay exited with %d:\n%s%s", code, stdout, stderr)
	}
}

func TestEveryCallInTheDocsIsOneThatTheServerTakes(t *testing.T) {
	s := harness.StartCmd(t, shell(t.TempDir(), "electron-stagewright --allow-eval --plugin a11y,clock,ipc,native,network,production,storage,trace,visual"))
	for _, line := range captures(t, callLine, manual(t)...) {
		if reply := call(t, s, line); reply.Str("code") == "BAD_ARGUMENT" {
			t.Errorf("%s: %s", line, reply.Str("error"))
		}
	}
}

func TestEveryConfigurationInTheDocsStartsAServer(t *testing.T) {
	dir := t.TempDir()
	source := captures(t, "(?s)```go\n(package main.*?)```", read(t, "docs/writing-plugins.md"))[0]
	if err := os.WriteFile(filepath.Join(dir, "main.go"), []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	for output, input := range map[string]string{"login": filepath.Join(dir, "main.go"), "bin/perf": "./examples/perf"} {
		build := exec.Command("go", "build", "-trimpath", "-o", filepath.Join(dir, output), input)
		build.Dir, build.Env = harness.Root(), append(os.Environ(), "CGO_ENABLED=0")
		if out, err := build.CombinedOutput(); err != nil {
			t.Fatalf("building %s: %v\n%s", output, err, out)
		}
	}
	pages := manual(t)
	lines := captures(t, `(?m)(?:^|&& )(electron-stagewright --.*)`, pages...)
	for _, list := range captures(t, `"command": "electron-stagewright", "args": \[(.*?)\]`, pages...) {
		lines = append(lines, "electron-stagewright "+strings.ReplaceAll(list, `", "`, `" "`))
	}
	for _, line := range lines {
		if names, _, err := harness.StartCmd(t, shell(dir, line)).Tools(t.Context()); len(names) < 39 {
			t.Errorf("%s lists %d tools (%v)", line, len(names), err)
		}
	}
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

func TestTheArchitecturePageListsTheFolders(t *testing.T) {
	page := read(t, "docs/architecture.md")
	folders, _ := fs.Glob(os.DirFS(harness.Root()), "core/internal/*")
	listed := captures(t, "(?m)^\\| `(core/internal/\\w+)`", page)
	for _, folder := range folders {
		if !strings.Contains(page, "| `"+folder+"` |") || len(listed) != len(folders) {
			t.Fatalf("the page lists %v, and the folders are %v", listed, folders)
		}
	}
}
