// Package peers sets up the other Electron and browser MCP servers, for the benchmark and the
// comparison to run as black boxes beside ours. It imports nothing of the product.
package peers

import (
	"context"
	"crypto/sha256"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

var (
	//go:embed package.json
	manifest []byte
	//go:embed package-lock.json
	lockfile []byte
)

// nodeMajor is the oldest Node that Electron Stagewright runs on.
const nodeMajor = 24

// install puts the pinned peers in the user's cache, unless they are there. It returns their folder
// and the Node to run them with.
func install(ctx context.Context) (dir, node string, err error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", "", err
	}
	cache = filepath.Join(cache, "electron-stagewright")
	if node, err = findNode(ctx, cache); err != nil {
		return "", "", err
	}
	version := sha256.Sum256(lockfile)
	dir = filepath.Join(cache, fmt.Sprintf("peers-%x", version[:6]))
	// npm writes this file last.
	if _, err := os.Stat(filepath.Join(dir, "node_modules", ".package-lock.json")); err == nil {
		return dir, node, nil
	}
	fmt.Fprintln(os.Stderr, "Installing the peers into", dir)
	err = errors.Join(
		os.MkdirAll(dir, 0o755),
		os.WriteFile(filepath.Join(dir, "package.json"), manifest, 0o644),
		os.WriteFile(filepath.Join(dir, "package-lock.json"), lockfile, 0o644),
	)
	if err != nil {
		return "", "", err
	}
	npm := exec.CommandContext(ctx, "npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund")
	npm.Dir, npm.Env = dir, append(os.Environ(), pathWith(node))
	if out, err := npm.CombinedOutput(); err != nil {
		return "", "", fmt.Errorf("npm ci: %w\n%s", err, out)
	}
	return dir, node, nil
}

// findNode prefers the user's own Node, if it is new enough, to one from conda-forge.
func findNode(ctx context.Context, cache string) (string, error) {
	prefix := filepath.Join(cache, fmt.Sprint("node-", nodeMajor))
	cached := filepath.Join(prefix, "bin", "node")
	for _, node := range []string{"node", cached} {
		version, _ := exec.CommandContext(ctx, node, "--version").Output()
		major, _, _ := strings.Cut(strings.TrimPrefix(string(version), "v"), ".")
		if n, _ := strconv.Atoi(major); n >= nodeMajor {
			return exec.LookPath(node)
		}
	}
	fmt.Fprintln(os.Stderr, "Installing Node", nodeMajor, "into", prefix)
	create := exec.CommandContext(ctx, "micromamba", "create", "--yes", "--quiet", "--prefix", prefix, "-c", "conda-forge", fmt.Sprint("nodejs=", nodeMajor))
	if out, err := create.CombinedOutput(); err != nil {
		return "", fmt.Errorf("the peers need Node %d: put it, or micromamba, on PATH: %w\n%s", nodeMajor, err, out)
	}
	return cached, nil
}

func pathWith(node string) string {
	return "PATH=" + filepath.Dir(node) + string(os.PathListSeparator) + os.Getenv("PATH")
}

// linkElectron completes the peers' electron package, whose download was skipped, with this run's
// Electron. Some of their commands look there and not in the environment.
func linkElectron(dir string) error {
	pkg := filepath.Join(dir, "node_modules", "electron")
	link, dist := filepath.Join(pkg, "dist"), os.Getenv("ELECTRON_OVERRIDE_DIST_PATH")
	if target, _ := os.Readlink(link); target == dist {
		return nil
	}
	return errors.Join(os.RemoveAll(link), os.Symlink(dist, link), os.WriteFile(filepath.Join(pkg, "path.txt"), []byte("electron"), 0o644))
}
