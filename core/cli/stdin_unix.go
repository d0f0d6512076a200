//go:build unix

package cli

import (
	"os"

	"golang.org/x/sys/unix"
)

// requests returns stdin, made non-blocking if it is a pipe or a socket of its own. While a thread is
// blocked in a read, Go's runtime looks at it every 20 µs, which on two cores slows a click by a tenth.
func requests() *os.File {
	var in, out unix.Stat_t
	if unix.Fstat(unix.Stdin, &in) != nil || unix.Fstat(unix.Stdout, &out) != nil {
		return os.Stdin
	}
	// One socket can be both streams, and writes to it must go on blocking.
	if kind := in.Mode & unix.S_IFMT; kind != unix.S_IFIFO && kind != unix.S_IFSOCK || in.Ino == out.Ino {
		return os.Stdin
	}
	fd, err := unix.FcntlInt(uintptr(unix.Stdin), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil || unix.SetNonblock(fd, true) != nil {
		return os.Stdin
	}
	return os.NewFile(uintptr(fd), "stdin")
}
