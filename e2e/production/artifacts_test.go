// Package production_test validates artifacts that real packaging and signing tools have made.
package production_test

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/electron-stagewright/stagewright-go/e2e/harness"
)

type files = map[string]string

// workshop is a folder in which tools make artifacts.
type workshop struct {
	t   *testing.T
	dir string
}

func newWorkshop(t *testing.T) workshop { return workshop{t, t.TempDir()} }

func (w workshop) path(name string) string { return filepath.Join(w.dir, name) }

func (w workshop) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w workshop) write(contents files) {
	w.t.Helper()
	for name, content := range contents {
		w.must(os.MkdirAll(filepath.Dir(w.path(name)), 0o700))
		w.must(os.WriteFile(w.path(name), []byte(content), 0o700))
	}
}

func (w workshop) read(name string) string {
	w.t.Helper()
	data, err := os.ReadFile(w.path(name))
	w.must(err)
	return string(data)
}

// tamper copies a file with one piece of its content changed.
func (w workshop) tamper(from, to, old, replacement string) {
	w.t.Helper()
	content := w.read(from)
	if !strings.Contains(content, old) {
		w.t.Fatalf("%s does not hold %q", from, old)
	}
	w.write(files{to: strings.Replace(content, old, replacement, 1)})
}

// run runs the words of line, then more, in the workshop.
func (w workshop) run(line string, more ...string) string {
	w.t.Helper()
	words := append(strings.Fields(line), more...)
	cmd := exec.Command(words[0], words[1:]...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Stderr = w.dir, &stderr
	stdout, err := cmd.Output()
	if err != nil {
		w.t.Fatalf("%s: %v\n%s%s", line, err, stdout, &stderr)
	}
	return string(stdout)
}

func (w workshop) pack(folder, archive string, flags ...string) {
	w.t.Helper()
	asar := filepath.Join(harness.Root(), "node_modules", "@electron", "asar", "bin", "asar.js")
	w.run("node", append([]string{asar, "pack", folder, archive}, flags...)...)
}

type check struct {
	ID, Status, Detail, Evidence string
	NextActions                  []string `json:"next_actions"`
}

type report struct {
	t            *testing.T
	text         string
	ArtifactType string `json:"artifact_type"`
	Passed       bool
	ExitCode     int `json:"exit_code"`
	Checks       []check
	Error        struct{ Code string }
}

// validate runs the command on an artifact in the workshop.
func (w workshop) validate(name string, flags ...string) report {
	w.t.Helper()
	stdout, stderr, exitCode := harness.Run(w.t, append([]string{"production", "validate", "--json", "--app", w.path(name)}, flags...)...)
	r := report{t: w.t, text: stdout}
	if err := json.Unmarshal([]byte(stdout), &r); err != nil || r.ExitCode != exitCode || r.Passed != (exitCode == 0) {
		w.t.Fatalf("exit code %d does not go with the report (%v):\n%s%s", exitCode, err, stdout, stderr)
	}
	return r
}

// want checks a check's status, and that its detail or evidence holds each part.
func (r report) want(id, status string, parts ...string) report {
	r.t.Helper()
	for _, c := range r.Checks {
		if c.ID != id {
			continue
		}
		if c.Status != status || status == "fail" && (r.Passed || len(c.NextActions) == 0) {
			r.t.Errorf("%s should be %s: %s", id, status, r.text)
		}
		for _, part := range parts {
			if !strings.Contains(c.Detail+"\n"+c.Evidence, part) {
				r.t.Errorf("%s should mention %q: %s", id, part, r.text)
			}
		}
		return r
	}
	r.t.Errorf("%s did not run: %s", id, r.text)
	return r
}

func (r report) lacks(parts ...string) report {
	r.t.Helper()
	for _, part := range parts {
		if strings.Contains(r.text, part) {
			r.t.Errorf("the report holds %q: %s", part, r.text)
		}
	}
	return r
}
