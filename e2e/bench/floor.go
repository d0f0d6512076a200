package main

import (
	"os"
	"os/exec"
	"strings"

	"github.com/electron-stagewright/stagewright-go/e2e/peers"
)

// floorServer shows what Electron itself takes. It is this program run again as a relay that sends the
// fewest DevTools commands that can do a row, and checks nothing.
func floorServer() server {
	return server{name: floor, launch: "launch", stop: "stop", calls: floorCalls,
		command: func(set *peers.Set, _ int) *exec.Cmd {
			cmd := set.Command(must(os.Executable()), relayCommand)
			cmd.Env = append(cmd.Env, "GOMAXPROCS=1")
			return cmd
		}}
}

func inPage(function string) call {
	return call{"evaluate", A{"text": "floor." + function + "()"}}
}

func floorCalls(text string) map[string]call {
	return map[string]call{
		"read":       inPage("read"),
		"click":      {"click", A{}},
		"fill":       {"fill", A{"text": text}},
		"keys":       {"keys", A{"text": text}},
		"text":       {"snapshot", A{}},
		"json":       {"snapshot", A{}},
		"diff":       {"snapshot", A{}},
		"wheel":      {"wheel", A{}},
		"anywhere":   inPage("shownText"),
		"find":       inPage("find"),
		"screenshot": {"screenshot", A{"text": text}},
	}
}

// floorOf is the least that a step must ask of Electron. It has no tool where that is not known, or is nothing.
func floorOf(st step) call {
	tool := st.tool
	family, _, _ := strings.Cut(tool, "_")
	switch {
	case tool == "electron_drop_file":
		return call{"drop", A{"paths": st.args["paths"]}}
	case tool == "storage_idb_set", tool == "storage_idb_delete", tool == "storage_idb_clear":
		return inPage("writeRecord")
	case strings.HasPrefix(tool, "storage_idb_"):
		return inPage("readRecord")
	case strings.Contains(tool, "cookie"):
		return call{"command", A{"text": "Network.getCookies"}}
	case family == "storage":
		return inPage("storage")
	case family == "visual":
		return call{"screenshot", A{"text": os.DevNull, "waitMs": 100}} // That is the default of settleMs.
	case family == "native", family == "ipc":
		return call{"command", A{"text": "Browser.getVersion"}} // The main process's thread answers it.
	case family == "network", family == "clock" && tool != "clock_status":
		return inPage("nothing")
	}
	return call{}
}
