package harness

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Witness reads what a fixture reported with saw(…): the app's own account, apart from the server's.
type Witness struct {
	// Path is the file that the fixture must find in the variable WITNESS.
	Path string
	t    testing.TB
}

// NewWitness makes an empty account.
func NewWitness(t testing.TB) *Witness { return &Witness{filepath.Join(t.TempDir(), "witness"), t} }

// Lines returns all that the app has reported so far.
func (w *Witness) Lines() []string {
	data, _ := os.ReadFile(w.Path) // There is no file before the first report.
	lines := strings.Split(string(data), "\n")
	return lines[:len(lines)-1]
}

// Saw waits until the app has reported each line.
func (w *Witness) Saw(lines ...string) {
	w.t.Helper()
	for _, line := range lines {
		if !eventually(func() bool { return slices.Contains(w.Lines(), line) }) {
			w.t.Fatalf("the app never saw %.500q; it saw %.500q", line, w.Lines())
		}
	}
}

// SawOnly waits until the app has reported as many lines, and checks that they are these, in order.
// To show that something did not happen, do something harmless after it and expect only that.
func (w *Witness) SawOnly(lines ...string) {
	w.t.Helper()
	eventually(func() bool { return len(w.Lines()) >= len(lines) })
	if got := w.Lines(); !slices.Equal(got, lines) {
		w.t.Fatalf("the app saw %.500q, want %.500q", got, lines)
	}
}

// After waits for a line that starts with prefix, and returns the rest of the last such line.
func (w *Witness) After(prefix string) (rest string) {
	w.t.Helper()
	if !eventually(func() (found bool) {
		for _, line := range slices.Backward(w.Lines()) {
			if rest, found = strings.CutPrefix(line, prefix); found {
				break
			}
		}
		return found
	}) {
		w.t.Fatalf("the app never saw %q…; it saw %.500q", prefix, w.Lines())
	}
	return rest
}

// Forget empties the account.
func (w *Witness) Forget() { _ = os.Truncate(w.Path, 0) }

// App is a launched fixture.
type App struct {
	*Witness
	// ID is the session's.
	ID string
	// Launched is the reply of electron_launch.
	Launched Reply
}

// Launch starts a script or folder under e2e/fixtures. More arguments of electron_launch may follow; env must be an A.
func (s *Server) Launch(fixture string, more ...A) *App {
	s.t.Helper()
	Electron(s.t)
	witness := NewWitness(s.t)
	args, env := A{"main": Fixture(fixture)}, A{"WITNESS": witness.Path}
	for _, extra := range more {
		maps.Copy(args, extra)
		extraEnv, _ := extra["env"].(A)
		maps.Copy(env, extraEnv)
	}
	args["env"] = env
	reply := s.OK("electron_launch", args)
	return &App{witness, reply.Str("session_id"), reply}
}

// Page launches an app whose one window shows html. Its scripts have saw(…) and ipc, as in fixtures/kit.js.
func (s *Server) Page(html string, more ...A) *App {
	s.t.Helper()
	file := filepath.Join(s.t.TempDir(), "page.html")
	if err := os.WriteFile(file, []byte(`<!doctype html><meta charset="utf-8">`+html), 0o600); err != nil {
		s.t.Fatal(err)
	}
	return s.Launch("page.js", append(more, A{"env": A{"PAGE": file}})...)
}
