package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

const (
	otherTools  = "Every other tool"
	pluginTools = "Plugins' tools"
)

func storyRows(b *bench) {
	page, stop := serveControls("&tray")
	defer stop()
	var all seats
	for i := range twins() {
		dir := b.tempDir()
		visual := fmt.Sprintf(`visual={"baselineDir":%q,"artifactsDir":%q}`, filepath.Join(dir, "baselines"), filepath.Join(dir, "artifacts"))
		axe := fmt.Sprintf(`a11y={"axePath":%q}`, must(filepath.Abs("node_modules/axe-core/axe.min.js")))
		flags := []string{"--allow-eval", "--plugin", ninePlugins, "--plugin-config", visual}
		if i == 0 {
			flags = append(flags, "--plugin-config", axe)
		}
		all = append(all, b.seats(page, twins(flags...)[i])...)
	}
	defer all.close()
	for _, s := range all {
		s.launchArgs = A{"instrumentNative": true}
	}
	least := b.seats(page, floorServer())
	defer least.close()
	upload := filepath.Join(b.tempDir(), "upload.txt")
	check(os.WriteFile(upload, []byte("upload"), 0o644))

	for _, st := range []story{
		{"tools", otherTools, "", 1, func(string) []step { return append(lookingSteps(), actingSteps(upload)...) }},
		{"ipc", pluginTools, "", 2, ipcSteps},
		{"network", pluginTools, "", 2, networkSteps},
		{"storage", pluginTools, "", 2, storageSteps},
		{"native", pluginTools, "", 2, nativeSteps},
		{"trace", pluginTools, "", 1, traceSteps},
		{"visual", pluginTools, "", 1, visualSteps},
		{"a11y", pluginTools, "", 1, a11ySteps},
		{"clock", pluginTools, "", 2, clockSteps}, // last, since a fake clock stays
	} {
		if b.only.rows.has(st.name) {
			b.tell(st, slices.Concat(all, least))
		}
	}
	if b.only.rows.has("tools") {
		b.race(row{section: otherTools, title: "`electron_switch_surface`", times: 1}, all.trials(func(s *seat) float64 {
			var list struct{ Surfaces []struct{ ID string } }
			check(json.Unmarshal([]byte(says(s.ready().do("electron_surfaces_list", nil), `"id"`).Text()), &list))
			return took(says(s.do("electron_switch_surface", A{"surfaceId": list.Surfaces[0].ID}), "controls.html"))
		})...)
	}
	if b.only.rows.has("machine") {
		b.race(row{section: otherTools, title: "`electron_doctor`", times: 1}, all.trials(func(s *seat) float64 {
			return took(says(s.ready().do("electron_doctor", nil), `"doctor_ok":true`))
		})...)
	}
	if b.only.rows.has("plugins-memory") {
		r := row{section: pluginTools, title: "Server memory with nine plugins, afterwards", unit: "MB", atMost: 100}
		b.record(result{r, all.memories()})
	}
}

func on(selector string, more ...any) A {
	args := A{"selector": selector}
	for i := 0; i < len(more); i += 2 {
		args[more[i].(string)] = more[i+1]
	}
	return args
}

