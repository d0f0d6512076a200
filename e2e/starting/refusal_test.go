package starting

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/electron-stagewright/stagewright-go/e2e/harness"
)

func TestBadLaunchesAreRefusedInOrder(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	cmd := exec.Command(harness.Binary())
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "ELECTRON_OVERRIDE_DIST_PATH=")
	s := harness.StartCmd(t, cmd)
	main, missing := write(t, filepath.Join(dir, "main.js"), ""), filepath.Join(dir, "missing.js")
	refuse := func(code string, args A) harness.Reply { t.Helper(); return s.Fail(code, "electron_launch", args) }

	refuse("BAD_ARGUMENT", nil)
	refuse("BAD_ARGUMENT", A{"main": "relative.js", "runtime": "project"}).Has("error", "--app-root")
	refuse("BAD_ARGUMENT", A{"main": "relative.js", "credentialStore": "system"})
	refuse("BAD_ARGUMENT", A{"executablePath": missing, "instrumentNative": true})
	refuse("BAD_ARGUMENT", A{"main": main, "script": "dev"})
	refuse("BAD_ARGUMENT", A{"script": "dev"}).Has("error", "cwd")
	refuse("BAD_ARGUMENT", A{"main": "relative.js", "env": A{"node_options": "x", "LD_PRELOAD": "x", "LANG": "C"}}).
		Want("details.denied_env_keys", []string{"LD_PRELOAD", "node_options"})
	refuse("ABSOLUTE_PATH_REQUIRED", A{"main": "relative.js"}).Want("details.main", "relative.js")
	refuse("ABSOLUTE_PATH_REQUIRED", A{"main": main, "profile": "frsh"}).Has("error", "fresh")
	refuse("FILE_NOT_FOUND", A{"main": missing}).Want("details.main", missing)
	refuse("FILE_NOT_FOUND", A{"executablePath": missing}).Want("details.executablePath", missing)
	refuse("FILE_NOT_FOUND", A{"main": main, "cwd": missing})
	refuse("FILE_NOT_FOUND", A{"main": dir}).Has("error", "package.json")
	write(t, filepath.Join(dir, "package.json"), "\uFEFF{\r\n\"scripts\": {\"start\": \"electron .\"}}\r\n")
	refuse("BAD_ARGUMENT", A{"script": "dev", "cwd": dir}).Want("details.available", []string{"start"})
	refuse("TRANSPORT_UNSUPPORTED", A{"main": main}).Has("next_actions", "npm install")
	write(t, filepath.Join(dir, "node_modules", "electron", "package.json"), "{}")
	refuse("TRANSPORT_UNSUPPORTED", A{"main": main}).Has("error", "not downloaded").Has("next_actions", "install.js")
}

func TestAppRootHoldsAndGivesItsOwnElectron(t *testing.T) {
	t.Parallel()
	root, outside := t.TempDir(), t.TempDir()
	pictures := filepath.Join(t.TempDir(), "new")
	s := harness.Start(t, "--app-root", root, "--screenshot-dir", pictures)
	main := write(t, filepath.Join(root, "main.js"), "require(process.env.REAL)")
	stray := write(t, filepath.Join(outside, "stray.js"), "require('fs').writeFileSync(process.env.WITNESS, 'ran\\n')")
	door := symlink(t, outside, filepath.Join(root, "door"))
	write(t, filepath.Join(outside, "package.json"), `{"scripts":{"dev":"node stray.js"}}`)
	write(t, filepath.Join(root, "package.json"), `{"scripts":{"dev":"electron ."}}`)

	modules := filepath.Join(root, "node_modules", "electron")
	write(t, filepath.Join(modules, "package.json"), "{}")
	dist := symlink(t, os.Getenv("ELECTRON_OVERRIDE_DIST_PATH"), filepath.Join(modules, "dist"))
	refused := []A{
		{"main": stray}, {"main": filepath.Join(door, "stray.js")},
		{"main": strings.Join([]string{root, "..", filepath.Base(outside), "stray.js"}, string(filepath.Separator))},
		{"main": main, "cwd": door}, {"main": main, "profile": filepath.Join(door, "new")},
		{"main": main, "executablePath": harness.Electron(t)}, {"main": main, "runtime": "project"},
		{"script": "dev", "cwd": door}, {"script": "dev", "env": A{"npm_config_script_shell": stray}},
		{"main": main, "env": A{"NODE_PATH": outside}}, {"main": main, "env": A{"SSLKEYLOGFILE": stray}}, {"main": main, "profile": "app"},
		{"script": "dev", "env": A{"YARN_YARN_PATH": stray}},
	}
	for _, arg := range []string{
		"-r", "--require=" + stray, "--inspect=0", "-inspect-brk=0", "--renderer-cmd-prefix=x", "--UTILITY-CMD-PREFIX=x",
		"--gpu-launcher=x", "--browser-subprocess-path=x", " --js-flags=x", "--user-data-dir=" + outside, "--user-data-dir=..",
		"--log-file=" + stray, "--log-net-log=" + stray,
	} {
		refused = append(refused, A{"main": main, "args": []string{arg}})
	}
	check := func(args A) {
		t.Helper()
		app, reply := launch(t, s, args)
		reply.Fail("BAD_ARGUMENT")
		app.SawOnly()
	}
	for _, args := range refused {
		check(args)
	}
	s.Fail("BAD_ARGUMENT", "electron_launch", A{"main": stray}).Want("details", A{"app_root": root, "main": stray})

	// An Electron that really lies inside the root is allowed, but not for an app outside.
	executable := bareElectronIn(t, dist)
	check(A{"executablePath": executable, "args": []string{stray}})
	app, reply := launch(t, s, A{"main": main, "runtime": "project", "env": A{"REAL": harness.Fixture(notes)}})
	reply.OK().Want("runtime_source", "project")
	app.Saw("loaded")

	s.Fail("BAD_ARGUMENT", "electron_screenshot", A{"path": filepath.Join(door, "a.png")}).Want("details.app_root", root)
	s.Fail("BAD_ARGUMENT", "electron_screenshot", A{"dir": outside})
	s.OK("electron_screenshot", A{"path": filepath.Join(pictures, "a.png")})
	s.OK("electron_screenshot", A{"dir": root})
}

