package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// processes are the server, its helpers and its daemons, without the app.
func (s *seat) processes() []int { return s.family(false) }

func (s *seat) family(withApp bool) (pids []int) {
	electron := must(filepath.EvalSymlinks(os.Getenv("ELECTRON_OVERRIDE_DIST_PATH")))
	for _, entry := range must(os.ReadDir("/proc")) {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		program, _ := os.Readlink(fmt.Sprintf("/proc/%d/exe", pid))
		if (withApp || filepath.Dir(program) != electron) && s.owns(pid) {
			pids = append(pids, pid)
		}
	}
	return pids
}

// owns looks up through the ancestors too, since plugins are not given the server's environment.
func (s *seat) owns(pid int) bool {
	for ; pid > 1; pid = procField(pid, "status", "PPid:") {
		if environment, _ := os.ReadFile(fmt.Sprintf("/proc/%d/environ", pid)); strings.Contains(string(environment), s.tag) {
			return true
		}
	}
	return false
}

// memories measures the servers at rest, from the last, and closes each. The first that runs on Node then shares
// Node's pages with no other, as on a user's machine.
func (all seats) memories() []cell {
	time.Sleep(time.Second) // Otherwise the figure depends on which call came last.
	cells := make([]cell, len(all))
	for i, s := range slices.Backward(all) {
		cells[i].server = s.name
		cells[i].take(func() float64 { return s.ready().memory() })
		s.close()
	}
	return cells
}

// memory is the proportional set size of the server's processes, in MB.
func (s *seat) memory() (megabytes float64) {
	for _, pid := range s.processes() {
		megabytes += float64(procField(pid, "smaps_rollup", "Pss:")) / 1024
	}
	if megabytes == 0 {
		fail("the server's memory cannot be read")
	}
	return megabytes
}

// procField is the number after a label in one of a process's files, or zero if the process has gone.
func procField(pid int, file, label string) (value int) {
	content, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, file))
	_, rest, _ := strings.Cut(string(content), "\n"+label)
	_, _ = fmt.Sscan(rest, &value)
	return value
}
