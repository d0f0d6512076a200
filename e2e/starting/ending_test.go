package starting

import (
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"testing"

	"github.com/electron-stagewright/stagewright-go/e2e/harness"
)

func TestNothingOutlivesItsEnd(t *testing.T) {
	t.Parallel()
	for name, end := range map[string]func(*harness.Server){
		"stop": func(s *harness.Server) {
			// Longer than the harness waits: a veto must not be sat out.
			s.OK("electron_stop", A{"timeoutMs": 100_000}).Want("escalated", true)
		},
		"end of input": func(s *harness.Server) { s.Close() },
		"SIGTERM":      func(s *harness.Server) { s.Cmd.Process.Signal(syscall.SIGTERM) },
		"SIGKILL":      func(s *harness.Server) { s.Cmd.Process.Kill() },
	} {
		if runtime.GOOS == "windows" && name[:3] == "SIG" {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			// t.TempDir would be too long for the path of a socket.
			temp, err := os.MkdirTemp("", "end")
			if err != nil {
				t.Fatal(err)
			}
			defer os.RemoveAll(temp)
			cmd := exec.Command(harness.Binary(), "--headless")
			cmd.Env = append(os.Environ(), "TMPDIR="+temp, "TMP="+temp)
			s := harness.StartCmd(t, cmd)
			app := s.Launch("starting/stubborn.js")
			family, everything := numbers(t, app.After("pids ")), descendants(s.Cmd.Process.Pid)

			end(s)
			app.Saw("asked to quit")
			gone(t, family...)
			s.Close()
			gone(t, everything...)
			if left, _ := os.ReadDir(temp); len(left) > 0 {
				t.Errorf("left in the temporary folder: %v", left)
			}
		})
	}
}

func TestAPageThatRefusesToUnloadIsStopped(t *testing.T) {
	t.Parallel()
	s := harness.Start(t)
	app := s.Launch("starting/unsaved.js")
	s.OK("electron_click", A{"selector": "h1"})
	s.OK("electron_stop", A{"timeoutMs": 100_000}).Want("stopped", true)
	gone(t, numbers(t, app.After("pid "))...)
}

func TestAnAppThatSavesBeforeItQuitsIsWaitedFor(t *testing.T) {
	t.Parallel()
	s := harness.Start(t)
	app := s.Launch("starting/saving.js")
	s.OK("electron_stop", A{"timeoutMs": 50_000}).Want("escalated", false)
	app.SawOnly("saved")
}
