package pluginhost

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	sdk "github.com/electron-stagewright/stagewright-go/plugin-sdk"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

const (
	packagePrefix = "@electron-stagewright/plugin-"
	// Subcommand, followed by an alias, makes the server's binary serve that plugin.
	Subcommand = "plugin"
)

// source is where a plugin comes from: a value, or else a program.
type source struct {
	spec  string
	value *sdk.Plugin
	path  string
	// alias is set when the program is this binary.
	alias    string
	checksum string
}

// ownProgram reports whether the plugin's code was compiled into the server.
// That, and nothing that a plugin says, is what makes its scripts fixed.
func (s source) ownProgram() bool { return s.value != nil || s.alias != "" }

// ServeBuiltin is the main of this binary when the host has started it as one of its own plugins.
func ServeBuiltin(p sdk.Plugin) {
	// Collecting garbage while the libraries initialise would add a third to the start.
	_, _ = os.Unsetenv("GOGC"), os.Unsetenv("GOMAXPROCS") // They are not for its children.
	time.AfterFunc(200*time.Millisecond, func() { debug.SetGCPercent(50) })
	sdk.Serve(p)
}

// resolve finds what one value of --plugin names.
func resolve(spec string, builtin map[string]func() sdk.Plugin) (source, error) {
	name, checksum, pinned := strings.Cut(spec, "@sha256:")
	src := source{spec: spec, path: name, checksum: strings.ToLower(checksum)}
	if digest, err := hex.DecodeString(checksum); pinned && (err != nil || len(digest) != sha256.Size) {
		return src, errors.New("a checksum is 64 hexadecimal digits")
	}
	if alias := strings.TrimPrefix(name, packagePrefix); builtin[alias] != nil {
		self, err := os.Executable()
		src.path, src.alias = self, alias
		return src, err
	}
	if isJavaScript(name) {
		return src, errors.New("JavaScript plugins cannot be loaded; a plugin is an executable, see the SDK guide, docs/writing-plugins.md")
	}
	path, err := exec.LookPath(name)
	if errors.Is(err, exec.ErrNotFound) && len(builtin) > 0 {
		return src, fmt.Errorf("it is no program on PATH, nor one of %s", strings.Join(slices.Sorted(maps.Keys(builtin)), ", "))
	}
	if err != nil {
		return src, err
	}
	src.path, err = filepath.Abs(path)
	return src, err
}

func isJavaScript(name string) bool {
	if strings.HasPrefix(name, "@") || slices.Contains([]string{".js", ".mjs", ".cjs", ".ts", ".mts", ".cts"}, strings.ToLower(filepath.Ext(name))) {
		return true
	}
	for _, folder := range []string{name, filepath.Join("node_modules", name)} {
		if _, err := os.Stat(filepath.Join(folder, "package.json")); err == nil {
			_, err := exec.LookPath(name)
			return err != nil
		}
	}
	return false
}

// verify compares the program with its pinned checksum, before every start.
func (s source) verify() error {
	if s.checksum == "" {
		return nil
	}
	file, err := os.Open(s.path)
	if err != nil {
		return err
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return err
	}
	if actual := hex.EncodeToString(hash.Sum(nil)); actual != s.checksum {
		return fmt.Errorf("the checksum of %s is sha256:%s, not the pinned one", s.path, actual)
	}
	return nil
}

// blame names the plugin in a failure to load it. One without a plugin code is PLUGIN_LOAD_FAILED.
func (s source) blame(err error) *tool.Error {
	failure := *tool.AsError(err)
	switch failure.Name {
	case tool.PluginManifestInvalid.Name, tool.PluginVersionMismatch.Name, tool.PluginConfigInvalid.Name:
		failure.Message = fmt.Sprintf("The plugin %s was not loaded. %s", s.spec, failure.Message)
		return &failure
	}
	return tool.PluginLoadFailed.Errorf("The plugin %s was not loaded: %s.", s.spec, strings.TrimSuffix(err.Error(), ".")).
		With("spec", s.spec).With("resolved_spec", s.path)
}
