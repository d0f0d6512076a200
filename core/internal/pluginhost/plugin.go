package pluginhost

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashicorp/go-hclog"

	"github.com/electron-stagewright/stagewright-go/core/internal/broker"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/manifest"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/protocol"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// A plugin is started again at most maxRestarts times within restartWindow.
const (
	maxRestarts   = 3
	restartWindow = time.Minute
)

// plugin is one loaded plugin, across its lives.
type plugin struct {
	source   source
	services broker.Services
	log      hclog.Logger

	// These are fixed by prepare: a later life cannot change what was granted.
	described  codec.Raw
	manifest   protocol.Manifest
	config     codec.Raw
	fixedEntry func() listedPlugin

	life     atomic.Pointer[life]
	restarts atomic.Int64
	// reviving is a lock that a waiting call can give up on. It guards the two fields after it.
	reviving chan struct{}
	revived  []time.Time
	closed   bool

	mu                 sync.Mutex
	unobserve, unguard func()
}

// inSetup marks the context of a plugin's setup, and so of the calls that its setup makes.
type inSetup struct{ plugin *plugin }

func newPlugin(src source, services broker.Services) *plugin {
	services.Log = services.Log.With("plugin", src.spec)
	p := &plugin{source: src, services: services, log: services.Log, reviving: make(chan struct{}, 1)}
	p.fixedEntry = sync.OnceValue(p.describe)
	return p
}

// prepare starts the plugin for the first time, and checks all that can be checked before setup.
func (p *plugin) prepare(ctx context.Context, configs map[string]codec.Raw) error {
	l, described, err := p.begin(ctx)
	if err != nil {
		return err
	}
	p.life.Store(l)
	p.described = described
	if p.manifest, err = manifest.Parse(described); err != nil {
		return err
	}
	// The tests of this binary's own plugins have compiled their schemas.
	if p.source.alias == "" {
		if err := manifest.CheckSchemas(p.manifest); err != nil {
			return err
		}
	}
	if err := manifest.CheckVersion(p.manifest, p.services.Server.Version); err != nil {
		return err
	}
	p.config, err = manifest.Config(p.manifest, configs[p.manifest.Name])
	return err
}

func (p *plugin) setUp(ctx context.Context, l *life) error {
	l.broker.Store(broker.New(p.services, broker.Plugin{
		Manifest:   p.manifest,
		OwnProgram: p.source.ownProgram(),
		Emit:       func(event protocol.Event) bool { return l.peer.Offer("event", event) },
		Watch:      func(watching protocol.Watching) { p.watch(l, watching) },
	}))
	p.watch(l, protocol.Watching{
		Observe: slices.Contains(p.manifest.Calls, protocol.Observe),
		Guard:   slices.Contains(p.manifest.Calls, protocol.Guard),
	})
	ctx = context.WithValue(ctx, inSetup{p}, true)
	if err := l.request(ctx, "setup", protocol.Setup{Config: p.config, Server: p.services.Server}, nil); err != nil {
		return fmt.Errorf("its setup failed: %w", err)
	}
	l.ready.Store(true)
	return nil
}

// running returns the plugin's present life, beginning a new one if it has died.
func (p *plugin) running(ctx context.Context) (*life, error) {
	if l := p.life.Load(); l.ready.Load() && l.alive() {
		return l, nil
	}
	if ctx.Value(inSetup{p}) != nil {
		return nil, tool.BadArgument.Errorf("The plugin %s cannot be called from its own setup.", p.manifest.Name)
	}
	select {
	case p.reviving <- struct{}{}:
		defer func() { <-p.reviving }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	last := p.life.Load()
	switch {
	case p.closed:
		return nil, p.crashed("was stopped with the server")
	case last.alive() && last.ready.Load():
		return last, nil
	case last.alive():
		return nil, tool.BadArgument.Errorf("The plugin %s has not been set up yet; name it earlier in --plugin.", p.manifest.Name)
	}
	<-last.ended
	p.revived = slices.DeleteFunc(p.revived, func(at time.Time) bool { return time.Since(at) >= restartWindow })
	if len(p.revived) >= maxRestarts {
		wait := restartWindow - time.Since(p.revived[0])
		return nil, p.crashed("has been restarted %d times within a minute, and stays down for another %.0f s; it last ended with %s",
			maxRestarts, wait.Seconds(), last.ending).With("retry_after_ms", wait.Milliseconds())
	}
	p.revived = append(p.revived, time.Now())
	p.restarts.Add(1)
	l, err := p.revive(ctx)
	if err != nil {
		return nil, p.crashed("could not be started again: %v", err)
	}
	return l, nil
}

func (p *plugin) revive(ctx context.Context) (*life, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, startLimit, errSlowStart)
	defer cancel()
	l, described, err := p.begin(ctx)
	if err != nil {
		return nil, err
	}
	p.life.Store(l)
	if bytes.Equal(described, p.described) {
		err = p.setUp(ctx, l)
	} else {
		err = errors.New("its manifest has changed, which takes a restart of the server")
	}
	if err != nil {
		l.stop()
		return nil, err
	}
	return l, nil
}

func (p *plugin) crashed(format string, args ...any) *tool.Error {
	return tool.PluginCrashed.Errorf("The plugin %s %s.", p.manifest.Name, fmt.Sprintf(format, args...)).With("plugin", p.manifest.Name)
}

// tearDown ends the plugin for good, and returns its last life, if it had one.
func (p *plugin) tearDown() *life {
	p.reviving <- struct{}{}
	p.closed = true
	<-p.reviving
	l := p.life.Load()
	if l == nil {
		return nil
	}
	if l.ready.Load() && l.alive() {
		ctx, cancel := context.WithTimeout(context.Background(), endLimit)
		defer cancel()
		if err := l.peer.Request(ctx, "teardown", nil, nil); err != nil {
			p.log.Warn("the plugin's teardown failed", "error", err)
		}
	}
	p.watch(l, protocol.Watching{})
	l.ready.Store(false)
	l.peer.Close(errStopped)
	return l
}
