package peers

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
)

// scratchVariable names the run's temporary folder, and so tells the inner run from the outer.
const scratchVariable = "STAGEWRIGHT_PEERS_SCRATCH"

// Main is the main function of a program that uses peers. It installs them, then runs the program
// again in network and process namespaces of its own, and there calls run.
//
// Some peers probe fixed loopback ports or leave a daemon behind. In the namespaces they can reach
// nothing but what run started, and they all end with it.
func Main(run func(context.Context, *Set) error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := enter(ctx, run)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "fatal:", err)
		os.Exit(1)
	}
}

func enter(ctx context.Context, run func(context.Context, *Set) error) error {
	if os.Getenv("ELECTRON_OVERRIDE_DIST_PATH") == "" {
		return errors.New("ELECTRON_OVERRIDE_DIST_PATH is not set: run this through make")
	}
	dir, node, err := install(ctx)
	if err != nil {
		return err
	}
	scratch := os.Getenv(scratchVariable)
	if scratch == "" {
		if err := linkElectron(dir); err != nil {
			return err
		}
		return runIsolated(ctx)
	}
	if interfaces, err := net.Interfaces(); err != nil || os.Getppid() != 1 || anyUp(interfaces) {
		return fmt.Errorf("this is not a new namespace: unset %s", scratchVariable)
	}
	if err := raiseLoopback(); err != nil {
		return err
	}
	binary, err := filepath.Abs(filepath.Join("bin", "electron-stagewright"))
	if err != nil {
		return err
	}
	set, err := Set{Binary: binary, Scratch: scratch, dir: dir, node: node}.OnNewDisplay()
	if err != nil {
		return err
	}
	return run(ctx, set)
}

func anyUp(interfaces []net.Interface) bool {
	for _, i := range interfaces {
		if i.Flags&net.FlagUp != 0 {
			return true
		}
	}
	return false
}

func runIsolated(ctx context.Context) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "peers-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	args := []string{"--net", "--pid", "--fork", "--mount-proc", "--kill-child"}
	if os.Geteuid() != 0 {
		args = append(args, "--map-root-user")
	}
	// The shell stays as process 1, to reap orphans.
	args = append(args, "sh", "-c", `"$@"; exit $?`, "sh", self)
	inner := exec.CommandContext(ctx, "unshare", append(args, os.Args[1:]...)...)
	inner.Env = append(os.Environ(), scratchVariable+"="+scratch, "TMPDIR="+scratch)
	inner.Stdout, inner.Stderr = os.Stdout, os.Stderr
	if err := inner.Start(); err != nil {
		return fmt.Errorf("the peers run only on Linux, under unshare: %w", err)
	}
	if err := inner.Wait(); err != nil {
		return fmt.Errorf("the run failed, as told above: %w", err)
	}
	return nil
}

// OnNewDisplay returns a copy of the set whose programs get an Xvfb of their own, where no other
// window takes the focus or covers theirs. The Xvfb ends with the namespace.
func (s Set) OnNewDisplay() (*Set, error) {
	// Without the socket file only the abstract socket remains, which belongs to the namespace.
	xvfb := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", "1280x1024x24", "-nolisten", "tcp", "-nolisten", "unix", "-noreset")
	out, err := xvfb.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := xvfb.Start(); err != nil {
		return nil, err
	}
	number, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		return nil, fmt.Errorf("Xvfb did not start: %w", errors.Join(err, xvfb.Wait()))
	}
	s.display = ":" + strings.TrimSpace(number)
	return &s, nil
}
