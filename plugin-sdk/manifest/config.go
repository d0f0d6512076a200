package manifest

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/protocol"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/schema"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// noConfig stands in for the schema of a plugin that has none, so that a key
// given to it is refused like any other unknown key.
const noConfig = `{"type":"object","properties":{},"additionalProperties":false}`

// Issue is one fault in a config or a manifest. It never quotes a value.
type Issue struct {
	// Path is like $.a[0].
	Path    string `json:"path"`
	Message string `json:"message"`
}

// Config checks a plugin's config, which may be empty, and returns it with its defaults.
func Config(m protocol.Manifest, given codec.Raw) (codec.Raw, error) {
	document := m.ConfigSchema
	if len(document) == 0 {
		document = codec.Raw(noConfig)
	}
	check, err := schema.Compile(document)
	if err != nil {
		return nil, Invalid(fmt.Sprintf("configSchema is unusable: %v", err))
	}
	config, issues := check.Exact(given)
	if len(issues) > 0 {
		return nil, BadConfig(m.Name, located(issues)...)
	}
	return config, nil
}

// BadConfig is the failure of a plugin's config.
func BadConfig(plugin string, issues ...Issue) *tool.Error {
	remediation := fmt.Sprintf("Correct --plugin-config %s=<json>.", plugin)
	return tool.PluginConfigInvalid.Errorf("The config is invalid: %s. %s", describe(issues), remediation).
		With("plugin", plugin).With("issues", issues).With("remediation", remediation)
}

// Disclosed returns the part of a checked config that may be shown, or nil for
// a plugin that discloses nothing.
func Disclosed(m protocol.Manifest, config codec.Raw) map[string]codec.Raw {
	var all map[string]codec.Raw
	if len(m.SafeFields) == 0 || codec.Unmarshal(config, &all) != nil {
		return nil
	}
	shown := map[string]codec.Raw{}
	for _, field := range m.SafeFields {
		if value, ok := all[field]; ok {
			shown[field] = value
		}
	}
	return shown
}

func located(issues []schema.Issue) []Issue {
	found := make([]Issue, len(issues))
	for i, issue := range issues {
		path := "$"
		for step := range strings.SplitSeq(issue.Field, ".") {
			if _, err := strconv.Atoi(step); err == nil {
				path += "[" + step + "]"
			} else if step != "(root)" {
				path += "." + step
			}
		}
		found[i] = Issue{Path: path, Message: issue.Message}
	}
	return found
}

func describe(issues []Issue) string {
	lines := make([]string, len(issues))
	for i, issue := range issues {
		lines[i] = issue.Path + ": " + issue.Message
	}
	return strings.Join(lines, "; ")
}
