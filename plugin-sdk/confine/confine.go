// Package confine keeps the paths that a caller names inside --app-root. It imports only tool.
package confine

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// Root is the absolute path of the folder that callers must stay in. The empty Root allows everything.
type Root string

// Check refuses an absolute path that really lies outside the root. The path need not exist yet.
// The failure's details hold the path under the name of the argument.
func (r Root) Check(argument, path string) error {
	if r == "" || r.holds(path) {
		return nil
	}
	return tool.BadArgument.Errorf("%s %q is outside the app root %s.", argument, path, r).
		With("app_root", string(r)).With(argument, path).
		Next("Use a path inside the app root, with no link that leads out of it.")
}

func (r Root) holds(path string) bool {
	root, err := resolve(string(r))
	if err != nil || !filepath.IsAbs(path) {
		return false
	}
	// The system follows a link before the ".." after it; Node and filepath.Clean do the reverse.
	for _, reading := range []string{path, filepath.Clean(path)} {
		resolved, err := resolve(reading)
		if err != nil {
			return false
		}
		if inside, err := filepath.Rel(root, resolved); err != nil || !filepath.IsLocal(inside) {
			return false
		}
	}
	return true
}

// resolve follows the links in the part of the path that exists.
func resolve(path string) (string, error) {
	resolved, err := Real(path)
	if !errors.Is(err, fs.ErrNotExist) {
		return resolved, err
	}
	parent, name := filepath.Split(strings.TrimRight(filepath.FromSlash(path), string(filepath.Separator)))
	// Writing to a dangling link would create its target, wherever that is.
	if _, missing := os.Lstat(parent + name); missing == nil || name == ".." || name == "" {
		return "", err
	}
	resolved, err = resolve(parent)
	return filepath.Join(resolved, name), err
}
