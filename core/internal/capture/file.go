package capture

import (
	"bytes"
	"cmp"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/uuid"
	"github.com/natefinch/atomic"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// Output says where a picture goes: to Path, or under a new name into Dir, DefaultDir or the
// system's temporary folder.
type Output struct {
	Path, Dir, DefaultDir string
}

// Format is the one that the path's extension implies.
func (o Output) Format() Format {
	if ext := strings.ToLower(filepath.Ext(o.Path)); ext == ".jpg" || ext == ".jpeg" {
		return JPEG
	}
	return PNG
}

// Resolve returns the file to write, and refuses one that holds anything but an image of this format.
func (o Output) Resolve(format Format) (string, error) {
	given := cmp.Or(o.Path, o.Dir)
	switch {
	case o.Path != "" && o.Dir != "":
		return "", tool.BadArgument.Errorf("Give either path or dir, not both.")
	case given != "" && !filepath.IsAbs(given):
		return "", tool.AbsolutePathRequired.Errorf("The path %q is not absolute.", given)
	case o.Path != "":
		return filepath.Clean(o.Path), mayReplace(o.Path, format)
	}
	name := "stagewright-" + uuid.NewString() + "." + strings.Replace(string(format), "jpeg", "jpg", 1)
	return filepath.Join(cmp.Or(o.Dir, o.DefaultDir, os.TempDir()), name), nil
}

func mayReplace(path string, format Format) error {
	info, err := os.Stat(path)
	if err != nil || info.Mode().IsRegular() && info.Size() == 0 {
		return nil // What keeps a file from being made there shows when it is written.
	}
	if !info.Mode().IsRegular() {
		return tool.FileExists.Errorf("%q is a folder or a special file.", path).Next("To save into a folder, pass it as dir.")
	}
	file, err := os.Open(path)
	if err != nil {
		return tool.FileExists.Errorf("There is a file that cannot be read: %v.", err)
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, 512)) // What cannot be read is no image.
	if kind := http.DetectContentType(head); kind != format.MIME() {
		return tool.FileExists.Errorf("%q holds %s, not %s.", path, kind, format.MIME())
	}
	return nil
}

// Save writes the picture whole or not at all, making the folders on the way.
func (p Picture) Save(path string) error {
	err := os.MkdirAll(filepath.Dir(path), 0o755)
	if err == nil {
		err = atomic.WriteFile(path, bytes.NewReader(p.Data))
	}
	if err != nil {
		return tool.BadArgument.Errorf("The picture cannot be saved: %v.", err).Next("Choose a folder that can be written and has room.")
	}
	return nil
}