func lookingSteps() []step {
	const matched = `"matched":true`
	return []step{
		{tool: "electron_status", reply: `"active_sessions":1`},
		{tool: "electron_info", reply: `"packaged":false`},
		{tool: "electron_plugins", reply: "visual_expect"},
		{tool: "electron_windows_list", reply: "Controls"},
		{tool: "electron_switch_window", args: A{"index": 0}, reply: "Controls"},
		{tool: "electron_surfaces_list", reply: "controls.html"},
		{tool: "electron_console_logs", reply: `"entries"`},
		{tool: "electron_dialog_handler", args: A{"action": "dismiss"}, reply: "dismiss"},
		{tool: "electron_get_attribute", args: on("#status", "name", "title"), reply: "State"},
		{tool: "electron_get_value", args: on("#size"), reply: `"value":"s"`},
		{tool: "electron_get_bbox", args: on("#status"), reply: `"x":8`},
		{tool: "electron_get_computed_style", args: on("#status", "properties", []string{"display"}), reply: "block"},
		{tool: "electron_get_state", args: on("#agree"), reply: `"checked":false`},
		{tool: "electron_exists", args: on("#status"), reply: `"exists":true`},
		{tool: "electron_elements_list", args: on("button"), reply: `"count":4`},
		{tool: "electron_wait", args: A{"ms": 0}, reply: "waited_ms"},
		{tool: "electron_wait_for_selector", args: on("#status"), reply: matched},
		{tool: "electron_wait_for_state", args: on("#add", "state", A{"enabled": true}), reply: matched},
		{tool: "electron_wait_for_event", args: A{"eventName": "pulse"}, before: "pulse", after: "endPulse", reply: `"fired":true`},
		{tool: "electron_expect_text", args: on("#status", "equals", "Ready"), reply: matched},
		{tool: "electron_expect_value", args: on("#size", "equals", "s"), reply: matched},
		{tool: "electron_expect_visible", args: on("#status"), reply: matched},
		{tool: "electron_expect_state", args: on("#add", "state", A{"enabled": true}), reply: matched},
		{tool: "electron_expect_count", args: on("button", "equals", 4), reply: matched},
		{tool: "electron_expect_url", args: A{"contains": "controls"}, reply: matched},
		{tool: "electron_assert_pattern", args: on("#status", "matches_regex", "^Re"), reply: matched},
		{tool: "electron_eval_main", args: A{"code": "return process.type"}, reply: "browser"},
		{tool: "electron_eval_renderer", args: A{"code": "return document.title"}, reply: "Controls"},
	}
}

func actingSteps(upload string) []step {
	files := []string{upload}
	click := A{"tool": "electron_click", "args": on("#add")}
	return []step{
		{tool: "electron_hover", args: on("#status"), state: "mouseover:status"},
		{tool: "electron_check", args: on("#agree"), state: "agree=[true]"},
		{tool: "electron_uncheck", args: on("#agree"), state: "agree=[false]"},
		{tool: "electron_select_option", args: on("#size", "values", []string{"l"}), state: "size=[l]"},
		{tool: "electron_select_option", args: on("#size", "values", []string{"s"}), state: "size=[s]"},
		{tool: "electron_key", args: on("#field", "key", "a"), state: "field=[a]"},
		{tool: "electron_press_sequence", args: on("#field", "keys", []string{"End", "b", "c"}), state: "field=[abc]"},
		{tool: "electron_focused_element", reply: "Search"},
		{tool: "electron_clear_input", args: on("#field"), state: "field=[]"},
		{tool: "electron_type_into_editor", args: on("#editor", "text", "Some words"), state: "editor=[Some words]"},
		{tool: "electron_clear_input", args: on("#editor"), state: "editor=[]"},
		{tool: "electron_set_files", args: on("#upload", "paths", files), before: "clearFiles", state: "files=[1]"},
		{tool: "electron_drop_file", args: on("#bin", "paths", files), state: "drop:bin"},
		{tool: "electron_drag", args: on("#card", "targetSelector", "#bin"), state: "drop:bin"},
		{tool: "electron_scroll_into_view", args: on("#marker"), state: "scrolled=[true]"},
		{tool: "electron_scroll", args: on("h1"), state: "scrolled=[false]"},
		{tool: "electron_menu", args: A{"path": []string{"Tools", "Count"}}, state: "menu:Count", oursAlone: true},
		{tool: "electron_window", args: A{"action": "resize", "width": 900, "height": 600}, state: "width=[900]", oursAlone: true},
		{tool: "electron_window", args: A{"action": "resize", "width": 1000, "height": 670}, state: "width=[1000]", oursAlone: true},
		{tool: "electron_dialog_answer", args: A{"button": "Keep"}, before: "ask", state: "answer:1", oursAlone: true},
		{tool: "electron_batch", args: A{"steps": []A{click, click}}, state: "click:add", oursAlone: true},
	}
}
