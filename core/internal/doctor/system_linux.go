package doctor

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/electron-stagewright/stagewright-go/core/internal/launch"
)

func checkLibraries(ctx context.Context, electron string, ran bool) Check {
	complete := found("libraries", Pass, "Electron finds all of its libraries.")
	switch {
	case electron == "":
		return found("libraries", Skip, "There is no Electron to check.")
	case ran: // The loader has just found each one that ldd would list.
		return complete
	}
	listing, err := exec.CommandContext(ctx, "ldd", electron).Output()
	if err != nil {
		return found("libraries", Warn, "ldd cannot list the libraries of %s: %v.", electron, err).fix(launch.LibrariesHint)
	}
	var missing []string
	for line := range strings.Lines(string(listing)) {
		if library, _, lacking := strings.Cut(strings.TrimSpace(line), " => not found"); lacking {
			missing = append(missing, library)
		}
	}
	if missing == nil {
		return complete
	}
	check := found("libraries", Fail, "Electron lacks %s.", strings.Join(missing, ", ")).fix(launch.LibrariesHint)
	check.Details = map[string]any{"missing": missing}
	return check
}

// checkSandbox looks for either of the two ways in which Chromium can make its sandbox.
func checkSandbox(ctx context.Context, electron string) Check {
	if os.Geteuid() == 0 {
		return found("sandbox", Warn, "The server runs as root, so apps are started with --no-sandbox.").
			fix("Run it as an ordinary user to keep Chromium's sandbox.")
	}
	if electron == "" {
		return found("sandbox", Skip, "There is no Electron to check.")
	}
	// Under this rule of Ubuntu's, a namespace can be made but not used.
	restricted, _ := os.ReadFile("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
	trial := exec.CommandContext(ctx, "true")
	trial.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWUSER | syscall.CLONE_NEWPID | syscall.CLONE_NEWNET}
	if !strings.HasPrefix(string(restricted), "1") && trial.Run() == nil {
		return found("sandbox", Pass, "Chromium's sandbox can use user namespaces.")
	}
	helper := filepath.Join(filepath.Dir(electron), "chrome-sandbox")
	var info syscall.Stat_t
	if syscall.Stat(helper, &info) == nil && info.Uid == 0 && info.Mode&syscall.S_ISUID != 0 {
		return found("sandbox", Pass, "Chromium's sandbox can use its setuid helper.")
	}
	return found("sandbox", Fail, "User namespaces are restricted and %s is not setuid root, so Electron will abort.", helper).
		fix(launch.SandboxHint(electron))
}

func checkDisplay(headless bool) Check {
	if !launch.NeedsXvfb(headless, os.Getenv) {
		return found("display", Pass, "Apps use the display %s.", cmp.Or(os.Getenv("DISPLAY"), os.Getenv("WAYLAND_DISPLAY")))
	}
	if _, err := exec.LookPath("Xvfb"); err != nil {
		return found("display", Fail, "Apps need a private display, and Xvfb is not installed.").fix(launch.XvfbHint)
	}
	return found("display", Pass, "Apps run on a private Xvfb.")
}
