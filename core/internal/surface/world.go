package surface

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"

	"github.com/electron-stagewright/stagewright-go/core/internal/devtools"
)

// WorldName names the isolated world that every document gets.
const WorldName = "stagewright"

// ErrDocumentGone means that the document a call was made in has been
// replaced or closed. A read or a wait may be run again.
var ErrDocumentGone = errors.New("the document was replaced during the call")

// ErrClosed means that the surface is gone for good. It is an ErrDocumentGone.
var ErrClosed = fmt.Errorf("the surface has closed: %w", ErrDocumentGone)

// ErrCrashed means that the surface's renderer is dead.
var ErrCrashed = errors.New("the renderer has crashed")

// ErrInterrupted marks the cause of a call that the app itself cut short: it opened a
// blocking dialog, closed the surface, crashed or exited. Input that was already
// sent has landed, and may be the very reason, so its action has succeeded.
var ErrInterrupted = errors.New("the app interrupted the call")

// targetNavigated is the browser's answer to an evaluation that has none yet when its page changes process.
const targetNavigated = "Inspected target navigated or closed"

// World is a JavaScript world of one document.
type World struct {
	// ContextID is the execution context. Ids repeat across processes, so
	// prefer UniqueID wherever a command takes uniqueContextId.
	ContextID int64
	UniqueID  string
	// Document differs for every document, across all sessions.
	Document uint64
	// Gone is closed when the document is replaced, closed or crashes.
	Gone <-chan struct{}
}

type worldKey struct {
	frameID string
	main    bool
}

type liveWorld struct {
	World
	gone chan struct{}
}

var documents atomic.Uint64

// World returns the isolated world of the current document, with no round
// trip. Between two documents, and on a Blank surface, it waits for the next.
func (s *Surface) World(ctx context.Context) (World, error) { return s.await(ctx, false) }

// MainWorld is like World for the world of the page's own scripts.
func (s *Surface) MainWorld(ctx context.Context) (World, error) { return s.await(ctx, true) }

func (s *Surface) await(ctx context.Context, main bool) (World, error) {
	for {
		changed := s.tree.Changed()
		if w, found, err := s.lookUp(main); found || err != nil {
			return w, err
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return World{}, context.Cause(ctx)
		}
	}
}

// HasWorld reports whether World would return a world without waiting.
func (s *Surface) HasWorld() bool {
	_, found, _ := s.lookUp(false)
	return found
}

// Document is that of the present World, or 0 if there is none.
func (s *Surface) Document() uint64 {
	w, _, _ := s.lookUp(false)
	return w.Document
}

func (s *Surface) lookUp(main bool) (World, bool, error) {
	s.tree.mu.Lock()
	defer s.tree.mu.Unlock()
	t := s.target()
	switch {
	case s.closed:
		return World{}, false, ErrClosed
	case t == nil:
		return World{}, false, nil
	case t.crashed:
		return World{}, false, ErrCrashed
	}
	w, found := t.worlds[worldKey{s.frameID, main}]
	return w.World, found, nil
}

// Explain turns the ways in which DevTools says "that document is no more"
// into ErrDocumentGone, and returns any other error as it is.
func Explain(err error) error {
	if err == nil || errors.Is(err, ErrDocumentGone) {
		return err
	}
	if errors.Is(err, devtools.ErrDetached) {
		return fmt.Errorf("%w (%w)", ErrDocumentGone, err)
	}
	refusal, ok := errors.AsType[*devtools.Error](err)
	if !ok {
		return err
	}
	text := refusal.Message
	if strings.Contains(text, "Target crashed") {
		return ErrCrashed
	}
	for _, phrase := range []string{
		"Cannot find context with specified id",
		"uniqueContextId not found",
		"Execution context was destroyed",
		targetNavigated,
		"Session with given id not found",
		"Not attached to an active page",
	} {
		if strings.Contains(text, phrase) {
			return fmt.Errorf("%w (%w)", ErrDocumentGone, err)
		}
	}
	return err
}

func (t *target) addWorld(key worldKey, id int64, uniqueID string) {
	old, found := t.worlds[key]
	if found && old.UniqueID == uniqueID {
		return
	}
	if found {
		close(old.gone)
	}
	gone := make(chan struct{})
	t.worlds[key] = liveWorld{World{ContextID: id, UniqueID: uniqueID, Document: documents.Add(1), Gone: gone}, gone}
}

func (t *target) dropWorlds(match func(worldKey, World) bool) {
	for key, w := range t.worlds {
		if match(key, w.World) {
			close(w.gone)
			delete(t.worlds, key)
		}
	}
}

func everyWorld(worldKey, World) bool { return true }

// gated reports whether the request for the isolated world has been answered.
func (t *target) gated() bool {
	if t.gate == nil {
		return false
	}
	return t.gate.Answered()
}

// IsWorld reports whether a session's execution context is the present world, main or isolated, of one of its frames.
func (t *Tree) IsWorld(session *devtools.Session, uniqueID string, main bool) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if target := t.targets[session.ID()]; target != nil {
		for key, w := range target.worlds {
			if w.UniqueID == uniqueID {
				return key.main == main
			}
		}
	}
	return false
}
