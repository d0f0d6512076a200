package trace

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/uuid"

	sdk "github.com/electron-stagewright/stagewright-go/plugin-sdk"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/confine"
)

const generatedPrefix = "trace-"

func generatedName() string { return generatedPrefix + uuid.NewString() + ".jsonl" }

// isGenerated reports whether path is a trace that was given no place, or a file written beside one.
func isGenerated(path string) bool {
	stem, _, _ := strings.Cut(filepath.Base(path), ".")
	id, named := strings.CutPrefix(stem, generatedPrefix)
	temp, _ := filepath.Abs(os.TempDir())
	stat, err := os.Lstat(path)
	return named && uuid.Validate(id) == nil && filepath.Dir(path) == temp && (err != nil || stat.Mode().IsRegular())
}

// locate makes a caller's path absolute. Under --app-root it must lie there or in the configured folder.
func (p *plugin) locate(ctx context.Context, argument, path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	refusal := confine.Root(sdk.ServerOf(ctx).AppRoot).Check(argument, path)
	if refusal == nil || isGenerated(path) {
		return path, nil
	}
	if dir, err := filepath.Abs(p.config.Dir); err == nil && p.config.Dir != "" && path != dir && confine.Root(dir).Check(argument, path) == nil {
		return path, nil
	}
	return "", refusal
}

// newProfile makes a folder for a replayed app. Under --app-root, a launch takes one only from there.
func (p *plugin) newProfile(ctx context.Context) (string, error) {
	dir, err := os.MkdirTemp(sdk.ServerOf(ctx).AppRoot, ".stagewright-replay-")
	if err == nil {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.profiles = append(p.profiles, dir)
	}
	return dir, err
}
