package proctree

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"github.com/electron-stagewright/stagewright-go/core/internal/proctable"
)

const (
	watchdogVariable = "STAGEWRIGHT_WATCHDOG"
	noticeFormat     = "%d %q %t %q %t"
	// An app starts to quit when its debugging pipe closes. It has this long to finish.
	quitGrace    = 1500 * time.Millisecond
	serviceGrace = 500 * time.Millisecond
)

// Watchdog is this program run again. It reads a pipe from the server, and when that closes,
// however the server ended, it ends the trees that still run and removes the server's temporary folder.
type Watchdog struct {
	dir string
	cmd *exec.Cmd

	mu    sync.Mutex
	pipe  io.WriteCloser
	roots roots
}

type roots map[string]root

// StartWatchdog starts a watchdog that owns the folder dir.
func StartWatchdog(dir string) (*Watchdog, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	w := &Watchdog{dir: dir, cmd: exec.Command(self), roots: roots{}}
	w.cmd.Env = append(os.Environ(), watchdogVariable+"="+dir)
	w.cmd.SysProcAttr = detached()
	if w.pipe, err = w.cmd.StdinPipe(); err != nil {
		return nil, err
	}
	if err := w.cmd.Start(); err != nil {
		return nil, fmt.Errorf("starting the watchdog: %w", err)
	}
	return w, nil
}

func (w *Watchdog) tell(r root) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.roots.note(r)
	_, _ = fmt.Fprintf(w.pipe, noticeFormat+"\n", r.PID, r.Marker, r.Service, r.Litter, r.Ended) // If somebody killed the watchdog, Close does its work.
}

// Close ends every tree and removes the folder.
func (w *Watchdog) Close() {
	_ = w.pipe.Close()
	if w.cmd.Wait() != nil {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.roots.clear(w.dir)
	}
}

// Go initialises a package as soon as its imports are ready, so a watchdog that starts here never pays
// for the program's large libraries: neither in memory, nor in time while Electron is starting.
func init() { //nolint:gochecknoinits // Any other process only reads a variable.
	if dir := os.Getenv(watchdogVariable); dir != "" {
		keepWatch(dir)
		os.Exit(0)
	}
}

func keepWatch(dir string) {
	signal.Ignore(os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	running, releases := roots{}, map[string]func(){}
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		var r root
		if _, err := fmt.Sscanf(lines.Text(), noticeFormat, &r.PID, &r.Marker, &r.Service, &r.Litter, &r.Ended); err != nil {
			continue
		}
		if r.PID != 0 {
			releases[r.Marker] = hold(r)
		} else if release := releases[r.Marker]; r.Ended && release != nil {
			release()
			delete(releases, r.Marker)
		}
		running.note(r)
	}
	running.clear(dir)
}

func (all roots) note(r root) {
	switch known, running := all[r.Marker]; {
	case r.PID != 0:
		all[r.Marker] = r
	case running && !r.Ended:
		known.Litter = r.Litter
		all[r.Marker] = known
	default: // Litter may be named after the end. That must not bring back a pid that is now another's.
		_ = os.RemoveAll(cmp.Or(r.Litter, known.Litter))
		delete(all, r.Marker)
	}
}

func (all roots) clear(dir string) {
	all.end(false, quitGrace)
	all.end(true, serviceGrace)
	// A process that is being killed may still add a file.
	poll(time.Now().Add(time.Second), func() bool { return os.RemoveAll(dir) == nil })
}

func (all roots) end(services bool, grace time.Duration) {
	deadline := time.Now().Add(grace)
	for _, r := range all {
		if r.Service != services {
			continue
		}
		if r.Service {
			terminate(r)
		}
		poll(deadline, func() bool { return !proctable.Alive(r.PID) })
		sweep(r)
		_ = os.RemoveAll(r.Litter)
	}
}

// poll is for what sends no notice: the trees are not the watchdog's children.
func poll(deadline time.Time, done func() bool) {
	for !done() && time.Now().Before(deadline) {
		time.Sleep(5 * time.Millisecond)
	}
}
