package driver

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/electron-stagewright/stagewright-go/core/internal/dialect/relay"
	"github.com/electron-stagewright/stagewright-go/core/internal/session"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// run is what is kept from one start_app to the next.
type run struct {
	started time.Time
	// refs holds the core's ref for each number of the latest snapshot.
	refs []int
	// logsCleared counts the log entries that are no longer shown.
	logsCleared int
	album       album
}

func (d *driver) appRows() []relay.Row {
	return []relay.Row{
		relay.NewRow("start_app", tool.Action, "electron_launch main cwd args env executablePath timeoutMs", "Launch an Electron app and wait for its first window.", d.start),
		relay.NewRow("stop_app", tool.Destructive, "electron_stop", "Quit the app.", d.stop),
		relay.NewRow("info", tool.Query, "electron_windows_list", "The current window's title, URL and viewport, and the app's uptime.", d.info),
		relay.NewRow("windows_list", tool.Query, "electron_windows_list", "List the app's windows.", d.windows),
		relay.NewRow("switch_window", tool.Action, "electron_switch_window index windowTitle=$titleMatch -- The title is the whole one.", "Send later calls to the window with an index, or with part of a title.", d.switchWindow),
		relay.NewRow("dialog_handler", tool.Action, "electron_dialog_handler action promptText=$text oneShot=$once", "Say how the next alert, confirm or beforeunload is answered. Others are dismissed.", d.handleDialogs),
		relay.NewRow("console_logs", tool.Command, "electron_console_logs type source limit", "Read the latest output of the pages and the main process.", d.logs),
	}
}

type startArgs struct {
	Main           string            `json:"main" required:"true" min:"1" doc:"The main script."`
	Cwd            string            `json:"cwd" doc:"Default: the folder above main's."`
	Args           []string          `json:"args"`
	ScreenshotsDir string            `json:"screenshotsDir"`
	Env            map[string]string `json:"env"`
	TimeoutMs      *float64          `json:"timeoutMs" min:"1" doc:"Default 30000."`
	ExecutablePath string            `json:"executablePath" doc:"The Electron binary."`
	Profile        string            `json:"profile" doc:"isolated (default), fresh, app for the real one, or a folder."`
}

// absolute resolves a path that was given from the server's folder, as electron-driver does.
func absolute(path string) string {
	if resolved, err := filepath.Abs(path); path != "" && err == nil {
		return resolved
	}
	return path
}

func (d *driver) start(ctx context.Context, a startArgs) (A, error) {
	main, cwd := absolute(a.Main), absolute(a.Cwd)
	if cwd == "" {
		if cwd = filepath.Dir(filepath.Dir(main)); d.core.Root.Check("cwd", cwd) != nil {
			cwd = string(d.core.Root)
		}
	}
	// This dialect has no tool that answers a native dialog, so none is held.
	err := d.app.Call(ctx, "launch", A{
		"main": main, "cwd": cwd, "args": a.Args, "env": a.Env, "executablePath": absolute(a.ExecutablePath),
		"timeoutMs": whole(a.TimeoutMs), "profile": a.Profile, "nativeUI": "real",
	}, nil)
	if err != nil {
		return nil, err
	}
	project := projectOf(cwd)
	if d.core.Root.Check("screenshotsDir", project) != nil {
		project = string(d.core.Root)
	}
	dir := cmp.Or(absolute(a.ScreenshotsDir), d.core.ScreenshotDir, filepath.Join(project, ".electron-driver", "screenshots"))
	d.locked(func(r *run) { *r = run{started: time.Now(), album: album{dir: dir, written: r.album.written}} })
	reply, err := d.page(ctx)
	if err != nil { // The app runs, and a failure would invite a second start.
		reply = A{"warning": err.Error()}
	}
	reply["screenshotsDir"], reply["logFile"] = dir, nil
	return reply, nil
}

// projectOf returns the nearest folder at or above dir that has .git or package.json, or else dir.
func projectOf(dir string) string {
	for at := dir; at != filepath.Dir(at); at = filepath.Dir(at) {
		for _, mark := range []string{".git", "package.json"} {
			if _, err := os.Stat(filepath.Join(at, mark)); err == nil {
				return at
			}
		}
	}
	return dir
}

func (d *driver) page(ctx context.Context) (A, error) {
	geometry, err := d.app.Geometry(ctx, "")
	if err != nil {
		return nil, err
	}
	windows, err := d.listWindows(ctx)
	if at := slices.IndexFunc(windows, func(w session.Window) bool { return w.Focused }); at >= 0 {
		return A{"title": windows[at].Title, "url": windows[at].URL, "viewport": geometry.Viewport}, nil
	}
	return A{"viewport": geometry.Viewport}, err
}

func (d *driver) stop(ctx context.Context, _ none) (A, error) {
	err := d.app.Call(ctx, "stop", nil, nil)
	if tool.NotRunning.Matches(err) {
		return A{"alreadyStopped": true}, nil
	}
	return A{"stopped": true}, err
}

