// Package doctor checks whether this machine can run Electron apps under the server's options,
// and says how to fix what it finds. It imports launch, confine and the SDK's small packages.
package doctor

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/electron-stagewright/stagewright-go/core/internal/launch"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// The statuses of a check. Only Fail makes a report fail.
const (
	Pass = "pass"
	Warn = "warn"
	Skip = "skip"
	Fail = "fail"
)

// Config is the server's options, with absolute folders.
type Config struct {
	Version                string
	AppRoot, ScreenshotDir string
	Headless               bool
	MainEval, RendererEval bool
}

// Check is one finding.
type Check struct {
	ID      string         `json:"id"`
	Status  string         `json:"status"`
	Message string         `json:"message"`
	Hint    string         `json:"hint,omitzero"`
	Code    string         `json:"code,omitzero"`
	Details map[string]any `json:"details,omitempty"`
}

// Report is all findings.
type Report struct {
	Checks  []Check `json:"checks"`
	Runtime struct {
		Server struct {
			Core            string    `json:"core"`
			Electron        string    `json:"electron,omitzero"`
			ElectronRuntime *Versions `json:"electronRuntime,omitzero"`
		} `json:"server"`
		Project *Project `json:"project,omitzero"`
	} `json:"runtime"`
}

// OK reports whether no check failed.
func (r Report) OK() bool {
	return !slices.ContainsFunc(r.Checks, func(check Check) bool { return check.Status == Fail })
}

func found(id, status, format string, args ...any) Check {
	return Check{ID: id, Status: status, Message: fmt.Sprintf(format, args...)}
}

func (c Check) fix(hint string) Check {
	c.Hint = hint
	return c
}

// Run makes the checks. It starts no app and changes nothing.
func Run(ctx context.Context, config Config) Report {
	var report Report
	server := &report.Runtime.Server
	server.Core = config.Version

	cwd, _ := os.Getwd()
	electron, err := launch.FindElectron(config.AppRoot, cwd)
	if err == nil {
		server.ElectronRuntime, err = probe(ctx, electron)
	}
	var runs Check
	switch {
	case electron == "":
		runs = found("electron", Fail, "No Electron was found from %s: %v.", cmp.Or(config.AppRoot, cwd), err).
			fix(launch.InstallHint(err) + " An app elsewhere that has its own Electron can be launched as it is.")
		runs.Code = tool.TransportUnsupported.Name
	case err != nil:
		runs = found("electron", Fail, "%s does not run: %v.", electron, err).fix("See the libraries check, or install Electron again.")
	default:
		server.Electron = server.ElectronRuntime.Electron
		runs = found("electron", Pass, "Electron %s is at %s.", server.Electron, electron)
	}
	var project Check
	report.Runtime.Project, project = checkProject(ctx, config.AppRoot, electron, server.ElectronRuntime)
	report.Checks = []Check{
		runs, checkLibraries(ctx, electron, err == nil), checkSandbox(ctx, electron), checkDisplay(config.Headless),
		checkAppRoot(config.AppRoot), checkScreenshotDir(config.ScreenshotDir), checkEval(config), project,
	}
	return report
}

func checkAppRoot(root string) Check {
	if root == "" {
		return found("app_root", Skip, "There is no --app-root, so callers may name any path.")
	}
	if _, err := os.ReadDir(root); err != nil {
		return found("app_root", Fail, "The app root cannot be read: %v.", err).fix("Give --app-root the project's folder.")
	}
	return found("app_root", Pass, "Paths are confined to %s.", root)
}

func checkScreenshotDir(dir string) Check {
	if dir == "" {
		return found("screenshot_dir", Skip, "There is no --screenshot-dir, so screenshots go to the temporary folder.")
	}
	// The first screenshot makes the folder, so the nearest one that exists decides.
	nearest := dir
	for _, err := os.Lstat(nearest); os.IsNotExist(err) && nearest != filepath.Dir(nearest); _, err = os.Lstat(nearest) {
		nearest = filepath.Dir(nearest)
	}
	file, err := os.CreateTemp(nearest, ".doctor-")
	if err != nil {
		return found("screenshot_dir", Fail, "Screenshots cannot be written to %s: %v.", dir, err).
			fix("Give --screenshot-dir a folder that this user can write to.")
	}
	_ = file.Close()
	_ = os.Remove(file.Name())
	return found("screenshot_dir", Pass, "Screenshots go to %s.", dir)
}

func checkEval(config Config) Check {
	state := map[bool]string{true: "allowed", false: "off"}
	return found("eval_policy", Pass, "Eval is %s in the main process and %s in renderers.", state[config.MainEval], state[config.RendererEval])
}
