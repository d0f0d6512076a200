//go:build !linux

package proctable

import "github.com/shirou/gopsutil/v4/process"

// PIDs lists all processes.
func PIDs() (pids []int) {
	all, _ := process.Pids()
	for _, pid := range all {
		pids = append(pids, int(pid))
	}
	return pids
}
