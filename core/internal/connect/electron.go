package connect

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/shirou/gopsutil/v4/net"
	"github.com/shirou/gopsutil/v4/process"

	"github.com/electron-stagewright/stagewright-go/core/internal/launch"
)

// electron is the main process of a running app.
type electron struct {
	process    *process.Process
	executable string
	// commandLine is one string, because on Linux Chromium rewrites its arguments as one.
	commandLine string
}

// identify reads the process table, and fails unless pid is the main process of an Electron app.
func identify(ctx context.Context, pid int) (*electron, error) {
	if pid < 1 || pid > math.MaxInt32 {
		return nil, errors.New("there is no such process")
	}
	// NewProcess would also work out when each process started, which is most of the cost of a search.
	found := &process.Process{Pid: int32(pid)}
	app := &electron{process: found}
	var err error
	if app.executable, err = found.ExeWithContext(ctx); err != nil {
		return nil, errors.New("there is no such process, or it belongs to another user")
	}
	if !launch.IsElectron(app.executable) {
		return nil, fmt.Errorf("it is %s, not Electron", filepath.Base(app.executable))
	}
	app.commandLine, _ = found.CmdlineWithContext(ctx)
	if isHelper(app.commandLine) || app.runsAsNode(ctx) {
		return nil, errors.New("it is one of an app's helper processes, not its main process")
	}
	return app, nil
}

func (e *electron) runsAsNode(ctx context.Context) bool {
	environment, _ := e.process.EnvironWithContext(ctx)
	return slices.Contains(environment, "ELECTRON_RUN_AS_NODE=1")
}

func isHelper(commandLine string) bool {
	return slices.ContainsFunc([]string{"renderer", "zygote", "gpu-process", "utility", "broker", "crashpad-handler", "relauncher"},
		func(kind string) bool { return strings.Contains(commandLine, " --type="+kind) })
}

// ports lists the TCP ports that the process listens on.
func (e *electron) ports(ctx context.Context) []int {
	connections, _ := net.ConnectionsPidWithoutUidsWithContext(ctx, "tcp", e.process.Pid)
	var ports []int
	for _, connection := range connections {
		if connection.Status == "LISTEN" {
			ports = append(ports, int(connection.Laddr.Port))
		}
	}
	return ports
}

// switchIn reads a switch from a joined command line, in which its value runs up to the next switch.
func switchIn(commandLine, name string) string {
	_, value, _ := strings.Cut(commandLine, "--"+name+"=")
	value, _, _ = strings.Cut(value, " --")
	return strings.Trim(value, `" `)
}
