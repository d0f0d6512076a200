package main

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/electron-stagewright/stagewright-go/e2e/harness"
	"github.com/electron-stagewright/stagewright-go/e2e/peers"
)

// byHand starts the fixture as its developer would, with a debugging port.
func byHand(set *peers.Set, port int) (stop func(), err error) {
	app := set.Electron(fmt.Sprint("--remote-debugging-port=", port), fmt.Sprint("--user-data-dir=", set.Scratch, "/port", port), harness.Fixture("compare/app.js"))
	if err := app.Start(); err != nil {
		return nil, err
	}
	return func() {
		_ = app.Process.Kill()
		_ = app.Wait()
	}, nil
}

func compareCore(ctx context.Context, set *peers.Set) error {
	stop, err := byHand(set, 9333)
	if err != nil {
		return err
	}
	defer stop()
	return compareScript(ctx, set, "core", ".", set.Stagewright("--allow-eval"), set.Ours("--allow-eval"))
}

func pluginFlags(dir string) []string {
	return []string{
		"--allow-eval", "--plugin", "a11y,clock,ipc,native-ui,network,production,storage,trace,visual",
		"--plugin-config", fmt.Sprintf(`visual={"baselineDir":%q,"artifactsDir":%q}`, filepath.Join(dir, "baselines"), filepath.Join(dir, "artifacts")),
	}
}

func comparePlugins(ctx context.Context, set *peers.Set) error {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/api" {
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprint(w, `{"real":true}`)
			return
		}
		http.ServeFile(w, r, harness.Fixture("compare/index.html"))
	}))
	defer site.Close()
	served := func(cmd *exec.Cmd) *exec.Cmd {
		cmd.Env = append(cmd.Env, "SITE="+site.URL)
		return cmd
	}
	if err := os.MkdirAll(filepath.Join(set.Scratch, "Empty.app", "Contents"), 0o755); err != nil {
		return err
	}
	return compareScript(ctx, set, "plugins", `^(a11y|clock|ipc|native|network|production|storage|trace|visual)_|^electron_plugins$`,
		served(set.Stagewright(pluginFlags(filepath.Join(set.Scratch, "plugins-theirs"))...)),
		served(set.Ours(pluginFlags(filepath.Join(set.Scratch, "plugins-ours"))...)))
}

// openTheirFiles has Electron Stagewright write a trace, a spec and a baseline, and uses each.
func openTheirFiles(ctx context.Context, set *peers.Set) error {
	dir := filepath.Join(set.Scratch, "files")
	for _, part := range []struct {
		script string
		server *exec.Cmd
	}{{"files-write", set.Stagewright(pluginFlags(dir)...)}, {"files-read", set.Ours(pluginFlags(dir)...)}} {
		_, steps, err := readScript(part.script)
		if err != nil {
			return err
		}
		played, err := play(ctx, part.server, dir, steps)
		if err != nil {
			return err
		}
		for i, reply := range played.replies {
			if diverged, _ := lookUp(reply, "diverged").(float64); lookUp(reply, "ok") != true || diverged > 0 {
				return fmt.Errorf("%s: %s: %s", part.script, steps[i].tool, encode(reply))
			}
		}
		fmt.Printf("%s: %d calls succeeded\n", part.script, len(steps))
	}
	replay := set.Ours("replay", filepath.Join(dir, "run.replay.json"))
	replay.Stdout, replay.Stderr = os.Stdout, os.Stderr
	return replay.Run()
}
