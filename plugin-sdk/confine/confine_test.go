package confine

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestOnlyWhatReallyLiesInsideIsAllowed(t *testing.T) {
	base := t.TempDir()
	at := func(path string) string { return base + filepath.FromSlash("/"+path) }
	if err := errors.Join(
		os.MkdirAll(at("app/src/deep"), 0o700), os.MkdirAll(at("app-private/sub"), 0o700),
		os.Symlink(at("app"), at("alias")), os.Symlink(at("app-private/sub"), at("app/out")),
		os.Symlink(at("app/src/deep"), at("app/in")), os.Symlink(at("app-private/new"), at("app/dangling")),
	); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]bool{
		"app": true, "app/src/new/file": true, "alias/src": true, "app/in/file": true, "app/..dots": true,
		"app-private": false, "app/../app-private": false, "app/out": false, "app/out/new": false,
		"app/out/../file": false, "app/in/../../file": false, "app/dangling": false, "app/dangling/file": false,
		"app/missing/../out/file": false,
	} {
		if err := Root(at("alias")).Check("main", at(path)); (err == nil) != want {
			t.Errorf("%s: %v", path, err)
		}
	}
	if err := Root("").Check("main", at("anywhere")); err != nil {
		t.Errorf("with no root: %v", err)
	}
}
