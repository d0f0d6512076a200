package harness

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// Packaged makes a packaged app of a fixture, with the named fuses off, and returns its executable.
func Packaged(t testing.TB, fixture string, fusesOff ...string) string {
	t.Helper()
	args := append([]string{Fixture("package.js"), Electron(t), Fixture(fixture), t.TempDir()}, fusesOff...)
	executable, log, code := RunCmd(t, exec.Command("node", args...))
	if code != 0 {
		t.Fatalf("packaging %s: %s", fixture, log)
	}
	return strings.TrimSpace(executable)
}

// Display starts an Xvfb that ends with the test, and returns the value for DISPLAY. Off Linux it is "".
func Display(t testing.TB) string {
	t.Helper()
	if runtime.GOOS != "linux" {
		return ""
	}
	xvfb := exec.Command("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "1280x1024x24")
	announced, err := xvfb.StdoutPipe()
	if err = errors.Join(err, xvfb.Start()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = xvfb.Process.Signal(syscall.SIGTERM)
		_ = xvfb.Wait()
	})
	number, err := bufio.NewReader(announced).ReadString('\n')
	if err != nil {
		t.Fatalf("Xvfb did not start: %v", err)
	}
	return ":" + strings.TrimSpace(number)
}

// Running is an app that a person started, to attach to or inject into. It ends with its test.
type Running struct {
	*Witness
	PID int
	// Profile is its user data folder.
	Profile string
	// Exited is closed when it has ended.
	Exited <-chan struct{}
}

// ByHand runs Electron or a packaged app without the server. An inspector that is opened in it takes a free port.
func ByHand(t testing.TB, executable string, args ...string) *Running {
	t.Helper()
	exited := make(chan struct{})
	app := &Running{Witness: NewWitness(t), Profile: t.TempDir(), Exited: exited}
	flags := []string{"--user-data-dir=" + app.Profile, "--inspect-port=0", "--disable-gpu"}
	if runtime.GOOS == "linux" {
		flags = append(flags, "--ozone-platform=x11")
	}
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox")
	}
	cmd := exec.Command(executable, slices.Concat(flags, args)...)
	cmd.Env = append(os.Environ(), "WITNESS="+app.Path, "DISPLAY="+Display(t))
	// Its children hold this pipe too, so Wait returns only when none can write to the profile any more.
	cmd.Stderr, cmd.WaitDelay = &strings.Builder{}, patience/10
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	app.PID = cmd.Process.Pid
	go func() {
		_ = cmd.Wait()
		close(exited)
	}()
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		<-exited
	})
	return app
}

// Port waits for the debugging port of an app that was started with --remote-debugging-port=0.
func (r *Running) Port() (port int) {
	r.t.Helper()
	Eventually(r.t, "the app opens its debugging port", func() bool {
		note, _ := os.ReadFile(filepath.Join(r.Profile, "DevToolsActivePort"))
		_, err := fmt.Sscanf(string(note), "%d\n/", &port)
		return err == nil
	})
	return port
}
