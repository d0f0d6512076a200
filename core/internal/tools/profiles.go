package tools

import (
	"slices"
	"strings"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// FullProfile is the default profile, which has every tool.
const FullProfile = "full"

// Profiles lists the names that --tool-profile takes.
func Profiles() []string { return []string{"essential", "testing", "debug", FullProfile} }

// InProfile reports whether a profile has the core tool. The evals answer to --allow-eval alone.
func InProfile(profile string, t tool.Tool) bool {
	name := strings.TrimPrefix(t.Name, "electron_")
	among := func(names ...string) bool { return slices.Contains(names, name) }
	switch {
	case among(
		"batch", "check", "clear_input", "click", "dialog_answer", "exists", "expect_count",
		"expect_state", "expect_text", "expect_url", "expect_value", "expect_visible", "find", "get_state",
		"get_text", "get_value", "info", "key", "launch", "menu", "restart",
		"scroll", "scroll_into_view", "select_option", "snapshot", "status", "stop", "type",
		"uncheck", "wait_for_selector", "wait_for_state", "window",
	):
		return true
	case profile != "essential" && among(
		"attach", "detach", "elements_list", "focused_element", "get_attribute", "get_bbox", "get_computed_style",
		"screenshot", "surfaces_list", "switch_surface", "switch_window", "wait", "wait_for_event", "windows_list",
	):
		return true
	case profile == "testing" && among(
		"assert_pattern", "drag", "drop_file", "hover", "keyboard_type", "press_sequence", "set_files",
		"type_into_editor",
	):
		return true
	case profile == "debug" && among(
		"console_logs", "dialog_handler", "discover_running", "doctor", "force_kill", "inject",
	):
		return true
	}
	return profile == FullProfile || t.EvalTarget != ""
}
