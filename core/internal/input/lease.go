package input

import (
	"context"
	"errors"
	"maps"
	"sync/atomic"
	"time"

	"github.com/electron-stagewright/stagewright-go/core/internal/devtools"
	"github.com/electron-stagewright/stagewright-go/core/internal/page"
	"github.com/electron-stagewright/stagewright-go/core/internal/surface"
)

// Nothing can overtake an input event on its way to a page, so the page cannot be told in time that
// the caller has given up. Instead each attempt has a lease. The guard swallows what comes after
// it, and only a call that still waits sends that again.
const (
	// firstLease is how long the first event of an action may take from the check to the page.
	firstLease = 50 * time.Millisecond
	// longLease is the least for the events that follow it, and for a second attempt. Keys and drags
	// start with it, since repeating them shows: the main process sees each key before the page does.
	longLease = 250 * time.Millisecond
	// lastLease is the one that an app gets even when the call's time is up.
	lastLease = 2 * longLease
	// longestGuard matches the time after which the page script ends a guard by itself.
	longestGuard = 2 * time.Minute
)

// order is the page script's Order. Its times are in milliseconds.
type order struct {
	ID       int64  `json:"id"`
	Reporter string `json:"reporter"`
	Sent     int64  `json:"sent"`
	Lease    int64  `json:"lease"`
	Span     int64  `json:"span"`
	Presses  int    `json:"presses,omitzero"`
	Held     bool   `json:"held,omitzero"`
	MimeType string `json:"mimeType,omitzero"`
}

var lastOrder atomic.Int64

func (a *action) newOrder(ctx context.Context, presses int) order {
	span := max(a.lease, longLease)
	if end, bounded := ctx.Deadline(); bounded {
		span = min(span, time.Until(end))
	}
	return order{
		ID: lastOrder.Add(1), Reporter: a.page.Reporter(), Sent: time.Now().UnixMilli(), Presses: presses, MimeType: a.mimeType,
		Lease: min(a.lease, span).Milliseconds(), Span: span.Milliseconds(),
	}
}

// expiry is when a guard that has just been posted lets nothing pass any more.
func (o order) expiry() time.Time { return time.Now().Add(time.Duration(o.Span) * time.Millisecond) }

// extendLease follows an attempt that came late, and reports whether there is to be another.
func (a *action) extendLease() bool {
	spent, left := a.lease, time.Until(a.deadline)
	a.lease = min(max(2*spent, longLease), max(left, lastLease))
	return spent < lastLease || left > 0
}

// giveUp ends an attempt that failed. If the call's time ran out, it holds the reply back until none of the input can land.
func (s *spot) giveUp(ctx context.Context) {
	if !s.abandoned {
		s.standDown()
	}
	cause := context.Cause(ctx)
	if cause != nil && !errors.Is(cause, context.Canceled) && !errors.Is(cause, surface.ErrInterrupted) {
		time.Sleep(time.Until(s.expires))
	}
}

// abandon keeps the guards up until the events of a call that gave up have come and been swallowed.
func (s *spot) abandon(last *devtools.Pending) {
	s.abandoned = true
	posts, id := s.posts, guardID{s.order.ID}
	hands := s.page.Hands()
	abandoned := map[*surface.Surface]*devtools.Pending{}
	maps.Copy(abandoned, hands.Abandoned)
	maps.DeleteFunc(abandoned, func(in *surface.Surface, _ *devtools.Pending) bool { return in.Closed() })
	abandoned[s.contents()], hands.Abandoned = last, abandoned
	s.page.SetHands(hands)
	go func() {
		ctx, cancel := context.WithTimeout(context.Background(), longestGuard)
		defer cancel()
		_ = last.Wait(ctx, nil) // However it ends, the guards are no longer needed.
		for _, post := range posts {
			post.Tell("standDown", id)
		}
	}()
}

// awaitAbandoned holds an action back while such events are under way. A page that wakes up may run
// the action's script before them, and the new guard would take the place of the one that swallows them.
func awaitAbandoned(ctx context.Context, p *page.Page, document page.Found) {
	last := p.Hands().Abandoned[document.Surface.Contents()]
	if last == nil || last.Answered() {
		return
	}
	// The session ends the call if the page stays busy. Once it answers, the events are next.
	_ = document.Call(ctx, "standDown", guardID{}, nil)
	ctx, cancel := context.WithTimeout(ctx, handlingTime)
	defer cancel()
	_ = last.Wait(ctx, nil)
}
