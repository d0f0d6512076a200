package pluginhost_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/electron-stagewright/stagewright-go/e2e/harness"
)

// reach is the arguments of probe_app for a request with the fixture's script.
func reach(t *testing.T, what, world, fn string, args any) A {
	t.Helper()
	script, err := os.ReadFile(harness.Fixture("pluginhost/script.js"))
	if err != nil {
		t.Fatal(err)
	}
	return A{"what": what, "world": world, "script": string(script), "fn": fn, "args": args}
}

// ask has the page say what greet() gives there and in the main process.
func ask(s *harness.Server, app *harness.Witness, want string) {
	app.Forget()
	s.OK("electron_click", A{"selector": "#ask"})
	app.SawOnly(want)
}

func TestScriptsRunWhereTheyAreAimed(t *testing.T) {
	t.Parallel()
	s, _ := startProbe(t, probePath(t, "unguarded"), "--allow-eval")
	s.Fail("NOT_RUNNING", "probe_app", A{"what": "session"})
	app := s.Launch("pluginhost/app.js")
	app.Saw("born frame plain")
	s.OK("probe_app", A{"what": "session"}).Want("result.id", app.ID).Want("result.selected.kind", "window").Want("_meta.session_id", app.ID)
	if size := s.OK("probe_app", A{"what": "screenshot"}); size.Int("result.0") < 100 {
		t.Errorf("the screenshot's size is %v", size.Get("result"))
	}

	const data = `"); saw('injected'); ("` + "\u2028`${1}`"
	s.OK("probe_app", reach(t, "run", "main", "where", data)).Want("result", A{"echo": data, "seesPage": true, "node": "function"})
	s.OK("probe_app", reach(t, "run", "page", "where", data)).Want("result", A{"echo": data, "title": "first", "seesPage": true, "node": "undefined"})
	inFrame := reach(t, "run", "isolated", "where", 1)
	inFrame["surface"] = s.OK("probe_app", A{"what": "surfaces"}).Want("result.1.kind", "frame").Str("result.1.id")
	s.OK("probe_app", inFrame).Want("result.title", "frame").Want("result.seesPage", false)
	inFrame["surface"] = "first"
	s.Fail("SURFACE_NOT_FOUND", "probe_app", inFrame)

	for _, world := range []string{"main", "page"} {
		s.Fail("EVAL_RUNTIME_ERROR", "probe_app", reach(t, "run", world, "fail", nil)).Want("details", A{"name": "TypeError", "message": "on purpose", "code": "MINE"})
		s.Fail("EVAL_RUNTIME_ERROR", "probe_app", reach(t, "run", world, "absent", nil)).Has("error", "exports no function absent")
		s.Fail("EVAL_RUNTIME_ERROR", "probe_app", reach(t, "install", world, "", "refuse")).Has("error", "not today")
	}
	s.Fail("CAPABILITY_DENIED", "probe_app", A{"what": "request", "fn": "storage.cookies"})

	app.Forget()
	s.Fail("SURFACE_CLOSED", "probe_app", reach(t, "run", "page", "leave", nil))
	app.SawOnly("born first plain", "born frame plain")

	spinning := s.Go("probe_app", reach(t, "run", "page", "spin", nil))
	app.Saw("spinning")
	s.Fail("APP_UNRESPONSIVE", "probe_app", reach(t, "install", "page", "", "late")).Want("details.process", "renderer")
	spinning.Reply().Fail("APP_UNRESPONSIVE")
}

func TestAScriptThatADocumentKeepsStillRunsAfresh(t *testing.T) {
	t.Parallel()
	s, _ := startProbe(t, probePath(t, "unguarded"), "--allow-eval")
	app := s.Launch("pluginhost/app.js")
	app.Saw("born first plain")
	const counter = `let own = 0; exports.count = () => [++own, globalThis.runs = (globalThis.runs ?? 0) + eval("1")];`
	run := func(world, script string) A { return A{"what": "run", "world": world, "script": script, "fn": "count"} }
	tooLongToKeep := counter + strings.Repeat(" ", 64<<10)
	for range 2 {
		for _, world := range []string{"page", "isolated"} {
			for i, script := range []string{counter, counter, tooLongToKeep, counter} {
				s.OK("probe_app", run(world, script)).Want("result", []int{1, i + 1})
			}
			s.OK("probe_app", run(world, `exports.count = () => "another"`)).Want("result", "another")
			s.Fail("EVAL_SYNTAX_ERROR", "probe_app", run(world, "exports.count = ("))
		}
		app.Forget()
		s.Fail("SURFACE_CLOSED", "probe_app", reach(t, "run", "page", "leave", nil))
		app.Saw("born first plain")
	}
}

