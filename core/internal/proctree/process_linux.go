package proctree

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
)

func environment(pid int) []byte {
	data, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/environ")
	return data
}

// Alive reports whether a process runs. One that has exited and waits for its parent does not.
func Alive(pid int) bool {
	stat, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	// The state follows the name, which is in brackets and may hold brackets itself.
	return err == nil && !bytes.HasPrefix(stat[bytes.LastIndexByte(stat, ')')+1:], []byte(" Z"))
}

// Handled returns the signals for which a process has a handler, signal 1 in the lowest bit.
func Handled(pid int) (mask uint64) {
	status, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/status")
	_, caught, _ := bytes.Cut(status, []byte("SigCgt:"))
	_, _ = fmt.Sscanf(string(caught), "%x", &mask) // A process that has gone handles none.
	return mask
}
