//go:build unix

package launch

import (
	"os"
	"os/exec"
	"syscall"

	"github.com/electron-stagewright/stagewright-go/core/internal/mainagent"
)

// lastDescriptor is high so that the process starts with a large table of descriptors. Electron outgrows
// the usual 64 while it starts, and Linux stops a process with threads for about 10 ms to enlarge its table.
const lastDescriptor = 200

// open gives the process four descriptors: 3 and 4 for Chromium, 5 and the last for the agent.
func (c *channels) open(cmd *exec.Cmd) error {
	reads, writes, err := c.openDebuggingPipe()
	if err != nil {
		return err
	}
	cmd.ExtraFiles = []*os.File{reads, writes}
	c.address = mainagent.Channels{Calls: 5, Asks: lastDescriptor}
	if c.calls, err = c.openSocket(cmd); err != nil {
		return err
	}
	cmd.ExtraFiles = append(cmd.ExtraFiles, make([]*os.File, lastDescriptor-6)...)
	c.asks, err = c.openSocket(cmd)
	return err
}

func (c *channels) openSocket(cmd *exec.Cmd) (*os.File, error) {
	// macOS cannot make the pair close-on-exec in one step, so no process may start in between.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	pair, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		return nil, err
	}
	syscall.CloseOnExec(pair[0])
	syscall.CloseOnExec(pair[1])
	err = syscall.SetNonblock(pair[0], true) // Only then does Close end a pending Read.
	ours, theirs := os.NewFile(uintptr(pair[0]), "agent"), os.NewFile(uintptr(pair[1]), "agent")
	c.ours, c.theirs = append(c.ours, ours), append(c.theirs, theirs)
	cmd.ExtraFiles = append(cmd.ExtraFiles, theirs)
	return ours, err
}
