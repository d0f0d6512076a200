package session

import (
	"context"
	"crypto/rand"
	"embed"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/electron-stagewright/stagewright-go/core/internal/devtools"
	"github.com/electron-stagewright/stagewright-go/core/internal/link"
	"github.com/electron-stagewright/stagewright-go/core/internal/mainagent"
	"github.com/electron-stagewright/stagewright-go/core/internal/network"
	"github.com/electron-stagewright/stagewright-go/core/internal/page"
	"github.com/electron-stagewright/stagewright-go/core/internal/surface"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// showTime is how long a start waits for a visible window when all that have loaded are hidden.
const showTime = 500 * time.Millisecond

//go:embed js/*.js
var scripts embed.FS

func script(name string) string {
	source, err := scripts.ReadFile("js/" + name + ".js")
	if err != nil {
		panic(err)
	}
	return string(source)
}

// Options say how a session starts. A restart uses them again.
type Options struct {
	// Connect opens the way into the app.
	Connect func(ctx context.Context) (*link.Link, error)
	// Alone refuses to start beside a live session.
	Alone bool
	// HoldNativeUI keeps dialogs and context menus for the caller to answer.
	HoldNativeUI bool
	// Instrumented makes a capture of notifications include those shown before it.
	Instrumented bool
	// Timeout bounds the wait for the first window, and ReadyTimeout the wait for its content.
	Timeout, ReadyTimeout time.Duration
}

// Instrumented reports the option of that name.
func (s *Session) Instrumented() bool { return s.options.Instrumented }

// Open starts a session. It also reports whether the selected page shows anything yet.
func (m *Manager) Open(ctx context.Context, options Options) (s *Session, ready bool, err error) {
	release, err := m.reserve(options.Alone)
	if err != nil {
		return nil, false, err
	}
	defer release()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(m.life, cancel)()

	s = m.newSession(options)
	s.lifecycle.Lock()
	defer s.lifecycle.Unlock()
	if ready, err = s.start(ctx, options.Connect, nil); err != nil {
		return nil, false, err
	}
	m.add(s)
	return s, ready, nil
}

func (m *Manager) newSession(options Options) *Session {
	// Every reply repeats the id, so it is as short as is safe.
	id := "app-" + strings.ToLower(rand.Text()[:6])
	return &Session{
		manager: m, id: id, options: options,
		names:    &surface.Names{Session: id},
		memory:   page.NewMemory(m.pageOptions),
		changed:  make(chan struct{}),
		flights:  map[*flight]struct{}{},
		logs:     ring[LogEntry]{limit: MaxLogs},
		policy:   Policy{Action: Dismiss},
		answered: ring[PageDialog]{limit: MaxPageDialogs},
	}
}

// start gives the session a process and waits until it can be used. The caller holds the lifecycle lock.
// Replaced is the run before, if the app restarted by itself.
func (s *Session) start(ctx context.Context, connect func(context.Context) (*link.Link, error), replaced *run) (ready bool, err error) {
	opening, cancel := context.WithTimeout(ctx, s.options.Timeout)
	defer cancel()
	defer Ticking(ctx, 0, "Starting the app")()
	lk, err := connect(opening)
	if err != nil {
		return false, err
	}
	r := s.adopt(lk)
	if s.Launched() {
		err = lk.AwaitStart(opening, func(ctx context.Context) error {
			err := s.boot(ctx, r)
			ready = err == nil && s.awaitContent(ctx, r)
			if errors.Is(ctx.Err(), context.Canceled) {
				return context.Cause(ctx)
			}
			return err
		})
	} else {
		err = s.join(opening, r)
	}
	if err != nil {
		s.update(func() { r.quitting = true })
		s.retire(r)
		lk.Abandon()
		return false, err
	}
	s.update(func() {
		s.phase, s.gone, r.windows = running, nil, r.tree.Windows()
		switch {
		case replaced == nil:
		case replaced.chosen != nil: // The caller has yet to learn that its choice went with the old process.
			r.chosen = replaced.chosen
		case r.followed != nil:
			s.effects.add(windowEffect("selected", r.followed))
		}
	})
	go s.watch(r)
	go s.beat(r)
	return ready, nil
}

// adopt makes a link the session's current run and starts to listen to it.
func (s *Session) adopt(lk *link.Link) *run {
	r := newRun(lk)
	config := surface.Config{Conn: lk.CDP, Names: s.names, Launched: lk.Origin != nil, OnChange: func(navigated *surface.Surface) { s.reconcile(r, navigated) }}
	if config.Launched {
		config.OnWake = func(cdp *devtools.Session) { s.wake(r, cdp) }
	}
	if lk.Agent != nil {
		config.Agent = lk.Agent
	}
	r.tree = surface.New(r.life, config)
	s.update(func() { s.run, s.phase = r, starting })
	r.tree.OnTarget(s.prepare)
	lk.OnOutput(s.hearOutput)
	context.AfterFunc(r.life, lk.CDP.Listen(func(event devtools.Event) { s.hearPage(r, event) }))
	if lk.Agent != nil {
		context.AfterFunc(r.life, lk.Agent.Listen(func(event devtools.Event) { s.hearAgent(r, event) }))
	}
	return r
}

func (s *Session) startAgent(ctx context.Context, r *run) error {
	if r.link.Agent == nil {
		return nil
	}
	config := map[string]any{"launched": s.Launched(), "hold": s.options.HoldNativeUI, "leavePages": s.Policy().Accepts("beforeunload")}
	modules := []mainagent.Module{{Name: "layout", Source: surface.Module}, {Name: "wake", Source: surface.WakeModule}}
	for _, name := range []string{"app", "windows", "errors", "dialogs", "menus", "focus", "trays", "notifications", "origins"} {
		modules = append(modules, mainagent.Module{Name: name, Source: script(name), Config: config})
	}
	outside := mainagent.Module{Name: "outside", Source: script("outside"), Config: config}
	if s.Launched() {
		outside.Config = map[string]any{"launched": true, "preload": outside.Source}
		modules = append(modules, network.BootModules()...)
	}
	return r.link.Agent.Start(ctx, mainagent.Setup{
		Modules: append(modules, outside),
		Ask:     func(ctx context.Context, _ string, params codec.Raw) (any, error) { return s.holdSync(ctx, r, params) },
	})
}

// boot lets a launched app run, and waits for its first window or for a dialog that stands before it.
func (s *Session) boot(ctx context.Context, r *run) error {
	r.tree.Start()
	if err := s.startAgent(ctx, r); err != nil {
		return err
	}
	loaded := func() bool { return r.followed != nil && !r.followed.Face().Failed() }
	if err := s.until(ctx, func() bool { return loaded() || len(r.held) > 0 }); err != nil {
		return err
	}
	shown := func() bool { return r.blocker() != nil || (loaded() && r.followed.Placement().Shown) }
	coming := func(at *surface.Surface) bool { return at.Kind() == surface.Window && at.Placement().Shown }
	if !s.within(ctx, showTime, shown) && slices.ContainsFunc(r.tree.All(), coming) {
		s.within(ctx, s.options.ReadyTimeout, shown)
	}
	return context.Cause(ctx)
}

// join gets to know the windows of an app that is running already.
func (s *Session) join(ctx context.Context, r *run) error {
	err := s.startAgent(ctx, r)
	if err == nil {
		err = r.tree.Start().Wait(ctx, nil)
	}
	if err == nil {
		r.tree.Settle(ctx)
		err = r.tree.Sync(ctx)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return tool.CDPTimeout.Errorf("The app did not answer within %d ms.", s.options.Timeout.Milliseconds())
	}
	// The windows became known in no particular order.
	s.update(func() { r.followed = best(r.tree.Windows()) })
	return err
}

// awaitContent waits until the selected page shows something, and reports whether it does.
func (s *Session) awaitContent(ctx context.Context, r *run) bool {
	// A limit of 0 still leaves time for one look.
	ctx, cancel := context.WithTimeout(ctx, max(s.options.ReadyTimeout, 100*time.Millisecond))
	defer cancel()
	for ctx.Err() == nil {
		f := &flight{run: r, mode: Wait, followed: true}
		var shown *surface.Surface
		if s.until(ctx, func() bool { shown = r.selected(); return shown != nil || len(r.held) > 0 }) != nil || shown == nil {
			return false
		}
		f.surface = shown
		err := s.fly(ctx, f, func(ctx context.Context) error {
			err := showsContent(ctx, shown)
			if err == nil {
				s.memory.On(shown).Warm(ctx)
			}
			return err
		})
		if !errors.Is(err, surface.ErrDocumentGone) {
			return err == nil
		}
		s.within(ctx, retryPause, func() bool { return r.selected() != shown && r.selected() != nil })
	}
	return false
}

func showsContent(ctx context.Context, shown *surface.Surface) error {
	place := shown.Placement()
	// Without the main process there are no ids and no bounds.
	onScreen := place.Shown && place.Visible && (place.ContentsID == 0 || place.Bounds.Height > 0)
	return callIn(ctx, shown, "ready.page", onScreen)
}

// callIn runs a script that is one function in a surface's isolated world, and waits for its end.
func callIn(ctx context.Context, at *surface.Surface, name string, args ...any) error {
	world, err := at.World(ctx)
	if err != nil {
		return err
	}
	arguments := make([]map[string]any, len(args))
	for i, arg := range args {
		arguments[i] = map[string]any{"value": arg}
	}
	return surface.Explain(at.CDP().Call(ctx, "Runtime.callFunctionOn", map[string]any{
		"functionDeclaration": script(name), "arguments": arguments, "uniqueContextId": world.UniqueID, "awaitPromise": true, "silent": true,
	}, nil))
}
