//go:build !linux

package proctable

import (
	"os"

	"github.com/shirou/gopsutil/v4/net"
	"github.com/shirou/gopsutil/v4/process"
)

// NewProcess would also work out when the process started, which is most of the cost of a search.
func byID(pid int) *process.Process { return &process.Process{Pid: int32(pid)} }

// PIDs lists all processes.
func PIDs() (pids []int) {
	all, _ := process.Pids()
	for _, pid := range all {
		pids = append(pids, int(pid))
	}
	return pids
}

// Executable is the program's path.
func Executable(pid int) string {
	path, _ := byID(pid).Exe()
	return path
}

// CommandLine is the arguments as one string.
func CommandLine(pid int) string {
	line, _ := byID(pid).Cmdline()
	return line
}

// Mine reports whether a process runs as this one's user.
func Mine(pid int) bool {
	owner, err := byID(pid).Username()
	me, _ := byID(os.Getpid()).Username()
	return err == nil && owner == me
}

// Ports lists the TCP ports on which a process listens.
func Ports(pid int) (ports []int) {
	connections, _ := net.ConnectionsPidWithoutUids("tcp", int32(pid))
	for _, connection := range connections {
		if connection.Status == "LISTEN" {
			ports = append(ports, int(connection.Laddr.Port))
		}
	}
	return ports
}
