package dialects_test

import (
	"encoding/json"
	"fmt"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	. "github.com/electron-stagewright/stagewright-go/e2e/harness"
)

const executed = "✅ Command executed: "

// says checks a reply's text, in which … stands for anything, and whether it is a failure.
func (u *user) says(failure bool, tool string, args A, want string) string {
	u.t.Helper()
	reply := u.Call(tool, args)
	pattern := "(?s)^" + strings.ReplaceAll(regexp.QuoteMeta(want), "…", ".*") + "$"
	if reply.Failed() != failure || !regexp.MustCompile(pattern).MatchString(reply.Text()) {
		u.t.Errorf("%s %v says %.2000q (failed: %v), want %q", tool, args, reply.Text(), reply.Failed(), want)
	}
	return reply.Text()
}

func TestLaststance(t *testing.T) {
	byHand := func(name string) *Running {
		t.Setenv("SHOP", name)
		app := ByHand(t, Electron(t), "--remote-debugging-port=0", Fixture("dialects/main.js"))
		app.Saw("ready")
		return app
	}
	app, other := byHand("Shop"), byHand("Depot")
	serve := func(level string, flags ...string) *user {
		cmd := exec.Command(Binary(), append(flags, "--dialect", "laststance", "--ports", fmt.Sprint(app.Port(), ",", other.Port()))...)
		cmd.Env = append(os.Environ(), "SECURITY_LEVEL="+level)
		return &user{Server: StartCmd(t, cmd), t: t}
	}
	u := serve("", "--allow-eval")
	on := func(selector string) A { return A{"selector": selector} }
	does := func(tool string, args A, want string) string {
		t.Helper()
		return u.says(false, "electron_"+tool, args, want)
	}
	fails := func(tool string, args A, want string) {
		t.Helper()
		u.says(true, "electron_"+tool, args, want)
	}

	does("get_title", nil, executed+"Shop")
	u.says(false, "get_electron_window_info", nil, fmt.Sprintf("Window Information:\n\n{…\"devToolsPort\": %d,…\"pid\": \"%d\"…", app.Port(), app.PID))
	listing := u.says(false, "list_electron_windows", nil, "Available Electron windows (4):\n\n- […] \"Shop\" (port: …, type: page)\n  URL: http://…")
	depot := regexp.MustCompile(`\[([0-9A-F]{32})\] "Depot help"`).FindStringSubmatch(listing)[1]
	does("get_url", A{"windowTitle": "HELP"}, executed+"http://…/help")
	does("click_by_text", A{"text": "buy", "targetId": depot, "windowTitle": "Shop"}, executed+`Successfully clicked element (score: 100): "Buy" - searched for: "buy"`)
	other.Saw("helped Depot")
	fails("get_title", A{"windowTitle": "absent"}, "Error executing electron_get_title: No window found with title…")
	listing = u.says(false, "list_electron_windows", A{"includeDevTools": true}, "Available Electron windows (5):…URL: devtools://…")
	devTools := regexp.MustCompile(`\[(\w+)\].*\n  URL: devtools:`).FindStringSubmatch(listing)[1]
	fails("get_title", A{"targetId": devTools}, "…is a DevTools window…")
	u.says(true, "electron_click", nil, "Unknown tool: electron_click")

	app.Forget()
	for range 3 {
		does("click_by_selector", on(".buy"), executed+`Successfully clicked element: BUTTON - "Buy"`)
	}
	does("click_by_text", A{"text": "LATER"}, executed+"Successfully clicked element (score: 70)…")
	app.SawOnly("bought first", "bought first", "bought first", "bought second")
	fails("click_by_selector", on("#absent"), executed+"Element not found: #absent")
	fails("click_by_selector", on("[hidden]"), executed+"Element not visible")
	fails("click_by_text", A{"text": `a") >> "b`}, executed+"No clickable elements found…")
	does("hover_by_selector", on("#note"), "✅ Hovered at (3…, …) on: #note")
	does("hover_by_text", A{"text": "terms"}, "✅ Hovered at (…) on: terms")
	does("double_click_by_selector", on("#note"), "✅ Double-clicked at (…) on: #note")
	does("right_click_by_selector", on("#note"), "✅ Right-clicked at (…) on: #note")
	does("drag_from_to", A{"fromSelector": "#card", "toSelector": "#zone"}, `✅ Dragged from (625, 325) → (3…, …): "#card" → "#zone"`)
	does("press_key", A{"key": "k", "modifiers": []string{"Ctrl"}}, "✅ Pressed key: Ctrl+k")
	does("send_keyboard_shortcut", A{"shortcut": "Ctrl+j"}, executed+"Keyboard shortcut sent: Ctrl+j")

	does("verify_form_state", nil, executed+`{…"formCount": 1…"isValid": false…`)
	does("fill_input", A{"placeholder": "name", "value": "Ada"}, executed+`Successfully filled input "Name" with: "Ada"`)
	does("query_value_by_selector", on("#who"), executed+"Ada")
	does("fill_input", A{"selector": "#pass", "value": "hunter22"}, executed+`Successfully filled input "Passphrase" with: "[redacted]"`)
	fails("fill_input", A{"placeholder": "absent", "value": "x"}, executed+"No suitable input found for…")
	does("select_option", A{"text": "size", "value": "large"}, executed+`Selected option "Large" in select "size"`)
	fails("select_option", A{"selector": "#size", "value": "Huge"}, executed+`Option "Huge" not found in select`)
	app.Saw("hovered", "double", "right", "released", "control k", "control j", "who Ada", "pass hunter22", "size l")

	does("query_value_by_selector", on("#pass"), executed+"[redacted]")
	does("get_body_text", nil, executed+"Order terms\nName…")
	does("query_text_by_selector", on("#note"), executed+"Ready")
	does("query_attribute_by_selector", A{"selector": "#note", "attributeName": "title"}, executed+"Attribute not found: title")
	does("query_visible_by_selector", on(".buy"), executed+"true")
	does("query_visible_by_selector", on("[hidden]"), executed+"false")
	does("query_enabled_by_selector", on("#off"), executed+"false")
	does("get_viewport_size", nil, executed+`{"width":700,"height":…,"devicePixelRatio":1}`)
	does("get_page_structure", nil, executed+`{…"text": "Archive"…"value": "[REDACTED]"…"selectedValue": "l"…"title": "Shop"…`)
	does("debug_elements", nil, executed+`{…"visible": false…"value": "[REDACTED]"…`)
	var found struct{ Links []struct{ Selector string } }
	json.Unmarshal([]byte(strings.TrimPrefix(does("find_elements", nil, executed+`{…"[REDACTED]"…`), executed)), &found)
	does("query_text_by_selector", on(found.Links[0].Selector), executed+"terms")

	does("scroll_by_pixels", A{"deltaY": 50}, executed+"Scrolled by (0, 50), now at (0, 50)")
	does("get_scroll_position", nil, executed+`{"scrollX":0,"scrollY":50,"maxScrollX":0,"maxScrollY":…}`)
	does("scroll_to_element", A{"selector": "#far", "block": "start"}, executed+"Scrolled to: #far")
	does("eval", A{"code": "() => Math.abs(document.querySelector('#far').getBoundingClientRect().top) < 1"}, "✅ Command successful: true")
	does("click_by_text", A{"text": "Far"}, executed+"Successfully clicked…")

	does("local_storage_set_item", A{"key": "authToken", "value": "t"}, executed+"Set localStorage: authToken")
	does("local_storage_get_item", A{"key": "authToken"}, executed+"[redacted]")
	does("session_storage_set_item", A{"key": "step", "value": `2');//`}, executed+"Set sessionStorage: step")
	does("session_storage_get_item", A{"key": "step"}, executed+`2');//`)
	does("navigate_to_hash", A{"hash": "full"}, executed+"Navigated to hash: #full")
	does("clear_storage", A{"scopes": []string{"local", "cookies"}}, executed+"Cleared: local, cookies")
	does("local_storage_get_item", A{"key": "authToken"}, executed+"Item not found: authToken")
	does("navigate_to_hash", A{"hash": "#empty"}, executed+"Navigated to hash: #empty")
	app.Saw("far", "hash #full [visit=1] 1 1", "hash #empty [] 0 1")

	does("wait_for_navigation", A{"expectedUrlSubstring": "#empty"}, executed+"Navigated to: http://…#empty (waited …ms)")
	fails("wait_for_navigation", A{"timeoutMs": 10}, executed+"Timeout: URL did not change within 10ms (current: http://…#empty)")
	does("wait_for_selector", on("[hidden]"), executed+"Found: [hidden] (waited …ms)")
	does("wait_for_text", A{"text": "Ready"}, executed+"Found: text appeared (waited …ms)")
	fails("wait_for_text", A{"text": "absent", "timeoutMs": 10}, executed+"Timeout: text not found within 10ms: absent")
	does("wait_for_load_state", nil, executed+"Load state reached: load (waited …ms)")
	does("wait_for_function", A{"code": "location.hash"}, executed+`Condition met: "#empty" (waited …ms)`)
	fails("eval", A{"code": "document.querySelector('#absent')"}, "❌ Command failed: Command returned null…")
	fails("eval", A{"code": "document.title = 'x'"}, "Command blocked: …Assignment…\nRisk Level: low")
	does("console_log", A{"message": "last words"}, executed+"Console message sent")
	u.says(false, "read_electron_logs", A{"lines": 1}, "Electron logs (all):\n\n[…Z] LOG: last words")

	if reply := u.OK("electron_take_screenshot", nil); len(reply.Content) != 2 || reply.Text() != "Screenshot captured in memory (no file saved)" {
		t.Errorf("the picture's reply has %d blocks: %s", len(reply.Content), reply.Text())
	}
	path := filepath.Join(t.TempDir(), "help.png")
	does("take_screenshot", A{"windowTitle": "shop help", "outputPath": path}, "Screenshot saved to: "+path)
	file, _ := os.Open(path)
	defer file.Close()
	if picture, err := png.Decode(file); err != nil {
		t.Error(err)
	} else if red, _, blue, _ := picture.At(200, 100).RGBA(); red != 0 || blue != 0xffff {
		t.Error("the picture is not of the blue help window")
	}
	u.calledAll(44)
	u.Close()

	// Storage needs no flag, and no level stands in for --allow-eval.
	u = serve("development", "--plugin", "trace")
	// The port now lists first whichever window was last active.
	listing = u.Call("list_electron_windows", nil).Text()
	shop := func(args A) A {
		args["targetId"] = regexp.MustCompile(`\[(\w+)\] "Shop" `).FindStringSubmatch(listing)[1]
		return args
	}
	trace := u.OK("trace_start", A{"dir": t.TempDir()}).Str("path")
	fails("fill_input", shop(A{"selector": "#absent", "value": "Ж1"}), "…No suitable input…")
	does("fill_input", shop(A{"placeholder": "passphrase", "value": "Ж2"}), executed+"Successfully…")
	does("press_key", shop(A{"key": "Ж", "modifiers": []string{"Shift"}}), "✅ Pressed key…")
	does("fill_input", shop(A{"selector": "#who", "value": "Grace"}), executed+"Successfully…")
	u.OK("trace_stop", nil)
	if text, _ := os.ReadFile(trace); strings.Contains(string(text), "Ж") || strings.Count(string(text), "Grace") < 3 {
		t.Errorf("the trace should hide the password, and only that:\n%s", text)
	}
	does("session_storage_get_item", shop(A{"key": "step"}), executed+`2');//`)
	fails("eval", shop(A{"code": "document.title"}), "Error executing electron_eval: …--allow-eval…")

	// A dialog is left to the person at the app, and holds up only its own page.
	does("click_by_selector", shop(on("#ask")), executed+`Successfully clicked…Effect: {"kind":"dialog","type":"confirm","message":"Sure?"}`)
	fails("get_title", shop(A{}), "…waits for the person at the app to answer it. Sure?")
	does("get_title", A{"windowTitle": "Depot help"}, executed+"Depot help")

	// An app that has quit gives way to the next, and then there is none.
	for _, gone := range []struct {
		app  *Running
		then string
	}{{app, executed + "Depot"}, {other, "No running Electron application found"}} {
		process, _ := os.FindProcess(gone.app.PID)
		process.Kill()
		Eventually(t, gone.then, func() bool { return strings.Contains(u.Call("electron_get_title", nil).Text(), gone.then) })
	}
}
