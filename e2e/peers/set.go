package peers

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

// Set makes the command lines of every server, ours included. They all get the same environment,
// Electron and display, and a working folder that is thrown away.
type Set struct {
	// Binary is our server.
	Binary string
	// Scratch is a folder that is removed when the run ends.
	Scratch string

	dir, node, display string
}

// Command is any program in the servers' environment.
func (s *Set) Command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir = s.Scratch
	cmd.Env = append(os.Environ(), pathWith(s.node), "DISPLAY="+s.display, "WAYLAND_DISPLAY=", "XDG_SESSION_TYPE=x11",
		"XDG_CONFIG_HOME="+filepath.Join(s.Scratch, "config"))
	return cmd
}

// Ours is our server.
func (s *Set) Ours(args ...string) *exec.Cmd { return s.Command(s.Binary, args...) }

// Electron is Electron started by hand. In the namespace it runs as root, and so without a sandbox.
func (s *Set) Electron(args ...string) *exec.Cmd {
	electron := filepath.Join(os.Getenv("ELECTRON_OVERRIDE_DIST_PATH"), "electron")
	return s.Command(electron, append([]string{"--no-sandbox"}, args...)...)
}

// Bin is a command that one of the peers' packages installs.
func (s *Set) Bin(name string, args ...string) *exec.Cmd {
	return s.Command(s.node, append([]string{filepath.Join(s.dir, "node_modules", ".bin", name)}, args...)...)
}

// Stagewright is Electron Stagewright. Its nine plugins are installed beside it.
func (s *Set) Stagewright(args ...string) *exec.Cmd { return s.Bin("electron-stagewright", args...) }

// Driver is electron-driver.
func (s *Set) Driver() *exec.Cmd { return s.Bin("electron-driver") }

// LaststancePort is one of the ports on which laststance's server looks for an app.
const LaststancePort = 9222

// Laststance is @laststance/electron-mcp-server.
func (s *Set) Laststance() *exec.Cmd { return s.Bin("electron-mcp-server") }

// PlaywrightMCP is @playwright/mcp, attached to a debugging port. It is set to its fastest: by
// default it waits half a second after each action and then takes a snapshot.
func (s *Set) PlaywrightMCP(port int) *exec.Cmd {
	return s.Bin("playwright-mcp", fmt.Sprint("--cdp-endpoint=http://127.0.0.1:", port),
		"--snapshot-mode=none", "--timeout-settle=0", "--image-responses=omit")
}

// AgentBrowser is agent-browser, attached to a debugging port. The native program is run directly,
// which spares it the start of its Node wrapper.
func (s *Set) AgentBrowser(port int, args ...string) (*exec.Cmd, error) {
	arch := strings.Replace(runtime.GOARCH, "amd64", "x64", 1)
	program := filepath.Join(s.dir, "node_modules", "agent-browser", "bin", "agent-browser-linux-"+arch)
	cmd := s.Command(program, append([]string{"mcp"}, args...)...)
	cmd.Env = append(cmd.Env, fmt.Sprint("AGENT_BROWSER_CDP=", port), fmt.Sprint("AGENT_BROWSER_SESSION=port", port),
		"AGENT_BROWSER_SOCKET_DIR="+s.Scratch, "AGENT_BROWSER_NO_VERSION_CHECK=1")
	// Its install script, which is not run, would have made it executable.
	return cmd, os.Chmod(program, 0o755)
}
