package pluginhost

import (
	"os"
	"syscall"
)

// A group of its own keeps Ctrl+C from a plugin until its teardown.
func processAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

func killTree(p *os.Process) {
	_ = p.Kill() // It fails only if the process has ended.
}

func socketParent() string { return os.TempDir() }
