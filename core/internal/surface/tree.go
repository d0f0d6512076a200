package surface

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	cdptarget "github.com/chromedp/cdproto/target"

	"github.com/electron-stagewright/stagewright-go/core/internal/devtools"
)

// Agent is the way to the app's main process.
type Agent interface {
	Call(ctx context.Context, method string, params, result any) error
}

// Names hands out the ids of one session, so that none repeats after a restart.
type Names struct {
	Session string

	mu                sync.Mutex
	surfaces, windows int
}

func (n *Names) next(kind string, counter *int) string {
	n.mu.Lock()
	defer n.mu.Unlock()
	*counter++
	return fmt.Sprintf("%s-%s-%d", n.Session, kind, *counter-1)
}

// Issued reports whether id has ever named a surface or a window.
func (n *Names) Issued(id string) bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	for kind, count := range map[string]int{"surface": n.surfaces, "window": n.windows} {
		if digits, ok := strings.CutPrefix(id, n.Session+"-"+kind+"-"); ok {
			serial, err := strconv.Atoi(digits)
			return err == nil && serial >= 0 && serial < count
		}
	}
	return false
}

// Config is what a Tree needs.
type Config struct {
	Conn  *devtools.Conn
	Names *Names
	// Agent is nil when the main process is out of reach; every page then counts
	// as a visible window. Otherwise it runs Module and its events go to Tree.Hear.
	Agent Agent
	// Launched says that the app is only starting, so that even its first pages are new.
	Launched bool
	// OnWake is called once for each session, when it has its first real document.
	// It may only send commands.
	OnWake func(cdp *devtools.Session)
	// OnChange is called after each change. Navigated is the surface that got a new
	// document or address, if one did. It must not block.
	OnChange func(navigated *Surface)
}

// Hook prepares a DevTools session before its target runs. It is called on the
// connection's reader, so it may Send or Start commands but not wait for them.
type Hook func(s *Surface, cdp *devtools.Session)

// Tree holds the surfaces of one run of an app.
type Tree struct {
	config Config
	life   context.Context
	taker  atomic.Pointer[func(SharedWorker) bool]

	mu       sync.Mutex
	changed  chan struct{}
	surfaces []*Surface // The open ones, oldest first.
	targets  map[cdptarget.SessionID]*target
	hooks    []*subscriber
	layout   layout
	// framesPreload is set once the agent has seen a page with nodeIntegrationInSubFrames.
	framesPreload bool
}

// New returns a tree that follows the app from Start until life ends.
func New(life context.Context, config Config) *Tree {
	return &Tree{config: config, life: life, changed: make(chan struct{}), targets: map[cdptarget.SessionID]*target{}}
}

// Start attaches to every page, present and future. The present ones are known once the command is answered.
func (t *Tree) Start() *devtools.Pending {
	context.AfterFunc(t.life, t.config.Conn.Listen(t.onEvent))
	attached := t.Browser().Start("Target.setAutoAttach", autoAttach())
	// Auto-attach passes over a webview that exists already; discovery finds it.
	t.Browser().Send("Target.setDiscoverTargets", map[string]bool{"discover": true})
	return attached
}

// Browser is the DevTools session of the app as a whole.
func (t *Tree) Browser() *devtools.Session { return t.config.Conn.Session("") }

// Agent is the way to the main process, or nil when there is none.
func (t *Tree) Agent() Agent { return t.config.Agent }

// Changed returns a channel that is closed at the next change.
func (t *Tree) Changed() <-chan struct{} {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.changed
}

// update runs change under the lock and then tells everyone who listens.
func (t *Tree) update(change func() (navigated *Surface)) {
	t.mu.Lock()
	navigated := change()
	changed := t.changed
	t.changed = make(chan struct{})
	t.mu.Unlock()
	if t.config.OnChange != nil {
		t.config.OnChange(navigated)
	}
	close(changed)
}

// All lists the open surfaces, each parent before its children.
func (t *Tree) All() []*Surface {
	t.mu.Lock()
	defer t.mu.Unlock()
	var all []*Surface
	var visit func(*Surface)
	visit = func(s *Surface) {
		all = append(all, s)
		for _, child := range s.children() {
			visit(child)
		}
	}
	for _, s := range t.surfaces {
		if s.parent == nil && s.listed() {
			visit(s)
		}
	}
	return all
}

