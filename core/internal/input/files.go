package input

import (
	"context"
	"os"
	"path/filepath"

	"github.com/electron-stagewright/stagewright-go/core/internal/page"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

const (
	mebibyte        = 1 << 20
	largestUpload   = 50 * mebibyte
	largestDrop     = 5 * mebibyte
	largestDropSum  = 10 * mebibyte
	copyLinkAndMove = 1 | 2 | 16
)

// Files are paths to hand to the app.
type Files struct {
	Paths []string
	// Allowed refuses a path that the operator has put out of bounds.
	Allowed func(argument, path string) error
}

// check returns the files' total size.
func (f Files) check(largest int64) (total int64, err error) {
	for _, path := range f.Paths {
		if !filepath.IsAbs(path) {
			return 0, tool.AbsolutePathRequired.Errorf("The path %q is not absolute.", path)
		}
		if err := f.Allowed("paths", path); err != nil {
			return 0, err
		}
		info, err := os.Stat(path)
		switch {
		case err != nil:
			return 0, tool.FileNotFound.Errorf("There is no file to read: %v.", err)
		case !info.Mode().IsRegular():
			return 0, tool.FileNotFound.Errorf("%q is not a regular file.", path)
		case info.Size() > largest:
			return 0, tool.BadArgument.Errorf("%q is larger than %d MiB.", path, largest/mebibyte)
		}
		total += info.Size()
	}
	return total, nil
}

// SetFiles chooses the files of a file input, which need not be visible.
func SetFiles(ctx context.Context, p *page.Page, aim Aim, files Files) error {
	if err := aim.Target.Check(true); err != nil {
		return err
	}
	if _, err := files.check(largestUpload); err != nil {
		return err
	}
	a := newAction(p, aim, "aimFiles")
	a.args.Count = len(files.Paths)
	return a.try(ctx, func(s *spot) (verdict, error) {
		carrier, err := p.Object(ctx, s.found.Related(s.Pin))
		if err == nil {
			err = s.found.Surface.CDP().Call(ctx, "DOM.setFileInputFiles", map[string]any{"objectId": carrier, "files": files.Paths}, nil)
		}
		if err != nil {
			return verdict{}, err
		}
		_, v, err := commit[bool](ctx, a, s, "chooseFiles", guardID{s.order.ID})
		return v, err
	})
}

// DropFiles drags files from the desktop onto the target. A mimeType, if given, replaces the type
// that their names imply. It reports whether the app cancelled the drop event.
func DropFiles(ctx context.Context, p *page.Page, aim Aim, files Files, mimeType string) (prevented bool, err error) {
	if err := aim.Target.Check(true); err != nil {
		return false, err
	}
	if total, err := files.check(largestDrop); err != nil {
		return false, err
	} else if total > largestDropSum {
		return false, tool.BadArgument.Errorf("The files are larger than %d MiB together.", largestDropSum/mebibyte)
	}
	data := map[string]any{"items": []any{}, "files": files.Paths, "dragOperationsMask": copyLinkAndMove}
	a := newAction(p, aim, "aimDrop")
	a.args.Offer, a.mimeType = true, mimeType
	err = a.try(ctx, func(s *spot) (verdict, error) {
		v, err := a.drop(ctx, s, data)
		prevented = v.Prevented || v.cut != nil
		return v, err
	})
	return prevented, err
}
