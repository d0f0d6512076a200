package launch

import (
	"fmt"
	"os/exec"
	"syscall"

	"github.com/electron-stagewright/stagewright-go/core/internal/mainagent"
)

// open gives Chromium two inherited handles. Node cannot adopt a handle, so the agent gets named pipes.
func (c *channels) open(cmd *exec.Cmd) error {
	reads, writes, err := c.openDebuggingPipe()
	if err != nil {
		return err
	}
	handles := []syscall.Handle{syscall.Handle(reads.Fd()), syscall.Handle(writes.Fd())}
	for _, handle := range handles {
		if err := syscall.SetHandleInformation(handle, syscall.HANDLE_FLAG_INHERIT, syscall.HANDLE_FLAG_INHERIT); err != nil {
			return err
		}
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{AdditionalInheritedHandles: handles}
	c.flags = append(c.flags, fmt.Sprintf("--remote-debugging-io-pipes=%d,%d", handles[0], handles[1]))

	if c.calls, c.address.Calls, err = mainagent.Listen(""); err != nil {
		return err
	}
	c.ours = append(c.ours, c.calls)
	if c.asks, c.address.Asks, err = mainagent.Listen(""); err != nil {
		return err
	}
	c.ours = append(c.ours, c.asks)
	return nil
}
