package manifest_test

import (
	"strings"
	"testing"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/manifest"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/protocol"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

const (
	aTool = `{"name":"go","description":"Go.","kind":"query","inputSchema":{"type":"object"}}`
	aCode = `{"code":"NO","http":409,"retryable":false,"hint":""}`
)

func with(members string) string { return `{"name":"p","version":"1",` + members + `}` }

// load is what the host does with a manifest before setup.
func load(document, config string) error {
	m, err := manifest.Parse(codec.Raw(document))
	if err == nil {
		err = manifest.CheckSchemas(m)
	}
	if err == nil {
		err = manifest.CheckVersion(m, "0.6.0")
	}
	if err == nil {
		_, err = manifest.Config(m, codec.Raw(config))
	}
	return err
}

// broken maps manifests to what their refusal must mention.
func broken() map[string]string {
	withSchema := func(schema string) string {
		return with(`"tools":[` + strings.Replace(aTool, `{"type":"object"}`, schema, 1) + `]`)
	}
	return map[string]string{
		`[]`:                                "$",
		`{"name":"p"}`:                      "$.version",
		`{"name":"electron","version":"1"}`: "the core's",
		`{"name":"a_b","version":"1"}`:      "$.name",
		`{"name":"p\n","version":"1"}`:      "$.name",
		with(`"trusted":true`):              "$.trusted",
		with(`"coreVersionRange":"soon"`):   "no version range",
		with(`"calls":["everything"]`):      "$.calls[0]",
		with(`"safeFields":["absent"]`):     "no key of configSchema",
		with(`"safeFields":["__proto__"]`):  "$.safeFields[0]",

		with(`"requirements":{"evalTargets":["any"]}`):                                     "$.requirements.evalTargets[0]",
		with(`"tools":[` + aTool + `,` + aTool + `]`):                                      "declared twice",
		with(`"tools":[` + strings.Replace(aTool, "query", "eval", 1) + `]`):               "no evalTarget",
		with(`"tools":[` + strings.Replace(aTool, "go", strings.Repeat("g", 63), 1) + `]`): "longer than 64",
		with(`"errorCodes":[` + aCode + `,` + aCode + `]`):                                 "declared twice",
		with(`"errorCodes":[` + strings.Replace(aCode, "NO", "no", 1) + `]`):               "$.errorCodes[0].code",
		with(`"configSchema":{"type":"object","$ref":"https://schemas.invalid/a"}`):        "$ref may not leave",
		withSchema(`{"type":"string"}`):                                                    "inputSchema.type",
		withSchema(`{"type":"object","anyOf":[{}]}`):                                       "inputSchema.anyOf",
		withSchema(`{"type":"object","$ref":"file:///schema.json"}`):                       "$ref may not leave",
		withSchema(`{"type":"object","$ref":"#"}`):                                         "unusable",
		withSchema(`{"type":"object","maximum":1e9999999}`):                                "out of range",
		with(`"scripts":["` + strings.Repeat("a", 1<<20) + `"]`):                           "1 MiB",
	}
}

func TestABrokenManifestIsRefusedWithItsReason(t *testing.T) {
	for document, reason := range broken() {
		if err := load(document, ""); !tool.PluginManifestInvalid.Matches(err) || !strings.Contains(err.Error(), reason) {
			t.Errorf("%.200s: got %v, want %q", document, err, reason)
		}
	}
}

func TestVersionRanges(t *testing.T) {
	for versions, fits := range map[string]bool{
		"": true, "*": true, "0.6.0": true, "0.6": true, "0.x": true, "^0.6.0": true, "~0.6": true, ">=0.5 <1": true, "^1 || ^0.6": true,
		"^0.5.0": false, "~0.7": false, ">=0.5 <0.6": false, "1.x": false,
	} {
		for _, server := range []string{"0.6.0", "0.6.0-rc.1"} {
			if err := manifest.CheckVersion(protocol.Manifest{CoreVersionRange: versions}, server); tool.PluginVersionMismatch.Matches(err) == fits {
				t.Errorf("%q on %s: %v", versions, server, err)
			}
		}
	}
}

func TestAPluginWithoutASchemaTakesNoConfig(t *testing.T) {
	if err := load(with(`"calls":[]`), `{}`); err != nil {
		t.Error(err)
	}
	if err := load(with(`"calls":[]`), `{"redact":true}`); !tool.PluginConfigInvalid.Matches(err) {
		t.Errorf("got %v", err)
	}
}

func FuzzLoad(f *testing.F) {
	for document := range broken() {
		f.Add(document[:min(len(document), 1000)], `{}`)
	}
	f.Add(with(`"tools":[`+aTool+`],"errorCodes":[`+aCode+`],"safeFields":["n"],`+
		`"configSchema":{"type":"object","properties":{"n":{"type":"array","items":{"multipleOf":2},"default":[2]}}}`), `{"n":[4,5]}`)
	f.Fuzz(func(t *testing.T, document, config string) {
		err := load(document, config)
		if err != nil && !strings.HasPrefix(tool.AsError(err).Name, "PLUGIN_") {
			t.Errorf("a failure without a plugin code: %v", err)
		}
	})
}
