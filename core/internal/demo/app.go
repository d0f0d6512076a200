// Package demo holds a small notes app, and the tour of it that `electron-stagewright demo` gives.
// The tour is an ordinary MCP client of this binary, so it imports nothing of the server: only
// provision and the JSON codec.
package demo

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/electron-stagewright/stagewright-go/core/internal/provision"
)

//go:embed app
var embedded embed.FS

// App unpacks the demo app into the user's cache, once for each version of it, and returns its
// folder. That lies beside the provisioned Electron, which a launch then finds as the app's own.
func App() (string, error) {
	files, err := fs.Sub(embedded, "app")
	if err != nil {
		return "", err
	}
	project, err := provision.Project(provision.DefaultMajor)
	if err != nil {
		return "", err
	}
	version, err := digest(files)
	if err != nil {
		return "", err
	}
	dir := filepath.Join(project, "demo-"+version)
	intact := func() bool {
		found, err := digest(os.DirFS(dir))
		return err == nil && found == version
	}
	if intact() {
		return dir, nil
	}
	if err := os.MkdirAll(project, 0o755); err != nil {
		return "", err
	}
	work, err := os.MkdirTemp(project, "unpack-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(work)
	if err := os.CopyFS(work, files); err != nil {
		return "", err
	}
	// The folder is in the way when another server was quicker, or when a cache cleaner has damaged it.
	if os.Rename(work, dir) == nil || intact() {
		return dir, nil
	}
	if err := os.RemoveAll(dir); err != nil {
		return "", err
	}
	return dir, os.Rename(work, dir)
}

func digest(files fs.FS) (string, error) {
	hash := sha256.New()
	err := fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(files, path)
		fmt.Fprintf(hash, "%s %d %s", path, len(content), content)
		return err
	})
	return fmt.Sprintf("%x", hash.Sum(nil)[:6]), err
}
