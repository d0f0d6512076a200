//go:build unix

package connect

import (
	"errors"
	"syscall"

	"github.com/electron-stagewright/stagewright-go/core/internal/proctable"
)

func requestInspector(pid int) error {
	// An app that is still starting would die of the signal.
	if proctable.Handled(pid)&(1<<(syscall.SIGUSR1-1)) == 0 {
		return errors.New("it does not take requests for an inspector, perhaps because it is still starting")
	}
	return syscall.Kill(pid, syscall.SIGUSR1)
}
