// Package proctree starts processes so that neither they nor their descendants outlive the server.
// It imports only proctable, and must stay that light: see the init function.
package proctree

import (
	"crypto/rand"
	"os/exec"
	"time"
)

// lingering is how long children get to finish after their parent: Chromium's save cookies then.
const lingering = 500 * time.Millisecond

// Tree is a process and all that it starts.
type Tree struct {
	watchdog *Watchdog
	root     root
	cmd      *exec.Cmd
	kill     func()
	exited   chan struct{}
}

// root is what the watchdog needs to know of a tree. Only its first notice has the PID.
type root struct {
	PID int
	// Marker is an environment variable that descendants inherit even when they leave the process group.
	Marker string
	// Service marks a process that the others depend on, and that is asked to end after them.
	Service bool
	// Litter is a temporary folder that the tree removes itself unless it is killed.
	Litter string
	Ended  bool
}

// Start runs cmd as a tree. When the process exits, what is left of the tree is killed.
func (w *Watchdog) Start(cmd *exec.Cmd) (*Tree, error) { return w.start(cmd, false) }

// StartService is Start for a process that serves the others, and runs until the watchdog is closed.
func (w *Watchdog) StartService(cmd *exec.Cmd) (*Tree, error) { return w.start(cmd, true) }

func (w *Watchdog) start(cmd *exec.Cmd, service bool) (*Tree, error) {
	t := &Tree{watchdog: w, cmd: cmd, exited: make(chan struct{})}
	t.root = root{Marker: "STAGEWRIGHT_TREE_" + rand.Text(), Service: service}
	cmd.Env = append(cmd.Environ(), t.root.Marker+"=1")
	cmd.WaitDelay = lingering
	var err error
	if t.kill, err = startGroup(cmd, &t.root); err != nil {
		return nil, err
	}
	w.tell(t.root)
	go func() {
		_ = cmd.Wait() // The outcome is read from ProcessState.
		t.kill()
		w.tell(root{Marker: t.root.Marker, Ended: true})
		close(t.exited)
	}()
	return t, nil
}

// PID is the id of the first process.
func (t *Tree) PID() int { return t.root.PID }

// MayLeave names a temporary folder to remove once the tree has ended.
func (t *Tree) MayLeave(dir string) {
	t.watchdog.tell(root{Marker: t.root.Marker, Litter: dir})
}

// Exited is closed once the whole tree is gone and its output has been read.
func (t *Tree) Exited() <-chan struct{} { return t.exited }

// Status gives the exit code, or the name of the signal that ended the process. It waits for Exited.
func (t *Tree) Status() (code int, signal string) {
	<-t.exited
	return t.cmd.ProcessState.ExitCode(), signalName(t.cmd.ProcessState)
}

// Kill ends the tree at once and waits until it is gone.
func (t *Tree) Kill() { t.End(0) }

// End asks the tree to end, as Ctrl+C would, and kills it when the grace is over.
func (t *Tree) End(grace time.Duration) {
	select {
	case <-t.exited:
		return
	default:
	}
	if grace > 0 && terminate(t.root) {
		select {
		case <-t.exited:
			return
		case <-time.After(grace):
		}
	}
	t.kill()
	<-t.exited
}
