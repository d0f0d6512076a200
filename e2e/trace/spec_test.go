// Package trace_test records real runs, and replays them as traces and as specs.
package trace_test

import (
	"encoding/json"
	"encoding/xml"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/electron-stagewright/stagewright-go/e2e/harness"
)

// checkout copies the fixture into a new project, and returns the project's folder.
func checkout(t *testing.T) string {
	t.Helper()
	project := t.TempDir()
	if err := os.CopyFS(filepath.Join(project, "app"), os.DirFS(Fixture("trace"))); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"kit.js", "preload.js"} {
		write(t, filepath.Join(project, name), read(t, Fixture(name)))
	}
	return project
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func write(t *testing.T, path, text string) {
	t.Helper()
	os.MkdirAll(filepath.Dir(path), 0o755)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

// command is the binary run in dir, with apps that report to witness.
func command(t *testing.T, dir string, witness *Witness, env []string, args ...string) *exec.Cmd {
	Electron(t)
	cmd := exec.Command(Binary(), args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), append(env, "WITNESS="+witness.Path)...)
	return cmd
}

func contains(t *testing.T, what, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%s lacks %q:\n%.4000s", what, part, text)
		}
	}
}

func lacks(t *testing.T, what, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if at := strings.Index(text, part); at >= 0 {
			t.Errorf("%s holds %q: …%.400s", what, part, text[max(0, at-200):])
		}
	}
}

func refOf(s *Server, name string, index int) int {
	return s.OK("electron_find", A{"name_exact": name, "interactive": true}).List("matches")[index].Int("ref")
}

