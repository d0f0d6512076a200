package laststance

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/electron-stagewright/stagewright-go/core/internal/connect"
	"github.com/electron-stagewright/stagewright-go/core/internal/dialect/relay"
	"github.com/electron-stagewright/stagewright-go/core/internal/session"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// apps attaches to each app once, and keeps the session for later calls.
type apps struct {
	core  relay.Core
	ports []int
	// searching lets one search run at a time, so that no app is attached to twice.
	searching chan struct{}

	mu       sync.Mutex
	attached map[int]app
}

type app struct {
	port    int
	session *session.Session
	process connect.Running
	// order is that of the port's list at the time of attaching, whose first window is the original's default.
	order []connect.Listed
}

func newApps(core relay.Core) *apps {
	ports := core.Ports
	if len(ports) == 0 {
		for _, span := range [][2]int{{9222, 9225}, {9200, 9205}, {9300, 9305}, {9400, 9405}} {
			for port := span[0]; port <= span[1]; port++ {
				ports = append(ports, port)
			}
		}
	}
	return &apps{core: core, ports: ports, searching: make(chan struct{}, 1), attached: map[int]app{}}
}

// known returns the attached apps that still run, in the order of their ports.
func (a *apps) known() (live []app) {
	a.mu.Lock()
	defer a.mu.Unlock()
	maps.DeleteFunc(a.attached, func(_ int, each app) bool { return !each.session.Live() })
	for _, port := range a.ports {
		if each, found := a.attached[port]; found && !slices.ContainsFunc(live, func(other app) bool { return other.port == port }) {
			live = append(live, each)
		}
	}
	return live
}

// search attaches to every app that is new, and returns all.
func (a *apps) search(ctx context.Context) ([]app, error) {
	select {
	case a.searching <- struct{}{}:
		defer func() { <-a.searching }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	core := relay.App{Dispatcher: a.core.Dispatcher}
	var found connect.Found
	if err := core.Call(ctx, "discover_running", A{"ports": a.ports, "timeoutMs": 1000}, &found); err != nil {
		return nil, err
	}
	var failure error
	for _, running := range found.Targets {
		// The process table also shows apps on other ports, which are not this dialect's to touch.
		if running.Port == nil || !slices.Contains(a.ports, *running.Port) ||
			slices.ContainsFunc(a.known(), func(each app) bool { return each.port == *running.Port }) {
			continue
		}
		if err := a.attach(ctx, core, running); err != nil {
			failure = err
		}
	}
	if all := a.known(); len(all) > 0 || failure != nil && ctx.Err() != nil {
		return all, context.Cause(ctx)
	}
	return nil, failure
}

func (a *apps) attach(ctx context.Context, core relay.App, running connect.Running) error {
	var reply struct {
		ID string `json:"session_id"`
	}
	order, _ := list(ctx, *running.Port) // Without it, the session's own order holds.
	if err := core.Call(ctx, "attach", A{"port": *running.Port}, &reply); err != nil {
		return err
	}
	s, err := a.core.Sessions.Get(reply.ID)
	if err == nil {
		s.ShareWithPerson()
		a.mu.Lock()
		defer a.mu.Unlock()
		a.attached[*running.Port] = app{*running.Port, s, running, order}
	}
	return err
}

func list(ctx context.Context, port int) ([]connect.Listed, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	return connect.List(ctx, port)
}

// devTools lists an app's DevTools windows, which are no part of its session.
func (a app) devTools(ctx context.Context) (targets []target, err error) {
	listed, err := list(ctx, a.port)
	for _, each := range listed {
		if strings.HasPrefix(each.URL, "devtools://") {
			targets = append(targets, target{session.Window{Title: each.Title, URL: each.URL}, each.ID, a})
		}
	}
	return targets, err
}

// target is a window, under the id that the app's debugging port gives it.
type target struct {
	session.Window
	id  string
	app app
}

func (a *apps) windowsOf(ctx context.Context, each app) ([]target, error) {
	var reply struct {
		Windows []session.Window `json:"windows"`
	}
	err := a.on(each, "").Call(ctx, "windows_list", nil, &reply)
	return each.arrange(reply.Windows), err
}

// arrange puts windows in the app's order, and those that have opened since after them.
func (a app) arrange(windows []session.Window) (targets []target) {
	for _, w := range windows {
		if found, err := a.session.ByID(w.ID); err == nil && !found.Face().Blank() {
			targets = append(targets, target{w, found.Face().FrameID(), a})
		}
	}
	place := func(t target) uint {
		return uint(slices.IndexFunc(a.order, func(l connect.Listed) bool { return l.ID == t.id })) // -1 becomes the largest.
	}
	slices.SortStableFunc(targets, func(x, y target) int { return cmp.Compare(place(x), place(y)) })
	return targets
}

// windows lists those of all the apps. An app that fails counts only when no other has any.
func (a *apps) windows(ctx context.Context, all []app, withDevTools bool) (targets []target, failure error) {
	for _, each := range all {
		found, err := a.windowsOf(ctx, each)
		if withDevTools && err == nil {
			var more []target
			more, err = each.devTools(ctx)
			found = append(found, more...)
		}
		if targets = append(targets, found...); err != nil {
			failure = err
		}
	}
	if len(targets) > 0 {
		return targets, nil
	}
	return nil, failure
}

func (a *apps) on(each app, windowID string) relay.App {
	return relay.App{Dispatcher: a.core.Dispatcher, Session: each.session.ID(), Window: windowID}
}

func (a *apps) noApp() error {
	return tool.NotRunning.Errorf("No running Electron application found with remote debugging enabled. Start it with --remote-debugging-port=%d.", a.ports[0])
}

// aim finds the window that a call names. The ports are searched only when no attached app has it.
func (a *apps) aim(ctx context.Context, w window) (relay.App, error) {
	if found, ok := a.among(ctx, a.known(), w); ok {
		return found, nil
	}
	all, err := a.search(ctx)
	found, ok := a.among(ctx, all, w)
	switch {
	case ok || err != nil:
		return found, err
	case len(all) == 0:
		return found, a.noApp()
	case slices.ContainsFunc(all, func(each app) bool {
		targets, _ := each.devTools(ctx) // It only improves the message.
		return slices.ContainsFunc(targets, func(t target) bool { return t.id == w.TargetID })
	}):
		return found, tool.SurfaceUnsupported.Errorf("The targetId %q is a DevTools window, which can be listed but not driven.", w.TargetID)
	case w.TargetID != "":
		return found, tool.SurfaceNotFound.Errorf("No window found with targetId %q. Use list_electron_windows to see available targets.", w.TargetID)
	}
	return found, tool.SurfaceNotFound.Errorf("No window found with title matching %q. Use list_electron_windows to see available targets.", w.WindowTitle)
}

func (a *apps) among(ctx context.Context, all []app, w window) (relay.App, bool) {
	if w == (window{}) && len(all) > 0 {
		for _, each := range all {
			if targets := each.arrange(each.session.Windows()); len(targets) > 1 {
				return a.on(each, targets[0].ID), true
			} else if len(targets) == 1 { // Left unnamed, it is followed if it hands over to another.
				return a.on(each, ""), true
			}
		}
		return a.on(all[0], ""), true
	}
	for _, each := range all {
		targets, _ := a.windowsOf(ctx, each) // An app that does not answer has no window to offer.
		for _, t := range targets {
			if t.id == w.TargetID || (w.TargetID == "" && strings.Contains(strings.ToLower(t.Title), strings.ToLower(w.WindowTitle))) {
				return a.on(each, t.ID), true
			}
		}
	}
	return relay.App{}, false
}
