// Package session holds the running apps. A Session is one app, however it was
// reached: its selected surface, its queue of actions, its logs, its dialogs and
// the effects that its next reply will carry. It keeps every call's deadline and
// names the true cause when the app cuts a call short.
//
// It may import page, network, surface, link, mainagent, devtools and the SDK.
package session

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/electron-stagewright/stagewright-go/core/internal/page"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

const (
	// MaxSessions is how many apps may be live at once, and how many that have exited are kept.
	MaxSessions = 16
	// partingTime is an app's chance to quit politely when the server ends.
	partingTime = 1500 * time.Millisecond
)

// Reason says why a session ended.
type Reason string

// The ways in which a session ends. After Exited it stays readable until it is stopped.
const (
	Stopped     Reason = "stop"
	Killed      Reason = "force_kill"
	Detached    Reason = "detach"
	ServerClose Reason = "server_close"
	Exited      Reason = "exit"
)

// Watcher hears of every session. Any function may be nil. All are waited for.
type Watcher struct {
	// Restarted is called when a session has a new process, with a new Tree and Agent.
	Restarted func(s *Session)
	// Releasing is called before an app that keeps running is let go.
	Releasing func(s *Session)
	// Ended is called once per session, after its app was released, with the ids of the live ones.
	// A session whose app Exited can be restarted, and then ends again.
	Ended func(s *Session, reason Reason, remaining []string)
}

// Failure is the last error of a session or of the server.
type Failure struct {
	Code string `json:"code"`
	At   int64  `json:"at"`
	Tool string `json:"tool,omitzero"`
}

// Manager owns the sessions of one server.
type Manager struct {
	pageOptions page.Options
	life        context.Context
	end         context.CancelFunc
	opening     sync.WaitGroup

	mu        sync.Mutex
	sessions  []*Session // Oldest first.
	starting  int
	watchers  []Watcher
	lastError *Failure
}

// NewManager returns a manager with no sessions.
func NewManager(pageOptions page.Options) *Manager {
	m := &Manager{pageOptions: pageOptions}
	m.life, m.end = context.WithCancel(context.Background())
	return m
}

// Watch adds a watcher for the manager's life.
func (m *Manager) Watch(w Watcher) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.watchers = append(slices.Clip(m.watchers), w)
}

func (m *Manager) tell(hear func(Watcher)) {
	m.mu.Lock()
	watchers := m.watchers
	m.mu.Unlock()
	for _, w := range watchers {
		hear(w)
	}
}

// All lists the sessions, oldest first, those whose app has exited too.
func (m *Manager) All() []*Session {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.sessions)
}

// LiveIDs lists the sessions whose app is running.
func (m *Manager) LiveIDs() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.liveIDs()
}

func (m *Manager) liveIDs() []string {
	ids := []string{}
	for _, s := range m.sessions {
		if s.Live() {
			ids = append(ids, s.id)
		}
	}
	return ids
}

// Get returns the session with this id. With no id it returns the only live one,
// or else one whose app has exited since the last launch, so that the caller learns why.
func (m *Manager) Get(id string) (*Session, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	live := m.liveIDs()
	if id == "" && len(live) > 1 {
		return nil, tool.BadArgument.Errorf("%d sessions are live, so the call needs a sessionId.", len(live)).With("available_sessions", live)
	}
	if id == "" && len(live) == 1 {
		id = live[0]
	}
	for _, s := range slices.Backward(m.sessions) {
		if s.id == id || (id == "" && !s.superseded) {
			return s, nil
		}
	}
	if id == "" {
		return nil, tool.NotRunning.Errorf("No app is running.").Next("electron_launch", "electron_attach")
	}
	id, _ = tool.Cut(id, 100)
	return nil, tool.NotRunning.Errorf("There is no session %q.", id).With("sessionId", id).With("available_sessions", live)
}

// reserve counts an app that is starting as live, so that two launches at once cannot both be the only one.
func (m *Manager) reserve(alone bool) (release func(), err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	live := m.liveIDs()
	switch count := len(live) + m.starting; {
	case m.life.Err() != nil:
		return nil, tool.NotRunning.Errorf("The server is closing.")
	case count >= MaxSessions:
		return nil, tool.AlreadyRunning.Errorf("%d sessions are live, which is the limit.", count).With("available_sessions", live).Next("electron_stop")
	case alone && count > 0:
		return nil, tool.AlreadyRunning.Errorf("An app is already running.").With("available_sessions", live).
			Next("electron_restart", "electron_stop", "electron_launch with allowMultiple:true")
	}
	m.starting++
	m.opening.Add(1)
	return func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.starting--
		m.opening.Done()
	}, nil
}

func (m *Manager) add(s *Session) {
	m.mu.Lock()
	var exited []*Session
	for _, old := range m.sessions {
		if !old.Live() {
			old.superseded = true
			exited = append(exited, old)
		}
	}
	m.sessions = append(m.sessions, s)
	m.mu.Unlock()
	for _, old := range exited[:max(0, len(exited)-MaxSessions)] {
		_ = old.finish(Stopped, nil) // It fails only if it was ended meanwhile.
	}
}

func (m *Manager) remove(s *Session) {
	last := s.Status().LastError
	m.mu.Lock()
	defer m.mu.Unlock()
	m.sessions = slices.DeleteFunc(m.sessions, func(other *Session) bool { return other == s })
	if last != nil && (m.lastError == nil || last.At > m.lastError.At) {
		m.lastError = last
	}
}

// NoteFailure remembers a failed call for Status, under its session if it had one.
func (m *Manager) NoteFailure(sessionID, toolName, code string) {
	failure := &Failure{Code: code, At: time.Now().UnixMilli()}
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, s := range m.sessions {
		if s.id == sessionID {
			s.locked(func() { s.lastError = failure })
			return
		}
	}
	failure.Tool, _ = tool.Cut(toolName, 100)
	m.lastError = failure
}

// LastError is the last failure that belongs to no present session, or nil.
func (m *Manager) LastError() *Failure {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.lastError
}

// Close stops the launched apps, all at once, and lets go of the others.
func (m *Manager) Close() {
	m.mu.Lock()
	m.end()
	m.mu.Unlock()
	m.opening.Wait()
	ctx, cancel := context.WithTimeout(context.Background(), partingTime)
	defer cancel()
	var ending sync.WaitGroup
	for _, s := range m.All() {
		ending.Go(func() {
			_ = s.finish(ServerClose, func(r *run) error {
				if s.Launched() {
					_, _ = s.quit(ctx, r) // Closing the link kills whatever is left.
				}
				return nil
			})
		})
	}
	ending.Wait()
}
