package tools

import (
	"context"
	"errors"
	"maps"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/electron-stagewright/stagewright-go/core/internal/dispatch"
	"github.com/electron-stagewright/stagewright-go/core/internal/page"
	"github.com/electron-stagewright/stagewright-go/core/internal/session"
	"github.com/electron-stagewright/stagewright-go/core/internal/surface"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

const (
	maxWait   = time.Minute
	maxAction = 30 * time.Second
)

// inSession is embedded in the arguments of a tool that onSession declares.
type inSession struct {
	SessionID string `json:"sessionId"`
}

func (a inSession) sessionID() string { return a.SessionID }

// aim is embedded in the arguments of a read.
type aim struct {
	inSession
	Window string `json:"window"`
}

func (a aim) visit() session.Visit {
	return session.Visit{Mode: session.Read, Window: a.Window, Timeout: session.DefaultTimeout}
}

func (*aim) setLeft(time.Duration) {}

// timed is an aim with a timeout.
type timed struct {
	aim
	TimeoutMs *int `json:"timeoutMs" min:"0"`

	left time.Duration
}

// timeout is what is left of the call's time. 0 means one try.
func (a timed) timeout() time.Duration { return a.left }

func (a *timed) setLeft(left time.Duration) { a.left = left }

// waiting is embedded in the arguments of a wait or an expectation.
type waiting struct{ timed }

func (a waiting) visit() session.Visit {
	return session.Visit{Mode: session.Wait, Window: a.Window, Timeout: millis(a.TimeoutMs, session.DefaultTimeout, maxWait)}
}

// acting is embedded in the arguments of an action.
type acting struct {
	timed
	Observe bool `json:"observe"`
}

func (a acting) visit() session.Visit {
	return session.Visit{Mode: session.Act, Window: a.Window, Timeout: millis(a.TimeoutMs, session.DefaultTimeout, maxAction)}
}

func (a acting) observes() bool { return a.Observe }

func millis(given *int, usual, most time.Duration) time.Duration {
	if given == nil {
		return usual
	}
	return time.Duration(min(int64(*given), most.Milliseconds())) * time.Millisecond
}

// aimed is a pointer to arguments that embed aim, waiting or acting.
type aimed[A any] interface {
	*A
	sessionID() string
	visit() session.Visit
	setLeft(time.Duration)
}

type onPage[A, R any] = func(context.Context, *page.Page, A) (R, error)

// use finds a call's session, whose effects then ride on the reply.
func (k *Kit) use(ctx context.Context, id string) (*session.Session, error) {
	s, err := k.Sessions.Get(id)
	if err == nil {
		dispatch.From(ctx).Use(s)
	}
	return s, err
}

func named(ctx context.Context, s *session.Session) {
	dispatch.From(ctx).Use(s)
	dispatch.From(ctx).Add("session_id", s.ID())
}

// onSession declares a tool that works with a session as a whole. It keeps its own deadlines.
func onSession[A interface{ sessionID() string }, R any](k *Kit, name, doc string, kind tool.Kind, run func(context.Context, *session.Session, A) (R, error)) tool.Tool {
	return tool.New(name, doc, kind, func(ctx context.Context, a A) (result R, err error) {
		s, err := k.use(ctx, a.sessionID())
		if err != nil {
			return result, err
		}
		named(ctx, s)
		return run(ctx, s, a)
	})
}

// readBare declares a read whose reply has only the fields of its result.
func readBare[A, R any, P aimed[A]](k *Kit, name, doc string, run onPage[A, R]) tool.Tool {
	return tool.New(name, doc, tool.Query, func(ctx context.Context, a A) (R, error) {
		v := P(&a).visit()
		if strings.HasPrefix(name, "electron_expect_") {
			v.Unmet = tool.ExpectationFailed
		}
		return visit[A, R, P](ctx, k, a, v, run)
	})
}

// read declares a tool that looks at a page once. Its arguments embed aim.
func read[A, R any, P aimed[A]](k *Kit, name, doc string, run onPage[A, R]) tool.Tool {
	return readBare[A, R, P](k, name, doc, func(ctx context.Context, p *page.Page, a A) (R, error) {
		result, err := run(ctx, p, a)
		named(ctx, session.From(ctx))
		if err == nil && p.Reloaded() {
			dispatch.From(ctx).Add("renderer_reloaded", true)
		}
		return result, err
	})
}

// wait declares a read that is run again, with the time left, after each navigation. Its arguments embed waiting.
func wait[A, R any, P aimed[A]](k *Kit, name, doc string, run onPage[A, R]) tool.Tool {
	return read[A, R, P](k, name, doc, run)
}

// action declares a tool that gives a page input, in its turn. Its arguments embed acting.
func action[A interface{ observes() bool }, R any, P aimed[A]](k *Kit, name, doc string, run onPage[A, R]) tool.Tool {
	return tool.New(name, doc, tool.Action, func(ctx context.Context, a A) (R, error) {
		v := P(&a).visit()
		v.SetsFiles = name == "electron_set_files"
		return act[A, R, P](ctx, k, a, v, run)
	})
}

// act runs an action, and with observe adds what it changed.
func act[A interface{ observes() bool }, R any, P aimed[A]](ctx context.Context, k *Kit, a A, v session.Visit, run onPage[A, R]) (R, error) {
	v.Queued = dispatch.From(ctx).Queued
	return visit[A, R, P](ctx, k, a, v, func(ctx context.Context, p *page.Page, a A) (result R, err error) {
		named(ctx, session.From(ctx))
		if !a.observes() || p.Surface() == nil || p.Surface().Crashed() {
			return run(ctx, p, a)
		}
		finish, err := p.Observe(ctx)
		if err != nil {
			return result, err
		}
		if result, err = run(ctx, p, a); err == nil {
			addChanges(ctx, finish)
		}
		return result, err
	})
}

// addChanges never fails: the action has happened, and an error would invite the caller to repeat it.
func addChanges(ctx context.Context, finish func(context.Context) (string, error)) {
	changes, err := finish(ctx)
	for tries := 0; tries < 3 && ctx.Err() == nil && errors.Is(err, surface.ErrDocumentGone); tries++ {
		changes, err = finish(ctx)
	}
	switch {
	case tool.DialogOpen.Matches(err):
		changes = "(not read: a dialog blocks the app)"
	case err != nil:
		changes = "(not read: " + err.Error() + ")"
	}
	dispatch.From(ctx).Add("changes", changes)
}

func visit[A, R any, P aimed[A]](ctx context.Context, k *Kit, a A, v session.Visit, run onPage[A, R]) (result R, err error) {
	s, err := k.use(ctx, P(&a).sessionID())
	if err != nil {
		return result, err
	}
	err = s.Do(withNotes(ctx), v, func(ctx context.Context, p *page.Page, left time.Duration) (err error) {
		P(&a).setLeft(left)
		result, err = run(ctx, p, a)
		return err
	})
	return result, withNextStep(err)
}

// withNextStep suggests a look at the page when its state is why a call failed.
func withNextStep(err error) error {
	failure, coded := errors.AsType[*tool.Error](err)
	if !coded || len(failure.NextActions) > 0 {
		return err
	}
	switch failure.Code {
	case tool.WaitTimeout, tool.ExpectationFailed, tool.ElementDisabled, tool.ElementNotVisible:
		return failure.Next("electron_snapshot")
	}
	return err
}

// withNotes tells observers whether a call touched a password field, and how to find its refs in another run.
func withNotes(ctx context.Context) context.Context {
	call := dispatch.From(ctx)
	if call == nil || !call.Observed {
		return ctx
	}
	var mu sync.Mutex
	password, selectors := false, map[string]string{}
	return page.WithNotes(ctx, func(note page.Note) {
		mu.Lock()
		defer mu.Unlock()
		password = password || note.Password
		call.Note("password", password)
		if note.Ref != 0 && note.Selector != "" {
			selectors[strconv.Itoa(note.Ref)] = note.Selector
			call.Note("selectors", maps.Clone(selectors))
		}
	})
}
