// Package plugins lists the first-party plugins, each of which the server runs
// as this same binary started again. Like them, it imports only the SDK.
package plugins

import (
	sdk "github.com/electron-stagewright/stagewright-go/plugin-sdk"
	"github.com/electron-stagewright/stagewright-go/plugins/a11y"
	"github.com/electron-stagewright/stagewright-go/plugins/clock"
	"github.com/electron-stagewright/stagewright-go/plugins/ipc"
	"github.com/electron-stagewright/stagewright-go/plugins/nativeui"
	"github.com/electron-stagewright/stagewright-go/plugins/network"
	"github.com/electron-stagewright/stagewright-go/plugins/production"
	"github.com/electron-stagewright/stagewright-go/plugins/storage"
	"github.com/electron-stagewright/stagewright-go/plugins/trace"
	"github.com/electron-stagewright/stagewright-go/plugins/visual"
)

// All maps each name that --plugin takes to the plugin's constructor.
func All() map[string]func() sdk.Plugin {
	all := map[string]func() sdk.Plugin{}
	all["a11y"] = a11y.New
	all["clock"] = clock.New
	all["ipc"] = ipc.New
	all["native-ui"] = nativeui.New
	all["native"] = nativeui.New
	all["network"] = network.New
	all["production"] = production.New
	all["storage"] = storage.New
	all["trace"] = trace.New
	all["visual"] = visual.New
	return all
}
