package mainagent

import (
	"io"
	"net"
	"sync"
)

// Listen opens a private address for one connection from an agent that inherits no channel.
// The stream can be used at once: it waits for the agent. On Unix the socket is made in dir.
func Listen(dir string) (stream io.ReadWriteCloser, address string, err error) {
	listener, err := listen(dir)
	if err != nil {
		return nil, "", err
	}
	return &awaited{listener, sync.OnceValues(func() (net.Conn, error) {
		defer listener.Close()
		return listener.Accept()
	})}, listener.Addr().String(), nil
}

type awaited struct {
	listener net.Listener
	conn     func() (net.Conn, error)
}

func (a *awaited) Read(p []byte) (int, error) {
	conn, err := a.conn()
	if err != nil {
		return 0, err
	}
	return conn.Read(p)
}

func (a *awaited) Write(p []byte) (int, error) {
	conn, err := a.conn()
	if err != nil {
		return 0, err
	}
	return conn.Write(p)
}

func (a *awaited) Close() error {
	_ = a.listener.Close()
	conn, err := a.conn()
	if err != nil {
		return nil // Nobody came.
	}
	return conn.Close()
}
