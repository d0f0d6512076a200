// Package manifest judges what a plugin says about itself, and the config that
// it is given. The host and sdktest share it, so a plugin that passes its own
// tests also loads.
//
// It imports schemas and other packages of plugin-sdk.
package manifest

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/Masterminds/semver/v3"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/protocol"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/schema"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
	"github.com/electron-stagewright/stagewright-go/schemas"
)

const (
	maxSize = 1 << 20
	// maxToolName is the longest name that every MCP host takes.
	maxToolName = 64
)

var checker = sync.OnceValues(func() (*schema.Checker, error) { return schema.Compile(codec.Raw(schemas.Manifest)) })

// Parse checks a manifest against its schema and the rules that a schema cannot
// state. Its failure is PLUGIN_MANIFEST_INVALID, with every problem found.
func Parse(document codec.Raw) (protocol.Manifest, error) {
	var m protocol.Manifest
	if len(document) > maxSize {
		return m, Invalid("it is larger than 1 MiB")
	}
	check, err := checker()
	if err != nil {
		return m, err
	}
	// What is decoded is what was checked: of two members with one name, only the last is left.
	document, issues := check.Exact(document)
	if len(issues) > 0 {
		return m, Invalid(describe(located(issues)))
	}
	if err := codec.Unmarshal(document, &m); err != nil {
		return m, Invalid(err.Error())
	}
	if problems := breaches(m); len(problems) > 0 {
		return m, Invalid(strings.Join(problems, "; "))
	}
	return m, nil
}

// Invalid is the failure of a manifest, for a reason.
func Invalid(reason string) *tool.Error {
	return tool.PluginManifestInvalid.Errorf("The manifest is invalid: %s.", reason).With("reason", reason)
}

func breaches(m protocol.Manifest) (problems []string) {
	breach := func(format string, args ...any) { problems = append(problems, fmt.Sprintf(format, args...)) }
	if m.Name == "electron" {
		breach("the name electron is the core's")
	}
	if _, err := versionRange(m); err != nil {
		breach("coreVersionRange %q is no version range", m.CoreVersionRange)
	}
	for i, t := range m.Tools {
		if slices.ContainsFunc(m.Tools[:i], func(other protocol.Tool) bool { return other.Name == t.Name }) {
			breach("the tool %s is declared twice", t.Name)
		}
		if len(m.ToolName(t.Name)) > maxToolName {
			breach("the name %s is longer than %d characters", m.ToolName(t.Name), maxToolName)
		}
		if t.Kind == tool.Eval && t.EvalTarget == "" {
			breach("the eval tool %s has no evalTarget", t.Name)
		}
	}
	for i, code := range m.ErrorCodes {
		if slices.ContainsFunc(m.ErrorCodes[:i], func(other tool.Code) bool { return other.Name == code.Name }) {
			breach("the code %s is declared twice", code.Name)
		}
	}
	var config struct {
		Properties map[string]codec.Raw `json:"properties"`
	}
	_ = codec.Unmarshal(m.ConfigSchema, &config) // Without a readable schema there are no keys.
	for _, field := range m.SafeFields {
		if config.Properties[field] == nil {
			breach("the safe field %s is no key of configSchema", field)
		}
	}
	return problems
}

// CheckSchemas compiles each tool's input schema, which costs about 0.2 ms a tool.
func CheckSchemas(m protocol.Manifest) error {
	for _, t := range m.Tools {
		if _, err := schema.Compile(t.InputSchema); err != nil {
			return Invalid(fmt.Sprintf("the inputSchema of %s is unusable: %v", t.Name, err))
		}
	}
	return nil
}

// CheckVersion returns PLUGIN_VERSION_MISMATCH unless the plugin works with that server.
func CheckVersion(m protocol.Manifest, server string) error {
	allowed, err := versionRange(m)
	if err != nil {
		return err
	}
	version, err := semver.NewVersion(server)
	if err != nil {
		return fmt.Errorf("the server's version %q: %w", server, err)
	}
	// A prerelease counts as the release that it leads to.
	if !allowed.Check(semver.New(version.Major(), version.Minor(), version.Patch(), "", "")) {
		return tool.PluginVersionMismatch.Errorf("It needs a server of version %s, and this is %s.", m.CoreVersionRange, server).
			With("plugin", m.Name).With("required", m.CoreVersionRange).With("actual", server)
	}
	return nil
}

func versionRange(m protocol.Manifest) (*semver.Constraints, error) {
	if m.CoreVersionRange == "" {
		return semver.NewConstraint("*")
	}
	return semver.NewConstraint(m.CoreVersionRange)
}
