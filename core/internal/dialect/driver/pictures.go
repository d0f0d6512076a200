package driver

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/electron-stagewright/stagewright-go/core/internal/dialect/relay"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// album is the screenshots folder, in which only what this server wrote may be deleted.
type album struct {
	dir     string
	last    int
	written map[string]os.FileInfo
}

// next returns a numbered path that no file has.
func (a *album) next() string {
	for {
		a.last++
		path := filepath.Join(a.dir, fmt.Sprintf("shot-%03d.png", a.last))
		if _, err := os.Lstat(path); err != nil {
			return path
		}
	}
}

func (d *driver) pictureRows() []relay.Row {
	return []relay.Row{
		relay.NewRow("screenshot", tool.Command, "electron_screenshot fullPage", "Save a PNG of the window in the screenshots folder.", d.screenshot),
		relay.NewRow("cleanup_screenshots", tool.Destructive, "-- Delete the files at the paths that electron_screenshot returned.", "Delete the screenshots that this server took. Other files stay.", d.cleanUp),
	}
}

type screenshotArgs struct {
	Name     string `json:"name" doc:"The file's name, without a folder."`
	FullPage bool   `json:"fullPage" default:"true"`
}

func (d *driver) screenshot(ctx context.Context, a screenshotArgs) (A, error) {
	if strings.ContainsAny(a.Name, `/\:`) {
		return nil, tool.BadArgument.Errorf("The name %q is a path. Give a plain name; start_app's screenshotsDir sets the folder.", a.Name)
	}
	var path string
	d.locked(func(r *run) {
		if path = filepath.Join(r.album.dir, strings.TrimSuffix(a.Name, ".png")+".png"); a.Name == "" {
			path = r.album.next()
		}
	})
	if err := d.app.Call(ctx, "screenshot", A{"path": path, "fullPage": a.FullPage}, nil); err != nil {
		return nil, err
	}
	stat, err := os.Lstat(path)
	d.locked(func(r *run) {
		if r.album.written == nil {
			r.album.written = map[string]os.FileInfo{}
		}
		if err == nil {
			r.album.written[path] = stat
		}
	})
	return A{"path": path}, err
}

func (d *driver) cleanUp(context.Context, none) (reply A, err error) {
	d.locked(func(r *run) {
		if reply = (A{"cleaned": r.album.dir}); r.album.dir == "" {
			err = tool.NotRunning.Errorf("No app has been started.")
		}
		for path, was := range r.album.written {
			if filepath.Dir(path) != r.album.dir {
				continue
			}
			// A file that has changed since is somebody's work.
			if now, statErr := os.Lstat(path); statErr == nil && now.Size() == was.Size() && now.ModTime().Equal(was.ModTime()) {
				err = errors.Join(err, os.Remove(path))
			}
			delete(r.album.written, path)
		}
		r.album.last = 0
	})
	if err != nil && !tool.NotRunning.Matches(err) {
		err = tool.BadArgument.Errorf("Not every screenshot could be deleted: %v.", err)
	}
	return reply, err
}
