package doctor

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/Masterminds/semver/v3"

	"github.com/electron-stagewright/stagewright-go/core/internal/launch"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/confine"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/fuses"
)

const (
	maxAddons  = 64
	maxDepth   = 8
	maxFolders = 2048
)

//go:embed js/versions.js
var versionsScript string

// Versions are those of one Electron.
type Versions struct {
	Electron          string `json:"electron,omitzero"`
	Node              string `json:"node,omitzero"`
	V8                string `json:"v8,omitzero"`
	NodeModuleVersion string `json:"nodeModuleVersion,omitzero"`
}

// Project describes the app root's own Electron and native addons.
type Project struct {
	Declared     string    `json:"declaredElectron,omitzero"`
	Installed    string    `json:"installedElectron,omitzero"`
	Target       *Versions `json:"target,omitzero"`
	NativeAddons struct {
		Paths     []string `json:"paths"`
		Truncated bool     `json:"truncated"`
	} `json:"nativeAddons"`
	InventoryError string `json:"nativeAddonInventoryError,omitzero"`
}

func probe(ctx context.Context, electron string) (*Versions, error) {
	if wire, _ := fuses.Read(electron); wire.Off(fuses.RunAsNode) {
		return nil, errors.New("its RunAsNode fuse is off, so it cannot be asked for its versions")
	}
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, electron, "-e", versionsScript)
	cmd.Env, cmd.WaitDelay = append(os.Environ(), "ELECTRON_RUN_AS_NODE=1"), time.Second
	answer, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return nil, fmt.Errorf("%w: %.300s", err, strings.TrimSpace(string(exit.Stderr)))
	} else if err != nil {
		return nil, err
	}
	var versions Versions
	if codec.Unmarshal(answer, &versions) != nil || versions.Electron == "" {
		return nil, errors.New("it did not answer as Electron does")
	}
	return &versions, nil
}

// checkProject compares the project with itself and with the Electron that launches use by default.
func checkProject(ctx context.Context, root, usual string, usualVersions *Versions) (*Project, Check) {
	const id = "project_runtime"
	if root == "" {
		return nil, found(id, Skip, "There is no --app-root.")
	}
	p := &Project{}
	manifest, _ := launch.ReadPackage(root)
	p.Declared = cmp.Or(manifest.DevDependencies["electron"], manifest.Dependencies["electron"])
	if dir := launch.PackageDir(root); dir != "" {
		installed, _ := launch.ReadPackage(dir)
		p.Installed = installed.Version
	}
	p.listAddons(root)

	electron, err := launch.Installed(root)
	if err == nil && confine.Root(root).Check("executablePath", electron) != nil {
		err = fmt.Errorf("%s is outside the app root", electron)
	}
	if err == nil && electron == usual && usualVersions != nil {
		p.Target = usualVersions
	} else if err == nil {
		p.Target, err = probe(ctx, electron)
	}
	if err != nil {
		return p, found(id, Warn, "The project has no Electron of its own that runs: %v.", err).fix(launch.InstallHint(err))
	}
	version := p.Target.Electron
	if p.Installed != version || !satisfies(version, p.Declared) {
		return p, found(id, Warn, "package.json asks for Electron %q, the package is %s and its binary is %s.", p.Declared, p.Installed, version).
			fix("Remove node_modules/electron and run npm install.")
	}
	if stale := p.staleAddons(root); stale != nil {
		return p, found(id, Warn, "Built for another ABI than Electron's %s: %s.", p.Target.NodeModuleVersion, strings.Join(stale, ", ")).
			fix("Run npx @electron/rebuild.")
	}
	if usualVersions != nil && usualVersions.Electron != version {
		return p, found(id, Warn, "The project has Electron %s, but launches use %s.", version, usualVersions.Electron).
			fix(`Unset ELECTRON_OVERRIDE_DIST_PATH, or launch with runtime "project".`)
	}
	return p, found(id, Pass, "The project has Electron %s.", version)
}

// satisfies passes what is no range, such as a tag or a URL.
func satisfies(version, declared string) bool {
	wanted, err1 := semver.NewConstraint(declared)
	have, err2 := semver.NewVersion(version)
	return err1 != nil || err2 != nil || wanted.Check(have)
}

func (p *Project) listAddons(root string) {
	addons, folders := &p.NativeAddons, 0
	err := fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && entry.Name() == ".git":
			return fs.SkipDir
		case entry.IsDir():
			if folders++; folders > maxFolders || strings.Count(path, "/") >= maxDepth {
				addons.Truncated = true
				return fs.SkipDir
			}
		case !entry.Type().IsRegular() || filepath.Ext(path) != ".node":
		case len(addons.Paths) == maxAddons:
			addons.Truncated = true
			return fs.SkipAll
		default:
			addons.Paths = append(addons.Paths, path)
		}
		return nil
	})
	if err != nil {
		p.InventoryError = err.Error()
	}
}

// staleAddons reads the ABI from the name of each addon's entry point. Node-API addons have none and fit any Electron.
func (p *Project) staleAddons(root string) (stale []string) {
	entryPoint := regexp.MustCompile(`node_register_module_v(\d+)`)
	for _, path := range p.NativeAddons.Paths {
		if !strings.Contains(path, "build/Release/") {
			continue // Prebuilt ones come for every ABI, and their loader picks.
		}
		binary, _ := os.ReadFile(filepath.Join(root, path))
		if abi := entryPoint.FindSubmatch(binary); abi != nil && string(abi[1]) != p.Target.NodeModuleVersion {
			stale = append(stale, path)
		}
	}
	return stale
}