func TestARunBecomesARegressionTest(t *testing.T) {
	const password = "c0rrect-Horse"
	secrets := []string{"STAGEWRIGHT_PASSWORD=" + password}
	project, witness := checkout(t), NewWitness(t)
	s := StartCmd(t, command(t, project, witness, secrets, "--plugin", "trace"))

	s.OK("trace_start", A{"path": "run.jsonl"})
	id := s.OK("electron_launch", A{"main": filepath.Join(project, "app", "main.js")}).Str("session_id")
	window := s.OK("electron_windows_list", nil).Str("windows.0.id")
	s.OK("electron_batch", A{"steps": []A{
		{"tool": "electron_type", "args": A{"ref": refOf(s, "User", 0), "text": "${env:HOME}", "sessionId": id}},
		{"tool": "electron_type", "args": A{"ref": refOf(s, "Passphrase", 0), "text": password}},
		{"tool": "electron_click", "args": A{"ref": refOf(s, "Sign in", 0), "window": window}},
	}})
	s.OK("electron_click", A{"ref": refOf(s, "Remove", 1), "sessionId": id})
	s.OK("electron_expect_text", A{"selector": "#status", "equals": "Removed Lentils", "timeoutMs": 3000})
	s.Fail("SELECTOR_NO_MATCH", "electron_get_text", A{"selector": "#absent"})
	s.OK("electron_menu", A{"path": []string{"File", "Import"}})
	s.OK("electron_dialog_answer", A{"paths": []string{filepath.Join(project, "app", "list.txt")}})
	s.OK("electron_expect_text", A{"selector": "#status", "equals": "Added Oats"})
	s.OK("electron_stop", nil)
	s.OK("trace_stop", nil).Want("records", 17)
	story := func(project string) []string {
		return []string{"new profile", "signed in ${env:HOME} " + password, "removed Lentils", "imported " + filepath.Join(project, "app", "list.txt")}
	}
	witness.SawOnly(story(project)...)

	witness.Forget()
	s.OK("trace_replay", A{"path": "run.jsonl", "dryRun": true}).Want("replayed", 14).Want("diverged", 1).Want("calls.9.recorded_code", "SELECTOR_NO_MATCH")
	s.OK("trace_replay", A{"path": "run.jsonl"}).Want("matched", 14).Want("diverged", 0)
	witness.SawOnly(story(project)...)

	s.OK("trace_promote", A{"path": "run.jsonl", "out": "specs/pantry.replay.json"}).
		Want("steps", 14).Want("env", []string{"STAGEWRIGHT_PASSWORD"}).
		Has("warnings.0", "mistakes: 10 (electron_get_text).").Want("warnings.1", nil)
	spec := read(t, filepath.Join(project, "specs", "pantry.replay.json"))
	lacks(t, "the spec", spec, password, project, id, `"ref"`)

	elsewhere := checkout(t)
	write(t, filepath.Join(elsewhere, "specs", "pantry.replay.json"), spec)
	replay := func(t *testing.T, env []string, flags ...string) (*Witness, string, int) {
		witness := NewWitness(t)
		stdout, _, code := RunCmd(t, command(t, elsewhere, witness, env, append([]string{"replay", "specs"}, flags...)...))
		return witness, stdout, code
	}

	t.Run("it passes in another checkout with more controls", func(t *testing.T) {
		witness, stdout, code := replay(t, append(secrets, "VARIANT=crowded"))
		if code != 0 || stdout != "PASS 14 matched, 0 mismatched, 0 skipped\n" {
			t.Fatalf("exit %d: %s", code, stdout)
		}
		witness.SawOnly(story(elsewhere)...)
	})

	t.Run("it fails when the behaviour breaks", func(t *testing.T) {
		_, stdout, code := replay(t, append(secrets, "VARIANT=broken"), "--junit", "out/junit.xml")
		contains(t, "the result", stdout, "FAIL 13 matched, 1 mismatched, 0 skipped\nstep 9 electron_expect_text (ok): expected true; actual {")
		var report struct {
			Failures int    `xml:"failures,attr"`
			Failure  string `xml:"testsuite>testcase>failure"`
			Output   string `xml:"testsuite>testcase>system-out"`
		}
		if err := xml.Unmarshal([]byte(read(t, filepath.Join(elsewhere, "out", "junit.xml"))), &report); err != nil || code != 1 || report.Failures != 1 {
			t.Fatalf("exit %d, %+v, %v", code, report, err)
		}
		picture := filepath.Join(elsewhere, "out", "1-pantry-step-9.png")
		contains(t, "the report", report.Failure+report.Output, `<script>alert(\"&\")</script>`, "[[ATTACHMENT|"+picture+"]]")
		if size, err := png.DecodeConfig(strings.NewReader(read(t, picture))); err != nil || size.Width < 600 {
			t.Errorf("the picture: %+v, %v", size, err)
		}
	})

	t.Run("a step whose secret is missing does not run", func(t *testing.T) {
		witness, stdout, code := replay(t, nil, "--json", "--include", "electron_batch")
		var report struct {
			Summary struct{ Matched, Mismatched, Skipped int }
			Steps   []struct{ Message string }
		}
		if err := json.Unmarshal([]byte(stdout), &report); err != nil || code != 1 || report.Summary.Mismatched != 1 || report.Summary.Skipped != 12 {
			t.Fatalf("exit %d: %s", code, stdout)
		}
		contains(t, "the message", report.Steps[1].Message, "STAGEWRIGHT_PASSWORD is not set")
		witness.SawOnly("new profile")
	})
}

