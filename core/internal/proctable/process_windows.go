package proctable

import (
	"unsafe"

	"github.com/shirou/gopsutil/v4/process"
	"golang.org/x/sys/windows"
)

func byID(pid int) *process.Process { return &process.Process{Pid: int32(pid)} }

// Environment is the KEY=VALUE entries of a process.
func Environment(pid int) []string {
	entries, _ := byID(pid).Environ()
	return entries
}

// parents takes one snapshot of all processes, where gopsutil would take one for each.
func parents() map[int]int {
	snapshot, err := windows.CreateToolhelp32Snapshot(windows.TH32CS_SNAPPROCESS, 0)
	if err != nil {
		return nil
	}
	defer windows.CloseHandle(snapshot) //nolint:errcheck // Nothing was written to it.
	all := map[int]int{}
	entry := windows.ProcessEntry32{Size: uint32(unsafe.Sizeof(windows.ProcessEntry32{}))}
	for err = windows.Process32First(snapshot, &entry); err == nil; err = windows.Process32Next(snapshot, &entry) {
		// Windows keeps the id of a parent that has ended, and gives that id out again.
		child, parent := int(entry.ProcessID), int(entry.ParentProcessID)
		childBorn, err1 := byID(child).CreateTime()
		parentBorn, err2 := byID(parent).CreateTime()
		if err1 == nil && err2 == nil && parentBorn <= childBorn {
			all[child] = parent
		}
	}
	return all
}

// Alive reports whether a process runs.
func Alive(pid int) bool {
	handle, err := windows.OpenProcess(windows.SYNCHRONIZE, false, uint32(pid))
	if err != nil {
		return false
	}
	defer windows.CloseHandle(handle) //nolint:errcheck // Nothing was written to it.
	event, err := windows.WaitForSingleObject(handle, 0)
	return err == nil && event != windows.WAIT_OBJECT_0
}
