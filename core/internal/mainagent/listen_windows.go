package mainagent

import (
	"crypto/rand"
	"net"

	"github.com/Microsoft/go-winio"
)

// Node's local sockets are named pipes on Windows. The descriptor admits only the pipe's owner.
func listen(string) (net.Listener, error) {
	return winio.ListenPipe(`\\.\pipe\stagewright-`+rand.Text(), &winio.PipeConfig{
		SecurityDescriptor: "D:P(A;;GA;;;OW)",
		InputBufferSize:    64 << 10,
		OutputBufferSize:   64 << 10,
	})
}
