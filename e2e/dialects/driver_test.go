// Package dialects_test calls every tool of both dialects on a real app.
package dialects_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/electron-stagewright/stagewright-go/e2e/harness"
)

// user is a server whose test must call each of its tools.
type user struct {
	*Server
	t      *testing.T
	called []string
}

func (u *user) Call(tool string, args A) Reply {
	u.t.Helper()
	u.called = append(u.called, tool)
	return u.Server.Call(tool, args)
}

func (u *user) OK(tool string, args A) Reply {
	u.t.Helper()
	return u.Call(tool, args).OK()
}

func (u *user) calledAll(want int) {
	u.t.Helper()
	tools, _, err := u.Tools(u.t.Context())
	if err != nil || len(tools) != want {
		u.t.Errorf("%d tools are listed, want %d: %v", len(tools), want, err)
	}
	for _, tool := range tools {
		if !slices.Contains(u.called, tool) {
			u.t.Errorf("%s was never called", tool)
		}
	}
}

func write(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestElectronDriver(t *testing.T) {
	Electron(t)
	u, app, dir := &user{Server: Start(t, "--dialect", "electron-driver", "--allow-eval"), t: t}, NewWitness(t), t.TempDir()
	on := func(selector string) A { return A{"selector": selector} }
	upload, older := write(t, filepath.Join(dir, "list.txt"), "oats"), write(t, filepath.Join(dir, "shot-001.png"), "not ours")

	u.Call("info", nil).Fail("NOT_RUNNING")
	u.Call("electron_click", nil).Fail("UNKNOWN_TOOL")
	start := A{"main": Fixture("dialects/main.js"), "cwd": dir, "screenshotsDir": dir, "env": A{"WITNESS": app.Path}}
	u.OK("start_app", start).Want("title", "Shop").Want("screenshotsDir", dir).Want("viewport.width", 700).Want("_meta", nil)
	u.Call("start_app", start).Fail("ALREADY_RUNNING")
	app.Saw("ready")
	u.OK("info", nil).Has("url", "http://127.0.0.1")

	u.OK("type", A{"selector": "#pass", "text": "hunter22"})
	u.OK("snapshot", nil).Want("refCount", 11).Want("snapshot", `[1] h1 "Order terms"
  [2] a "terms"
[3] input[text] placeholder="Your name"
[4] input[password] value="[redacted]"
[5] input[checkbox] value="on"
[6] select "Small"
[7] input[file]
[8] button "Buy"
[9] button "Buy later"
[10] button "Archive"
[11] button "Ask"`)
	u.OK("get_text", A{"ref": 1}).Want("text", "Order terms")
	app.Forget()
	u.OK("click", A{"ref": 9, "selector": "#ask"})
	// Calls sent at once keep their order, though the first has to look twice for its element.
	first, second := u.Go("click", on(".buy")), u.Go("click", A{"ref": 9})
	first.Reply().OK()
	second.Reply().OK()
	app.SawOnly("bought second", "bought first", "bought second")
	u.OK("snapshot", on("form")).Has("snapshot", "[1] input[text]").Want("refCount", 5)
	u.Call("click", A{"ref": 9}).Fail("ERROR")
	u.Call("click", A{"selector": "#off", "timeoutMs": 0}).Fail("ERROR").Want("cause", "ELEMENT_DISABLED")

	u.OK("type", A{"ref": 1, "text": "Ad"})
	u.OK("focused_element", nil).Want("tag", "INPUT").Want("id", "who")
	u.OK("press_sequence", A{"text": "aa", "delayMs": 1})
	u.OK("press", A{"key": "Backspace"})
	u.OK("get_value", on("#who")).Want("value", "Ada")
	u.OK("get_value", on("#pass")).Want("value", "[redacted]")
	u.OK("clear_input", on("#who"))
	u.OK("keyboard_type", A{"text": "Bo", "focusSelector": "#who"})
	u.OK("select_option", A{"selector": "#size", "label": "Small"}).Want("selected", []string{"s"}) // Not the option with that value.
	u.OK("select_option", A{"selector": "#size", "label": "Large"}).Want("selected", []string{"l"})
	u.OK("select_option", A{"selector": "#size", "index": 0}).Want("selected", []string{"s"})
	u.OK("check", on("#gift"))
	u.OK("uncheck", on("#gift"))
	u.OK("set_input_files", A{"selector": "#file", "files": []string{upload}}).Want("files.0", upload)
	u.OK("drop_file", A{"selector": "#zone", "filePath": upload}).Want("targetTag", "DIV").Want("name", "list.txt")
	u.OK("hover", on("#note"))
	u.OK("dialog_handler", nil).Want("action", "accept").Want("once", true)
	u.OK("click", on("#ask"))
	u.OK("click", on("#ask"))
	app.Saw("who Adaa", "who ", "who Bo", "size l", "size s", "gift true", "gift false", "file list.txt", "dropped list.txt", "hovered", "confirmed true", "confirmed false")
	u.OK("drag", A{"from": A{"x": 610, "y": 310}, "to": A{"x": 400, "y": 310}, "detectSelector": "#card"}).
		Want("capturedTag", "DIV").Want("detect.moved", true).Want("detect.after.x", 405)

	u.OK("exists", on(".buy")).Want("count", 3)
	u.OK("get_text", A{"selector": "#note", "trim": false}).Want("text", " Ready ")
	u.OK("get_text", on("#absent")).Want("exists", false)
	u.OK("get_attribute", A{"selector": ".buy", "name": "hidden"}).Want("exists", true).Want("value", nil)
	u.OK("get_bbox", on("#card")).Want("box.width", 50)
	u.OK("get_computed_style", A{"selector": "#zone", "properties": []string{"height"}}).Want("styles.height", "40px")
	u.OK("elements_list", on("a")).Want("count", 1).Want("elements.0.tag", "A").Want("elements.0.href", "#terms")
	u.OK("accessibility_snapshot", nil).Want("snapshot.name", "Shop").Want("snapshot.children.1.role", "form").
		Want("snapshot.children.1.children.0", A{"role": "textbox", "name": "Name", "value": "Bo", "placeholder": "Your name", "required": true}).
		Want("snapshot.children.1.children.2.checked", false).Has("snapshot", `"name":"Ready"`).Lacks("", "hunter22")
	u.OK("accessibility_snapshot", A{"root": "form"}).Has("snapshot", "Gift").Lacks("snapshot", "Buy")
	u.OK("scroll", A{"y": 100, "dy": 20}).Want("before.y", 0).Want("after.y", 120)
	u.Call("scroll", A{"selector": "#absent", "dy": 1}).Fail("NOT_FOUND")
	u.OK("scroll_into_view", on("#far"))
	u.OK("wait_for", A{"js": "return scrollY > 1000 && 'far'"}).Want("value", "far")
	u.Call("wait_for", A{"js": "return new Promise(() => {})", "timeoutMs": 10}).Fail("ERROR").Want("cause", "WAIT_TIMEOUT")
	u.OK("wait", A{"ms": 1})
	u.OK("wait_for_selector", on(".buy")).Want("count", 3).Want("state", "visible")
	u.Call("wait_for_selector", A{"selector": ".buy", "state": "hidden", "timeoutMs": 10}).Fail("TIMEOUT")
	u.OK("eval_renderer", A{"js": "return arg.n * 2", "arg": `{"n":2}`}).Want("value", 4)
	u.OK("eval_main", A{"js": "return electron.BrowserWindow.getAllWindows().length"}).Want("value", 2)
	u.OK("console_logs", A{"source": "main", "type": "stdout"}).Has("entries", "main is up")
	u.OK("console_logs", A{"type": "log", "clear": true}).Want("entries.0.text", "bought")
	u.OK("console_logs", A{"type": "log"}).Want("total", 0)

	u.OK("windows_list", nil).Want("count", 2).Want("windows.1.id", 2).Want("windows.1.minimized", false)
	u.Call("switch_window", A{"titleMatch": "HELP"}).Fail("NOT_FOUND")
	u.OK("switch_window", A{"titleMatch": "help"}).Want("title", "Shop help")
	u.OK("click", on("text=Buy"))
	app.Saw("helped Shop")

	u.OK("screenshot", nil).Want("path", filepath.Join(dir, "shot-002.png"))
	u.OK("screenshot", A{"name": "help"}).Want("path", filepath.Join(dir, "help.png"))
	u.Call("screenshot", A{"name": "../out"}).Fail("BAD_ARGUMENT")
	u.OK("cleanup_screenshots", nil).Want("cleaned", dir)
	if left, _ := filepath.Glob(filepath.Join(dir, "*")); !slices.Equal(left, []string{upload, older}) {
		t.Errorf("the project holds %q", left)
	}
	u.OK("stop_app", nil).Want("stopped", true)
	u.OK("stop_app", nil).Want("alreadyStopped", true)
	u.calledAll(39)
}

func TestADialectsRunIsRecordedAndReplayed(t *testing.T) {
	Electron(t)
	app, dir := NewWitness(t), t.TempDir()
	run := func(args ...string) *exec.Cmd {
		cmd := exec.Command(Binary(), append(args, "--dialect", "electron-driver")...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "WITNESS="+app.Path, "STAGEWRIGHT_PASSWORD=other", "STAGEWRIGHT_PASSWORD_2=!")
		return cmd
	}
	s := StartCmd(t, run("--plugin", "trace"))
	s.OK("trace_start", A{"path": "run.jsonl"})
	s.OK("start_app", A{"main": Fixture("dialects/main.js")})
	s.OK("snapshot", A{"selector": "form"})
	s.OK("type", A{"ref": 1, "text": "Ada"})
	s.OK("type", A{"ref": 2, "text": "Ж1"})
	s.OK("press", A{"key": "Ж"})
	s.Call("type", A{"ref": 99, "text": "Ж2"}).Fail("ERROR")
	s.Call("eval_renderer", A{"js": "saw('ran')"}).Fail("BAD_ARGUMENT").Has("error", "--allow-eval")
	s.OK("stop_app", nil)
	s.OK("trace_stop", nil)
	s.OK("trace_promote", A{"path": "run.jsonl"}).Want("steps", 8)
	if trace, _ := os.ReadFile(filepath.Join(dir, "run.jsonl")); strings.Contains(string(trace), "Ж") || !strings.Contains(string(trace), `"replay_args":{"selector":"#who","text":"Ada"}`) {
		t.Errorf("the trace:\n%s", trace)
	}

	app.Forget()
	if stdout, _, code := RunCmd(t, run("replay", "run.replay.json")); code != 0 {
		t.Fatalf("exit %d: %s", code, stdout)
	}
	app.Saw("who Ada", "pass other", "pass other!")
}

func TestWithoutADialectTheirToolsNameOurs(t *testing.T) {
	s := Start(t)
	s.Fail("BAD_ARGUMENT", "click", A{"selector": "#go"}).Want("next_actions.0", `electron_click({"selector":"#go"})`).Has("next_actions.1", "--dialect electron-driver")
	s.Fail("BAD_ARGUMENT", "send_command_to_electron", A{"command": "click_by_text", "args": A{"text": "Save"}}).
		Want("next_actions.0", `electron_click({"selector":"text=Save"})`)
	for flags, want := range map[string]string{"--dialect puppeteer": "laststance", "--ports 9": "--dialect laststance", "--dialect laststance --ports 9-1": "neither a port"} {
		if _, stderr, code := Run(t, strings.Fields(flags)...); code != 1 || !strings.Contains(stderr, want) {
			t.Errorf("%s: exit %d: %s", flags, code, stderr)
		}
	}
}
