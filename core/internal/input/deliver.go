package input

import (
	"context"
	"errors"
	"time"

	"github.com/electron-stagewright/stagewright-go/core/internal/devtools"
	"github.com/electron-stagewright/stagewright-go/core/internal/page"
	"github.com/electron-stagewright/stagewright-go/core/internal/surface"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

const (
	// handlingTime is the least that the app gets to handle input, however short the timeout.
	handlingTime = 500 * time.Millisecond
	// reportTime bounds the wait for a page's reports, which a navigation would draw out.
	reportTime = 200 * time.Millisecond
	// ackPatience is for input that gets lost in an app that still answers. The session notices a silent app sooner.
	ackPatience = 2 * time.Second
	// nextPageTime is how long a navigation takes to bring its document, once the old one has gone.
	nextPageTime = 300 * time.Millisecond
)

var errUnacknowledged = errors.New("the input was not acknowledged in time")

// The kinds of a guard's reports.
const (
	verdictReport = "verdict"
	handledReport = "handled"
	welcomeReport = "welcome"
)

// The faults of a verdict.
const (
	late    = "late"
	astray  = "astray"
	slipped = "slipped"
)

// verdict is the page script's Verdict: what the guard saw.
type verdict struct {
	Passed    int      `json:"passed"`
	Refused   int      `json:"refused"`
	Fault     string   `json:"fault"`
	On        string   `json:"on"`
	Mishap    string   `json:"mishap"`
	Prevented bool     `json:"prevented"`
	Password  bool     `json:"password"`
	Content   *content `json:"content"`

	// cut says why there is no account: the input was sent, and then the document went away or the app stopped.
	cut error
	// taken says that the input was acknowledged while its document was still there.
	taken bool
}

// withdrawn is the verdict on a change that the script declined to make.
func withdrawn(fault string) verdict { return verdict{Refused: 1, Fault: fault} }

// guardID is the argument of the script's functions that concern one guard.
type guardID struct {
	ID int64 `json:"id"`
}

// delivery is input events of one kind.
type delivery struct {
	method string
	events []any
	// linger is how long after their acknowledgement the events may still reach the page.
	linger time.Duration
	// doneAt is a report after which the last acknowledgement tells nothing. The browser sends that
	// only when it has laid out what the app changed, which is slow on a large page.
	doneAt string
}

func events[E any](list ...E) []any {
	all := make([]any, len(list))
	for i, event := range list {
		all[i] = event
	}
	return all
}

// post has fn post a guard for further input at the spot.
func (s *spot) post(ctx context.Context, o order, fn string) error {
	s.order, s.posts, s.reports = o, s.posts[:1], s.page.Listen(s.found, o.ID)
	err := s.found.Call(ctx, fn, approach{Order: o}, nil)
	if s.expires = o.expiry(); err != nil {
		s.standDown()
	}
	return err
}

// send delivers the events and returns what the guards saw, in one round trip.
func (s *spot) send(ctx context.Context, d delivery) (verdict, error) {
	if ctx.Err() != nil {
		s.standDown()
		return verdict{}, context.Cause(ctx)
	}
	bounded, cancel := context.WithTimeoutCause(ctx, max(time.Until(s.deadline), time.Until(s.expires))+ackPatience, errUnacknowledged)
	defer cancel()
	cdp := s.contents().CDP()
	acks := make([]*devtools.Pending, len(d.events))
	for i, event := range d.events {
		acks[i] = cdp.Start(d.method, event)
	}
	for i, ack := range acks {
		if i == len(acks)-1 && s.reportsBefore(bounded, d.doneAt, ack.Done()) {
			break
		}
		if err := ack.Wait(bounded, nil); err != nil {
			if !errors.Is(err, surface.ErrInterrupted) { // That counts as delivered.
				s.found.Tell("withdraw", guardID{s.order.ID})
			}
			s.abandon(acks[len(acks)-1])
			if errors.Is(err, errUnacknowledged) || tool.AppUnresponsive.Matches(err) {
				return verdict{}, s.stalled(ctx, err)
			}
			return cutShort(err)
		}
	}
	taken := !s.found.Gone()
	if d.linger > 0 {
		lingering, cancel := context.WithTimeout(ctx, d.linger)
		_ = s.reports.Wait(lingering, verdictReport, new(verdict)) // collect says what came of it.
		cancel()
	}
	v, err := s.collect(ctx)
	v.taken = taken
	return v, err
}

// reportsBefore waits for a report of a kind, or else for an acknowledgement, and says whether the report came.
func (s *spot) reportsBefore(ctx context.Context, kind string, ack <-chan struct{}) bool {
	select {
	case <-s.reports.Came(kind):
		return true
	case <-ack:
	case <-s.contents().CDP().Conn().Done():
	case <-ctx.Done():
	}
	return false
}

// stalled adds to the session's finding whether the app got the input first.
func (s *spot) stalled(ctx context.Context, cause error) error {
	failure, found := errors.AsType[*tool.Error](cause)
	if !found {
		failure = tool.AppUnresponsive.Errorf("The page has not acknowledged the input. What it has not yet seen of it is withdrawn.").With("process", "renderer")
	}
	var v verdict
	if !s.reports.Has(verdictReport) || s.reports.Wait(ctx, verdictReport, &v) != nil || v.Passed == 0 {
		return failure
	}
	process := failure.Details["process"]
	return tool.AppUnresponsive.Errorf("The input arrived, and the app's %s process has been busy since.", process).
		With("process", process).With("delivered", true).Next("Do not repeat the action. Wait for its result, or restart the app.")
}

// collect ends the guards and joins their accounts. A refusal in an outer frame is one for the whole.
func (s *spot) collect(ctx context.Context) (own verdict, err error) {
	id := guardID{s.order.ID}
	switch {
	case s.typing && !s.reports.Has(verdictReport):
		s.found.Tell("standDown", id)
	case !s.typing && !s.reports.Has(handledReport):
		// The answer follows any error that a listener threw. The acknowledgement takes another way
		// through the browser, and can come first.
		answering, cancel := context.WithTimeout(ctx, reportTime)
		_ = s.found.Call(answering, "standDown", id, nil) // The input has been delivered, whatever comes of this.
		cancel()
	}
	if err = s.reports.Wait(ctx, verdictReport, &own); err != nil {
		s.found.Tell("standDown", id)
		own, err = cutShort(err)
	}
	for _, post := range s.posts[1:] {
		var outer verdict
		if err != nil || own.Passed > 0 {
			post.Tell("standDown", id)
		} else if post.Call(ctx, "standDown", id, &outer) == nil && outer.Refused > 0 {
			own = outer
		}
	}
	return own, err
}

// cutShort judges an error that came after input was sent. If the app navigated, closed the window,
// opened a blocking dialog or quit, the input is the likely cause, and has done its work.
func cutShort(err error) (verdict, error) {
	err = surface.Explain(err)
	if errors.Is(err, surface.ErrDocumentGone) || errors.Is(err, surface.ErrInterrupted) ||
		errors.Is(err, surface.ErrCrashed) || tool.CDPDisconnected.Matches(err) {
		return verdict{cut: err}, nil
	}
	return verdict{}, err
}

// overtaken reports whether a navigation got to the page before the input. A guard answers within
// a task of the input, so a navigation that the input itself starts comes too late to silence it.
// A window can close, and a frame be removed, sooner than that.
func (s *spot) overtaken(ctx context.Context, v verdict) bool {
	if v.taken || !errors.Is(v.cut, surface.ErrDocumentGone) || errors.Is(v.cut, surface.ErrInterrupted) || s.found.Surface.Kind() == surface.Frame {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, nextPageTime)
	defer cancel()
	_, err := s.found.Surface.World(ctx)
	return err == nil && s.found.Gone()
}

// commit has the script make a change itself. The function answers null when its guard has run out.
func commit[R any](ctx context.Context, a *action, s *spot, fn string, args any) (*R, verdict, error) {
	if ctx.Err() != nil {
		return nil, verdict{}, context.Cause(ctx)
	}
	found, result, err := page.Await(ctx, a.page, page.Query{Target: s.found.Pin(), Fn: fn, Args: args}, 0, func(page.Found, *R) bool { return true })
	switch {
	case err != nil:
		v, err := cutShort(err)
		return nil, v, err
	case found.Missing:
		return nil, withdrawn(astray), nil
	case result == nil:
		return nil, withdrawn(late), nil
	}
	return result, verdict{Passed: 1}, nil
}

func (s *spot) standDown() {
	for _, post := range s.posts {
		post.Tell("standDown", guardID{s.order.ID})
	}
}