func TestHooksLastAcrossDocumentsAndLeaveWithThePlugin(t *testing.T) {
	t.Parallel()
	s, diary := startProbe(t, probePath(t, "unguarded"), "--allow-eval")
	s.OK("probe_do", A{"what": "unwatch"})
	app := s.Launch("pluginhost/app.js")
	app.Saw("born frame plain")
	s.OK("probe_app", reach(t, "install", "main", "", "hooked"))
	s.OK("probe_app", reach(t, "install", "page", "", "hooked"))
	ask(s, app.Witness, "page hooked main hooked")
	s.OK("probe_app", reach(t, "call", "page", "count", nil)).Want("result", 1)
	s.OK("probe_app", reach(t, "broadcast", "page", "count", nil)).Want("result", []int{2, 1})
	s.OK("probe_app", reach(t, "call", "main", "count", nil)).Want("result", 1)
	heard := s.OK("probe_heard", nil).Want("heard.0.data", "main").Want("heard.3", nil)
	if heard.Str("heard.1.surfaceId") == heard.Str("heard.2.surfaceId") {
		t.Errorf("the page's and the frame's events have one surface: %s", heard.Text())
	}

	s.OK("probe_app", reach(t, "update", "page", "", "updated"))
	s.OK("electron_click", A{"selector": "#open"})
	app.Saw("born second updated")
	harness.Eventually(t, "the new window's event", func() bool { return strings.Contains(s.OK("probe_heard", nil).Text(), "installed") })
	s.OK("electron_window", A{"action": "reload"})
	app.Saw("born first updated", "born frame updated")

	// An app that floods the plugin with events delays nothing else, and every event is accounted for.
	s.OK("probe_app", reach(t, "call", "main", "flood", 2500))
	ask(s, app.Witness, "page updated main hooked")
	dropped := s.OK("probe_app", reach(t, "flush", "main", "", nil)).Int("result")
	s.OK("probe_do", A{"what": "count"}).Want("events", 2500-dropped)

	s.OK("probe_app", reach(t, "remove", "page", "", nil))
	ask(s, app.Witness, "page plain main hooked")
	s.OK("probe_app", reach(t, "install", "page", "", "again"))
	s.Fail("PLUGIN_CRASHED", "probe_do", A{"what": "exit"})
	s.OK("probe_do", A{"what": "greet"})
	ask(s, app.Witness, "page plain main plain")
	s.OK("electron_window", A{"action": "reload"})
	app.Saw("born first plain")

	s.OK("electron_restart", nil)
	s.Close()
	diary.SawOnly("session restart", "session server_close", "teardown")
}

func TestHooksLeaveAnAppThatIsLetGo(t *testing.T) {
	t.Parallel()
	app := harness.ByHand(t, harness.Electron(t), "--remote-debugging-port=0", harness.Fixture("pluginhost/app.js"))
	app.Saw("born frame plain")
	s, diary := startProbe(t, probePath(t, "unguarded"), "--allow-eval")
	s.OK("electron_attach", A{"port": app.Port(), "pid": app.PID})
	s.OK("probe_app", reach(t, "install", "main", "", "hooked"))
	s.OK("probe_app", reach(t, "install", "page", "", "hooked"))
	ask(s, app.Witness, "page hooked main hooked")
	s.OK("electron_detach", nil)
	diary.SawOnly("session detach")

	s.OK("electron_attach", A{"port": app.Port()})
	ask(s, app.Witness, "page plain main plain")
	// Every grant is there but the transport. These two are the only capabilities that a session can lack.
	for _, what := range []string{"run", "install"} {
		s.Fail("TRANSPORT_UNSUPPORTED", "probe_app", reach(t, what, "main", "where", nil)).Want("details.capability", "supportsMainEval")
	}
	for _, request := range []string{"menu", "menuItem", "menuClick", "trays", "trayEmit", "notifications", "clipboard"} {
		s.Fail("TRANSPORT_UNSUPPORTED", "probe_app", A{"what": "request", "fn": "native." + request}).Want("details.capability", "canAccessNativeUI")
	}
}

func TestTheExamplePluginWorksWithItsGrantAndNotWithout(t *testing.T) {
	t.Parallel()
	perf := filepath.Join(t.TempDir(), "perf")
	build := exec.Command("go", "build", "-trimpath", "-o", perf, "./perf")
	build.Dir, build.Env = filepath.Join(harness.Root(), "examples"), append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}

	s := harness.Start(t, "--plugin", perf, "--allow-eval=renderer")
	s.Launch("pluginhost/app.js")
	s.Fail("CAPABILITY_DENIED", "perf_processes", nil).Has("next_actions", "--allow-eval=main")
	s.OK("perf_watch", nil)
	s.OK("electron_click", A{"selector": "#block"})
	harness.Eventually(t, "the long task", func() bool { return s.OK("perf_long_tasks", nil).Int("longest.0.duration_ms") >= 190 })

	s = harness.Start(t, "--plugin", perf, "--allow-eval=main")
	s.Launch("pluginhost/app.js")
	s.Fail("CAPABILITY_DENIED", "perf_watch", nil)
	list := s.OK("perf_processes", A{"sampleMs": 10}).Want("processes.0.type", "Browser").Has("processes", `"pages":["first"]`)
	if list.Num("processes.0.memory_mb") < 10 || list.Int("processes.0.pid") == 0 {
		t.Errorf("no figures in %s", list.Text())
	}
}

// Chromium revives the isolated worlds of a page's earlier documents, under the same name.
func TestAReloadedDocumentHasOneIsolatedWorld(t *testing.T) {
	t.Parallel()
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<p>Served") }))
	t.Cleanup(site.Close)
	s, _ := startProbe(t, probePath(t, "unguarded"), "--allow-eval")
	s.OK("probe_do", A{"what": "unwatch"})
	s.Launch("pluginhost/app.js").Saw("born frame plain")
	const load = `exports.load = (url) => require("electron").BrowserWindow.getAllWindows()[0].loadURL(url)`
	s.OK("probe_app", A{"what": "run", "world": "main", "script": load, "fn": "load", "args": site.URL})
	const script = `exports.install = (hook) => { exports.early = document.documentElement === null; hook.emit("installed") }
		exports.wasEarly = () => exports.early`
	hook := func(what string) A { return A{"what": what, "world": "isolated", "script": script, "fn": "wasEarly"} }
	s.OK("probe_app", hook("install"))
	for range 3 {
		s.OK("probe_app", hook("flush"))
		s.OK("probe_heard", nil).Want("heard.0.name", "installed").Want("heard.1", nil)
		s.OK("electron_window", A{"action": "reload"})
		s.OK("probe_app", hook("call")).Want("result", true)
	}
}
