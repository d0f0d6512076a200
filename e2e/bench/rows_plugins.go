package main

import "path/filepath"

func ipcSteps(string) []step {
	return []step{
		{tool: "ipc_capture_start", args: A{"channels": []string{"echo"}}, after: "invokeOne", state: "hello"},
		{tool: "ipc_captured", reply: "hello"},
		{tool: "ipc_invoke", args: A{"channel": "echo", "args": []string{"asked"}}, reply: "asked"},
		{tool: "ipc_stub", args: A{"channel": "echo", "response": "stubbed"}, after: "invokeOne", state: "stubbed"},
		{tool: "ipc_capture_stop", after: "invokeOne", state: "hello"},
	}
}

func networkSteps(string) []step {
	ping := []string{"/ping"}
	return []step{
		{tool: "network_capture_start", args: A{"urls": ping}, after: "fetchOne", state: "pong"},
		{tool: "network_stub", args: A{"urls": ping, "body": "stubbed"}, after: "fetchOne", state: "stubbed"},
		{tool: "network_captured", reply: "/ping"},
		{tool: "network_unstub", after: "fetchOne", state: "pong"},
		{tool: "network_capture_stop", reply: `"stopped":true`},
	}
}

func storageSteps(string) []step {
	steps := []step{
		{tool: "storage_set_cookie", args: A{"name": "theme", "value": "dark", "url": "http://127.0.0.1/"}, state: "cookie=[theme=dark]"},
		{tool: "storage_cookies", reply: "theme"},
		{tool: "storage_snapshot", reply: "theme"},
		{tool: "storage_clear_cookies", state: "cookie=[]"},
	}
	for _, scope := range []string{"local", "session"} {
		prefix, key := "storage_"+scope+"_", A{"key": "theme"}
		set := step{tool: prefix + "set", args: A{"key": "theme", "value": "dark"}, state: scope + "=[dark]"}
		steps = append(steps, set,
			step{tool: prefix + "get", args: key, reply: "dark"},
			step{tool: prefix + "keys", reply: "theme"},
			step{tool: prefix + "remove", args: key, state: scope + "=[]"}, set,
			step{tool: prefix + "clear", state: scope + "=[]"})
	}
	store, record := A{"database": "bench", "store": "notes"}, A{"database": "bench", "store": "notes", "key": "first"}
	set := step{tool: "storage_idb_set", args: A{"database": "bench", "store": "notes", "key": "first", "value": "a note"}, state: "notes=[a note]"}
	return append(steps, set,
		step{tool: "storage_idb_schema", args: A{"database": "bench"}, reply: "notes"},
		step{tool: "storage_idb_get", args: record, reply: "a note"},
		step{tool: "storage_idb_keys", args: store, reply: "first"},
		step{tool: "storage_idb_count", args: store, reply: `"count":1`},
		step{tool: "storage_idb_delete", args: record, state: "notes=[]"}, set,
		step{tool: "storage_idb_clear", args: store, state: "notes=[]"})
}

func nativeSteps(string) []step {
	item := A{"path": []string{"Tools", "Count"}}
	return []step{
		{tool: "native_menu", reply: "Count"},
		{tool: "native_menu_item", args: item, reply: `"found":true`},
		{tool: "native_menu_invoke", args: item, state: "menu:Count"},
		{tool: "native_notifications_start", after: "notify"},
		{tool: "native_notifications", reply: "Bench notice"},
		{tool: "native_notifications_stop", reply: "Bench notice"},
		{tool: "native_trays", reply: "Bench tray"},
		{tool: "native_tray_invoke", args: A{"id": 0, "event": "click"}, state: "click:tray"},
		{tool: "native_clipboard", args: A{"text": "copied"}, after: "clipboard", state: "copied", oursAlone: true},
	}
}

func traceSteps(dir string) []step {
	file := A{"path": filepath.Join(dir, "trace.jsonl")}
	return []step{
		{tool: "trace_start", args: file, reply: `"recording":true`, then: call{"electron_get_text", on("#status")}},
		{tool: "trace_status", reply: `"records":1`},
		{tool: "trace_budget", reply: `"recording":true`},
		{tool: "trace_stop", reply: `"records":1`},
		{tool: "trace_tokens", args: file, reply: "electron_get_text"},
		{tool: "trace_view", args: file, reply: `"calls":1`},
		{tool: "trace_promote", args: file, reply: `"steps":1`},
		{tool: "trace_replay", args: file, reply: `"matched":1`},
	}
}

func visualSteps(string) []step {
	return []step{
		{tool: "visual_update_baseline", args: A{"name": "controls", "confirm": true}, reply: "controls.png"},
		{tool: "visual_expect", args: A{"name": "controls"}, reply: `"diff_pixels":0`, times: 2},
		{tool: "visual_capture", args: A{"name": "controls"}, reply: ".capture.png"},
	}
}

func a11ySteps(string) []step {
	return []step{{tool: "a11y_audit", reply: "button-name"}}
}

func clockSteps(string) []step {
	const hour = 3600 * 1000
	at := func(year string) A { return A{"time": year + "-06-01T00:00:00Z"} }
	return []step{
		{tool: "clock_install", args: at("2040"), state: "time=[2040-06-01T00"},
		{tool: "clock_status", reply: `"installed":true`},
		{tool: "clock_pause", args: at("2041"), state: "time=[2041-06-01T00"},
		{tool: "clock_advance", args: A{"ms": hour}, state: "time=[2041-06-01T01"},
		{tool: "clock_run_for", args: A{"ms": hour}, state: "time=[2041-06-01T02"},
		{tool: "clock_resume", reply: `"resumed":true`},
		{tool: "clock_set_time", args: at("2044"), state: "time=[2044-06-01T00"},
		{tool: "clock_set_system_time", args: at("2045"), state: "time=[2045-06-01T00"},
	}
}
