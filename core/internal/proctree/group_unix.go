//go:build unix

package proctree

import (
	"os"
	"os/exec"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/electron-stagewright/stagewright-go/core/internal/proctable"
)

// A session of its own keeps the terminal's Ctrl+C, and a kill of the server's group, from a process.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func startGroup(cmd *exec.Cmd, r *root) (kill func(), err error) {
	cmd.SysProcAttr = detached()
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	r.PID = cmd.Process.Pid
	return func() { sweep(*r) }, nil
}

func terminate(r root) bool { return unix.Kill(-r.PID, unix.SIGTERM) == nil }

// A process group needs no handle.
func hold(root) (release func()) { return func() {} }

// sweep kills the process group, and then the descendants that left it.
func sweep(r root) {
	_ = unix.Kill(-r.PID, unix.SIGKILL)
	// One of them may start another before it is killed.
	for round, found := 0, true; found && round < 5; round++ {
		found = false
		for _, pid := range proctable.PIDs() {
			if slices.Contains(proctable.Environment(pid), r.Marker+"=1") {
				found = unix.Kill(pid, unix.SIGKILL) == nil || found
			}
		}
	}
}

func signalName(state *os.ProcessState) string {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return unix.SignalName(status.Signal())
	}
	return ""
}
