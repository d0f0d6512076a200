//go:build unix

package confine

import "path/filepath"

// Real returns the path of an existing file with every link in it followed.
func Real(path string) (string, error) { return filepath.EvalSymlinks(path) }
