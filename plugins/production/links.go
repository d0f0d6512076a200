package production

import (
	"context"
	"io/fs"
	"path/filepath"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/confine"
)

// checkLinks refuses an artifact that leads out of the root through a link. It looks at all of the artifact
// beforehand, since Apple's commands read it too.
func (a *artifact) checkLinks(ctx context.Context, root confine.Root) error {
	if root == "" {
		return nil
	}
	seen := map[string]bool{}
	var visit fs.WalkDirFunc
	visit = func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Type()&(fs.ModeSymlink|fs.ModeIrregular) == 0 { // Windows' junctions are irregular.
			return ctx.Err() // What cannot be listed is for the checks to report.
		}
		target, err := confine.Real(path)
		if err != nil || seen[target] { // A link that leads nowhere gives nothing to read.
			return ctx.Err()
		}
		seen[target] = true
		if err := root.Check("appPath", path); err != nil {
			return err
		}
		return filepath.WalkDir(target, visit)
	}
	for _, part := range []string{a.path, a.path + ".unpacked", a.resources} {
		if err := filepath.WalkDir(part, visit); err != nil {
			return err
		}
	}
	return nil
}
