package input

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/electron-stagewright/stagewright-go/core/internal/page"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

const (
	mebibyte        = 1 << 20
	largestUpload   = 50 * mebibyte
	largestDrop     = 5 * mebibyte
	largestDropSum  = 10 * mebibyte
	dispatchDrag    = "Input.dispatchDragEvent"
	copyLinkAndMove = 1 | 2 | 16
	// dropLinger covers the way of a drop to the page: the browser acknowledges it before it passes it on.
	dropLinger = 2 * time.Second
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
	a := newAction(p, aim, "aimMouse")
	a.unguarded = true
	err = a.try(ctx, func(s *spot) (verdict, error) {
		v, err := a.drop(ctx, s, data, mimeType)
		prevented = v.Prevented || v.cut != nil
		return v, err
	})
	return prevented, err
}

// drop brings dragged data to the spot and lets go of it.
func (a *action) drop(ctx context.Context, s *spot, data any, mimeType string) (verdict, error) {
	event := func(kind string) map[string]any {
		return map[string]any{"type": kind, "x": s.point.X, "y": s.point.Y, "data": data}
	}
	cdp := s.contents().CDP()
	unwelcome := noEffect("Nothing at the %s accepts this drop: no dragover listener there calls preventDefault.", a.subject())
	// Many pages lay out their drop zone only once a drag has entered.
	var welcome bool
	var err error
	for _, kind := range []string{"dragEnter", "dragOver", "dragOver", "dragOver", "dragOver"} {
		if err = cdp.Call(ctx, dispatchDrag, event(kind), nil); err == nil {
			err = s.found.Call(ctx, "welcomesDrop", s.At, &welcome)
		}
		if err != nil || welcome && kind == "dragOver" {
			break
		}
	}
	// Letting go where it is not welcome would have Electron open the file, or follow the link.
	if err == nil && !welcome {
		err = unwelcome
	}
	if err == nil {
		err = s.post(ctx, newOrder(a.lease, 0), "expectDrop", map[string]any{"mimeType": mimeType})
	}
	if err != nil {
		cdp.Send(dispatchDrag, event("dragCancel"))
		return verdict{}, err
	}
	v, err := s.send(ctx, delivery{method: dispatchDrag, events: events(event("drop")), linger: dropLinger})
	if err == nil && v.cut == nil && v.Passed+v.Refused == 0 && !s.isEmbedding() {
		err = unwelcome
	}
	return v, err
}
