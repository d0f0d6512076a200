package connect

import (
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/electron-stagewright/stagewright-go/core/internal/launch"
	"github.com/electron-stagewright/stagewright-go/core/internal/proctable"
)

var errHelper = errors.New("it is one of an app's helper processes, not its main process")

// electron is the main process of a running app.
type electron struct {
	pid                     int
	executable, commandLine string
}

// identify reads the process table, and fails unless pid is the main process of an Electron app.
func identify(pid int) (*electron, error) {
	var executable string
	if pid > 0 && pid <= math.MaxInt32 {
		executable = executableOf(pid)
	}
	if executable == "" {
		return nil, errors.New("there is no such process, or it belongs to another user")
	}
	if !launch.IsElectron(executable) {
		return nil, fmt.Errorf("it is %s, not Electron", filepath.Base(executable))
	}
	return mainProcess(pid, executable)
}

// mainProcess fails for the other processes that run Electron's executable.
func mainProcess(pid int, executable string) (*electron, error) {
	app := &electron{pid, executable, commandLineOf(pid)}
	isKind := func(kind string) bool { return strings.Contains(app.commandLine, " --type="+kind) }
	runsAsNode := func(entry string) bool {
		value, set := strings.CutPrefix(entry, "ELECTRON_RUN_AS_NODE=")
		return set && value != ""
	}
	// A process has no command line while it starts or ends.
	if app.commandLine == "" ||
		slices.ContainsFunc([]string{"renderer", "zygote", "gpu-process", "utility", "broker", "crashpad-handler", "relauncher"}, isKind) ||
		slices.ContainsFunc(proctable.Environment(pid), runsAsNode) {
		return nil, errHelper
	}
	return app, nil
}

// runningApps lists this user's apps.
func runningApps() (apps []*electron) {
	isElectron := map[string]bool{"": false}
	for _, pid := range proctable.PIDs() {
		executable := executableOf(pid)
		is, known := isElectron[executable]
		if !known {
			is = launch.IsElectron(executable)
			isElectron[executable] = is
		}
		if !is {
			continue
		}
		if app, err := mainProcess(pid, executable); err == nil && isMine(pid) {
			apps = append(apps, app)
		}
	}
	return apps
}

// switchIn reads a switch from a joined command line, in which its value runs up to the next switch.
func switchIn(commandLine, name string) string {
	_, value, _ := strings.Cut(commandLine, "--"+name+"=")
	value, _, _ = strings.Cut(value, " --")
	value, _, _ = strings.Cut(value, " /prefetch:") // Chromium's own last argument on Windows.
	return strings.Trim(value, `" `)
}
