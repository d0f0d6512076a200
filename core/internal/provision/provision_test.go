//go:build linux

package provision

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// machine gives the test an empty cache and a PATH with only the given shell scripts in front of
// the shell's own utilities, so that nothing is downloaded or installed.
func machine(t *testing.T, scripts map[string]string) {
	t.Helper()
	bin := t.TempDir()
	for _, program := range []string{"npm", "node", "micromamba", "apt-get"} {
		if _, given := scripts[program]; !given {
			scripts[program] = "echo " + program + " is offline >&2; exit 1"
		}
	}
	for name, body := range scripts {
		if err := os.WriteFile(filepath.Join(bin, name), []byte("#!/bin/sh\nset -e\n"+body+"\n"), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", bin+":/usr/bin:/bin")
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Setenv("ELECTRON_OVERRIDE_DIST_PATH", "")
	t.Setenv("ELECTRON_SKIP_BINARY_DOWNLOAD", "")
}

func micromambaWith(electron string) string {
	return `if [ "$1" = search ]; then echo '{"result":{"pkgs":[{"url":"pgadmin.conda"}]}}'; exit; fi
		mkdir -p "$5/usr/pgadmin4/bin/resources/app"; cd "$5/usr/pgadmin4/bin"
		echo ` + electron + ` > version; touch pgadmin4 libEGL.so.1; ln -s libEGL.so.1 libEGL.so; ln -s /gone libGLESv2.so`
}

func TestCondaServesWhenTheDownloadFailsAndTheCacheAfterThat(t *testing.T) {
	machine(t, map[string]string{"micromamba": micromambaWith("36.2.0")})
	var progress strings.Builder
	dist, err := Electron(t.Context(), "36", &progress)
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]bool{"electron": true, "libEGL.so": true, "libGLESv2.so": false, "resources/app": false} {
		if _, err := os.Lstat(filepath.Join(dist, name)); (err == nil) != want {
			t.Errorf("%s exists: %v, want %v", name, err == nil, want)
		}
	}
	if text := progress.String(); !strings.Contains(text, "failed") || !strings.Contains(text, "conda-forge") {
		t.Errorf("progress does not tell of both sources:\n%s", text)
	}

	t.Setenv("PATH", "")
	if again, err := Electron(t.Context(), "36", io.Discard); err != nil || again != dist {
		t.Errorf("second call: %q, %v; want the cached %q", again, err, dist)
	}
}

func TestAFailureNamesEachCauseAndLeavesNothing(t *testing.T) {
	machine(t, map[string]string{"micromamba": micromambaWith("40.0.0")})
	_, err := Electron(t.Context(), "", io.Discard)
	for _, want := range []string{"npm is offline", "holds Electron 40.0.0, not 41.1.0", "ELECTRON_OVERRIDE_DIST_PATH"} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error lacks %q: %v", want, err)
		}
	}
	project, _ := Project(DefaultMajor)
	if left, _ := filepath.Glob(filepath.Join(project, "*", "*")); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestBadChoicesAreRefused(t *testing.T) {
	machine(t, map[string]string{})
	if _, err := Electron(t.Context(), "12", io.Discard); err == nil || !strings.Contains(err.Error(), "41 or 36") {
		t.Errorf("unknown version: %v", err)
	}
	t.Setenv("ELECTRON_OVERRIDE_DIST_PATH", t.TempDir())
	if _, err := Electron(t.Context(), "", io.Discard); err == nil || !strings.Contains(err.Error(), "has no electron") {
		t.Errorf("empty override: %v", err)
	}
}

func TestMissingLibrariesAreInstalledByRootAndNamedToOthers(t *testing.T) {
	log := filepath.Join(t.TempDir(), "apt.log")
	machine(t, map[string]string{
		"ldd":     `printf '\tlibc.so.6 => /lib/libc.so.6\n\tlibnss3.so => not found\n'`,
		"apt-get": `echo "$@" >> '` + log + `'`,
	})
	err := System(t.Context(), t.TempDir(), []string{"no-such-program:its-package"}, io.Discard)
	if err == nil || !strings.Contains(err.Error(), "libnss3.so") || strings.Contains(err.Error(), "libc.so") {
		t.Fatalf("a library that stays missing must be named, and it alone: %v", err)
	}
	ran, _ := os.ReadFile(log)
	command := string(ran)
	if os.Geteuid() != 0 {
		if command != "" {
			t.Errorf("apt-get ran without root: %s", command)
		}
		command = err.Error()
	}
	if !strings.Contains(command, "libnss3, libgbm1") || !strings.Contains(command, "its-package") {
		t.Errorf("the command lacks a package: %s", command)
	}
}
