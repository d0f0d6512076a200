package nativeui

import (
	"context"
	"math"
	"strings"
	"sync"

	sdk "github.com/electron-stagewright/stagewright-go/plugin-sdk"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/capturing"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/protocol"
)

// The host numbers every notification of an app, so a capture is no more than a range of those numbers.
type capture struct {
	session       sdk.Session
	titleContains string
	// from is the first that it returns, and armed the first that came after its start.
	from, armed int
}

type notifications struct {
	captures capturing.Sessions[capture]
	// discarded maps a session's id to how many notifications its last capture had seen.
	discarded sync.Map
}

func (n *notifications) forget(_ context.Context, end sdk.SessionEnd) {
	n.captures.Forget(end.SessionID)
	n.discarded.Delete(end.SessionID)
}

type startArgs struct {
	sdk.InSession
	TitleContains string `json:"titleContains" doc:"Case-sensitive."`
}

type started struct {
	Capturing bool `json:"capturing"`
}

func (n *notifications) start(ctx context.Context, s sdk.Session, a startArgs) (started, error) {
	return started{true}, n.captures.Start(s.ID, func() (capture, error) {
		shown, err := s.Notifications(ctx, math.MaxInt32)
		c := capture{s, a.TitleContains, shown.Total, shown.Total}
		if shown.Instrumented {
			discarded, _ := n.discarded.LoadOrStore(s.ID, 0)
			c.from, _ = discarded.(int)
		}
		return c, err
	})
}

type notification struct {
	protocol.Notification
	BeforeArm bool `json:"beforeArm,omitzero"`
}

type recorded struct {
	Count         int            `json:"count"`
	Notifications []notification `json:"notifications"`
	// Overflowed counts the oldest ones that are no longer kept.
	Overflowed int `json:"overflowed"`

	sessionID string
	total     int
}

func (n *notifications) read(ctx context.Context, a sdk.InSession) (recorded, error) {
	c, id, err := n.captures.Of(ctx, a, sdk.NativeUI)
	if err != nil {
		return recorded{}, err
	}
	shown, err := c.session.Notifications(ctx, c.from)
	first := shown.Total - len(shown.Notifications)
	result := recorded{Overflowed: first - c.from, sessionID: id, total: shown.Total}
	for i, each := range shown.Notifications {
		if strings.Contains(each.Title, c.titleContains) {
			result.Notifications = append(result.Notifications, notification{each, first+i < c.armed})
		}
	}
	result.Count = len(result.Notifications)
	return result, err
}

func (n *notifications) stop(ctx context.Context, a sdk.InSession) (recorded, error) {
	result, err := n.read(ctx, a)
	if err == nil {
		n.captures.Forget(result.sessionID)
		n.discarded.Store(result.sessionID, result.total)
	}
	return result, err
}
