package plugins_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/sdktest"
	"github.com/electron-stagewright/stagewright-go/plugins"
)

// The host relies on this: it spares its own plugins' schemas a check at start.
func TestEveryPluginLoads(t *testing.T) {
	for alias, build := range plugins.All() {
		t.Run(alias, func(t *testing.T) { sdktest.Start(t, build(), nil) })
	}
}

func TestImportsGoOneWay(t *testing.T) {
	const module = "github.com/electron-stagewright/stagewright-go/"
	const mcp = "github.com/mark3labs/mcp-go"
	for from, forbidden := range map[string][]string{
		"core/...":       {module + "plugins"},
		"plugins/...":    {module + "core", mcp},
		"plugin-sdk/...": {module + "core", module + "plugins", mcp},
		"examples/...":   {module + "core", module + "plugins", mcp},
	} {
		list, err := exec.CommandContext(t.Context(), "go", "list", "-deps", module+from).CombinedOutput()
		if err != nil || !strings.Contains(string(list), module+"plugin-sdk/tool\n") {
			t.Fatalf("go list -deps %s: %v\n%s", from, err, list)
		}
		for imported := range strings.FieldsSeq(string(list)) {
			for _, root := range forbidden {
				if imported == root || strings.HasPrefix(imported, root+"/") {
					t.Errorf("%s depends on %s", from, imported)
				}
			}
		}
	}
}
