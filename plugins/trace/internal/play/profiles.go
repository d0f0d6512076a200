package play

import (
	"path/filepath"

	"github.com/electron-stagewright/stagewright-go/plugins/trace/internal/scribe"
	"github.com/electron-stagewright/stagewright-go/plugins/trace/internal/spec"
	"github.com/electron-stagewright/stagewright-go/plugins/trace/internal/tracefile"
	"github.com/electron-stagewright/stagewright-go/plugins/trace/internal/tree"
)

// profiles starts each app of a replay without data. The server's own private profile will not
// do: it still holds what the recording left there.
type profiles struct {
	create   func() (string, error)
	launches map[string]int
	dirs     map[string]string
}

func appOf(launch tree.Object) string {
	return launch.Text("main") + "\n" + launch.Text("executablePath") + "\n" + launch.Text("cwd")
}

func (p *profiles) count(call *tracefile.Call) {
	for _, launch := range spec.Launches(call.Tool, scribe.Template(call)) {
		if call.OK {
			p.launches[appOf(launch)]++
		}
	}
}

// assign gives each launch in a call its profile. A folder that the caller chose stays.
func (p *profiles) assign(tool string, args tree.Object) (_ tree.Object, err error) {
	return spec.EachCall(tool, args, func(tool string, launch tree.Object) tree.Object {
		app, chosen := appOf(launch), launch.Text("profile")
		switch {
		case !spec.IsLaunch(tool) || chosen == "fresh" || filepath.IsAbs(chosen):
			return launch
		case p.launches[app] <= 1 || launch.Get("allowMultiple") == true:
			return launch.With("profile", "fresh")
		case p.dirs[app] == "" && err == nil:
			p.dirs[app], err = p.create()
		}
		return launch.With("profile", p.dirs[app])
	}), err
}
