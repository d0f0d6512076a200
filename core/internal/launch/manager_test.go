package launch

import (
	"os"
	"path/filepath"
	"testing"
)

func TestScriptsRunWithTheProjectsOwnManager(t *testing.T) {
	write := func(path, content string) {
		t.Helper()
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	installed := t.TempDir()
	for _, name := range []string{"pnpm", "pnpm.cmd", "yarn", "yarn.cmd"} {
		write(filepath.Join(installed, name), "")
	}
	t.Setenv("PATH", installed)
	for _, each := range []struct {
		files map[string]string
		want  string
	}{
		{map[string]string{"pnpm-lock.yaml": "", "app/package.json": "{}"}, "pnpm"},
		{map[string]string{"yarn.lock": "", "app/package-lock.json": ""}, "npm"},
		{map[string]string{"app/package-lock.json": "", "app/package.json": `{"packageManager":"yarn@4.1.0"}`}, "yarn"},
		{map[string]string{"yarn.lock": "", "app/bun.lock": ""}, "npm"},
		{map[string]string{"package-lock.json": "", "app/package.json": `{"packageManager":"sh@1"}`}, "npm"},
	} {
		root := t.TempDir()
		for name, content := range each.files {
			write(filepath.Join(root, name), content)
		}
		if got := packageManager(filepath.Join(root, "app")); got != each.want {
			t.Errorf("%v runs with %s, want %s", each.files, got, each.want)
		}
	}
}
