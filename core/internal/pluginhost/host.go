// Package pluginhost runs the plugins: it starts them, checks their manifests
// and configs, publishes their tools, and starts again one that has died. What
// a plugin asks for goes to its broker.
//
// It may import broker, dispatch, session and the SDK, and never a plugin.
package pluginhost

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/electron-stagewright/stagewright-go/core/internal/broker"
	"github.com/electron-stagewright/stagewright-go/core/internal/session"
	sdk "github.com/electron-stagewright/stagewright-go/plugin-sdk"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/manifest"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/protocol"
)

const (
	// startLimit is the time from spawning to the end of setup.
	startLimit = 8 * time.Second
	// endLimit is the time for a teardown, or for hearing that a session has ended.
	endLimit = 2 * time.Second
)

var errSlowStart = errors.New("it did not start within 8 s")

// Options say which plugins to load, and what they may reach.
type Options struct {
	broker.Services

	// Specs are values of --plugin.
	Specs []string
	// Builtin holds the plugins that this binary serves under Subcommand.
	Builtin map[string]func() sdk.Plugin
	// Values run within this process.
	Values []sdk.Plugin
	// Configs are by plugin name.
	Configs map[string]codec.Raw
}

// Host owns the loaded plugins.
type Host struct {
	options Options
	plugins []*plugin
}

// Load starts every plugin and adds its tools to the dispatcher. If any fails,
// none is left running, and the error is that of the first in the order given.
func Load(ctx context.Context, options Options) (*Host, error) {
	h := &Host{options: options}
	for _, spec := range options.Specs {
		src, err := resolve(spec, options.Builtin)
		if err != nil {
			return nil, src.blame(err)
		}
		h.plugins = append(h.plugins, newPlugin(src, options.Services))
	}
	for _, value := range options.Values {
		h.plugins = append(h.plugins, newPlugin(source{spec: value.Name, value: &value}, options.Services))
	}
	if err := h.start(ctx); err != nil {
		h.Close()
		return nil, err
	}
	for _, name := range h.OrphanedConfigs() {
		options.Log.Warn("--plugin-config names no loaded plugin", "name", name)
	}
	return h, nil
}

func (h *Host) start(ctx context.Context) error {
	if len(h.plugins) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeoutCause(ctx, startLimit, errSlowStart)
	var starting sync.WaitGroup
	defer starting.Wait()
	defer cancel()

	outcomes := make([]chan error, len(h.plugins))
	for i, p := range h.plugins {
		outcomes[i] = make(chan error, 1)
		starting.Go(func() { outcomes[i] <- p.prepare(ctx, h.options.Configs) })
	}
	for i, p := range h.plugins {
		err := <-outcomes[i]
		if err == nil {
			err = h.register(p, h.plugins[:i])
		}
		if err != nil {
			return p.source.blame(err)
		}
	}
	if err := h.options.Dispatcher.Add(h.listTool()); err != nil {
		return err
	}
	h.options.Sessions.Watch(h.watcher())
	for _, p := range h.plugins {
		if err := p.setUp(ctx, p.life.Load()); err != nil {
			return p.source.blame(err)
		}
	}
	return nil
}

func (h *Host) register(p *plugin, earlier []*plugin) error {
	for _, other := range earlier {
		if other.manifest.Name == p.manifest.Name {
			return manifest.Invalid(fmt.Sprintf("%s is already loaded under the name %s", other.source.spec, p.manifest.Name))
		}
	}
	if err := h.options.Dispatcher.Add(p.tools()...); err != nil {
		return manifest.Invalid(err.Error())
	}
	return nil
}

// Names lists the loaded plugins, in the order given.
func (h *Host) Names() []string {
	names := make([]string, len(h.plugins))
	for i, p := range h.plugins {
		names[i] = p.manifest.Name
	}
	return names
}

// OrphanedConfigs lists the configs that name no loaded plugin.
func (h *Host) OrphanedConfigs() []string {
	names := h.Names()
	return slices.DeleteFunc(slices.Sorted(maps.Keys(h.options.Configs)), func(name string) bool { return slices.Contains(names, name) })
}

// watcher ties what the plugins have in a session to the life of its app.
func (h *Host) watcher() session.Watcher {
	ended := func(s *session.Session, reason session.Reason, remaining []string) {
		end := protocol.SessionEnd{SessionID: s.ID(), Reason: string(reason), Remaining: remaining}
		h.everyLife(func(ctx context.Context, l *life) {
			l.broker.Load().Release(ctx, end.SessionID)
			_ = l.peer.Request(ctx, "sessionEnded", end, nil) // The session ends whatever the plugin makes of it.
		})
	}
	return session.Watcher{
		Releasing: func(s *session.Session) {
			h.everyLife(func(ctx context.Context, l *life) { l.broker.Load().Release(ctx, s.ID()) })
		},
		Ended:     ended,
		Restarted: func(s *session.Session) { ended(s, "restart", h.options.Sessions.LiveIDs()) },
	}
}

func (h *Host) everyLife(do func(context.Context, *life)) {
	ctx, cancel := context.WithTimeout(context.Background(), endLimit)
	defer cancel()
	var telling sync.WaitGroup
	for _, p := range h.plugins {
		if l := p.life.Load(); l.ready.Load() && l.alive() {
			telling.Go(func() { do(ctx, l) })
		}
	}
	telling.Wait()
}

// Close runs the teardowns, last plugin first, and ends the processes.
func (h *Host) Close() {
	var ending sync.WaitGroup
	for _, p := range slices.Backward(h.plugins) {
		if l := p.tearDown(); l != nil {
			ending.Go(func() { <-l.ended })
		}
	}
	ending.Wait()
}
