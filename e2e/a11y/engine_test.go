package a11y_test

import (
	"archive/tar"
	"compress/gzip"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/electron-stagewright/stagewright-go/e2e/harness"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func installed() string { return filepath.Join(harness.Root(), "node_modules", "axe-core") }

// loneApp returns an app with no node_modules above it.
func loneApp(t *testing.T) A {
	main := filepath.Join(t.TempDir(), "main.js")
	fixture, _ := json.Marshal(harness.Fixture("page.js"))
	must(t, os.WriteFile(main, []byte("require("+string(fixture)+")"), 0o600))
	return A{"main": main}
}

// registry serves axe-core to npm, with whatever engine holds as its axe.min.js.
func registry(t *testing.T, version string, engine *atomic.Value) *httptest.Server {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		manifest := A{"name": "axe-core", "version": version, "dist": A{"tarball": "http://" + r.Host + "/axe-core.tgz"}}
		w.Header().Set("Cache-Control", "no-store")
		if r.URL.Path != "/axe-core.tgz" {
			json.NewEncoder(w).Encode(A{"name": "axe-core", "versions": A{version: manifest}})
			return
		}
		zipped := gzip.NewWriter(w)
		defer zipped.Close()
		archive := tar.NewWriter(zipped)
		defer archive.Close()
		description, _ := json.Marshal(manifest)
		for name, content := range map[string][]byte{"package.json": description, "axe.min.js": engine.Load().([]byte)} {
			archive.WriteHeader(&tar.Header{Name: "package/" + name, Mode: 0o644, Size: int64(len(content))})
			archive.Write(content)
		}
	}))
	t.Cleanup(server.Close)
	return server
}

func TestTheEngineIsDownloadedOnceAndChecked(t *testing.T) {
	genuine, err := os.ReadFile(filepath.Join(installed(), "axe.min.js"))
	must(t, err)
	version := strings.TrimPrefix(strings.Fields(string(genuine[:40]))[2], "v")
	altered := []byte(string(genuine) + "// altered")
	var served atomic.Value
	served.Store(altered)
	npm, home := registry(t, version, &served), t.TempDir()

	cmd := exec.Command(harness.Binary(), "--plugin", "a11y")
	cmd.Env = append(os.Environ(), "HOME="+home, "XDG_CACHE_HOME="+home, "npm_config_registry="+npm.URL, "NPM_CONFIG_REGISTRY="+npm.URL, "NO_PROXY=127.0.0.1")
	s := harness.StartCmd(t, cmd)
	s.Page("<button></button>", loneApp(t))
	only := A{"rules": []string{"button-name"}}
	s.Fail("a11y.ENGINE_FAILED", "a11y_audit", only).Has("error", "integrity").Has("next_actions", "axePath")

	served.Store(genuine)
	s.OK("a11y_audit", only).Want("engine.version", version).Want("summary.violations", 1)

	npm.Close()
	s.OK("electron_window", A{"action": "reload"})
	s.OK("a11y_audit", only).Want("engine.transferred_bytes", len(genuine))

	must(t, os.WriteFile(filepath.Join(home, "electron-stagewright", "axe-core-"+version, "axe.min.js"), altered, 0o600))
	s.OK("electron_window", A{"action": "reload"})
	s.Fail("a11y.ENGINE_FAILED", "a11y_audit", only).Has("error", "downloading it failed").Has("next_actions", "npm install")
}

func TestTheConfiguredEngineIsTheOnlyOneTried(t *testing.T) {
	path := filepath.Join(t.TempDir(), "engine")
	config, _ := json.Marshal(A{"axePath": path})
	s := harness.Start(t, "--plugin", "a11y", "--plugin-config", "a11y="+string(config))
	app := s.Page("<button></button>")
	s.Fail("a11y.ENGINE_FAILED", "a11y_audit", nil).Has("error", path)
	must(t, os.WriteFile(path, []byte("document.querySelector('button').remove()"), 0o600))
	s.Fail("a11y.ENGINE_FAILED", "a11y_audit", nil).Has("error", "axe-core 4")

	must(t, os.Remove(path))
	must(t, os.Symlink(installed(), path))
	s.OK("a11y_audit", A{"rules": []string{"button-name"}}).Want("session_id", app.ID).Want("summary.violations", 1)
}
