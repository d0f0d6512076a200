package production

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
)

const repackage = "Package the app again with Electron Forge, electron-builder or @electron/packager."

const framework = "Frameworks/Electron Framework.framework"

func checkBundleStructure(_ context.Context, a *artifact) verdict {
	plist, err := os.Stat(a.inBundle("Info.plist"))
	if isUnreadable(err) {
		return unknown("The bundle cannot be read: %v.", err)
	}
	if err != nil || !plist.Mode().IsRegular() {
		return fail("Contents/Info.plist is missing.").next(repackage)
	}
	programs, err := os.ReadDir(a.inBundle("MacOS"))
	if isUnreadable(err) {
		return unknown("The bundle cannot be read: %v.", err)
	}
	if !slices.ContainsFunc(programs, func(e fs.DirEntry) bool { return isFile(a.inBundle("MacOS", e.Name())) }) {
		return fail("Contents/MacOS holds no executable.").next(repackage)
	}
	return pass("The bundle has an Info.plist and an executable.")
}

func checkCrashReporter(_ context.Context, a *artifact) verdict {
	if !isFolder(a.inBundle(framework)) {
		return unknown("There is no Contents/%s, so this may not be an Electron app.", framework)
	}
	versions, err := os.ReadDir(a.inBundle(framework, "Versions"))
	if isUnreadable(err) {
		return unknown("The framework cannot be read: %v.", err)
	}
	result := fail("The framework has no chrome_crashpad_handler, so crashes cannot be reported.").next(repackage)
	for _, version := range versions {
		handler := framework + "/Versions/" + version.Name() + "/Helpers/chrome_crashpad_handler"
		info, err := os.Stat(a.inBundle(handler))
		if err != nil || !info.Mode().IsRegular() {
			continue
		}
		// Windows file systems keep no execute bit.
		if info.Mode()&0o111 != 0 || runtime.GOOS == "windows" {
			return pass("The crash handler is in place.").showing("Contents/" + handler)
		}
		result = fail("The crash handler is not executable.").showing("Contents/" + handler).
			next("Copy or archive the bundle with a tool that keeps file modes, such as ditto.")
	}
	return result
}

func isUnreadable(err error) bool { return errors.Is(err, fs.ErrPermission) }

func (a *artifact) inBundle(names ...string) string {
	return filepath.Join(append([]string{a.path, "Contents"}, names...)...)
}
