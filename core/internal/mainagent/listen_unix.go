//go:build unix

package mainagent

import (
	"net"
	"path/filepath"
)

func listen(dir string) (net.Listener, error) { return net.Listen("unix", filepath.Join(dir, "agent")) }
