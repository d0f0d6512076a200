package main

import (
	"os"
	"syscall"
)

// polledStdin spares the relay a thread that blocks in a read, as our server does.
func polledStdin() *os.File {
	check(syscall.SetNonblock(syscall.Stdin, true))
	return os.NewFile(uintptr(syscall.Stdin), "stdin")
}