func (d *driver) info(ctx context.Context, _ none) (A, error) {
	reply, err := d.page(ctx)
	if err == nil {
		d.locked(func(r *run) { reply["uptimeMs"] = time.Since(r.started).Milliseconds() })
	}
	return reply, err
}

func (d *driver) listWindows(ctx context.Context) ([]session.Window, error) {
	var reply struct {
		Windows []session.Window `json:"windows"`
	}
	err := d.app.Call(ctx, "windows_list", nil, &reply)
	return reply.Windows, err
}

func (d *driver) windows(ctx context.Context, _ none) (A, error) {
	windows, err := d.listWindows(ctx)
	s, getErr := d.core.Sessions.Get("")
	if err = cmp.Or(err, getErr); err != nil {
		return nil, err
	}
	var listed []A
	for _, w := range windows {
		if found, err := s.ByID(w.ID); err == nil {
			at := found.Root().Placement()
			listed = append(listed, A{
				"index": w.Index, "id": at.WindowID, "title": w.Title, "url": w.URL, "visible": w.Visible,
				"focused": at.Focused, "minimized": at.Minimized, "maximized": at.Maximized, "destroyed": false,
			})
		}
	}
	return A{"count": len(listed), "windows": listed}, nil
}

type switchArgs struct {
	Index      *float64 `json:"index"`
	TitleMatch string   `json:"titleMatch" doc:"Part of the title, in its letter case."`
}

func (d *driver) switchWindow(ctx context.Context, a switchArgs) (A, error) {
	windows, err := d.listWindows(ctx)
	at := slices.IndexFunc(windows, func(w session.Window) bool {
		return (a.Index != nil && float64(w.Index) == *a.Index) || (a.Index == nil && strings.Contains(w.Title, a.TitleMatch))
	})
	switch {
	case err != nil:
		return nil, err
	case a == switchArgs{}:
		return nil, tool.BadArgument.Errorf("Pass index or titleMatch.")
	case at < 0 && a.Index != nil:
		return nil, tool.BadArgument.Errorf("Index %v out of range (0..%d).", *a.Index, len(windows)-1)
	case at < 0:
		return nil, tool.SurfaceNotFound.Errorf("No window title contains: %s", a.TitleMatch)
	}
	d.locked(func(r *run) { r.refs = nil })
	return A{"title": windows[at].Title, "url": windows[at].URL}, d.app.Call(ctx, "switch_window", A{"targetId": windows[at].ID}, nil)
}

type dialogArgs struct {
	Action string `json:"action" enum:"accept,dismiss" default:"accept"`
	Text   string `json:"text" doc:"The answer to a prompt."`
	Once   bool   `json:"once" default:"true"`
}

func (d *driver) handleDialogs(ctx context.Context, a dialogArgs) (A, error) {
	args := A{"action": a.Action, "oneShot": a.Once}
	if a.Action == "accept" {
		args["promptText"] = a.Text
	}
	return A{"installed": true, "action": a.Action, "once": a.Once}, d.app.Call(ctx, "dialog_handler", args, nil)
}

type logsArgs struct {
	Limit  *float64 `json:"limit" min:"1" doc:"Default 200."`
	Source string   `json:"source" enum:"renderer,main,all"`
	Type   string   `json:"type" doc:"Such as log or error; for main, stdout or stderr."`
	Clear  bool     `json:"clear" doc:"Forget all entries after reading."`
}

func (d *driver) logs(ctx context.Context, a logsArgs) (A, error) {
	var reply struct {
		Entries    []session.LogEntry `json:"entries"`
		Overflowed int                `json:"overflowed"`
	}
	if err := d.app.Call(ctx, "console_logs", A{"limit": 1000}, &reply); err != nil {
		return nil, err
	}
	d.locked(func(r *run) {
		seen := min(max(r.logsCleared-reply.Overflowed, 0), len(reply.Entries))
		if a.Clear {
			r.logsCleared = reply.Overflowed + len(reply.Entries)
		}
		reply.Entries = reply.Entries[seen:]
	})
	var entries []A
	for _, e := range reply.Entries {
		switch {
		case e.Source != "main":
		case e.Type == "error" || e.Type == "warning" || e.Type == "stderr":
			e.Type = "stderr"
		default:
			e.Type = "stdout"
		}
		if (a.Type == "" || a.Type == e.Type) && (cmp.Or(a.Source, "all") == "all" || a.Source == e.Source) {
			entries = append(entries, A{"t": relay.ISOTime(e.Timestamp), "source": e.Source, "type": e.Type, "text": e.Text})
		}
	}
	limit := int(min(*cmp.Or(a.Limit, new(200.0)), float64(len(entries))))
	return A{"entries": entries[len(entries)-limit:], "total": len(entries)}, nil
}
