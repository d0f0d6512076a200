package provision

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/electron-stagewright/stagewright-go/core/internal/launch"
)

// needs is what a machine lacks, and the Debian packages that supply it.
type needs struct{ missing, packages []string }

// System sees that the Electron in dist can start on this Linux machine, and that the named programs
// exist ("gpg:gnupg" if the Debian package has another name). As root on Debian or Ubuntu it installs
// what is missing. Otherwise its error says what to run: it never raises its own privileges. Other
// systems need nothing.
func System(ctx context.Context, dist string, programs []string, progress io.Writer) error {
	if runtime.GOOS != "linux" {
		return nil
	}
	if os.Getenv("DISPLAY") == "" && os.Getenv("WAYLAND_DISPLAY") == "" {
		programs = append([]string{"Xvfb:xvfb"}, programs...)
	}
	n, err := survey(ctx, dist, programs)
	if err != nil || len(n.missing) == 0 {
		return err
	}
	if _, err := exec.LookPath("apt-get"); err != nil {
		return fmt.Errorf("this machine lacks %s: install them with your package manager", strings.Join(n.missing, ", "))
	}
	if os.Geteuid() != 0 {
		return fmt.Errorf("this machine lacks %s. Run this, then try again:\n  sudo apt-get update && sudo apt-get satisfy '%s'",
			strings.Join(n.missing, ", "), strings.Join(n.packages, ", "))
	}
	err = Step(progress, "Installing "+strings.Join(n.packages, ", "), func() error {
		if _, err := run(ctx, "", "apt-get", "update"); err != nil {
			return err
		}
		_, err := run(ctx, "", "env", "DEBIAN_FRONTEND=noninteractive",
			"apt-get", "satisfy", "--yes", "--no-install-recommends", strings.Join(n.packages, ", "))
		return err
	})
	if err != nil {
		return err
	}
	if n, err = survey(ctx, dist, programs); err == nil && len(n.missing) > 0 {
		return fmt.Errorf("this machine still lacks %s: install them with your package manager", strings.Join(n.missing, ", "))
	}
	return err
}

func survey(ctx context.Context, dist string, programs []string) (needs, error) {
	var n needs
	listing, err := run(ctx, "", "ldd", filepath.Join(dist, launch.ExecutableInDist()))
	if err != nil {
		return n, err
	}
	for line := range strings.Lines(string(listing)) {
		if library, _, lacking := strings.Cut(strings.TrimSpace(line), " => not found"); lacking {
			n.missing = append(n.missing, library)
		}
	}
	if len(n.missing) > 0 {
		// These pull in the rest. Debian 13 and Ubuntu 24.04 renamed two of them.
		n.packages = []string{"libgtk-3-0t64 | libgtk-3-0", "libasound2t64 | libasound2", "libnss3", "libgbm1"}
	}
	if !hasFont() {
		n.missing, n.packages = append(n.missing, "a font"), append(n.packages, "fonts-dejavu-core")
	}
	for _, program := range programs {
		program, pkg, _ := strings.Cut(program, ":")
		if _, err := exec.LookPath(program); err != nil {
			n.missing, n.packages = append(n.missing, program), append(n.packages, cmp.Or(pkg, program))
		}
	}
	return n, nil
}

func hasFont() bool {
	found := false
	_ = filepath.WalkDir("/usr/share/fonts", func(path string, _ fs.DirEntry, _ error) error {
		if ext := filepath.Ext(path); ext == ".ttf" || ext == ".otf" || ext == ".ttc" {
			found = true
			return fs.SkipAll
		}
		return nil
	})
	return found
}
