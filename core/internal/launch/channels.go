package launch

import (
	"io"
	"os"

	"github.com/electron-stagewright/stagewright-go/core/internal/devtools"
	"github.com/electron-stagewright/stagewright-go/core/internal/mainagent"
)

// channels are the ways between the server and one process, made before it starts. None is a port.
type channels struct {
	cdp         devtools.Transport
	calls, asks io.ReadWriteCloser
	address     mainagent.Channels
	flags       []string

	ours, theirs []io.Closer
}

// openDebuggingPipe returns the ends that the app reads and writes.
func (c *channels) openDebuggingPipe() (reads, writes *os.File, err error) {
	reads, toApp, err := os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	c.ours, c.theirs = append(c.ours, toApp), append(c.theirs, reads)
	fromApp, writes, err := os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	c.ours, c.theirs = append(c.ours, fromApp), append(c.theirs, writes)
	c.cdp, c.flags = devtools.Pipe(fromApp, toApp), []string{"--remote-debugging-pipe"}
	return reads, writes, nil
}

func closeAll(ends []io.Closer) {
	for _, end := range ends {
		_ = end.Close()
	}
}
