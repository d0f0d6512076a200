package trace_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	. "github.com/electron-stagewright/stagewright-go/e2e/harness"
)

func TestTracesAndSpecsStayInsideTheAppRoot(t *testing.T) {
	project, outside, shelf, witness := checkout(t), t.TempDir(), t.TempDir(), NewWitness(t)
	out := func(name string) string { return filepath.Join(outside, name) }
	if err := os.Symlink(outside, filepath.Join(project, "link")); err != nil {
		t.Fatal(err)
	}
	config, _ := json.Marshal(A{"dir": shelf})
	flags := []string{"--plugin", "trace", "--app-root", project}
	s := StartCmd(t, command(t, project, witness, nil, append(flags, "--plugin-config", "trace="+string(config))...))
	launch := A{"main": filepath.Join(project, "app", "main.js")}

	for _, args := range []A{{"path": out("run.jsonl")}, {"dir": outside}, {"path": "link/run.jsonl"}, {"path": "../run.jsonl"}} {
		s.Fail("BAD_ARGUMENT", "trace_start", args).Has("error", "outside the app root")
	}
	run := s.OK("trace_start", nil).Str("path")
	for range 2 { // Its replay needs a profile that outlasts a launch.
		s.OK("electron_launch", launch)
		s.OK("electron_stop", nil)
	}
	s.OK("trace_stop", nil)
	s.OK("trace_replay", A{"path": run}).Want("matched", 4)
	write(t, out("kept.jsonl"), read(t, run))
	for _, tool := range []string{"trace_tokens", "trace_view", "trace_promote", "trace_replay"} {
		s.Fail("BAD_ARGUMENT", tool, A{"path": out("kept.jsonl")}).Has("error", "outside the app root")
	}
	for _, tool := range []string{"trace_view", "trace_promote"} {
		s.Fail("BAD_ARGUMENT", tool, A{"path": run, "out": "link/made"})
		s.OK(tool, A{"path": run})
	}

	// The runner puts its own picture beside the report, and a spec gains nothing from that.
	refused := A{"ok": false, "result": A{"mode": "subset", "value": A{"code": "BAD_ARGUMENT"}}}
	spec, _ := json.Marshal(A{"format": "stagewright-replay", "version": 1, "steps": []A{
		{"tool": "electron_launch", "args": launch, "expect": A{"ok": true}},
		{"tool": "electron_screenshot", "args": A{"path": out("spec.png")}, "expect": refused},
		{"tool": "trace_start", "args": A{"path": out("spec.jsonl")}, "expect": A{"ok": true}},
		{"tool": "electron_click", "args": A{"selector": "#absent", "timeoutMs": 0}, "expect": A{"ok": true}},
	}})
	write(t, filepath.Join(project, "reach.replay.json"), string(spec))
	stdout, _, _ := RunCmd(t, command(t, project, witness, nil, append([]string{"replay", ".", "--junit", out("junit.xml")}, flags...)...))
	contains(t, "the report", stdout, "2 matched, 1 mismatched, 1 skipped")
	if left, _ := filepath.Glob(out("*")); strings.Join(left, " ") != out("1-reach-step-4.png ")+out("junit.xml ")+out("kept.jsonl") {
		t.Errorf("outside the root lie %q", left)
	}

	// A trace that is given no place goes to the temp folder, and can be used there.
	s = StartCmd(t, command(t, project, witness, []string{"TMPDIR=" + outside, "TMP=" + outside}, flags...))
	run = s.OK("trace_start", nil).Str("path")
	s.OK("trace_stop", nil)
	s.OK("trace_view", A{"path": run})
	s.Fail("BAD_ARGUMENT", "trace_view", A{"path": run, "out": out("page.html")})
}

func TestAWriteThatFailsTearsNothing(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no limit on the size of a process's files.")
	}
	dir := t.TempDir()
	cmd := exec.Command("sh", "-c", `ulimit -f 16; exec "$0" --plugin trace`, Binary())
	cmd.Dir = dir
	s := StartCmd(t, cmd)
	s.OK("trace_start", A{"path": "short.jsonl"})
	s.OK("trace_stop", nil)
	s.Fail("trace.ARTIFACT_WRITE_FAILED", "trace_view", A{"path": "short.jsonl"})

	s.OK("trace_start", A{"path": "long.jsonl"})
	for range 100 {
		s.OK("electron_status", nil)
	}
	s.Fail("trace.ARTIFACT_WRITE_FAILED", "trace_stop", nil).Has("error", "file too large")
	s.OK("trace_status", nil).Want("records", 100)
	if kept := s.OK("trace_tokens", A{"path": "long.jsonl.partial"}).Int("calls"); kept == 0 || kept == 100 {
		t.Errorf("the partial trace has %d calls", kept)
	}
	if left, _ := os.ReadDir(dir); len(left) != 2 {
		t.Errorf("the folder holds %v", left)
	}
}