// Windows lists the windows that show something, oldest first.
func (t *Tree) Windows() []*Surface {
	t.mu.Lock()
	defer t.mu.Unlock()
	var windows []*Surface
	for _, s := range t.surfaces {
		if s.kind == Window && s.placed && s.face().navigated {
			windows = append(windows, s)
		}
	}
	slices.SortStableFunc(windows, func(a, b *Surface) int { return a.place.WindowID - b.place.WindowID })
	return windows
}

// BySession is the surface whose own DevTools session this is, or nil.
// The session of a worker gives the surface that started it.
func (t *Tree) BySession(id cdptarget.SessionID) *Surface {
	t.mu.Lock()
	defer t.mu.Unlock()
	if target := t.targets[id]; target != nil {
		return target.surface
	}
	return nil
}

// ByContents is the surface of the webContents with this id, or nil.
func (t *Tree) ByContents(id int) *Surface {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.byContents(id)
}

func (t *Tree) byContents(id int) *Surface {
	return t.find(func(s *Surface) bool { return id != 0 && s.place.ContentsID == id })
}

func (t *Tree) byFrame(id string) *Surface {
	return t.find(func(s *Surface) bool { return id != "" && s.frameID == id })
}

func (t *Tree) find(match func(*Surface) bool) *Surface {
	if at := slices.IndexFunc(t.surfaces, match); at >= 0 {
		return t.surfaces[at]
	}
	return nil
}

// OnTarget runs hook for every page and out-of-process frame: at once for those
// that exist, and for each new one before it is resumed.
func (t *Tree) OnTarget(hook Hook) (stop func()) { return t.subscribe(&subscriber{hook: hook}) }

// OnWorker is OnTarget for dedicated workers. The surface is the one that started the worker.
func (t *Tree) OnWorker(hook Hook) (stop func()) {
	return t.subscribe(&subscriber{hook: hook, workers: true})
}

type subscriber struct {
	hook    Hook
	workers bool
}

func (t *Tree) subscribe(sub *subscriber) (stop func()) {
	t.mu.Lock()
	t.hooks = append(slices.Clip(t.hooks), sub)
	var present []*target
	for _, target := range t.targets {
		if target.worker == sub.workers {
			present = append(present, target)
		}
	}
	t.mu.Unlock()
	for _, target := range present {
		sub.hook(target.surface, target.cdp)
	}
	return func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.hooks = slices.DeleteFunc(slices.Clone(t.hooks), func(other *subscriber) bool { return other == sub })
	}
}

func (t *Tree) add(kind Kind, frameID string, parent *Surface) *Surface {
	s := &Surface{tree: t, kind: kind, frameID: frameID, parent: parent, isFrame: kind == Frame, placed: kind == Frame}
	s.id = t.config.Names.next("surface", &t.config.Names.surfaces)
	s.place = Placement{Visible: true, Shown: true, Zoom: 1}
	t.surfaces = append(t.surfaces, s)
	return s
}

func (t *Tree) makeWindow(s *Surface) {
	s.kind, s.placed = Window, true
	if s.windowID == "" {
		s.windowID = t.config.Names.next("window", &t.config.Names.windows)
	}
}

// remove closes a surface and its frames. Views and webviews have sessions of
// their own and may outlive their parent.
func (t *Tree) remove(s *Surface) {
	t.removeFrames(s)
	if target := s.target(); target != nil {
		target.dropWorlds(func(key worldKey, _ World) bool { return key.frameID == s.frameID })
	}
	s.closed = true
	t.surfaces = slices.DeleteFunc(t.surfaces, func(open *Surface) bool { return open == s })
	for _, child := range t.surfaces {
		if child.parent == s {
			child.parent, child.kind, child.place.Shown = nil, Other, false
		}
	}
}

func (t *Tree) removeFrames(parent *Surface) {
	for _, s := range slices.Clone(t.surfaces) {
		if s.parent == parent && s.isFrame {
			t.remove(s)
		}
	}
}

// End closes every surface, for when the app has gone.
func (t *Tree) End() {
	t.mu.Lock()
	defer t.mu.Unlock()
	for len(t.surfaces) > 0 {
		t.remove(t.surfaces[0])
	}
	close(t.changed)
	t.changed = make(chan struct{})
}
