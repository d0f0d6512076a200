package page

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/electron-stagewright/stagewright-go/core/internal/surface"
)

// tickEvery bounds the delay for a change that tells nobody, such as a property set by a script.
const tickEvery = 20 * time.Millisecond

// chainRetry is how soon a wait on a chain notices that a frame on its way has appeared, or is shown.
const chainRetry = 200 * time.Millisecond

// Await runs a query until done accepts its outcome or the timeout has passed; with a timeout of 0 it
// runs once. The page runs the query again on every change and answers when the outcome differs.
// The wait goes on across navigation, after which a ref is Missing. When time runs out, the last
// outcome is returned with TimedOut set.
func Await[R any](ctx context.Context, p *Page, q Query, timeout time.Duration, done func(Found, R) bool) (Found, R, error) {
	var (
		zero     R
		deadline = time.Now().Add(timeout)
		mark     int64
		missing  bool
	)
	for first := true; ; first = false {
		d, r, err := p.route(ctx, q)
		if err == nil && q.Ahead != nil {
			q.Ahead(Found{Surface: d.surface, document: d})
		}
		inside := err == nil && d.surface != p.surface
		r.Veiled = inside && q.bySight && !p.shows(ctx, d.surface)
		var answer outcome
		last := !time.Now().Before(deadline)
		if err == nil && (first || last) {
			answer, err = d.look(ctx, r)
		} else if err == nil && r.mayRunAway() {
			// Only a call of ours can be stopped, so the page must not run this one by itself.
			if err = d.pause(ctx); err == nil {
				answer, err = d.look(ctx, r)
			}
		} else if err == nil {
			r.Seen = mark
			until := deadline
			if soon := time.Now().Add(chainRetry); (isChain(r.Aim.Selector) || inside && q.bySight) && soon.Before(until) {
				until = soon
			}
			answer, mark, err = d.watch(ctx, r, until)
		}
		byRef := q.Target.ref() != 0 && q.Target.pinned == nil
		switch {
		case errors.Is(err, errLostRef) && first:
			return Found{}, zero, p.lostRef(ctx, q.Target)
		case errors.Is(err, errLostRef), byRef && errors.Is(err, surface.ErrDocumentGone):
			return outlive(Found{Surface: p.surface, Missing: true, target: q.Target}, done)
		case errors.Is(err, surface.ErrDocumentGone) && d != nil && !p.surface.Closed() && q.Target.pinned == nil && (!q.Act || missing):
			if err := d.pause(ctx); err != nil {
				return Found{}, zero, err
			}
			mark = 0
			continue
		case err != nil:
			return Found{}, zero, err
		}
		if !first && answer.Refusal != nil && answer.Refusal.Code == "REF_NOT_FOUND" && !q.Act {
			answer = outcome{Missing: true} // A snapshot taken meanwhile has dropped the ref.
		}
		found, result, err := settle[R](ctx, p, d, q.Target, answer)
		early := q.byAbsence && found.loading && time.Now().Before(deadline)
		if err != nil || done(found, result) && !early {
			return found, result, err
		}
		// No action waits for a ref to come back: its successor would be here already.
		if missing = found.Missing; !early && !time.Now().Before(deadline) || missing && q.Act && (byRef || q.Target.pinned != nil) {
			found.TimedOut = true
			return found, result, nil
		}
	}
}

// outlive ends a wait on a ref whose document went away. Nothing can change any more.
func outlive[R any](found Found, done func(Found, R) bool) (Found, R, error) {
	var zero R
	found.TimedOut = !done(found, zero)
	return found, zero, nil
}

// pause keeps a retry from spinning: the error of a dying document can come before the news of it.
func (d *document) pause(ctx context.Context) error {
	select {
	case <-d.world.Gone:
	case <-time.After(tickEvery):
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	return nil
}

// watch waits until a request's outcome is not the one marked r.Seen, or until the deadline.
func (d *document) watch(ctx context.Context, r request, deadline time.Time) (outcome, int64, error) {
	if ctx.Err() != nil {
		return outcome{}, 0, context.Cause(ctx)
	}
	r.Watch, r.MS = d.memory.watches.Add(1), milliseconds(time.Until(deadline))
	pending, err := d.start(r)
	if err != nil {
		return outcome{}, 0, err
	}
	d.tickUntil(ctx, r.Watch, pending.Done(), deadline)
	reply, err := collect[string](ctx, d, pending)
	if err != nil {
		return outcome{}, 0, err
	}
	line, text, _ := strings.Cut(reply.Result.Value, "\n")
	mark, _ := strconv.ParseInt(line, 10, 64)
	answer, err := d.parse(text)
	if err == nil && (answer.asksForProbe() || answer.NeedsInternals) {
		r.Watch = 0
		answer, err = d.look(ctx, r)
	}
	return answer, mark, err
}

type tick struct {
	Watch int64 `json:"watch"`
	Last  bool  `json:"last,omitzero"`
	Drop  bool  `json:"drop,omitzero"`
}

// tickUntil ticks a watch until it is answered, and ends it at the deadline. One tick is under way
// at a time, so that none pile up in a renderer that is stuck.
func (d *document) tickUntil(ctx context.Context, watch int64, answered <-chan struct{}, deadline time.Time) {
	end, ticker := time.NewTimer(time.Until(deadline)), time.NewTicker(tickEvery)
	defer end.Stop()
	defer ticker.Stop()
	var underWay <-chan struct{}
	for {
		select {
		case <-answered:
			return
		case <-d.world.Gone:
			return
		case <-ctx.Done():
			d.tell(request{Fn: "tick", Args: tick{Watch: watch, Drop: true}})
			return
		case <-end.C:
			d.tell(request{Fn: "tick", Args: tick{Watch: watch, Last: true}})
			return
		case <-underWay:
			underWay = nil
		case <-ticker.C:
			if underWay == nil {
				if pending, err := d.start(request{Fn: "tick", Args: tick{Watch: watch}}); err == nil {
					underWay = pending.Done()
				}
			}
		}
	}
}
