package starting

import (
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/electron-stagewright/stagewright-go/e2e/harness"
)

func freePort(t *testing.T) int {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}

func edit(t *testing.T, path, from, to string) {
	t.Helper()
	source, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	write(t, path, strings.Replace(string(source), from, to, 1))
}

func TestElectronViteIsFollowedThroughEdits(t *testing.T) {
	t.Parallel()
	project, _ := filepath.EvalSymlinks(t.TempDir())
	if err := os.CopyFS(project, os.DirFS(harness.Fixture("starting/vite"))); err != nil {
		t.Fatal(err)
	}
	symlink(t, filepath.Join(harness.Root(), "node_modules"), filepath.Join(project, "node_modules"))
	s := harness.Start(t)
	s.Fail("LAUNCH_FAILED", "electron_launch", A{"main": project}).Has("next_actions.0", `"script":"dev"`)
	app, reply := launch(t, s, A{"script": "dev", "cwd": project, "timeoutMs": 55_000, "env": A{"DEV_PORT": strconv.Itoa(freePort(t))}})
	id := reply.OK().Str("session_id")
	shows := func(text string) {
		t.Helper()
		s.OK("electron_expect_text", A{"selector": "h1", "equals": text, "timeoutMs": 30_000}).Want("session_id", id)
	}
	shows("page first")
	first := numbers(t, app.After("main first "))
	s.OK("electron_console_logs", A{"source": "main"}).Has("", "dev server running")

	edit(t, filepath.Join(project, "src/renderer/page.js"), "page first", "page second")
	shows("page second")

	main := filepath.Join(project, "src/main/index.js")
	edit(t, main, "main first", "main second")
	app.After("main second ")
	gone(t, first...)
	shows("page second")

	everything := descendants(s.Cmd.Process.Pid)
	var devServer []int
	for _, pid := range everything {
		if alive(pid) && listening(t, pid) != nil {
			devServer = append(devServer, pid)
		}
	}
	if len(devServer) != 1 {
		t.Fatalf("only the dev server should listen, not %v", devServer)
	}
	s.OK("electron_stop", nil).Want("escalated", false)
	if alive(devServer[0]) {
		t.Error("the dev server outlived the session")
	}
}

func TestAPlainElectronScript(t *testing.T) {
	t.Parallel()
	s := harness.Start(t)
	project := harness.Fixture("starting/folder")
	s.Fail("LAUNCH_FAILED", "electron_launch", A{"script": "broken", "cwd": project}).
		Want("details.exit_code", 1).Has("details.stderr", "missing.js")

	app, reply := launch(t, s, A{"script": "start", "cwd": project, "args": []string{"$(echo no) & b.txt"}, "env": A{"COUNT_RUNS": "1"}})
	reply.OK().Want("transport", "pipe")
	app.Saw(`argv ["$(echo no) & b.txt"]`, "run 1")

	s.OK("electron_restart", nil).Want("session_id", reply.Str("session_id"))
	app.Saw("run 2")
	app.Forget()
	s.OK("electron_click", button("Relaunch"))
	app.Saw("run 3", "loaded")

	s.OK("electron_click", button("Exit"))
	harness.Eventually(t, "the session reports the exit", func() bool {
		return s.Call("electron_snapshot", nil).Int("details.exit_code") == 7
	})
}
