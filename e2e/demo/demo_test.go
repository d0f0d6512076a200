// Package demo tests what a newcomer meets first: the demo command, and the demo app under a real host's client.
package demo

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/electron-stagewright/stagewright-go/e2e/harness"
)

// privately keeps the unpacked demo app and the tour's files out of the user's folders.
func privately(t *testing.T, cmd *exec.Cmd) *exec.Cmd {
	t.Helper()
	harness.Electron(t)
	// Not t.TempDir, whose long name would overflow the path of a socket below it.
	dir, err := os.MkdirTemp("", "demo")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(dir) })
	cmd.Env = append(os.Environ(), "XDG_CACHE_HOME="+dir, "TMPDIR="+dir)
	return cmd
}

func TestTheOfficialSDKsClientEditsANote(t *testing.T) {
	note := filepath.Join(t.TempDir(), "note.md")
	if err := os.WriteFile(note, []byte("crème brûlée"), 0o644); err != nil {
		t.Fatal(err)
	}
	if _, stderr, code := harness.RunCmd(t, privately(t, exec.Command("node", "sdk-client.mjs", harness.Binary(), note))); code != 0 {
		t.Fatalf("the client exited with %d:\n%s", code, stderr)
	}
	if saved, _ := os.ReadFile(note); string(saved) != "CRÈME BRÛLÉE, edited" {
		t.Errorf("the app saved %q", saved)
	}
}

func TestTheDemoCommandEndsWithASavedNote(t *testing.T) {
	stdout, stderr, code := harness.RunCmd(t, privately(t, exec.Command(harness.Binary(), "demo", "--plugin", "trace")))
	verified := regexp.MustCompile(`(?m)^Verified: .* to (.+)$`).FindStringSubmatch(stdout)
	if code != 0 || verified == nil {
		t.Fatalf("exit code %d:\n%s\n%s", code, stdout, stderr)
	}
	if saved, _ := os.ReadFile(verified[1]); !strings.Contains(string(saved), "- [x] Answer the native dialog\n") {
		t.Errorf("the app saved %q", saved)
	}
	if !regexp.MustCompile(`\d ms +Choose File > Open… +electron_menu`).MatchString(stdout) {
		t.Errorf("the steps are not shown with their times:\n%s", stdout)
	}
}

func TestTheDemoCommandSaysWhyItFailed(t *testing.T) {
	if stdout, stderr, code := harness.Run(t, "demo", "--help"); code != 0 || !strings.Contains(stdout, "Usage:") {
		t.Errorf("--help exited with %d:\n%s\n%s", code, stdout, stderr)
	}
	stdout, stderr, code := harness.RunCmd(t, privately(t, exec.Command(harness.Binary(), "demo", "--tool-profile", "everything")))
	if code != 1 || strings.Contains(stdout, "Verified") || !strings.Contains(stderr, `"everything"`) {
		t.Errorf("exit code %d:\n%s\n%s", code, stdout, stderr)
	}
}
