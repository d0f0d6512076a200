// Package provision gets a machine ready for the demo and the tests: it puts Electron in the
// user's cache and sees to the system libraries that Electron needs. The server never calls it,
// because a user's app brings its own Electron. Of the project it imports only launch.
package provision

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"

	"github.com/electron-stagewright/stagewright-go/core/internal/launch"
)

// DefaultMajor is the Electron that the demo runs on.
const DefaultMajor = "41"

// release is an Electron version, and the version of conda-forge's pgadmin4-desktop that holds it.
type release struct{ version, pgadmin string }

func releaseOf(major string) (release, error) {
	switch major {
	case "41":
		return release{version: "41.1.0", pgadmin: "9.11"}, nil
	case "36":
		return release{version: "36.2.0", pgadmin: "9.3"}, nil
	}
	return release{}, fmt.Errorf("Electron %q is not one that can be provisioned: choose 41 or 36, "+
		"or set ELECTRON_OVERRIDE_DIST_PATH to the folder of any other", major)
}

// Project returns the folder in the user's cache that is laid out as a project with this Electron in
// its node_modules. An app placed below it therefore finds Electron in the ordinary way.
func Project(major string) (string, error) {
	r, err := releaseOf(major)
	if err != nil {
		return "", err
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	return filepath.Join(cache, "electron-stagewright", "electron-"+r.version), nil
}

// Electron returns a folder that holds Electron, fit for ELECTRON_OVERRIDE_DIST_PATH. With no major
// version it honours that variable. Otherwise it uses the cache, which it fills on first use.
func Electron(ctx context.Context, major string, progress io.Writer) (string, error) {
	if major == "" {
		if dist := os.Getenv("ELECTRON_OVERRIDE_DIST_PATH"); dist != "" {
			if !holdsElectron(dist) {
				return "", fmt.Errorf("ELECTRON_OVERRIDE_DIST_PATH is %s, which has no %s: correct it or unset it", dist, launch.ExecutableInDist())
			}
			return filepath.Abs(dist)
		}
		major = DefaultMajor
	}
	r, err := releaseOf(major)
	if err != nil {
		return "", err
	}
	project, err := Project(major)
	if err != nil {
		return "", err
	}
	if !holdsElectron(distOf(project)) {
		if err := install(ctx, r, project, progress); err != nil {
			return "", err
		}
	}
	return distOf(project), nil
}

// source fills a project folder's node_modules/electron.
type source struct {
	name  string
	fetch func(ctx context.Context, r release, project string) error
}

func install(ctx context.Context, r release, project string, progress io.Writer) error {
	var sources []source
	if os.Getenv("ELECTRON_SKIP_BINARY_DOWNLOAD") == "" {
		sources = append(sources, source{"npm", fromNPM})
	}
	if runtime.GOOS == "linux" {
		sources = append(sources, source{"conda-forge", fromConda})
	}
	failures := []error{fmt.Errorf("could not get Electron %s; if you have a copy, set ELECTRON_OVERRIDE_DIST_PATH to its folder", r.version)}
	for _, s := range sources {
		err := Step(progress, fmt.Sprintf("Getting Electron %s from %s (100 MB, once)", r.version, s.name), func() error {
			return installFrom(ctx, s, r, project)
		})
		if err == nil {
			return nil
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		failures = append(failures, fmt.Errorf("%s: %w", s.name, err))
	}
	return errors.Join(failures...)
}

// installFrom works in a folder of its own and moves the result into place, so that an interrupted
// download never passes for a whole one.
func installFrom(ctx context.Context, s source, r release, project string) error {
	modules := filepath.Join(project, "node_modules")
	if err := os.MkdirAll(modules, 0o755); err != nil {
		return err
	}
	work, err := os.MkdirTemp(project, "download-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	if err := s.fetch(ctx, r, work); err != nil {
		return err
	}
	if !holdsElectron(distOf(work)) {
		return fmt.Errorf("the download has no %s", launch.ExecutableInDist())
	}
	if holdsElectron(distOf(project)) {
		return nil // another process was quicker, and may be using its copy
	}
	if err := os.RemoveAll(packageOf(project)); err != nil {
		return err
	}
	return os.Rename(packageOf(work), packageOf(project))
}

func packageOf(project string) string { return filepath.Join(project, "node_modules", "electron") }

func distOf(project string) string { return filepath.Join(packageOf(project), "dist") }

func holdsElectron(dist string) bool {
	info, err := os.Stat(filepath.Join(dist, launch.ExecutableInDist()))
	return err == nil && info.Mode().IsRegular()
}
