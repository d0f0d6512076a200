package broker

import (
	"context"
	"time"

	"github.com/electron-stagewright/stagewright-go/core/internal/dispatch"
	"github.com/electron-stagewright/stagewright-go/core/internal/page"
	"github.com/electron-stagewright/stagewright-go/core/internal/session"
	"github.com/electron-stagewright/stagewright-go/core/internal/surface"
	sdk "github.com/electron-stagewright/stagewright-go/plugin-sdk"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/protocol"
)

// app is the session that a request is aimed at.
type app struct {
	*session.Session
	aim protocol.Aim
}

// reach finds a request's session, once its grant has been checked, and makes sure that it can serve.
func (b *Broker) reach(ctx context.Context, aim protocol.Aim, needed ...protocol.Capability) (app, error) {
	s, err := b.services.Sessions.Get(aim.SessionID)
	if err != nil {
		return app{}, err
	}
	dispatch.From(ctx).Use(s)
	if err := s.Err(); err != nil {
		return app{}, err
	}
	offered := capabilities(s)
	for _, capability := range needed {
		if !offered[capability] {
			return app{}, protocol.Unsupported(s.Transport(), capability)
		}
	}
	return app{s, aim}, nil
}

// using makes the handler of a request that needs a transport capability.
func using[P, R any](capability protocol.Capability, run func(context.Context, *Broker, app, P) (R, error)) handler {
	return typed(func(ctx context.Context, b *Broker, request protocol.Aimed[P]) (none R, err error) {
		if err := b.grantCapability(capability); err != nil {
			return none, err
		}
		a, err := b.reach(ctx, request.Aim, capability)
		if err != nil {
			return none, err
		}
		return run(ctx, b, a, request.Params)
	})
}

func capabilities(s *session.Session) map[protocol.Capability]bool {
	has := s.Capabilities()
	return map[protocol.Capability]bool{
		protocol.MainScripts: has.SupportsMainEval, protocol.RendererScripts: has.SupportsRendererEval,
		protocol.Network: has.CanIntercept, protocol.Storage: has.CanAccessStorage, protocol.Clock: has.CanControlClock,
		protocol.NativeUI: has.CanAccessNativeUI, protocol.Surfaces: has.SupportsSurfaceTargeting,
	}
}

func (a app) patience() time.Duration { return time.Duration(a.aim.PatienceMs) * time.Millisecond }

// onPage runs work on the surface aimed at, and again if its document is replaced meanwhile.
// Like a core tool's, it ends with the true cause when the app exits, crashes or falls silent.
func onPage[R any](ctx context.Context, a app, work func(context.Context, *page.Page) (R, error)) (result R, err error) {
	if id := a.aim.SurfaceID; id != "" {
		if _, err := a.ByID(id); err != nil {
			return result, err
		}
	}
	visit := session.Visit{Mode: session.Read, Window: a.aim.SurfaceID, Timeout: a.patience()}
	err = a.Do(ctx, visit, func(ctx context.Context, p *page.Page, _ time.Duration) (err error) {
		result, err = work(ctx, p)
		return err
	})
	return result, err
}

// onApp is onPage for work that needs no particular surface. It runs once.
func onApp[R any](ctx context.Context, a app, work func(context.Context) (R, error)) (result R, err error) {
	err = a.Main(ctx, a.patience(), func(ctx context.Context) (err error) {
		result, err = work(ctx)
		return err
	})
	return result, err
}

// throughout is onApp for work that waits for every renderer, unless it is in the main process.
func throughout[R any](ctx context.Context, a app, world protocol.World, work func(context.Context) (R, error)) (result R, err error) {
	if world == protocol.MainProcess {
		return onApp(ctx, a, work)
	}
	err = a.Throughout(ctx, a.patience(), func(ctx context.Context) (err error) {
		result, err = work(ctx)
		return err
	})
	return result, err
}

// describeSession needs no grant: it tells which session a call means, and nothing of its content.
func describeSession(ctx context.Context, b *Broker, aim protocol.Aim) (protocol.Session, error) {
	a, err := b.reach(ctx, aim)
	if err != nil {
		return protocol.Session{}, err
	}
	described := protocol.Session{ID: a.ID(), Transport: a.Transport(), PID: a.Link().PID, Capabilities: capabilities(a.Session)}
	if selected := a.Selected(); selected != nil {
		described.Selected = describeSurface(selected)
	}
	return described, nil
}

// CalledOn describes the session that a tool's arguments mean, to go with the call.
// It is nil if they mean none that is live, and the plugin learns why if it asks.
func (b *Broker) CalledOn(ctx context.Context, args codec.Raw) *protocol.Session {
	var in sdk.InSession
	if codec.Unmarshal(args, &in) != nil {
		return nil
	}
	described, err := describeSession(ctx, b, protocol.Aim{SessionID: in.SessionID})
	if err != nil {
		return nil
	}
	return &described
}

func appPath(ctx context.Context, b *Broker, aim protocol.Aim) (*string, error) {
	a, err := b.reach(ctx, aim)
	if err != nil {
		return nil, err
	}
	info, err := a.Info(ctx)
	return info.App.Path, err
}

func describeSurface(s *surface.Surface) protocol.Surface {
	described := protocol.Surface{ID: s.ID(), Kind: string(s.Kind()), ContentsID: s.Face().Placement().ContentsID}
	if parent := s.Parent(); parent != nil {
		described.Parent = parent.ID()
	}
	return described
}
