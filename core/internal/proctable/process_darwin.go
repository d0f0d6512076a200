package proctable

import "golang.org/x/sys/unix"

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
