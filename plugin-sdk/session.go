package sdk

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/protocol"
)

// InSession is embedded in the arguments of a tool that works on a session.
type InSession struct {
	SessionID string `json:"sessionId"`
}

// Session finds the session that the caller meant; see [FindSession]. Before
// a handler's first request it costs no round trip, as the session came with the call.
func (a InSession) Session(ctx context.Context, needed ...Capability) (Session, error) {
	if known := takeCalledOn(ctx); known != nil && (a.SessionID == "" || a.SessionID == known.ID) {
		return offering(*known, needed)
	}
	return FindSession(ctx, a.SessionID, needed...)
}

type calledOnKey struct{}

func withCalledOn(ctx context.Context, session protocol.Session) context.Context {
	held := new(atomic.Pointer[protocol.Session])
	held.Store(&session)
	return context.WithValue(ctx, calledOnKey{}, held)
}

// takeCalledOn returns the session that came with a call, once.
func takeCalledOn(ctx context.Context) *protocol.Session {
	if held, ok := ctx.Value(calledOnKey{}).(*atomic.Pointer[protocol.Session]); ok {
		return held.Swap(nil)
	}
	return nil
}

// Session is one app. Its methods act on the surface that is selected when
// they run, unless [Session.On] has chosen one.
type Session struct {
	protocol.Session

	surfaceID string
	patience  time.Duration
}

// FindSession returns the session with that id, or the only one if id is empty.
// It fails as the core's tools do, and with TRANSPORT_UNSUPPORTED if the
// session lacks a needed capability.
func FindSession(ctx context.Context, id string, needed ...Capability) (Session, error) {
	var s protocol.Session
	if err := request(ctx, "session.get", protocol.Aim{SessionID: id}, &s); err != nil {
		return Session{}, err
	}
	return offering(s, needed)
}

func offering(s protocol.Session, needed []Capability) (Session, error) {
	for _, capability := range needed {
		if !s.Capabilities[capability] {
			return Session{}, protocol.Unsupported(s.Transport, capability)
		}
	}
	return Session{Session: s}, nil
}

// On returns the session, aimed at one surface.
func (s Session) On(surfaceID string) Session {
	s.surfaceID = surfaceID
	return s
}

// Patient returns the session for scripts that may keep the app busy for this
// long. Otherwise 5 s of silence is APP_UNRESPONSIVE.
func (s Session) Patient(patience time.Duration) Session {
	s.patience = patience
	return s
}

// Request sends the broker a request about the session. The typed methods are built on it.
func (s Session) Request(ctx context.Context, method string, params, result any) error {
	aim := protocol.Aim{SessionID: s.ID, SurfaceID: s.surfaceID, PatienceMs: s.patience.Milliseconds()}
	return request(ctx, method, protocol.Aimed[any]{Aim: aim, Params: params}, result)
}

// AppPath is the app's folder or archive, or empty if its main process is out of reach.
func (s Session) AppPath(ctx context.Context) (path string, err error) {
	err = s.Request(ctx, "session.appPath", nil, &path)
	return path, err
}

// Surfaces lists the session's windows, views, webviews and frames. It needs [Surfaces].
func (s Session) Surfaces(ctx context.Context) (surfaces []Surface, err error) {
	err = s.Request(ctx, "surfaces.list", nil, &surfaces)
	return surfaces, err
}

// Screenshot returns a picture of the surface, as electron_screenshot takes it. It needs [Surfaces].
func (s Session) Screenshot(ctx context.Context, options Screenshot) (image []byte, err error) {
	err = s.Request(ctx, "surfaces.screenshot", options, &image)
	return image, err
}
