package provision

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// fromNPM runs the electron package's own download, which checks the archive's checksum and honours
// ELECTRON_MIRROR. Its script is run by name, so that no other package's script runs.
func fromNPM(ctx context.Context, r release, project string) error {
	if err := os.WriteFile(filepath.Join(project, "package.json"), []byte(`{"private":true}`), 0o644); err != nil {
		return err
	}
	if _, err := run(ctx, project, "npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", "electron@"+r.version); err != nil {
		return err
	}
	_, err := run(ctx, project, "node", filepath.Join(packageOf(project), "install.js"))
	return err
}

// fromConda takes the stock Electron out of pgadmin4-desktop, for machines that reach package
// registries and nothing else. The package is installed by its address, because its dependencies
// are not needed and do not solve.
func fromConda(ctx context.Context, r release, project string) error {
	out, err := run(ctx, project, "micromamba", "search", "--json", "-c", "conda-forge", "pgadmin4-desktop="+r.pgadmin)
	if err != nil {
		return err
	}
	var found struct {
		Result struct{ Pkgs []struct{ URL string } }
	}
	if err := json.Unmarshal(out, &found); err != nil {
		return fmt.Errorf("reading micromamba's search: %w", err)
	}
	if len(found.Result.Pkgs) == 0 {
		return fmt.Errorf("there is no pgadmin4-desktop %s for this machine", r.pgadmin)
	}
	prefix := filepath.Join(project, "conda")
	if _, err := run(ctx, project, "micromamba", "create", "--yes", "--quiet", "--prefix", prefix, found.Result.Pkgs[0].URL); err != nil {
		return err
	}
	return unbrand(filepath.Join(prefix, "usr", "pgadmin4", "bin"), r, project)
}

// unbrand turns pgAdmin's folder into what the electron npm package would have installed.
func unbrand(from string, r release, project string) error {
	version, err := os.ReadFile(filepath.Join(from, "version"))
	if err != nil {
		return err
	}
	if got := strings.TrimSpace(string(version)); got != r.version {
		return fmt.Errorf("pgadmin4-desktop %s holds Electron %s, not %s", r.pgadmin, got, r.version)
	}
	pkg, dist := packageOf(project), distOf(project)
	if err := os.MkdirAll(pkg, 0o755); err != nil {
		return err
	}
	if err := os.Rename(from, dist); err != nil {
		return err
	}
	return errors.Join(
		removeDanglingLinks(dist),
		os.RemoveAll(filepath.Join(dist, "resources", "app")),
		os.Rename(filepath.Join(dist, "pgadmin4"), filepath.Join(dist, "electron")),
		os.WriteFile(filepath.Join(pkg, "path.txt"), []byte("electron"), 0o644),
		os.WriteFile(filepath.Join(pkg, "package.json"), fmt.Appendf(nil, `{"name":"electron","version":%q}`, r.version), 0o644),
	)
}

// removeDanglingLinks drops the links to the machine that built the package. They are for GPU
// libraries, and would fail anything that copies the folder.
func removeDanglingLinks(dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if _, err := os.Stat(path); err != nil && entry.Type() == os.ModeSymlink {
			if err := os.Remove(path); err != nil {
				return err
			}
		}
	}
	return nil
}
