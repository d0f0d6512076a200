//go:build unix

package connect

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"syscall"
)

func requestInspector(pid int) error {
	// Linux tells which signals a process handles. One that is still starting would die of this one.
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if _, caught, found := strings.Cut(string(status), "SigCgt:"); found {
		var mask uint64
		if _, err := fmt.Sscanf(caught, "%x", &mask); err == nil && mask&(1<<(syscall.SIGUSR1-1)) == 0 {
			return errors.New("it does not take requests for an inspector, perhaps because it is still starting")
		}
	}
	return syscall.Kill(pid, syscall.SIGUSR1)
}
