package pluginhost

import "syscall"

// A group of its own keeps a terminal's signals from a plugin until its
// teardown. The death signal ends one that is not watching its connection.
func processAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGTERM}
}
