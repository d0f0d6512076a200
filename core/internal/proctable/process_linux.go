package proctable

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// A search reads hundreds of these files. Package os would make six system calls for each, where three do.

func pathOf(pid int, name string) string { return "/proc/" + strconv.Itoa(pid) + "/" + name }

func read(pid int, name string) (data []byte) {
	fd, err := unix.Open(pathOf(pid, name), unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	defer unix.Close(fd)
	for {
		data = slices.Grow(data, 4096)
		n, _ := unix.Read(fd, data[len(data):cap(data)])
		// These files are made on the spot, so a short read is the last.
		if data = data[:len(data)+max(n, 0)]; len(data) < cap(data) {
			return data
		}
	}
}

// inFolder calls visit with an open folder and each name in it, until that returns false.
func inFolder(path string, visit func(folder int, name string) bool) {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return
	}
	defer unix.Close(fd)
	var buffer [2048]byte
	for {
		n, _ := unix.ReadDirent(fd, buffer[:])
		if n <= 0 {
			return
		}
		_, _, names := unix.ParseDirent(buffer[:n], -1, nil)
		for _, name := range names {
			if !visit(fd, name) {
				return
			}
		}
	}
}

// PIDs lists all processes.
func PIDs() (pids []int) {
	inFolder("/proc", func(_ int, name string) bool {
		if name[0] <= '9' {
			pid, _ := strconv.Atoi(name)
			pids = append(pids, pid)
		}
		return true
	})
	return pids
}

// Executable is the program's path, with every link followed.
func Executable(pid int) string {
	path, _ := os.Readlink(pathOf(pid, "exe"))
	return strings.TrimSuffix(path, " (deleted)") // As after an update.
}

// CommandLine is one string, because Chromium rewrites its arguments as one.
func CommandLine(pid int) string {
	return strings.TrimRight(strings.ReplaceAll(string(read(pid, "cmdline")), "\x00", " "), " ")
}

// Environment is the KEY=VALUE entries that a process was started with.
func Environment(pid int) []string { return strings.Split(string(read(pid, "environ")), "\x00") }

// Mine reports whether a process runs as this one's user.
func Mine(pid int) bool {
	var info unix.Stat_t
	return unix.Stat(pathOf(pid, ""), &info) == nil && int(info.Uid) == os.Geteuid()
}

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
