// Package outfile writes the plugin's files: private, whole or not at all, and never over a
// file of another kind. It imports only the SDK.
package outfile

import (
	"bufio"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// headBytes is enough of a file to tell its kind.
const headBytes = 64 << 10

// Kind is a type of file.
type Kind struct {
	// Name completes "is not …".
	Name string
	// Is judges the start of a file.
	Is func(head []byte) bool
}

// Check fails unless path is free, empty or holds this kind of file.
func (k Kind) Check(path string) error {
	stat, err := os.Lstat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case !stat.Mode().IsRegular():
		return errors.New("it is a folder, a link or a device")
	case stat.Size() == 0:
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	head := make([]byte, min(stat.Size(), headBytes))
	if _, err = io.ReadFull(file, head); err == nil && !k.Is(head) {
		return tool.FileExists.Errorf("%s exists and is not %s.", path, k.Name).With("path", path)
	}
	return err
}

// Write replaces path with what fill writes, and returns its size. If anything fails, path stays as it was.
func (k Kind) Write(path string, fill func(io.Writer) error) (size int64, err error) {
	if err := errors.Join(k.Check(path), os.MkdirAll(filepath.Dir(path), 0o755)); err != nil {
		return 0, err
	}
	// Not natefinch/atomic, which gives the new file the mode of the old one.
	file, err := os.CreateTemp(filepath.Dir(path), ".stagewright-*")
	if err != nil {
		return 0, err
	}
	defer func() {
		if err != nil {
			_, _ = file.Close(), os.Remove(file.Name()) // The first failure is the one to report.
		}
	}()
	out := bufio.NewWriterSize(file, 32<<10)
	if err := fill(out); err != nil {
		return 0, err
	}
	if err := out.Flush(); err != nil {
		return 0, err
	}
	size, err = file.Seek(0, io.SeekCurrent)
	if err := errors.Join(err, file.Close()); err != nil {
		return 0, err
	}
	return size, os.Rename(file.Name(), path)
}

// WriteBytes is [Kind.Write] for content that is at hand.
func (k Kind) WriteBytes(path string, content []byte) error {
	_, err := k.Write(path, func(out io.Writer) error {
		_, err := out.Write(content)
		return err
	})
	return err
}
