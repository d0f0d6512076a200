package visual

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/natefinch/atomic"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

const (
	pngSuffix     = ".png"
	sidecarSuffix = ".meta.json"
	maxSidecar    = 64 << 10
)

// picture is a PNG and its sidecar.
type picture struct {
	png      []byte
	metadata metadata
}

type saved struct {
	Path         string `json:"path"`
	MetadataPath string `json:"metadata_path"`
	Replaced     bool   `json:"replaced,omitzero"`
}

type file struct {
	name string
	data []byte
}

// root is a configured folder. Names hold no separator and links are refused, so nothing leaves it.
type root string

// rootAt checks a folder from the config. It need not exist yet.
func rootAt(key, folder string) (root, error) {
	if folder == "" {
		return "", pathInvalid.Errorf("The plugin's config has no %s.", key)
	}
	if !filepath.IsAbs(folder) {
		return "", pathInvalid.Errorf("The %s %q is not absolute.", key, folder)
	}
	// Cleaning drops a final slash, through which Lstat would follow a link.
	folder = filepath.Clean(folder)
	switch info, err := os.Lstat(folder); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return "", pathInvalid.Errorf("The %s cannot be used: %v.", key, err)
	case !info.IsDir():
		return "", pathInvalid.Errorf("The %s %s is a symlink or a file, not a folder.", key, folder)
	}
	return root(folder), nil
}

func (r root) path(name string) string { return filepath.Join(string(r), name) }

// read returns up to limit bytes of a regular file.
func (r root) read(name string, limit int64) ([]byte, error) {
	info, err := os.Lstat(r.path(name))
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, pathInvalid.Errorf("%s is a symlink, or otherwise no regular file.", r.path(name))
	}
	opened, err := os.OpenInRoot(string(r), name)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	data := make([]byte, min(limit, info.Size()))
	_, err = io.ReadFull(opened, data)
	return data, err
}

func (r root) load(name string) (baseline picture, err error) {
	var sidecar []byte
	if baseline.png, err = r.read(name+pngSuffix, maxImageBytes+1); err == nil {
		sidecar, err = r.read(name+sidecarSuffix, maxSidecar)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return baseline, baselineNotFound.Errorf("There is no baseline %q: %v.", name, err).With("name", name)
	case pathInvalid.Matches(err):
		return baseline, err
	case err != nil:
		return baseline, writeFailed.Errorf("The baseline %q cannot be read: %v.", name, err)
	}
	actual, pngErr := measure(baseline.png)
	if err := checkSize(actual, int64(len(baseline.png))); err != nil {
		return baseline, err
	}
	jsonErr := codec.Unmarshal(asUTF8(sidecar), &baseline.metadata)
	var cause string
	switch m := baseline.metadata; {
	case pngErr != nil:
		cause = fmt.Sprintf("its image is no PNG (%v)", pngErr)
	case jsonErr != nil:
		cause = fmt.Sprintf("its sidecar is malformed (%v)", jsonErr)
	case m.SchemaVersion != 1:
		cause = fmt.Sprintf("its sidecar has schemaVersion %d, not 1", m.SchemaVersion)
	case m.Name != name:
		cause = fmt.Sprintf("its sidecar belongs to %q", m.Name)
	case m.Image != imageFacts{SHA256: digest(baseline.png), size: actual}:
		cause = "its image is not the one that its sidecar describes"
	case m.CaptureProfile.Hash == "" || m.Environment.Platform == "":
		cause = "its sidecar lacks the environment or the capture profile"
	default:
		return baseline, nil
	}
	return baseline, baselineInvalid.Errorf("The baseline %s is unusable: %s.", r.path(name+pngSuffix), cause).With("name", name)
}

func (r root) save(stem string, p picture) (saved, error) {
	sidecar, err := codec.MarshalIndent(p.metadata)
	if err != nil {
		return saved{}, err
	}
	files := saved{Path: r.path(stem + pngSuffix), MetadataPath: r.path(stem + sidecarSuffix)}
	return files, r.write(file{stem + pngSuffix, p.png}, file{stem + sidecarSuffix, sidecar})
}

// write replaces each file atomically, once it knows that all of them may be replaced.
func (r root) write(files ...file) error {
	for _, f := range files {
		present, err := r.read(f.name, 64)
		if pathInvalid.Matches(err) {
			return err
		}
		// The first byte tells PNG from JSON, and both from most other files.
		present = bytes.TrimLeft(asUTF8(present), " \t\r\n")
		if len(present) > 0 && present[0] != f.data[0] {
			return tool.FileExists.Errorf("%s holds a file of another kind.", r.path(f.name)).With("path", r.path(f.name))
		}
	}
	if err := os.MkdirAll(string(r), 0o755); err != nil {
		return writeFailed.Errorf("The folder cannot be made: %v.", err)
	}
	for _, f := range files {
		if err := atomic.WriteFile(r.path(f.name), bytes.NewReader(f.data)); err != nil {
			return writeFailed.Errorf("%s cannot be written: %v.", r.path(f.name), err)
		}
	}
	return nil
}

// asUTF8 undoes what editors and shells on Windows save: a byte order mark, or UTF-16.
func asUTF8(data []byte) []byte {
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // What does not decode fails as JSON.
	return decoded
}

func timestamp() string { return time.Now().UTC().Format("2006-01-02T15:04:05.000Z") }

func uniqueStem(name string) string {
	var random [4]byte
	_, _ = rand.Read(random[:]) // It never fails.
	return fmt.Sprintf("%s--%s-%x", name, strings.NewReplacer(":", "-", ".", "-").Replace(timestamp()), random)
}