// bareElectronIn replaces the link dist with a folder that holds an Electron without an app.
func bareElectronIn(t *testing.T, dist string) string {
	t.Helper()
	if err := os.Remove(dist); err != nil {
		t.Fatal(err)
	}
	out, log, code := harness.RunCmd(t, exec.Command("node", harness.Fixture("package.js"), harness.Electron(t), "", dist))
	if code != 0 {
		t.Fatal(log)
	}
	return strings.TrimSpace(out)
}

// The messages are those that the loader and Chromium print; a working machine cannot be made to print them.
func TestAnAbortIsExplained(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("these aborts happen only on Linux")
	}
	t.Parallel()
	s := harness.Start(t)
	abort := func(message, end string) harness.Reply {
		t.Helper()
		return s.Fail("LAUNCH_FAILED", "electron_launch", A{"executablePath": shellScript(t, "echo '"+message+"' >&2; "+end)})
	}
	abort("notes: error while loading shared libraries: libnss3.so: cannot open shared object file", "exit 127").
		Has("error", "libnss3.so").Has("next_actions", "apt-get").Want("details.exit_code", 127)
	abort("The SUID sandbox helper binary was found, but is not configured correctly.", "kill -TRAP $$").
		Has("error", "sandbox").Has("next_actions", "4755").Want("details.signal", "SIGTRAP")
	s.Fail("LAUNCH_FAILED", "electron_launch", A{"executablePath": harness.Fixture(notes)}).Has("error", "permission denied")
}

func TestOnlyTheNamedAppOnLoopbackIsReached(t *testing.T) {
	t.Parallel()
	s := harness.Start(t)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	address := listener.Addr().String()
	port := listener.Addr().(*net.TCPAddr).Port

	s.Fail("BAD_ARGUMENT", "electron_attach", nil)
	s.Fail("BAD_ARGUMENT", "electron_attach", A{"cdpUrl": "file://" + address})
	// This address is not loopback, yet would lead to the test's own listener.
	s.Fail("BAD_ARGUMENT", "electron_attach", A{"cdpUrl": "ws://localhost@" + strings.Replace(address, "127.0.0.1", "0.0.0.0", 1)}).Has("error", "loopback")
	s.Fail("BAD_ARGUMENT", "electron_attach", A{"port": port, "pid": os.Getpid()}).Has("error", "not Electron")
	s.Fail("INJECT_FAILED", "electron_inject", A{"pid": os.Getpid()}).Has("error", "not Electron")

	// The first connection to arrive is this one, so none of the above made any.
	first, err := net.Dial("tcp", address)
	if err != nil {
		t.Fatal(err)
	}
	defer first.Close()
	if accepted, err := listener.Accept(); err != nil || accepted.RemoteAddr().String() != first.LocalAddr().String() {
		t.Errorf("a refused call contacted the port (%v)", err)
	}
	s.Fail("CDP_TIMEOUT", "electron_attach", A{"port": port, "timeoutMs": 50})
	listener.Close()
	s.Fail("CDP_DISCONNECTED", "electron_attach", A{"port": port})
}
