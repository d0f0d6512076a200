package proctree

import (
	"errors"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.DETACHED_PROCESS}
}

// startGroup puts the process in a job that dies with its last handle. It starts suspended,
// so that it has no child before it is in the job.
func startGroup(cmd *exec.Cmd, r *root) (kill func(), err error) {
	job, err := openJob(*r)
	if err != nil {
		return nil, err
	}
	kill = sync.OnceFunc(func() {
		_ = windows.TerminateJobObject(job, 1)
		_ = windows.CloseHandle(job)
	})
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	// A package manager would open a console window if the server has none. An app's own windows are not affected.
	cmd.SysProcAttr.CreationFlags |= windows.CREATE_SUSPENDED | windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_NO_WINDOW
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		kill()
		return nil, err
	}
	r.PID = cmd.Process.Pid
	var joined error
	err = cmd.Process.WithHandle(func(process uintptr) {
		joined = windows.AssignProcessToJobObject(job, windows.Handle(process))
	})
	if err = errors.Join(err, joined); err == nil {
		err = resume(uint32(r.PID))
	}
	if err != nil {
		kill()
		return nil, errors.Join(err, cmd.Process.Kill(), cmd.Wait())
	}
	return kill, nil
}

// resume looks the first thread up, because os/exec closes its handle.
func resume(pid uint32) error {
	threads, err := windows.CreateToolhelp32Snapshot(windows.TH32CS_SNAPTHREAD, 0)
	if err != nil {
		return err
	}
	defer windows.CloseHandle(threads) //nolint:errcheck // Nothing was written to it.
	entry := windows.ThreadEntry32{Size: uint32(unsafe.Sizeof(windows.ThreadEntry32{}))}
	for err = windows.Thread32First(threads, &entry); err == nil; err = windows.Thread32Next(threads, &entry) {
		if entry.OwnerProcessID != pid {
			continue
		}
		thread, err := windows.OpenThread(windows.THREAD_SUSPEND_RESUME, false, entry.ThreadID)
		if err != nil {
			return err
		}
		_, err = windows.ResumeThread(thread)
		return errors.Join(err, windows.CloseHandle(thread))
	}
	return err
}

// Windows has no polite signal for a process without a console.
func terminate(root) bool { return false }

// openJob makes the tree's job, or opens it if it exists.
func openJob(r root) (windows.Handle, error) {
	name, err := windows.UTF16PtrFromString(r.Marker)
	if err != nil {
		return 0, err
	}
	return windows.CreateJobObject(nil, name)
}

// hold keeps the job alive past the server's death, so that the app has its time to quit.
func hold(r root) (release func()) {
	job, _ := openJob(r) // Without it the job ends with the server.
	return func() { _ = windows.CloseHandle(job) }
}

func sweep(r root) {
	if job, err := openJob(r); err == nil {
		_ = windows.TerminateJobObject(job, 1)
		_ = windows.CloseHandle(job)
	}
}

func signalName(*os.ProcessState) string { return "" }
