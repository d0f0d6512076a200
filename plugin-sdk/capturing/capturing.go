// Package capturing keeps track of a plugin's captures, at most one to a session, with the
// failures that go with starting one twice or reading one that never started. It imports only the SDK.
package capturing

import (
	"context"
	"maps"
	"slices"
	"sync"

	sdk "github.com/electron-stagewright/stagewright-go/plugin-sdk"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// The codes that a plugin which uses Sessions must declare.
var (
	Already = tool.Code{Name: "ALREADY_CAPTURING", HTTP: 409, Hint: "Stop the running capture first."}
	Not     = tool.Code{Name: "NOT_CAPTURING", HTTP: 409, Hint: "Start a capture in this session first."}
)

// Sessions holds a T for each session that is being captured. The zero value is ready to use.
type Sessions[T any] struct {
	mu       sync.Mutex
	running  map[string]T
	starting map[string]bool
}

// Start keeps what begin returns, unless the session already has a capture.
func (s *Sessions[T]) Start(id string, begin func() (T, error)) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, running := s.running[id]; running || s.starting[id] {
		return s.describe(Already.Errorf("A capture is already running in this session."), id)
	}
	if s.running == nil {
		s.running, s.starting = map[string]T{}, map[string]bool{}
	}
	s.starting[id] = true
	s.mu.Unlock() // One slow app must not hold the others up.
	capture, err := begin()
	s.mu.Lock()
	delete(s.starting, id)
	if err == nil {
		s.running[id] = capture
	}
	return err
}

// Of returns the capture of the session that the caller meant, and that session's id.
func (s *Sessions[T]) Of(ctx context.Context, in sdk.InSession, needed ...sdk.Capability) (capture T, id string, err error) {
	session, err := in.Session(ctx, needed...)
	if err != nil {
		return capture, "", err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	capture, running := s.running[session.ID]
	if !running {
		err = s.describe(Not.Errorf("No capture is running in this session."), session.ID)
	}
	return capture, session.ID, err
}

// Forget drops a session's capture.
func (s *Sessions[T]) Forget(id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.running, id)
}

// Ended suits Plugin.SessionEnded.
func (s *Sessions[T]) Ended(_ context.Context, end sdk.SessionEnd) { s.Forget(end.SessionID) }

func (s *Sessions[T]) describe(failure *tool.Error, id string) error {
	return failure.With("sessionId", id).With("capturing", slices.Sorted(maps.Keys(s.running)))
}
