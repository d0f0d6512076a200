// Package harness lets a test use the built binary as an MCP host would, and ask the app what it saw.
package harness

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/electron-stagewright/stagewright-go/e2e/mcpclient"
)

// patience bounds every wait in a test. It is generous because it only matters when a test fails.
const patience = 60 * time.Second

// A is a tool's arguments.
type A = map[string]any

// Root is the repository's folder.
func Root() string {
	dir, _ := os.Getwd()
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.work")); err == nil {
			break
		}
	}
	return dir
}

// Binary is what make build wrote.
func Binary() string { return filepath.Join(Root(), "bin", "electron-stagewright"+exeSuffix()) }

func exeSuffix() string {
	if runtime.GOOS == "windows" {
		return ".exe"
	}
	return ""
}

// Electron is the executable that the tests run on.
func Electron(t testing.TB) string {
	t.Helper()
	dist := os.Getenv("ELECTRON_OVERRIDE_DIST_PATH")
	if dist == "" {
		t.Fatal("ELECTRON_OVERRIDE_DIST_PATH is not set: run the tests with make e2e")
	}
	if runtime.GOOS == "darwin" {
		return filepath.Join(dist, "Electron.app", "Contents", "MacOS", "Electron")
	}
	return filepath.Join(dist, "electron"+exeSuffix())
}

// Fixture is the absolute path of something under e2e/fixtures.
func Fixture(path string) string {
	return filepath.Join(Root(), "e2e", "fixtures", filepath.FromSlash(path))
}

// Server is a running binary. It ends with its test.
type Server struct {
	*mcpclient.Client
	t testing.TB
}

// Start runs the binary with flags.
func Start(t testing.TB, flags ...string) *Server {
	t.Helper()
	return StartCmd(t, exec.Command(Binary(), flags...))
}

// StartCmd is Start for a command with its own folder or environment.
func StartCmd(t testing.TB, cmd *exec.Cmd) *Server {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	client, err := mcpclient.Start(ctx, cmd)
	if err != nil {
		t.Fatalf("starting the server: %v", err)
	}
	t.Cleanup(func() {
		if !client.Close() {
			t.Error("the server outlived its input")
		}
		if garbage := client.Garbage(); len(garbage) > 0 {
			t.Errorf("stdout carried more than MCP: %q", garbage)
		}
		if log := client.Stderr(); strings.Contains(log, "DATA RACE") || t.Failed() && log != "" {
			t.Errorf("the server's log:\n%s", log)
		}
	})
	return &Server{client, t}
}

// For returns the same server, reporting to a subtest.
func (s *Server) For(t testing.TB) *Server { return &Server{s.Client, t} }

// Pending is a call whose reply has not been read.
type Pending struct {
	*mcpclient.Request
	t    testing.TB
	tool string
}

// Go starts a call without waiting. Tools go by their full names, and args may be nil.
func (s *Server) Go(tool string, args A) Pending {
	if args == nil {
		args = A{}
	}
	return Pending{s.Begin(tool, args), s.t, tool}
}

// Reply waits for the reply, whether it is a success or a failure.
func (p Pending) Reply() Reply {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	result, err := p.Result(ctx)
	if err != nil {
		p.t.Fatalf("%s: %v", p.tool, err)
	}
	return newReply(p.t, p.tool, result)
}

// Call returns a tool's reply, whether it is a success or a failure.
func (s *Server) Call(tool string, args A) Reply {
	s.t.Helper()
	return s.Go(tool, args).Reply()
}

// OK calls a tool that must succeed.
func (s *Server) OK(tool string, args A) Reply {
	s.t.Helper()
	return s.Call(tool, args).OK()
}

// Fail calls a tool that must fail with code.
func (s *Server) Fail(code, tool string, args A) Reply {
	s.t.Helper()
	return s.Call(tool, args).Fail(code)
}

// Run runs the binary to its end, as from a shell.
func Run(t testing.TB, args ...string) (stdout, stderr string, exitCode int) {
	t.Helper()
	return RunCmd(t, exec.Command(Binary(), args...))
}

// RunCmd is Run for a command with its own folder or environment.
func RunCmd(t testing.TB, cmd *exec.Cmd) (stdout, stderr string, exitCode int) {
	t.Helper()
	var out, log strings.Builder
	cmd.Stdout, cmd.Stderr = &out, &log
	if err := cmd.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		t.Fatal(err)
	}
	return out.String(), log.String(), cmd.ProcessState.ExitCode()
}

// Eventually waits until holds is true, and fails the test if it never is.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	if !eventually(holds) {
		t.Fatalf("never happened: %s", what)
	}
}

func eventually(holds func() bool) bool {
	for deadline := time.Now().Add(patience / 3); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}
