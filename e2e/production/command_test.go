package production_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/electron-stagewright/stagewright-go/e2e/harness"
)

func TestTheCommandPrintsAReportUnderEitherName(t *testing.T) {
	w := newBundle(t)
	w.must(os.Symlink(harness.Binary(), w.path("electron-stagewright-production")))
	w.write(files{contents + "Info.plist": schemes("x\n[PASS] forged")})
	stdout, _, code := harness.RunCmd(t, exec.Command(w.path("electron-stagewright-production"),
		"validate", "--app", w.path("Notes.app"), "--checks", "protocol-schemes,bundle-structure"))
	lines := strings.Split(strings.TrimSpace(stdout), "\n")
	starts := []string{"FAIL " + w.path("Notes.app"), "1 passed, 1 failed, 0 unknown", "[PASS] bundle-structure: ", "[FAIL] protocol-schemes: ", "  evidence: ", "  next: "}
	if code != 1 || len(lines) != len(starts) {
		t.Fatalf("exit code %d:\n%s", code, stdout)
	}
	for i, start := range starts {
		if !strings.HasPrefix(lines[i], start) {
			t.Errorf("line %d is %q, want %q…", i, lines[i], start)
		}
	}
	if stdout, _, code := harness.Run(t, "production", "--help"); code != 0 || !strings.Contains(stdout, "--app") {
		t.Errorf("help ended with %d: %s", code, stdout)
	}
}

func TestBadInputIsRefused(t *testing.T) {
	w := newWorkshop(t)
	w.write(files{"file.app": "", "notes.zip": "", "folder/readme": ""})
	s := harness.Start(t, "--plugin", "production")
	for name, code := range map[string]string{
		"absent.app": "APP_NOT_FOUND", "file.app": "NOT_A_BUNDLE", "notes.zip": "UNSUPPORTED_ARTIFACT", "folder": "UNSUPPORTED_ARTIFACT",
	} {
		if r := w.validate(name); r.Error.Code != code || r.ExitCode != 2 {
			t.Errorf("%s should be %s: %s", name, code, r.text)
		}
		s.Fail("production."+code, "production_validate", harness.A{"appPath": w.path(name)}).Want("details.app_path", w.path(name))
	}
	s.Fail("ABSOLUTE_PATH_REQUIRED", "production_validate", harness.A{"appPath": "Notes.app"})
	s.Fail("BAD_ARGUMENT", "production_validate", harness.A{"appPath": w.dir, "checks": []string{"signing"}})

	for line, start := range map[string]string{
		"validate --app Notes.app": "ERROR [ABSOLUTE_PATH_REQUIRED] ",
		"validate":                 "usage: ", "--app /a": "usage: ", "validate --app /a --app /b": "usage: ",
		"validate --app /a --checks signing":               "usage: ",
		"validate --app /a --command-timeout-ms 0":         "usage: ",
		"validate --app /a --expect-fuses RunsAsNode=true": "usage: ",
	} {
		if stdout, stderr, code := harness.Run(t, strings.Fields("production "+line)...); code != 2 || stdout != "" || !strings.HasPrefix(stderr, start) {
			t.Errorf("%s: exit code %d, stdout %q, stderr %q", line, code, stdout, stderr)
		}
	}
	_, stderr, code := harness.Run(t, "--plugin", "production", "--plugin-config", `production={"expectFuses":{"RunsAsNode":false}}`)
	if code == 0 || !strings.Contains(stderr, "RunsAsNode") {
		t.Errorf("a misspelt fuse ended with %d: %s", code, stderr)
	}
}
