package pluginhost_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/shirou/gopsutil/v4/process"

	"github.com/electron-stagewright/stagewright-go/e2e/harness"
	"github.com/electron-stagewright/stagewright-go/e2e/mcpclient"
)

// processesOf lists the live processes that were started from path.
func processesOf(t *testing.T, path string) (pids []int32) {
	t.Helper()
	all, err := process.Processes()
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range all {
		if args, _ := p.CmdlineSlice(); len(args) > 0 && args[0] == path {
			pids = append(pids, p.Pid)
		}
	}
	return pids
}

// startProbe starts a server with a probe, whose diary the witness reads.
func startProbe(t *testing.T, path string, flags ...string) (*harness.Server, *harness.Witness) {
	t.Helper()
	diary := harness.NewWitness(t)
	config, _ := json.Marshal(A{"diary": diary.Path})
	cmd := exec.Command(harness.Binary(), append(flags, "--plugin", path, "--plugin-config", "probe="+string(config))...)
	cmd.Env = append(os.Environ(), "CLOUD_CREDENTIAL=hunter2")
	return harness.StartCmd(t, cmd), diary
}

func TestAPluginIsKeptFromTheServersStreamsAndEnvironment(t *testing.T) {
	t.Parallel()
	s, diary := startProbe(t, probePath(t, "none"))
	s.OK("probe_do", A{"what": "look"}).Want("stdin", "").Has("env", `"PATH=`).Lacks("env", "hunter2")
	s.OK("probe_do", A{"what": "print"})
	s.OK("probe_do", A{"what": "measure", "with": strings.Repeat("x", 6<<20)}).Want("length", 6<<20)
	s.Close()
	diary.SawOnly("teardown")
	if log := s.Stderr(); !strings.Contains(log, "noise on stdout") || len(log) > 1<<20 {
		t.Errorf("the log should hold some of the noise, and holds %d bytes", len(log))
	}
}

func TestAPluginsFailuresCarryItsDeclaredCodes(t *testing.T) {
	t.Parallel()
	s, _ := startProbe(t, probePath(t, "none"))
	s.Fail("probe.BLOCKED", "probe_do", A{"what": "fail", "with": "BLOCKED"}).Want("http", 429).Want("retryable", true).Want("hint", "Lift the block.")
	s.Fail("NOT_RUNNING", "probe_do", A{"what": "fail", "with": "NOT_RUNNING"}).Want("http", 409)
	s.Fail("INTERNAL_ERROR", "probe_do", A{"what": "fail", "with": "INVENTED"}).Has("error", "INVENTED").Has("hint", "plugin probe")
	s.Fail("BAD_ARGUMENT", "probe_do", A{"wat": "fail"}).Has("error", "what")
	s.Fail("PLUGIN_CRASHED", "probe_do", A{"what": "panic"}).Has("error", "a bug in a call")
	s.OK("electron_plugins", nil).Want("plugins.0.restarts", 0)
}

func TestADeadPluginIsRestartedThreeTimesAMinute(t *testing.T) {
	t.Parallel()
	s, _ := startProbe(t, probePath(t, "unguarded"), "--plugin", probePath(t, "modest"))
	var pids []int
	for restarts := range 4 {
		s.OK("probe_do", A{"what": "greet"}).Want("greeting", "hello")
		pids = append(pids, s.OK("electron_plugins", nil).Want("plugins.1.restarts", restarts).Int("plugins.1.pid"))
		s.Fail("PLUGIN_CRASHED", "probe_do", A{"what": "exit"}).Has("error", "exit status 7").Want("retryable", true)
		s.OK("electron_plugins", nil).Want("plugins.1.pid", nil)
	}
	if slices.Contains(pids, 0) || len(slices.Compact(pids)) != 4 {
		t.Errorf("each life should have a pid of its own: %v", pids)
	}
	s.Fail("PLUGIN_CRASHED", "probe_do", A{"what": "greet"}).Has("error", "restarted 3 times")
	s.OK("modest_do", A{"what": "greet"})
}

func TestDeadlinesCancellationAndProgressCrossTheBoundary(t *testing.T) {
	t.Parallel()
	s, diary := startProbe(t, probePath(t, "none"))
	waiting := s.Send("tools/call", A{"name": "probe_do", "arguments": A{"what": "wait"}, "_meta": A{"progressToken": "p"}})
	harness.Eventually(t, "a progress notice", func() bool {
		return slices.ContainsFunc(s.Unasked(), func(m mcpclient.Message) bool { return strings.Contains(string(m.Params), "still waiting") })
	})
	waiting.Cancel()
	diary.SawOnly("waiting", "released")

	flooding := s.Send("tools/call", A{"name": "probe_do", "arguments": A{"what": "flood"}, "_meta": A{"progressToken": "f"}})
	diary.Saw("flooding")
	s.OK("electron_plugins", nil).Want("plugins.0.restarts", 0)
	flooding.Cancel()

	s, diary = startProbe(t, probePath(t, "unguarded"), "--operation-timeout-ms", "1500")
	spinning := s.Go("probe_do", A{"what": "spin"})
	s.Fail("OPERATION_TIMEOUT", "probe_do", A{"what": "wait"}).Want("details.timeout_ms", 1500)
	spinning.Reply().Fail("OPERATION_TIMEOUT")
	diary.Saw("spinning", "released")
	s.OK("electron_plugins", nil)
}

func TestAPluginEndsWithAKilledServer(t *testing.T) {
	t.Parallel()
	path := probePath(t, "none")
	s, diary := startProbe(t, path)
	s.Go("probe_do", A{"what": "spin"})
	diary.Saw("spinning")
	if len(processesOf(t, path)) != 1 {
		t.Fatal("the plugin is not a process of its own")
	}
	if err := s.Cmd.Process.Signal(syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
	harness.Eventually(t, "the plugin's end", func() bool { return len(processesOf(t, path)) == 0 })
	diary.Saw("teardown")
}
