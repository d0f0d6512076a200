package starting

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/electron-stagewright/stagewright-go/e2e/harness"
)

func TestALaunchedAppStartsAsItWouldByHand(t *testing.T) {
	t.Parallel()
	cmd := exec.Command(harness.Binary(), "--headless")
	cmd.Env = append(os.Environ(), "ELECTRON_RUN_AS_NODE=1", "DISPLAY=not-a-display")
	s := harness.StartCmd(t, cmd)
	dir, _ := filepath.EvalSymlinks(t.TempDir())
	main := write(t, filepath.Join(dir, "Mes notes é", "main.js"), "require("+strconv.Quote(harness.Fixture(notes))+")")

	s.Fail("LAUNCH_TIMEOUT", "electron_launch", A{"main": main, "timeoutMs": 1}) // On Linux, before there is a display.
	app, reply := launch(t, s, A{"main": main, "cwd": dir, "args": []string{"a b.txt", "--verbose"}})
	reply.OK().Want("transport", "pipe").Want("launch_mode", "development").Want("runtime_source", "default").
		Want("profile", A{"mode": "isolated", "dir": app.After("userData ")})
	app.Saw(`argv ["a b.txt","--verbose"]`, "cwd "+dir)
	pid := numbers(t, app.After("pid "))[0]
	if ports := listening(t, pid); ports != nil {
		t.Errorf("the app listens on %v", ports)
	}
	if display := app.After("display "); runtime.GOOS == "linux" && !strings.HasPrefix(display, ":") {
		t.Errorf("under --headless the display is %q", display)
	}

	app.Forget()
	s.OK("electron_click", button("Relaunch"))
	app.Saw(`argv ["a b.txt","--verbose","--again"]`, "loaded")
	gone(t, pid)
	s.OK("electron_click", button("Save")).Want("session_id", reply.Str("session_id"))
	app.Saw("saved")

	s.OK("electron_stop", nil).Want("escalated", false)
	app.Saw("quit")
	gone(t, numbers(t, app.After("pid "))...)
}

func TestProfiles(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	cmd := exec.Command(harness.Binary())
	cmd.Env = append(os.Environ(), "XDG_CONFIG_HOME="+home)
	s := harness.StartCmd(t, cmd)
	start := func(profile, run string, more ...A) *harness.App {
		t.Helper()
		app := s.Launch("starting/folder", append(more, A{"profile": profile, "allowMultiple": true, "env": A{"COUNT_RUNS": "1"}})...)
		app.Saw("run " + run)
		app.Launched.Want("profile.dir", app.After("userData "))
		return app
	}
	stop := func(app *harness.App) { s.OK("electron_stop", A{"sessionId": app.ID}) }

	first := start("isolated", "1")
	beside := start("isolated", "1")
	if first.After("userData ") == beside.After("userData ") {
		t.Error("two live sessions share a folder")
	}
	stop(beside)
	stop(first)
	stop(start("isolated", "2"))

	// These only look like the switch, and must not cost the app its private folder.
	fresh := start("fresh", "1", A{"args": []string{"--user_data_dir=mine", "--", "--user-data-dir=mine"}})
	fresh.Launched.Want("profile.mode", "fresh")
	if dir := fresh.After("userData "); filepath.Base(dir) != "userData" {
		t.Errorf("the app keeps its data in %s", dir)
	}
	s.OK("electron_restart", nil)
	fresh.Saw("run 2")
	stop(fresh)
	if _, err := os.Stat(fresh.After("userData ")); err == nil {
		t.Error("a fresh profile outlived its session")
	}

	own := filepath.Join(t.TempDir(), "own")
	given := start("fresh", "1", A{"args": []string{"--user-data-dir=" + own}})
	given.Saw("userData " + own)
	given.Launched.Want("profile.mode", "custom")
	stop(given)

	chosen := filepath.Join(t.TempDir(), "chosen")
	holder := start(chosen, "1", A{"env": A{"SINGLE": "1"}})
	holder.Saw("userData " + chosen)
	_, second := launch(t, s, A{"main": harness.Fixture(notes), "profile": chosen, "allowMultiple": true, "env": A{"SINGLE": "1"}})
	second.Fail("SINGLE_INSTANCE_LOCK")
	stop(holder)

	if runtime.GOOS == "linux" { // Elsewhere the real profile cannot be moved out of harm's way.
		if left, _ := filepath.Glob(filepath.Join(home, "*notes*")); left != nil {
			t.Errorf("the real profile was touched: %v", left)
		}
		start("app", "1").Saw("userData " + filepath.Join(home, "folder-notes"))
	}
}

func TestAFailedStartSaysWhy(t *testing.T) {
	t.Parallel()
	s := harness.Start(t)
	// The deadline is past the harness's patience, so a failure that is only found by waiting fails the test.
	fail := func(way, code string, timeoutMs int) harness.Reply {
		t.Helper()
		app, reply := launch(t, s, A{"main": harness.Fixture("starting/failing.js"), "args": []string{way}, "timeoutMs": timeoutMs})
		reply.Fail(code)
		if len(app.Lines()) > 0 {
			gone(t, numbers(t, app.After("pid "))...)
		}
		return reply
	}
	const never = 100_000
	fail("load", "LAUNCH_FAILED", never).Has("error", "RangeError", "newer version").Has("details.stack", "failing.js:")
	fail("ready", "LAUNCH_FAILED", never).Has("error", "SyntaxError").Has("details.stack", "failing.js:")
	fail("exit", "LAUNCH_FAILED", never).Want("details.exit_code", 3).Has("details.stderr", "no licence key")
	fail("box", "LAUNCH_FAILED", never).Has("error", "it is locked")
	fail("page", "LAUNCH_FAILED", never).Want("details.net_error", "ERR_FILE_NOT_FOUND").Has("details.url", "not-built.html")
	fail("windowless", "LAUNCH_TIMEOUT", 500).Has("error", "no window")
	s.Fail("LAUNCH_FAILED", "electron_launch", A{"main": harness.Fixture("starting/deadlock.mjs"), "timeoutMs": never}).
		Has("error", "whenReady", "deadlock.mjs:4")

	for way, heading := range map[string]string{"stumble": "Late", "fallback": "Offline"} {
		s.Launch("starting/failing.js", A{"args": []string{way}})
		s.OK("electron_expect_text", A{"selector": "h1", "equals": heading})
		s.OK("electron_stop", nil)
	}
}

