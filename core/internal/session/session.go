package session

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto/target"

	"github.com/electron-stagewright/stagewright-go/core/internal/link"
	"github.com/electron-stagewright/stagewright-go/core/internal/mainagent"
	"github.com/electron-stagewright/stagewright-go/core/internal/page"
	"github.com/electron-stagewright/stagewright-go/core/internal/surface"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

type phase int

const (
	starting phase = iota // The app is on its way up, or between two processes.
	running
	exited
	released
)

// Session is one app. It keeps its id, logs and refs when the app restarts.
type Session struct {
	manager *Manager
	id      string
	options Options
	names   *surface.Names
	memory  *page.Memory
	actions queue
	// lifecycle is held while the session changes process or ends.
	lifecycle sync.Mutex
	// superseded is set once another app was started after this one exited. Manager.mu guards it.
	superseded bool

	mu        sync.Mutex
	changed   chan struct{}
	phase     phase
	run       *run
	gone      error              // Why the phase is exited or released.
	unfollow  context.CancelFunc // Ends the wait for the next process.
	flights   map[*flight]struct{}
	effects   effects
	logs      ring[LogEntry]
	echoes    echoes
	policy    Policy
	shared    bool // See ShareWithPerson.
	answered  ring[PageDialog]
	lastError *Failure
}

// run is one process of the app. Session.mu guards all but its first group of fields.
type run struct {
	link *link.Link
	tree *surface.Tree
	life context.Context
	end  context.CancelFunc
	// readsConsole is set once the app itself listens to what its pages log.
	readsConsole atomic.Bool

	selection
	windows []*surface.Surface // Those that effects have told of.
	held    []*heldDialog
	popup   bool // A context menu is held.
	// shown holds, by window, the page dialogs that are left to a person.
	shown map[*surface.Surface]*Dialog
	// leaving holds the pages that have begun to load another document.
	leaving map[*surface.Surface]bool
	// loading holds every page that waits for its next document, however long.
	loading map[*surface.Surface]navigation
	pings   map[*surface.Surface]ping
	// logging holds the DevTools sessions that have logged since the last beat.
	logging map[target.SessionID]bool
	// awaited counts the downloads, copies and file pickers whose effect is still to come.
	awaited int
	// attended is the webContents that the agent pretends has the focus.
	attended attention
	// refusals counts how often a page has refused to be left.
	refusals int
	// quitting is set once we ended the process ourselves, so that it is not followed.
	quitting bool
}

// ID is the session's id.
func (s *Session) ID() string { return s.id }

func newRun(lk *link.Link) *run {
	r := &run{
		link:    lk,
		shown:   map[*surface.Surface]*Dialog{},
		leaving: map[*surface.Surface]bool{},
		loading: map[*surface.Surface]navigation{},
		pings:   map[*surface.Surface]ping{},
		logging: map[target.SessionID]bool{},
	}
	r.life, r.end = context.WithCancel(context.Background())
	return r
}

func (s *Session) locked(do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	do()
}

// update changes the session, stops the calls that the change has made hopeless, and wakes those that wait.
func (s *Session) update(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
	for f := range s.flights {
		if cause := s.obstacle(f); cause != nil {
			f.cancel(cause)
		}
	}
	close(s.changed)
	s.changed = make(chan struct{})
}

// until waits for a condition, which it tests under the lock after each change.
func (s *Session) until(ctx context.Context, holds func() bool) error {
	for {
		s.mu.Lock()
		changed, done := s.changed, holds()
		s.mu.Unlock()
		if done {
			return nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// within is until with a time limit. It reports whether the condition came to hold.
func (s *Session) within(ctx context.Context, limit time.Duration, holds func() bool) (held bool) {
	if s.locked(func() { held = holds() }); held { // The usual case needs no timer.
		return true
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	return s.until(ctx, holds) == nil
}

func (s *Session) current() *run {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.run
}

// Live reports whether the app is running or restarting.
func (s *Session) Live() bool { return s.Err() == nil }

// Err is nil while the session is live, and then APP_EXITED, CDP_DISCONNECTED or NOT_RUNNING.
func (s *Session) Err() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.gone
}

// Link is the way into the app's current process.
func (s *Session) Link() *link.Link { return s.current().link }

// Tree holds the surfaces of the app's current process.
func (s *Session) Tree() *surface.Tree { return s.current().tree }

// Memory holds the session's refs and baselines.
func (s *Session) Memory() *page.Memory { return s.memory }

// Transport is "pipe", "cdp" or "injector".
func (s *Session) Transport() string { return s.Link().Transport }

// Launched reports whether this server started the app.
func (s *Session) Launched() bool { return s.Link().Origin != nil }

// Agent is the way to the main process, or TRANSPORT_UNSUPPORTED with the reason why there is none.
func (s *Session) Agent() (*mainagent.Agent, error) { return s.current().agent("supportsMainEval") }

func (r *run) agent(capability string) (*mainagent.Agent, error) {
	if r.link.Agent == nil {
		return nil, tool.TransportUnsupported.Errorf("This needs the app's main process, which is out of reach: %s", r.link.NoAgent).
			With("transport", r.link.Transport).With("capability", capability)
	}
	return r.link.Agent, nil
}

// Capabilities says what a session can do.
type Capabilities struct {
	CanLaunch                bool `json:"canLaunch"`
	CanAttach                bool `json:"canAttach"`
	CanInject                bool `json:"canInject"`
	CanIntercept             bool `json:"canIntercept"`
	CanAccessStorage         bool `json:"canAccessStorage"`
	CanControlClock          bool `json:"canControlClock"`
	CanAccessNativeUI        bool `json:"canAccessNativeUI"`
	SupportsMainEval         bool `json:"supportsMainEval"`
	SupportsRendererEval     bool `json:"supportsRendererEval"`
	SupportsInteraction      bool `json:"supportsInteraction"`
	SupportsSurfaceTargeting bool `json:"supportsSurfaceTargeting"`
}

// Capabilities follow from how the app was reached. Renderers always are; the main process may not be.
func (s *Session) Capabilities() Capabilities {
	main, launched := s.Link().Agent != nil, s.Launched()
	return Capabilities{
		CanLaunch: launched, CanAttach: !launched, CanInject: !launched && main,
		CanAccessNativeUI: main, SupportsMainEval: main,
		CanIntercept: true, CanAccessStorage: true, CanControlClock: true,
		SupportsRendererEval: true, SupportsInteraction: true, SupportsSurfaceTargeting: true,
	}
}

type sessionKey struct{}

// From returns the session of the call that ctx belongs to, or nil.
func From(ctx context.Context) *Session {
	s, _ := ctx.Value(sessionKey{}).(*Session)
	return s
}
