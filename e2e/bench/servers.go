package main

import (
	"os/exec"

	"github.com/electron-stagewright/stagewright-go/e2e/peers"
)

// The servers, as -servers names them.
const (
	ours         = "ours"
	stagewright  = "stagewright"
	driver       = "electron-driver"
	playwright   = "playwright-mcp"
	agentBrowser = "agent-browser"
	laststance   = "laststance"
	// floor is no peer: it is the least that any server must ask of Electron.
	floor = "floor"
	// alone is the app by itself, which some rows set beside the servers.
	alone = "no server"
)

// A is a tool's arguments.
type A = map[string]any

type call struct {
	tool string
	args A
}

// server says how to start a server and how it does each of the page rows.
type server struct {
	name    string
	command func(set *peers.Set, port int) *exec.Cmd
	// launch and stop are its tools for an app of its own. Without them it gets an app that the
	// benchmark has started with a debugging port: port, or any if that is zero.
	launch, stop string
	port         int
	// calls gives, by row, its quickest call for the job. Text is what to type or to look for.
	calls func(text string) map[string]call
}

func contenders() []server {
	return []server{
		ourServer(),
		twins()[1],
		{name: driver, launch: "start_app", stop: "stop_app", calls: driverCalls,
			command: func(set *peers.Set, _ int) *exec.Cmd { return set.Driver() }},
		{name: playwright, calls: playwrightCalls, command: (*peers.Set).PlaywrightMCP},
		{name: agentBrowser, calls: agentBrowserCalls,
			command: func(set *peers.Set, port int) *exec.Cmd { return must(set.AgentBrowser(port, "--tools", "all")) }},
	}
}

func ourServer(flags ...string) server { return twins(flags...)[0] }

// twins are our server and Electron Stagewright, which take the same flags and the same calls.
func twins(flags ...string) []server {
	twin := func(name string, command func(*peers.Set, ...string) *exec.Cmd, maxEntries int) server {
		return server{name: name, launch: "electron_launch", stop: "electron_stop",
			calls:   func(text string) map[string]call { return twinCalls(text, maxEntries) },
			command: func(set *peers.Set, _ int) *exec.Cmd { return command(set, flags...) }}
	}
	// Snapshots are of the whole page, or of as much as Electron Stagewright allows.
	return []server{twin(ours, (*peers.Set).Ours, 100_000), twin(stagewright, (*peers.Set).Stagewright, 10_000)}
}

func twinCalls(text string, maxEntries int) map[string]call {
	return map[string]call{
		"read":       {"electron_get_text", A{"selector": "#status"}},
		"click":      {"electron_click", A{"selector": "#add"}},
		"fill":       {"electron_type", A{"selector": "#field", "text": text}},
		"keys":       {"electron_keyboard_type", A{"text": text}},
		"expect":     {"electron_expect_text", A{"selector": "#news", "equals": text}},
		"text":       {"electron_snapshot", A{"format": "text", "maxEntries": maxEntries}},
		"json":       {"electron_snapshot", A{"maxEntries": maxEntries}},
		"diff":       {"electron_snapshot", A{"since": "last", "format": "text"}},
		"find":       {"electron_find", A{"role": "button", "name_contains": "Marker"}},
		"screenshot": {"electron_screenshot", A{"path": text}},
		"by-text":    {"electron_click", A{"selector": byText}},
		"by-role":    {"electron_click", A{"selector": byRole}},
		"by-row":     {"electron_hover", A{"selector": byRow}},
		"all-text":   {"electron_get_text", A{"selector": "body", "maxChars": 1_000_000}},
		"wheel":      {"electron_scroll", A{"dy": wheelTurn}},
		"anywhere":   {"electron_expect_text", A{"selector": "body", "contains": text}},
	}
}

func driverCalls(text string) map[string]call {
	return map[string]call{
		"read":       {"get_text", A{"selector": "#status"}},
		"click":      {"click", A{"selector": "#add"}},
		"fill":       {"type", A{"selector": "#field", "text": text}},
		"keys":       {"press_sequence", A{"text": text, "delayMs": 0}},
		"expect":     {"wait_for_selector", A{"selector": "#news"}},
		"text":       {"snapshot", A{}},
		"screenshot": {"screenshot", A{"fullPage": false}},
		"by-text":    {"click", A{"selector": byText}},
		"by-role":    {"click", A{"selector": byRole}},
		"by-row":     {"hover", A{"selector": byRow}},
		"all-text":   {"get_text", A{"selector": "body"}},
	}
}

func playwrightCalls(text string) map[string]call {
	return map[string]call{
		"read":       {"browser_snapshot", A{"target": "#status"}},
		"click":      {"browser_click", A{"target": "#add"}},
		"fill":       {"browser_type", A{"target": "#field", "text": text}},
		"keys":       {"browser_type", A{"target": ":focus", "text": text, "slowly": true}},
		"expect":     {"browser_wait_for", A{"text": text}},
		"text":       {"browser_snapshot", A{}},
		"find":       {"browser_find", A{"text": "Marker"}},
		"screenshot": {"browser_take_screenshot", A{"filename": text, "scale": "device"}},
	}
}

func agentBrowserCalls(text string) map[string]call {
	return map[string]call{
		"read":       {"agent_browser_get_text", A{"selector": "#status"}},
		"click":      {"agent_browser_click", A{"selector": "#add"}},
		"fill":       {"agent_browser_fill", A{"selector": "#field", "text": text}},
		"keys":       {"agent_browser_keyboard_type", A{"text": text}},
		"expect":     {"agent_browser_wait_for_selector", A{"selector": "#news"}},
		"text":       {"agent_browser_snapshot", A{}},
		"diff":       {"agent_browser_snapshot", A{"delta": true}},
		"screenshot": {"agent_browser_screenshot", A{"path": text}},
	}
}

func laststanceCalls(string) map[string]call {
	return map[string]call{
		"read":  {"electron_query_text_by_selector", A{"selector": "#status"}},
		"click": {"electron_click_by_selector", A{"selector": "#add"}},
		"text":  {"electron_get_page_structure", A{}},
	}
}
