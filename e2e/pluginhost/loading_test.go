package pluginhost_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/electron-stagewright/stagewright-go/e2e/harness"
)

type A = harness.A

func wantAll(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func writeFile(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestABadPluginStopsTheServerAndIsNamed(t *testing.T) {
	t.Parallel()
	for fault, want := range map[string][]string{
		"exits":    {"PLUGIN_LOAD_FAILED", "exit status 3", "no licence found"},
		"panics":   {"PLUGIN_LOAD_FAILED", "panic: a bug at start"},
		"hangs":    {"PLUGIN_LOAD_FAILED", "did not start within"},
		"spins":    {"PLUGIN_LOAD_FAILED", "did not start within"},
		"refuses":  {"PLUGIN_LOAD_FAILED", "the database is locked"},
		"misnamed": {"PLUGIN_MANIFEST_INVALID", "$.name"},
		"future":   {"PLUGIN_VERSION_MISMATCH", `"required":">=9"`},
		"refers":   {"PLUGIN_MANIFEST_INVALID", "$ref may not leave"},
	} {
		t.Run(fault, func(t *testing.T) {
			t.Parallel()
			bad, good := probePath(t, fault), probePath(t, "modest")
			writeFile(t, filepath.Join(filepath.Dir(bad), "other.json"), `{"type":"string"}`)
			temp := t.TempDir()
			cmd := exec.Command(harness.Binary(), "--plugin", good+","+bad)
			cmd.Env = append(os.Environ(), "TMPDIR="+temp)
			stdout, stderr, code := harness.RunCmd(t, cmd)
			if code != 1 || stdout != "" {
				t.Errorf("exit code %d, stdout %q", code, stdout)
			}
			wantAll(t, stderr, append(want, "The plugin "+bad+" was not loaded")...)
			if left := append(processesOf(t, bad), processesOf(t, good)...); len(left) > 0 {
				t.Errorf("processes left behind: %v", left)
			}
			if left, _ := os.ReadDir(temp); len(left) > 0 {
				t.Errorf("files left behind: %v", left)
			}
		})
	}
}

func TestBadFlagsAreExplained(t *testing.T) {
	t.Parallel()
	probe := probePath(t, "none")
	for name, c := range map[string]struct{ flags, want []string }{
		"unknown":    {[]string{"--plugin", "no-such-plugin"}, []string{"PLUGIN_LOAD_FAILED", `"spec":"no-such-plugin"`}},
		"javascript": {[]string{"--plugin", "./mine.mjs"}, []string{"PLUGIN_LOAD_FAILED", "docs/writing-plugins.md"}},
		"checksum":   {[]string{"--plugin", probe + "@sha256:" + strings.Repeat("0", 64)}, []string{"PLUGIN_LOAD_FAILED", "not the pinned one"}},
		"twice":      {[]string{"--plugin", probe, "--plugin", probe}, []string{"PLUGIN_MANIFEST_INVALID", "already loaded"}},
		"no json":    {[]string{"--plugin", probe, "--plugin-config", `probe={"token":hunter2}`}, []string{"PLUGIN_CONFIG_INVALID", "line 1, column 10"}},
		"no name":    {[]string{"--plugin", probe, "--plugin-config", `{"token":"hunter2="}`}, []string{"<name>=<json>"}},
		"too big":    {[]string{"--plugin", probe, "--plugin-config", `probe={"limits":[99999]}`}, []string{"PLUGIN_CONFIG_INVALID"}},
		"bad config": {
			[]string{"--plugin", probe, "--plugin-config", `probe={"tokn":"hunter2","limits":[1,"hunter2"]}`},
			[]string{"PLUGIN_CONFIG_INVALID", "$.limits[1]", "$.tokn", "nearest known name is token", "--plugin-config probe=<json>"},
		},
	} {
		_, stderr, code := harness.Run(t, c.flags...)
		wantAll(t, stderr, c.want...)
		if code != 1 || strings.Contains(stderr, "hunter2") || strings.Contains(stderr, "99999") {
			t.Errorf("%s: exit code %d, stderr %s", name, code, stderr)
		}
	}
}

func TestPluginsAreListedWithOnlyTheirDisclosedConfig(t *testing.T) {
	t.Parallel()
	harness.Start(t).Fail("BAD_ARGUMENT", "electron_plugins", nil)

	probe := probePath(t, "prints")
	program, err := os.ReadFile(probe)
	if err != nil {
		t.Fatal(err)
	}
	config := writeFile(t, filepath.Join(t.TempDir(), "probe.json"), "\ufeff\r\n{\r\n \"token\": \"hunter2\",\r\n \"limits\": [3]\r\n}\r\n\r\n")
	cmd := exec.Command(harness.Binary(), "--allow-eval=renderer", "--plugin", fmt.Sprintf("probe-prints@sha256:%X", sha256.Sum256(program)),
		"--plugin-config", `probe={"greeting":"replaced by the next"}`, "--plugin-config", "probe=@"+config, "--plugin-config", "absent={}")
	cmd.Env = append(os.Environ(), "PATH="+filepath.Dir(probe))
	s := harness.StartCmd(t, cmd)

	list := s.OK("electron_plugins", nil).Lacks("", "hunter2")
	list.Want("plugins", []A{{
		"name": "probe", "version": "1.2.3", "state": "enabled", "pid": list.Int("plugins.0.pid"), "restarts": 0,
		"errorCodes": []string{"probe.BLOCKED"}, "effectiveConfig": A{"greeting": "hello", "limits": []int{3}},
		"requirements": A{"evalTargets": []string{"main", "renderer"}, "transportCapabilities": []string{"canAccessNativeUI", "canIntercept", "supportsSurfaceTargeting"}},
		"tools": []A{
			{"name": "probe_app", "state": "enabled"},
			{"name": "probe_do", "state": "enabled"},
			{"name": "probe_heard", "state": "enabled"},
			{"name": "probe_hidden", "state": "disabled", "disabledReason": A{"kind": "eval_policy_disabled", "target": "main"}},
			{"name": "probe_relay", "state": "enabled"},
		},
	}})
	s.Fail("BAD_ARGUMENT", "probe_hidden", nil).Has("next_actions", "--allow-eval=main")
	s.OK("probe_relay", A{"tool": "probe_hidden"}).Want("envelope.code", "BAD_ARGUMENT")
	harness.Eventually(t, "a warning of the orphaned config", func() bool { return strings.Contains(s.Stderr(), "name=absent") })
}

func TestAPluginRunByHandExplainsItself(t *testing.T) {
	t.Parallel()
	_, stderr, code := harness.RunCmd(t, exec.Command(probePath(t, "none")))
	wantAll(t, stderr, "probe 1.2.3 is a plugin for electron-stagewright", "--allow-eval=renderer,main", "probe_relay  Call another tool.", `"greeting"`)
	if code != 1 {
		t.Errorf("exit code %d", code)
	}
}
