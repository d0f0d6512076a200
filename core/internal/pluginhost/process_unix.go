//go:build unix

package pluginhost

import (
	"os"
	"syscall"
)

// killTree ends a plugin and the programs that it started.
func killTree(p *os.Process) {
	_ = syscall.Kill(-p.Pid, syscall.SIGKILL) // It fails only if all have ended.
}

// socketParent returns a folder in which a socket's path stays under the
// system's limit, which is 104 bytes on macOS.
func socketParent() string {
	const longest = 60
	if dir := os.TempDir(); len(dir) <= longest {
		return dir
	}
	return "/tmp"
}