func TestAPackagedAppHasItsMainProcessDriven(t *testing.T) {
	t.Parallel()
	s := harness.Start(t)
	executable := harness.Packaged(t, notes)
	app, reply := launch(t, s, A{"executablePath": executable, "args": []string{"a.txt"}})
	reply.OK().Want("launch_mode", "packaged").Want("runtime_source", "explicit").Want("capabilities.supportsMainEval", true)
	app.Saw("packaged true", `argv ["a.txt"]`, "traces []", "state hooked=false inspector=false")
	if ports := listening(t, numbers(t, app.After("pid "))[0]); ports != nil {
		t.Errorf("the app listens on %v", ports)
	}
	s.OK("electron_click", button("Discard"))
	s.OK("electron_dialog_answer", A{"button": "Yes"})
	app.Saw("answer 1")
	s.OK("electron_console_logs", A{"source": "main"}).Has("", "notes is starting").Lacks("", "Debugger")

	app.Forget()
	s.OK("electron_click", button("Relaunch"))
	app.Saw(`argv ["a.txt","--again"]`, "loaded")
	s.OK("electron_click", button("Save"))
	app.Saw("saved")
	s.OK("electron_stop", nil).Want("escalated", false)

	s.Fail("BAD_ARGUMENT", "electron_launch", A{"executablePath": executable, "main": harness.Fixture(notes)}).Has("error", "packaged")
	s.Fail("BAD_ARGUMENT", "electron_launch", A{"executablePath": executable, "args": []string{"--remote-debugging-port=0"}}).
		Want("details.managed_switch", "--remote-debugging-port")

	app, reply = launch(t, s, A{"executablePath": harness.Packaged(t, "starting/notes.mjs")})
	reply.OK()
	s.OK("electron_click", button("Ask"))
	s.OK("electron_dialog_answer", A{"button": "Yes"})
	app.Saw("answer 1", "worker ran")
	s.OK("electron_stop", nil)

	_, reply = launch(t, s, A{"executablePath": harness.Packaged(t, "starting/failing.js"), "args": []string{"load"}})
	reply.Fail("LAUNCH_FAILED").Has("error", "RangeError")
}

func TestWithTheInspectFuseOffOnlyRenderersAreReached(t *testing.T) {
	t.Parallel()
	const fuse = "EnableNodeCliInspectArguments"
	s := harness.Start(t)
	executable := harness.Packaged(t, notes, fuse)
	ways := []string{executable}
	if runtime.GOOS != "windows" { // A wrapper hides the fuses, as an AppImage does.
		ways = append(ways, shellScript(t, "exec '"+executable+`' "$@"`))
	}
	for _, way := range ways {
		app, reply := launch(t, s, A{"executablePath": way})
		reply.OK().Want("capabilities.supportsMainEval", false).Has("", fuse)
		s.OK("electron_click", button("Save"))
		s.Fail("TRANSPORT_UNSUPPORTED", "electron_menu", nil).Has("", fuse)
		s.OK("electron_stop", nil).Want("escalated", false)
		app.Saw("saved", "quit")
	}

	if runtime.GOOS == "linux" { // Elsewhere Electron shows the exception only in a box.
		_, reply := launch(t, s, A{"executablePath": executable, "env": A{"BROKEN": "1"}, "timeoutMs": 100_000})
		reply.Fail("LAUNCH_FAILED").Has("error", "the notes are broken")
	}

	running := harness.ByHand(t, executable, "--remote-debugging-port=0")
	running.Saw("loaded")
	s.Fail("INJECT_FAILED", "electron_inject", A{"pid": running.PID}).Has("error", fuse)
	s.OK("electron_attach", A{"port": running.Port(), "pid": running.PID}).Want("capabilities.supportsMainEval", false)
	s.OK("electron_click", button("Save"))
	running.Saw("saved")
	s.OK("electron_force_kill", nil)
	gone(t, running.PID)

	resources := "resources"
	if runtime.GOOS == "darwin" {
		resources = "../Resources"
	}
	if err := os.RemoveAll(filepath.Join(filepath.Dir(executable), resources, "app")); err != nil {
		t.Fatal(err)
	}
	s.Fail("FUSES_BLOCK_LAUNCH", "electron_launch", A{"executablePath": executable, "main": harness.Fixture(notes)}).
		Want("details.fuses.node_cli_inspect_arguments", "disabled")
}

// shellScript has another process write the file: one that this process held open while it forked could not be run.
func shellScript(t *testing.T, body string) string {
	t.Helper()
	source := write(t, filepath.Join(t.TempDir(), "source"), "#!/bin/sh\n"+body+"\n")
	if err := exec.Command("cp", source, source+".sh").Run(); err != nil {
		t.Fatal(err)
	}
	return source + ".sh"
}
