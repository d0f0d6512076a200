package proctable

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"strings"
)

// The watchdog uses these, and with gopsutil among its imports it would start after the large libraries.

func read(pid int, name string) []byte {
	data, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/" + name)
	return data
}

// PIDs lists all processes.
func PIDs() (pids []int) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			pids = append(pids, pid)
		}
	}
	return pids
}

// Environment is the KEY=VALUE entries that a process was started with.
func Environment(pid int) []string { return strings.Split(string(read(pid, "environ")), "\x00") }

// stat gives the fields from the state on. That follows the name, which is in brackets and may hold brackets itself.
func stat(pid int) []string {
	data := read(pid, "stat")
	return strings.Fields(string(data[bytes.LastIndexByte(data, ')')+1:]))
}

func parents() map[int]int {
	all := map[int]int{}
	for _, pid := range PIDs() {
		if fields := stat(pid); len(fields) > 1 {
			all[pid], _ = strconv.Atoi(fields[1])
		}
	}
	return all
}

// Alive reports whether a process runs. One that has exited and waits for its parent does not.
func Alive(pid int) bool {
	fields := stat(pid)
	return len(fields) > 0 && fields[0] != "Z"
}

// Handled returns the signals for which a process has a handler, signal 1 in the lowest bit.
func Handled(pid int) (mask uint64) {
	_, caught, _ := bytes.Cut(read(pid, "status"), []byte("SigCgt:"))
	_, _ = fmt.Sscanf(string(caught), "%x", &mask)
	return mask
}
