package launch

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"howett.net/plist"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/confine"
)

var errNoPackage = errors.New("node_modules/electron was not found")

// notDownloaded is the folder of an electron package without its binary.
// That is how Electron 42 and later are installed, and any version if install scripts are off, as in pnpm.
type notDownloaded string

func (pkg notDownloaded) Error() string { return string(pkg) + " has not downloaded its binary" }

// InstallHint says how to get an Electron, given why there is none.
func InstallHint(why error) string {
	if pkg, ok := errors.AsType[notDownloaded](why); ok {
		return `Download it: node "` + filepath.Join(string(pkg), "install.js") + `".`
	}
	return "Run npm install --save-dev electron in the app's folder, or start the server with ELECTRON_OVERRIDE_DIST_PATH set."
}

// FindElectron returns the executable in ELECTRON_OVERRIDE_DIST_PATH, else that of
// the nearest node_modules/electron above the first of the paths that has one.
func FindElectron(near ...string) (string, error) {
	if dist := os.Getenv("ELECTRON_OVERRIDE_DIST_PATH"); dist != "" {
		path, err := filepath.Abs(filepath.Join(dist, ExecutableInDist()))
		if err != nil || !exists(path) {
			return "", fmt.Errorf("ELECTRON_OVERRIDE_DIST_PATH is set, but %s does not exist", path)
		}
		return path, nil
	}
	for _, path := range near {
		if found, err := Installed(path); !errors.Is(err, errNoPackage) {
			return found, err
		}
	}
	return "", errNoPackage
}

// Installed returns the executable of the nearest node_modules/electron at or above an absolute path.
func Installed(path string) (string, error) {
	pkg := PackageDir(path)
	if pkg == "" {
		return "", errNoPackage
	}
	name := ExecutableInDist()
	if named, err := os.ReadFile(filepath.Join(pkg, "path.txt")); err == nil {
		name = strings.TrimSpace(string(named))
	}
	if !exists(pkg, "dist", name) {
		return "", notDownloaded(pkg)
	}
	return filepath.Join(pkg, "dist", name), nil
}

// PackageDir returns the nearest node_modules/electron at or above an absolute path, or "".
func PackageDir(path string) string {
	for dir := range upFrom(path) {
		if pkg := filepath.Join(dir, "node_modules", "electron"); exists(pkg, "package.json") {
			return pkg
		}
	}
	return ""
}

// ExecutableInDist is where the executable lies in a distribution of Electron for this system.
func ExecutableInDist() string {
	switch runtime.GOOS {
	case "darwin":
		return "Electron.app/Contents/MacOS/Electron"
	case "windows":
		return "electron.exe"
	}
	return "electron"
}

// executableOf looks inside a macOS bundle. Any other path is itself the executable.
func executableOf(path string) (string, error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return path, err
	}
	data, err := os.ReadFile(filepath.Join(path, "Contents", "Info.plist"))
	if err != nil {
		return "", fmt.Errorf("%s is a folder, and not a macOS bundle", path)
	}
	var info struct{ CFBundleExecutable string }
	if _, err := plist.Unmarshal(data, &info); err != nil || info.CFBundleExecutable == "" {
		return "", fmt.Errorf("the Info.plist of %s names no executable", path)
	}
	return filepath.Join(path, "Contents", "MacOS", info.CFBundleExecutable), nil
}

// holdsApp reports whether an executable has an app of its own, which it prefers to any that it is given.
func holdsApp(executable string) bool {
	resolved, err := confine.Real(executable)
	return err == nil && hasResource(resolved, "app", "app.asar")
}

// IsElectron reports whether an executable, which is no link, is laid out as Electron or an app packaged with it.
func IsElectron(executable string) bool {
	// Other programs live in the same folder.
	return !matches(filepath.Base(executable), "chrome-sandbox", "chrome_crashpad_handler") &&
		hasResource(executable, "app", "app.asar", "default_app.asar")
}

func hasResource(executable string, names ...string) bool {
	dir := filepath.Dir(executable)
	resources := filepath.Join(dir, "resources")
	if filepath.Base(dir) == "MacOS" {
		resources = filepath.Join(dir, "..", "Resources")
	}
	return exists(resources) && slices.ContainsFunc(names, func(name string) bool { return exists(resources, name) })
}

// Package is the part of a package.json that matters to a launch.
type Package struct {
	Version         string            `json:"version"`
	PackageManager  string            `json:"packageManager"`
	Scripts         map[string]string `json:"scripts"`
	Dependencies    map[string]string `json:"dependencies"`
	DevDependencies map[string]string `json:"devDependencies"`
}

// ReadPackage reads the package.json in a folder.
func ReadPackage(dir string) (Package, error) {
	var pkg Package
	data, err := os.ReadFile(filepath.Join(dir, "package.json"))
	if err == nil {
		err = codec.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), &pkg)
	}
	return pkg, err
}
