package core

import (
	"context"
	"fmt"

	"github.com/electron-stagewright/stagewright-go/core/internal/broker"
	"github.com/electron-stagewright/stagewright-go/core/internal/network"
	"github.com/electron-stagewright/stagewright-go/core/internal/pluginhost"
	sdk "github.com/electron-stagewright/stagewright-go/plugin-sdk"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/protocol"
)

// Plugins says which plugins a server loads: those in Load, then the Values.
type Plugins struct {
	// Load holds values of --plugin: an executable's path or name, or a key of
	// Builtin, each with an optional @sha256:HEX.
	Load []string
	// Values run within this process. They are checked and brokered like any
	// other plugin, but nothing isolates them. Give each server values of its own.
	Values []sdk.Plugin
	// Configs holds, by plugin name, values that encode as JSON objects.
	Configs map[string]any
	// Builtin plugins run as this program started again, so its main must be that of package cli.
	Builtin map[string]func() sdk.Plugin
}

// loadPlugins runs once the core's tools have been added.
func (s *Server) loadPlugins(ctx context.Context) error {
	config := s.config
	configs := map[string]codec.Raw{}
	for name, value := range config.Plugins.Configs {
		var err error
		if configs[name], err = codec.Marshal(value); err != nil {
			return fmt.Errorf("the config of the plugin %s cannot be written as JSON", name)
		}
	}
	taps := &network.Taps{}
	host, err := pluginhost.Load(ctx, pluginhost.Options{
		Specs: config.Plugins.Load, Builtin: config.Plugins.Builtin, Values: config.Plugins.Values, Configs: configs,
		Services: broker.Services{
			Dispatcher: s.dispatcher,
			Sessions:   s.sessions,
			Taps:       taps,
			Log:        config.Log,
			Server: protocol.Server{
				Version: Version, MainEval: config.AllowEval.Main, RendererEval: config.AllowEval.Renderer,
				AppRoot: config.AppRoot, ScreenshotDir: config.ScreenshotDir,
			},
		},
	})
	if err != nil {
		return err
	}
	s.plugins = host
	// Closers run last to first, and plugins hear the sessions end before their own teardown.
	s.closers = append([]func(){taps.Close, host.Close}, s.closers...)
	return nil
}

// Plugins names the loaded plugins, and the configs that were given for no loaded plugin.
func (s *Server) Plugins() (loaded, orphanedConfigs []string) {
	return s.plugins.Names(), s.plugins.OrphanedConfigs()
}
