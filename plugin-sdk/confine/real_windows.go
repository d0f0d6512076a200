package confine

import (
	"io/fs"
	"strings"

	"golang.org/x/sys/windows"
)

// Real returns the path of an existing file with every link in it followed.
// filepath.EvalSymlinks does not follow junctions, which any user can make and pnpm installs with.
func Real(path string) (string, error) {
	failure := func(err error) (string, error) { return "", &fs.PathError{Op: "resolve", Path: path, Err: err} }
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return failure(err)
	}
	const share = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	// Without backup semantics a folder cannot be opened.
	file, err := windows.CreateFile(name, 0, share, nil, windows.OPEN_EXISTING, windows.FILE_FLAG_BACKUP_SEMANTICS, 0)
	if err != nil {
		return failure(err)
	}
	defer windows.CloseHandle(file) //nolint:errcheck // Nothing was written to it.
	buffer := make([]uint16, windows.MAX_LONG_PATH)
	if _, err := windows.GetFinalPathNameByHandle(file, &buffer[0], windows.MAX_LONG_PATH, 0); err != nil {
		return failure(err)
	}
	final := windows.UTF16ToString(buffer)
	if shared, remote := strings.CutPrefix(final, `\\?\UNC\`); remote {
		return `\\` + shared, nil
	}
	return strings.TrimPrefix(final, `\\?\`), nil
}
