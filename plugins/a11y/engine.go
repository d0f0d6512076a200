package a11y

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/natefinch/atomic"
)

// The release that is fetched when the project has none, and the hash of its axe.min.js.
// Keep both in step with axe-core in package.json: a test serves that copy as the download.
const (
	pinnedVersion = "4.14.1"
	pinnedSHA256  = "29348999450cdf2849a8e70b7912fc2da85a849da39c0d0d5394f51d4a9ed95c"
)

const (
	engineFile      = "axe.min.js"
	maxEngineSize   = 8 << 20
	downloadTimeout = 45 * time.Second
)

func engineSource(ctx context.Context, configured, appPath string) (string, error) {
	path, err := findEngine(ctx, configured, appPath)
	if err != nil {
		return "", err
	}
	source, err := readEngine(path)
	if err == nil && !bytes.Contains(source[:min(len(source), 512)], []byte("axe v4.")) {
		err = fmt.Errorf("%s does not open with the banner of axe-core 4", path)
	}
	return string(source), err
}

// findEngine returns the path of axe-core: the configured one, else the app's own, else the pinned release.
func findEngine(ctx context.Context, configured, appPath string) (string, error) {
	if configured != "" {
		if info, err := os.Stat(configured); err == nil && info.IsDir() {
			return filepath.Join(configured, engineFile), nil
		}
		return configured, nil
	}
	for folder, below := appPath, ""; filepath.IsAbs(folder) && folder != below; folder, below = filepath.Dir(folder), folder {
		path := filepath.Join(folder, "node_modules", "axe-core", engineFile)
		if _, err := os.Stat(path); err == nil {
			return path, nil
		}
	}
	return pinnedEngine(ctx)
}

func readEngine(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > maxEngineSize {
		return nil, fmt.Errorf("%s is not a file of at most %d MiB", path, maxEngineSize>>20)
	}
	return os.ReadFile(path)
}

func isPinned(source []byte) bool {
	sum := sha256.Sum256(source)
	return hex.EncodeToString(sum[:]) == pinnedSHA256
}

func pinnedEngine(ctx context.Context) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	path := filepath.Join(cache, "electron-stagewright", "axe-core-"+pinnedVersion, engineFile)
	if source, err := readEngine(path); err == nil && isPinned(source) {
		return path, nil
	}
	source, err := download(ctx)
	if err != nil {
		return "", fmt.Errorf("the app has no axe-core, and downloading it failed: %w", err)
	}
	if !isPinned(source) {
		return "", fmt.Errorf("the downloaded axe-core %s fails its integrity check", pinnedVersion)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	return path, atomic.WriteFile(path, bytes.NewReader(source))
}

// download goes through npm, which knows the user's registry, proxy and credentials.
func download(ctx context.Context) ([]byte, error) {
	folder, err := os.MkdirTemp("", "stagewright-axe-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	ctx, cancel := context.WithTimeout(ctx, downloadTimeout)
	defer cancel()
	npm := exec.CommandContext(ctx, "npm", "pack", "axe-core@"+pinnedVersion,
		"--ignore-scripts", "--fetch-retries=0", "--loglevel=error", "--no-update-notifier")
	npm.Dir, npm.WaitDelay = folder, time.Second
	if output, err := npm.CombinedOutput(); err != nil {
		cause, _, _ := strings.Cut(strings.TrimSpace(string(output)), "\n")
		return nil, fmt.Errorf("npm pack: %w %s", errors.Join(err, ctx.Err()), cause)
	}
	tarball, err := os.Open(filepath.Join(folder, "axe-core-"+pinnedVersion+".tgz"))
	if err != nil {
		return nil, err
	}
	defer tarball.Close()
	unzipped, err := gzip.NewReader(tarball)
	if err != nil {
		return nil, err
	}
	for files := tar.NewReader(unzipped); ; {
		header, err := files.Next()
		if err != nil {
			return nil, fmt.Errorf("the package has no %s: %w", engineFile, err)
		}
		if header.Name == "package/"+engineFile {
			return io.ReadAll(io.LimitReader(files, maxEngineSize))
		}
	}
}