func TestSpecsRunSideBySideEachOnItsOwnProfile(t *testing.T) {
	project, witness := checkout(t), NewWitness(t)
	for name, main := range map[string]string{"a": "main.js", "b": "absent.js", "c": "main.js"} {
		write(t, filepath.Join(project, name+".replay.json"), `{"format": "stagewright-replay", "version": 1, "steps": [
			{"tool": "electron_launch", "args": {"main": "${specDir}/app/`+main+`"}, "expect": {"ok": true}}]}`)
	}
	cmd := command(t, project, witness, nil, ".", "--jobs", "2", "--shard", "1/2")
	cmd.Args[0] = "electron-stagewright-replay"
	stdout, stderr, code := RunCmd(t, cmd)
	if code != 0 {
		t.Fatalf("exit %d: %s%s", code, stdout, stderr)
	}
	contains(t, "the results", stdout, "— a.replay.json", "— c.replay.json", "2 of 2 specs passed")
	contains(t, "the progress", stderr, "[2/2]")
	witness.SawOnly("new profile", "new profile")

	if stdout, _, code = RunCmd(t, command(t, project, witness, nil, "replay", ".", "--shard=2/2")); code != 3 {
		t.Errorf("a failed launch exits with %d: %s", code, stdout)
	}
}

func TestTheRunnerRefusesWhatItCannotRun(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "torn.json"), "{\n\"format\": \"stagewright-replay\",\n\"steps\": [")
	write(t, filepath.Join(dir, "idle.json"), `{"format": "stagewright-replay", "version": 1, "steps": []}`)
	write(t, filepath.Join(dir, "good.json"), `{"format": "stagewright-replay", "version": 1, "steps": [{"tool": "electron_launch", "expect": {"ok": true}}]}`)
	for line, want := range map[string]struct {
		code int
		text string
	}{
		"--help":                         {0, "--shard"},
		"":                               {64, "usage: name a spec"},
		".":                              {64, "holds no *.replay.json"},
		"good.json --shard 3/2":          {64, "usage: --shard"},
		"good.json --jobs 0":             {64, "usage: --jobs"},
		"good.json --tool-profile most":  {64, "usage: "},
		"good.json --junit idle.json":    {64, "is not a JUnit report"},
		"torn.json":                      {2, "FAIL [MALFORMED_SPEC] line 3"},
		"idle.json --json":               {2, `"error":{"code":"MALFORMED_SPEC","message":"the spec has no electron_launch step"}`},
		"good.json --include misspelt":   {2, "leave no step"},
		"absent.json":                    {4, "FAIL [INFRASTRUCTURE]"},
		"good.json --plugin ./no-plugin": {4, "no-plugin"},
	} {
		stdout, stderr, code := RunCmd(t, command(t, dir, NewWitness(t), nil, append([]string{"replay"}, strings.Fields(line)...)...))
		if code != want.code || !strings.Contains(stdout+stderr, want.text) {
			t.Errorf("replay %s: exit %d: %s%s", line, code, stdout, stderr)
		}
	}
}

func TestFilesOfStagewright050Replay(t *testing.T) {
	dir, witness := t.TempDir(), NewWitness(t)
	write(t, filepath.Join(dir, "page.html"), `<label>Name <input></label>
		<button id="go" onclick="saw(out.textContent = 'Hello, ' + document.querySelector('input').value)">Greet</button><p id="out"></p>`)
	quoted := func(path string) string {
		text, _ := json.Marshal(path)
		return string(text)
	}
	here := strings.NewReplacer(`"/srv/greeter/app/main.js"`, quoted(Fixture("page.js")), `"/srv/electron/electron"`, quoted(Electron(t)))
	for _, name := range []string{"stagewright-0.5.0.jsonl", "stagewright-0.5.0.replay.json"} {
		write(t, filepath.Join(dir, name), here.Replace(read(t, filepath.Join(Root(), "plugins", "trace", "testdata", name))))
	}
	env := []string{"PAGE=" + filepath.Join(dir, "page.html")}
	StartCmd(t, command(t, dir, witness, env, "--plugin", "trace")).
		OK("trace_replay", A{"path": "stagewright-0.5.0.jsonl"}).Want("matched", 7).Want("diverged", 0)
	if stdout, _, code := RunCmd(t, command(t, dir, witness, env, "replay", "stagewright-0.5.0.replay.json")); code != 0 {
		t.Errorf("exit %d: %s", code, stdout)
	}
	witness.SawOnly("Hello, Ada", "Hello, Ada")
}
