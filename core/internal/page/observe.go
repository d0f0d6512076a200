package page

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/electron-stagewright/stagewright-go/core/internal/surface"
)

const (
	// A page has settled when nothing has changed for quietFor. One that never does is read at settleLimit.
	quietFor, settleLimit = 100 * time.Millisecond, time.Second
)

// Observe reads the page before an action. After the action, finish waits for the page to settle,
// moves the baseline, and gives what changed as text: a diff, or the whole of a new document.
func (p *Page) Observe(ctx context.Context) (finish func(context.Context) (string, error), err error) {
	before, err := p.walk(ctx, Target{}, walkOptions{})
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context) (string, error) {
		now, err := p.settled(ctx)
		if err != nil {
			return "", err
		}
		p.rebase(Target{}, now)
		if now.document != before.document {
			text, _, _ := now.text(SnapshotOptions{}, Room, nil)
			return text, nil
		}
		text, _ := diffText(slices.DeleteFunc(compare(before, now, true), change.onlyMoved), Room)
		return text, nil
	}, nil
}

// settled walks the page once it and all that it embeds have been quiet.
func (p *Page) settled(ctx context.Context) (*view, error) {
	deadline := time.Now().Add(settleLimit)
	for {
		wait := min(quietFor-p.quietTime(ctx, p.surface, deadline), time.Until(deadline))
		if wait <= 0 {
			return p.walk(ctx, Target{}, walkOptions{})
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
}

// quietTime is how long a surface and its children have gone without a change, since first asked.
func (p *Page) quietTime(ctx context.Context, s *surface.Surface, deadline time.Time) time.Duration {
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	quiet := quietFor
	var ms float64
	if err := p.Call(ctx, s, "quietTime", deadline.UnixNano()%1e15, &ms); err == nil {
		quiet = time.Duration(ms * float64(time.Millisecond))
	} else if errors.Is(err, surface.ErrDocumentGone) && !s.Closed() {
		return 0
	}
	for _, child := range slices.Concat(s.Children(), s.Peers()) {
		if child.HasWorld() && !child.Blank() {
			quiet = min(quiet, p.quietTime(ctx, child, deadline))
		}
	}
	return quiet
}
