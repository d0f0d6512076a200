package connect

import (
	"fmt"
	"unsafe"

	"golang.org/x/sys/windows"
)

// requestInspector does what Node's process._debugProcess does. Node publishes the address of a function
// in a named file mapping, and that function opens the inspector when it is run as a thread.
func requestInspector(pid int) error {
	kernel := windows.NewLazySystemDLL("kernel32.dll")
	name, err := windows.UTF16PtrFromString(fmt.Sprintf("node-debug-handler-%d", pid))
	if err != nil {
		return err
	}
	mapping, _, err := kernel.NewProc("OpenFileMappingW").Call(windows.FILE_MAP_READ, 0, uintptr(unsafe.Pointer(name)))
	if mapping == 0 {
		return fmt.Errorf("it does not take requests for an inspector (%w)", err)
	}
	defer windows.CloseHandle(windows.Handle(mapping)) //nolint:errcheck // It was only read.

	var handler uintptr
	view, err := windows.MapViewOfFile(windows.Handle(mapping), windows.FILE_MAP_READ, 0, 0, unsafe.Sizeof(handler))
	if err != nil {
		return err
	}
	defer windows.UnmapViewOfFile(view) //nolint:errcheck // It was only read.
	err = windows.ReadProcessMemory(windows.CurrentProcess(), view, (*byte)(unsafe.Pointer(&handler)), unsafe.Sizeof(handler), nil)
	if err != nil {
		return err
	}

	const access = windows.PROCESS_CREATE_THREAD | windows.PROCESS_QUERY_INFORMATION |
		windows.PROCESS_VM_OPERATION | windows.PROCESS_VM_WRITE | windows.PROCESS_VM_READ
	process, err := windows.OpenProcess(access, false, uint32(pid))
	if err != nil {
		return err
	}
	defer windows.CloseHandle(process) //nolint:errcheck // Nothing was written to it.
	thread, _, err := kernel.NewProc("CreateRemoteThread").Call(uintptr(process), 0, 0, handler, 0, 0, 0)
	if thread == 0 {
		return err
	}
	return windows.CloseHandle(windows.Handle(thread))
}
