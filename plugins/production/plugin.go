// Package production checks a packaged app before it ships, without running it:
// bundle layout, signatures, update feed, fuses and the contents of its archive.
//
// It imports only the SDK, its own asar package and libraries.
package production

import (
	"context"

	sdk "github.com/electron-stagewright/stagewright-go/plugin-sdk"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/schema"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

var (
	appNotFound         = tool.Code{Name: "APP_NOT_FOUND", HTTP: 404, Hint: "Package the app, then pass the absolute path of the result."}
	notABundle          = tool.Code{Name: "NOT_A_BUNDLE", HTTP: 400, Hint: "Unzip or mount the download, and pass the .app folder inside it."}
	unsupportedArtifact = tool.Code{Name: "UNSUPPORTED_ARTIFACT", HTTP: 400, Hint: "Pass a .app, .exe, .msi, .AppImage, .asar or an unpacked app's folder."}
)

type config struct {
	CommandTimeoutMs int           `json:"commandTimeoutMs" min:"1" max:"2147483647" default:"10000" doc:"Time allowed to each of Apple's commands."`
	ExpectFuses      expectedFuses `json:"expectFuses" doc:"Whether each named fuse must be on or off."`
}

type checkID string

// Schema lists the checks.
func (checkID) Schema() *schema.Schema {
	s := &schema.Schema{Type: "string"}
	for _, id := range checkIDs() {
		s.Enum = append(s.Enum, id)
	}
	return s
}

type validateArgs struct {
	AppPath string    `json:"appPath" required:"true" min:"1" doc:"Absolute path of a .app, .exe, .msi, .AppImage, .asar or unpacked folder."`
	Checks  []checkID `json:"checks" min:"1" doc:"Default: those that apply to the artifact."`
}

// New returns the plugin.
func New() sdk.Plugin {
	var settings config
	return sdk.Plugin{
		Name:    "production",
		Version: "0.2.0",
		Codes:   []tool.Code{appNotFound, notABundle, unsupportedArtifact},
		Config:  sdk.ConfigInto(&settings, "commandTimeoutMs", "expectFuses"),
		Tools: []tool.Tool{
			tool.New("validate", "Check a packaged app's structure, signatures, fuses and archive without running it. "+
				"Read `passed`: a check that cannot be made here is unknown, never pass.", tool.Query,
				func(ctx context.Context, a validateArgs) (report, error) {
					return validate(ctx, a.AppPath, a.Checks, settings)
				}),
		},
	}
}
