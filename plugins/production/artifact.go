package production

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

type kind string

const (
	macApp          kind = "macos-app"
	windowsArtifact kind = "windows-artifact"
	appImage        kind = "linux-appimage"
	windowsFolder   kind = "windows-unpacked"
	linuxFolder     kind = "linux-unpacked"
	asarArchive     kind = "asar-archive"
)

const useUnpacked = "Validate the unpacked app, such as dist/linux-unpacked or dist/win-unpacked."

// artifact is the thing under validation, and where its parts lie.
type artifact struct {
	path string
	kind kind
	// binary is the file that carries the fuses and, on Windows, the signature.
	binary string
	// resources is the app's resources folder, or "" when an installer or image hides it.
	resources string
	config    config
}

func identify(path string) (*artifact, *tool.Error) {
	if !filepath.IsAbs(path) {
		return nil, tool.AbsolutePathRequired.Errorf("The app path %q is not absolute.", path)
	}
	a := &artifact{path: filepath.Clean(path)}
	info, err := os.Stat(a.path)
	if err != nil {
		return nil, appNotFound.Errorf("There is no app to validate: %v.", err)
	}
	beside, within := filepath.Join(filepath.Dir(a.path), "resources"), filepath.Join(a.path, "resources")
	switch regular := info.Mode().IsRegular(); {
	case hasExtension(a.path, ".app"):
		if !info.IsDir() {
			return nil, notABundle.Errorf("%s is a file; a macOS app is a folder.", a.path)
		}
		a.kind, a.resources, a.binary = macApp, a.inBundle("Resources"), a.inBundle(framework, "Electron Framework")
	case regular && (hasExtension(a.path, ".exe") || hasExtension(a.path, ".msi")):
		a.kind, a.binary = windowsArtifact, a.path
		if holdsApp(beside) && mainProgram(filepath.Dir(a.path)) == a.path {
			a.resources = beside
		}
	case regular && hasExtension(a.path, ".AppImage"):
		a.kind = appImage
	case regular && hasExtension(a.path, ".asar"):
		a.kind = asarArchive
	case info.IsDir() && holdsApp(within):
		a.kind, a.resources, a.binary = linuxFolder, within, mainProgram(a.path)
		if hasExtension(a.binary, ".exe") {
			a.kind = windowsFolder
		}
	default:
		return nil, unsupportedArtifact.Errorf("%s is no .app, .exe, .msi, .AppImage or .asar, and no folder with resources/app.asar or resources/app.", a.path)
	}
	return a, nil
}

// appCode returns the app's archive and its plain folder, each "" when absent.
func (a *artifact) appCode() (archive, folder string) {
	if a.kind == asarArchive {
		return a.path, ""
	}
	if a.resources == "" {
		return "", ""
	}
	if path := filepath.Join(a.resources, "app.asar"); isFile(path) {
		archive = path
	}
	if path := filepath.Join(a.resources, "app"); isFolder(path) {
		folder = path
	}
	return archive, folder
}

func holdsApp(resources string) bool {
	archive, folder := (&artifact{resources: resources}).appCode()
	return archive != "" || folder != ""
}

// mainProgram returns the Electron binary of an unpacked folder, or "". Packagers rename it freely,
// but it dwarfs the helpers and uninstallers beside it.
func mainProgram(folder string) string {
	entries, _ := os.ReadDir(folder) // An unreadable folder has no program that could be checked.
	data := []string{".pak", ".dat", ".bin", ".dll", ".so", ".html", ".json", ".txt"}
	var programs []fs.FileInfo
	for _, entry := range entries {
		name := strings.ToLower(entry.Name())
		info, err := os.Stat(filepath.Join(folder, entry.Name()))
		if err == nil && info.Mode().IsRegular() && !slices.Contains(data, filepath.Ext(name)) && !strings.Contains(name, ".so.") {
			programs = append(programs, info)
		}
	}
	if programs == nil {
		return ""
	}
	largest := slices.MaxFunc(programs, func(a, b fs.FileInfo) int { return cmp.Compare(a.Size(), b.Size()) })
	return filepath.Join(folder, largest.Name())
}

func hasExtension(path, extension string) bool {
	return strings.EqualFold(filepath.Ext(path), extension)
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// readSmallFile looks before it opens, since opening a FIFO would block.
func readSmallFile(path string, limit int64) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case info.Size() > limit:
		return nil, fmt.Errorf("it is larger than %d KiB", limit>>10)
	}
	return os.ReadFile(path)
}
