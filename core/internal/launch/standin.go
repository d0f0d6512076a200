package launch

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
)

const (
	standInSocket   = "STAGEWRIGHT_STAND_IN"
	standInElectron = "STAGEWRIGHT_ELECTRON"
)

// installStandIn makes dir look like an Electron distribution whose executable is this program.
func installStandIn(dir string) (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, ExecutableInDist())
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	if runtime.GOOS != "windows" {
		if runtime.GOOS == "darwin" { // An electron package that has downloaded nothing looks for this name.
			err = os.Symlink(self, filepath.Join(dir, "electron"))
		}
		return path, errors.Join(err, os.Symlink(self, path))
	}
	// Windows gives links only to privileged users.
	program, err := os.ReadFile(self)
	if err != nil {
		return "", err
	}
	return path, os.WriteFile(path, program, 0o700)
}

// runStandIn plays Electron for a dev server: it lives as long as the app and exits as the app did.
func runStandIn() {
	socket := os.Getenv(standInSocket)
	if socket == "" || !strings.EqualFold(strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe"), "electron") {
		return
	}
	code, err := standIn(socket, os.Args[1:])
	if err != nil {
		fmt.Fprintln(os.Stderr, "electron-stagewright:", err)
		code = 1
	}
	os.Exit(code)
}

func standIn(socket string, args []string) (code int, err error) {
	// Build tools also run Electron to ask for its version, or as Node. Those runs are no app.
	asks := len(args) > 0 && slices.Contains([]string{"--version", "-v", "--abi", "-a"}, args[0])
	if asks || os.Getenv("ELECTRON_RUN_AS_NODE") != "" {
		cmd := exec.Command(os.Getenv(standInElectron), args...)
		cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
		err := cmd.Run()
		if exit, ok := errors.AsType[*exec.ExitError](err); ok {
			return exit.ExitCode(), nil
		}
		return 0, err
	}
	dir, err := os.Getwd()
	if err != nil {
		return 0, err
	}
	conn, err := net.Dial("unix", socket)
	if err != nil {
		return 0, err
	}
	line, _ := codec.Marshal(command{Args: args, Dir: dir, Env: os.Environ()})
	if _, err := conn.Write(append(line, '\n')); err != nil {
		return 0, err
	}
	var status [1]byte
	_, err = io.ReadFull(conn, status[:])
	return int(status[0]), err
}
