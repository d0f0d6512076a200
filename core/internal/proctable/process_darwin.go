package proctable

import (
	"strings"

	"golang.org/x/sys/unix"
)

// Environment is the KEY=VALUE entries that a process was started with, and its arguments, which the kernel gives in one block with them.
func Environment(pid int) []string {
	data, _ := unix.SysctlRaw("kern.procargs2", pid)
	return strings.Split(string(data), "\x00")
}

func parents() map[int]int {
	all := map[int]int{}
	table, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	for _, each := range table {
		all[int(each.Proc.P_pid)] = int(each.Eproc.Ppid)
	}
	return all
}

// Alive reports whether a process runs. One that has exited and waits for its parent does not.
func Alive(pid int) bool {
	const zombie = 5 // SZOMB in sys/proc.h
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	return err == nil && int(info.Proc.P_pid) == pid && info.Proc.P_stat != zombie
}

// Handled returns the signals for which a process has a handler, signal 1 in the lowest bit.
func Handled(pid int) (mask uint64) {
	if info, err := unix.SysctlKinfoProc("kern.proc.pid", pid); err == nil {
		mask = uint64(info.Proc.P_sigcatch)
	}
	return mask
}
