//go:build unix && !linux

package pluginhost

import "syscall"

// A group of its own keeps a terminal's signals from a plugin until its teardown.
func processAttributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }
