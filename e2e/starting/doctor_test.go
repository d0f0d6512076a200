package starting

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/electron-stagewright/stagewright-go/e2e/harness"
)

func TestDoctorPassesAMachineThatLaunches(t *testing.T) {
	t.Parallel()
	root := t.TempDir()
	modules := filepath.Join(root, "node_modules", "electron")
	s := harness.Start(t, "--app-root", root)
	version := s.OK("electron_doctor", nil).Want("doctor_ok", true).Want("checks.0.id", "electron").Str("runtime.server.electron")
	write(t, filepath.Join(modules, "package.json"), `{"version":"`+version+`"}`)
	bareElectronIn(t, symlink(t, root, filepath.Join(modules, "dist")))
	project := func() harness.Reply {
		t.Helper()
		checks := s.OK("electron_doctor", nil).List("checks")
		return checks[len(checks)-1].Want("id", "project_runtime")
	}

	write(t, filepath.Join(root, "package.json"), `{"devDependencies":{"electron":"^`+version+`"}}`)
	project().Want("status", "pass")
	write(t, filepath.Join(root, "node_modules/db/build/Release/db.node"), "\x00node_register_module_v64\x00")
	project().Want("status", "warn").Has("message", "db.node").Has("hint", "rebuild")
	write(t, filepath.Join(root, "package.json"), `{"devDependencies":{"electron":"^12.0.0"}}`)
	project().Want("status", "warn").Has("message", "^12.0.0")
}

func TestDoctorSaysHowToFixEachFailure(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	file := write(t, filepath.Join(dir, "file"), "")
	run := func(args ...string) string {
		cmd := exec.Command(harness.Binary(), append(args, "--app-root", file, "--screenshot-dir", file, "--plugin", "nonesuch", "--headless")...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "ELECTRON_OVERRIDE_DIST_PATH=", "PATH="+dir)
		out, log, code := harness.RunCmd(t, cmd)
		if code != 1 {
			t.Errorf("exit code %d: %s", code, log)
		}
		return out
	}
	var report struct {
		OK     bool
		Checks []struct{ ID, Status, Hint string }
	}
	if err := json.Unmarshal([]byte(run("doctor", "--json")), &report); err != nil || report.OK {
		t.Fatalf("ok is %v: %v", report.OK, err)
	}
	var failed []string
	for _, check := range report.Checks {
		if check.Status == "fail" && check.Hint != "" {
			failed = append(failed, check.ID)
		}
	}
	want := "electron display app_root screenshot_dir server_config"
	if runtime.GOOS != "linux" {
		want = strings.Replace(want, "display ", "", 1)
	}
	if got := strings.Join(failed, " "); got != want {
		t.Errorf("failures with a hint: %s, want %s", got, want)
	}
	if text := run("doctor"); !strings.HasPrefix(text, "[fail] electron: ") || !strings.Contains(text, " Hint: Run npm install") {
		t.Errorf("the report reads:\n%s", text)
	}
}
