package spec

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/electron-stagewright/stagewright-go/plugins/trace/internal/placeholder"
	"github.com/electron-stagewright/stagewright-go/plugins/trace/internal/tree"
)

// relocate names the app, and writes every path within the project relative to the
// spec's folder, so that the spec runs in any checkout. It returns any warning.
func (s *Spec) relocate(dir string) []string {
	var launch tree.Object
	for _, step := range s.Steps {
		if launches := Launches(step.Tool, tree.ParseObject(step.Args)); len(launches) > 0 && *step.Expect.OK {
			launch = launches[0]
			break
		}
	}
	if main := launch.Text("main"); main != "" {
		s.App = &App{Main: main}
	}
	app := cmp.Or(launch.Text("main"), launch.Text("cwd"), launch.Text("executablePath"))
	if !filepath.IsAbs(app) {
		return nil
	}
	root := projectRoot(dir, app)
	if root == "" {
		return []string{"The spec is not in the app's project, so its paths are absolute; pass an out inside the project."}
	}
	// Whole folder names only: /src/app is not in /src/app2, nor in /usr/src/app. A file URL may precede it.
	within := regexp.MustCompile(`(^|[^\w.~-])` + regexp.QuoteMeta(root) + `($|[/\\"'])`)
	up, _ := filepath.Rel(dir, root)
	anchor := strings.TrimSuffix(placeholder.SpecDir+"/"+filepath.ToSlash(up), "/.")
	shorten := func(_, text string) string {
		if text == root || strings.HasPrefix(text, root+string(filepath.Separator)) {
			if relative, err := filepath.Rel(dir, text); err == nil && filepath.Clean(text) == text {
				return strings.TrimSuffix(placeholder.SpecDir+"/"+filepath.ToSlash(relative), "/.")
			}
		}
		return within.ReplaceAllString(text, "${1}$"+anchor+"${2}")
	}
	s.mapText(shorten)
	if s.App != nil {
		s.App.Main = shorten("", s.App.Main)
	}
	return nil
}

// projectRoot returns the folder that moves as a whole: the repository that holds both the spec
// and the app or, failing that, the nearest folder that does. It is "" if only the file system's root does.
func projectRoot(dir, app string) string {
	shared := ""
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if relative, err := filepath.Rel(dir, app); err != nil || !filepath.IsLocal(relative) {
			continue
		}
		shared = cmp.Or(shared, dir)
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
	}
	return shared
}
