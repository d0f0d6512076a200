package connect

import (
	"fmt"
	"os"
	"runtime"
	"strings"

	"github.com/shirou/gopsutil/v4/net"
	"github.com/shirou/gopsutil/v4/process"
)

// These give zero values for a process that has gone, or that may not be read.

// NewProcess would also work out when the process started, which is most of the cost of a search.
func byID(pid int) *process.Process { return &process.Process{Pid: int32(pid)} }

func executableOf(pid int) string {
	path, _ := byID(pid).Exe()
	return strings.TrimSuffix(path, " (deleted)") // As Linux has it after an update.
}

// commandLineOf is one string, because Chromium rewrites its arguments as one.
func commandLineOf(pid int) string {
	line, _ := byID(pid).Cmdline()
	return line
}

// isMine reports whether a process runs as this one's user.
func isMine(pid int) bool {
	if runtime.GOOS == "windows" {
		owner, err := byID(pid).Username()
		me, _ := byID(os.Getpid()).Username()
		return err == nil && owner == me
	}
	const effective = 1
	ids, _ := byID(pid).Uids()
	return len(ids) > effective && int(ids[effective]) == os.Geteuid()
}

// portsOf lists the TCP ports on which a process listens. In another of Linux's network namespaces
// it has none: here the same numbers would lead to other programs.
func portsOf(pid int) (ports []int) {
	theirs, _ := os.Readlink(fmt.Sprintf("/proc/%d/ns/net", pid))
	if ours, _ := os.Readlink("/proc/self/ns/net"); theirs != ours {
		return nil
	}
	connections, _ := net.ConnectionsPidWithoutUids("tcp", int32(pid))
	for _, connection := range connections {
		if connection.Status == "LISTEN" {
			ports = append(ports, int(connection.Laddr.Port))
		}
	}
	return ports
}
