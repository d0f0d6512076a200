package laststance

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/shirou/gopsutil/v4/process"

	"github.com/electron-stagewright/stagewright-go/core/internal/dialect/relay"
	"github.com/electron-stagewright/stagewright-go/core/internal/session"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

func (s *server) windowRows() []relay.Row {
	return []relay.Row{
		relay.NewRow("get_electron_window_info", tool.Query, "electron_discover_running -- Then electron_attach, whose reply lists the windows.", "Describe the first running app and its windows.", s.windowInfo),
		relay.NewRow("list_electron_windows", tool.Query, "electron_windows_list -- After electron_attach or electron_launch.", "List the windows of all running apps, with their ids.", s.listWindows),
		relay.NewRow("read_electron_logs", tool.Query, "electron_console_logs limit=$lines", "Read the first app's latest console output.", s.logs),
		onWindow(s, "take_screenshot", tool.Command, "electron_screenshot inline=true path=$outputPath", "Take a picture of a window. It is saved only if outputPath is given.", screenshot),
	}
}

type infoArgs struct {
	IncludeChildren bool `json:"includeChildren" doc:"Also list DevTools windows."`
}

func (s *server) windowInfo(ctx context.Context, a infoArgs) (said, error) {
	const heading = "Window Information:\n\n"
	info := A{"platform": strings.Replace(runtime.GOOS, "windows", "win32", 1), "windows": []A{}, "totalTargets": 0, "electronTargets": 0, "automationReady": false}
	all, err := s.apps.search(ctx)
	if err != nil || len(all) == 0 {
		info["message"] = s.apps.noApp().Error()
		return said{heading + indented(info)}, err
	}
	first := all[0]
	targets, err := s.apps.windows(ctx, all[:1], a.IncludeChildren)
	var windows, processes []A
	for _, t := range targets {
		windows = append(windows, A{
			"id": t.id, "title": t.Title, "url": t.URL, "type": "page", "description": "",
			"webSocketDebuggerUrl": fmt.Sprintf("ws://localhost:%d/devtools/page/%s", first.port, t.id),
		})
	}
	if first.process.PID != nil {
		processes = append(processes, describeProcess(ctx, *first.process.PID, first.process.Command))
	}
	info["devToolsPort"], info["windows"], info["processInfo"] = first.port, windows, A{"electronProcesses": processes}
	info["totalTargets"], info["electronTargets"], info["automationReady"] = len(windows), len(windows), len(windows) > 0
	info["message"] = fmt.Sprintf("Found running Electron application with %d windows on port %d", len(windows), first.port)
	return said{heading + indented(info)}, err
}

// describeProcess gives the shares of CPU and memory as ps does. One that cannot be read is 0.
func describeProcess(ctx context.Context, pid int, command string) A {
	p := &process.Process{Pid: int32(pid)}
	cpu, _ := p.CPUPercentWithContext(ctx)
	memory, _ := p.MemoryPercentWithContext(ctx)
	return A{"pid": fmt.Sprint(pid), "cpu": fmt.Sprintf("%.1f", cpu), "memory": fmt.Sprintf("%.1f", memory), "command": command}
}

type listArgs struct {
	IncludeDevTools bool `json:"includeDevTools" doc:"Also list DevTools windows."`
}

func (s *server) listWindows(ctx context.Context, a listArgs) (said, error) {
	all, searchErr := s.apps.search(ctx)
	targets, err := s.apps.windows(ctx, all, a.IncludeDevTools)
	if len(targets) == 0 {
		return said{fmt.Sprintf("No Electron windows found. Start the app with --remote-debugging-port=%d.", s.apps.ports[0])}, cmp.Or(searchErr, err)
	}
	lines := []string{fmt.Sprintf("Available Electron windows (%d):\n", len(targets))}
	for _, t := range targets {
		lines = append(lines, fmt.Sprintf("- [%s] \"%s\" (port: %d, type: page)\n  URL: %s", t.id, t.Title, t.app.port, t.URL))
	}
	return said{strings.Join(lines, "\n")}, nil
}

type logsArgs struct {
	LogType string  `json:"logType" enum:"console,main,renderer,all" default:"all"`
	Lines   float64 `json:"lines" min:"1" default:"100"`
	Follow  bool    `json:"follow" doc:"Changes only the heading."`
}

func (s *server) logs(ctx context.Context, a logsArgs) (said, error) {
	app, err := s.apps.aim(ctx, window{})
	if err != nil {
		return said{}, err
	}
	if a.LogType == "main" {
		return said{}, tool.TransportUnsupported.Errorf("A debugging port carries only the pages' output. The main process writes to the terminal that started the app.")
	}
	var reply struct {
		Entries []session.LogEntry `json:"entries"`
	}
	app.Window = "" // The log is the whole app's.
	err = app.Call(ctx, "console_logs", A{"limit": int(min(a.Lines, 1000))}, &reply)
	var lines []string
	for _, e := range reply.Entries {
		lines = append(lines, fmt.Sprintf("[%s] %s: %s", relay.ISOTime(e.Timestamp), strings.ToUpper(e.Type), e.Text))
	}
	heading := "Electron logs"
	if a.Follow {
		heading = "Following logs"
	}
	return said{fmt.Sprintf("%s (%s):\n\n%s", heading, a.LogType, cmp.Or(strings.Join(lines, "\n"), "No console logs available"))}, err
}

type screenshotArgs struct {
	window
	OutputPath string `json:"outputPath" doc:"A PNG file to write."`
}

func screenshot(ctx context.Context, app relay.App, a screenshotArgs) (string, error) {
	args := A{"inline": true, "format": "png"}
	if a.OutputPath != "" {
		path, err := filepath.Abs(a.OutputPath)
		if args["path"] = path; err == nil {
			err = app.Call(ctx, "screenshot", args, nil)
		}
		return "Screenshot saved to: " + path, err
	}
	// The core always writes a file.
	var saved struct {
		Path string `json:"path"`
	}
	if err := app.Call(ctx, "screenshot", args, &saved); err != nil {
		return "", err
	}
	return "Screenshot captured in memory (no file saved)", os.Remove(saved.Path)
}
