package launch

import (
	"iter"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// packageManager names the program that runs a project's scripts: the one that the nearest package.json or lock
// file at or above dir stands for. Yarn's Plug'n'Play projects run with no other; most run with npm as well,
// so that takes the place of one that is not installed.
func packageManager(dir string) string {
	locks := [][2]string{
		{"pnpm-lock.yaml", "pnpm"}, {"yarn.lock", "yarn"}, {"bun.lock", "bun"}, {"bun.lockb", "bun"}, {"package-lock.json", "npm"},
	}
	for dir := range upFrom(dir) {
		pkg, _ := ReadPackage(dir)
		declared, _, _ := strings.Cut(pkg.PackageManager, "@")
		at := slices.IndexFunc(locks, func(lock [2]string) bool { return lock[1] == declared || declared == "" && exists(dir, lock[0]) })
		if at < 0 {
			continue
		}
		if _, err := exec.LookPath(locks[at][1]); err == nil {
			return locks[at][1]
		}
		break
	}
	return "npm"
}

// upFrom yields an absolute path and each folder above it.
func upFrom(path string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for dir, below := path, ""; dir != below && yield(dir); dir, below = filepath.Dir(dir), dir {
		}
	}
}
