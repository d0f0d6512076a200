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
	// pingTime is how long the main process gets to show that it is not the one that is stuck.
	pingTime = 300 * time.Millisecond
)

var errStalled = errors.New("the input was not acknowledged in time")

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
}

func events[E any](list ...E) []any {
	all := make([]any, len(list))
	for i, event := range list {
		all[i] = event
	}
	return all
}

// ask asks for the verdict of a guard that is about to be posted, and with text for what came of
// typing it. The question must be heard before the input, which would overtake it on the way:
// it would then wait for a frame to be drawn or, after a click that navigates, for the next page.
func (s *spot) ask(document page.Found, text *string) {
	if text != nil {
		s.answer = document.Start("typed", typedQuestion{ID: s.order.ID, Text: *text})
	} else {
		s.answer, s.handled = document.Start("verdict", guardID{s.order.ID}), new(document.Start("handled", nil))
	}
}

// post has fn post a guard for further input at the spot.
func (s *spot) post(ctx context.Context, o order, fn string, args map[string]any) error {
	err := s.startPost(o, fn, args).Wait(ctx, new(any))
	if s.expires = o.expiry(); err != nil {
		s.standDown()
	}
	return err
}

// startPost is post without the wait.
func (s *spot) startPost(o order, fn string, args map[string]any) page.Started {
	s.order, s.posts, args["order"] = o, s.posts[:1], o
	s.ask(s.found, nil)
	return s.found.Start(fn, args)
}

// send delivers the events and returns what the guards saw, in one round trip.
func (s *spot) send(ctx context.Context, d delivery) (verdict, error) {
	if ctx.Err() != nil {
		s.standDown()
		return verdict{}, context.Cause(ctx)
	}
	patience := max(time.Until(s.deadline)-pingTime, time.Until(s.expires)+handlingTime)
	bounded, cancel := context.WithTimeoutCause(ctx, patience, errStalled)
	defer cancel()
	answers := []page.Started{s.answer}
	for _, outer := range s.posts[1:] {
		answers = append(answers, outer.Start("verdict", guardID{s.order.ID}))
	}
	cdp := s.contents().CDP()
	acks := make([]*devtools.Pending, len(d.events))
	for i, event := range d.events {
		acks[i] = cdp.Start(d.method, event)
	}
	for i, ack := range acks {
		if i == len(acks)-1 && s.completeBefore(bounded, ack) {
			break
		}
		if err := ack.Wait(bounded, nil); err != nil {
			if !errors.Is(err, surface.ErrInterrupted) { // That counts as delivered.
				s.found.Tell("withdraw", guardID{s.order.ID})
			}
			s.abandon(acks[len(acks)-1])
			if errors.Is(err, errStalled) || tool.AppUnresponsive.Matches(err) {
				return s.stalled(ctx, answers[0])
			}
			return cutShort(err)
		}
	}
	taken := !s.found.Gone()
	if d.linger > 0 {
		select {
		case <-answers[0].Done():
		case <-time.After(d.linger):
		case <-ctx.Done():
		}
	}
	v, err := s.collect(ctx, answers)
	v.taken = taken
	if err == nil && v.cut == nil {
		s.awaitReports(ctx)
	}
	return v, err
}

// completeBefore reports whether the input has done all its work while its acknowledgement is still out.
// The browser sends that only when it has laid out what the app changed, which is slow on a large page.
func (s *spot) completeBefore(ctx context.Context, ack *devtools.Pending) (complete bool) {
	if s.handled == nil {
		return false
	}
	select {
	case <-s.handled.Done():
	case <-ack.Done():
		return false
	case <-s.contents().CDP().Conn().Done():
		return false
	case <-ctx.Done():
		return false
	}
	return s.handled.Wait(ctx, &complete) == nil && complete
}

// awaitReports lets an error that a listener threw arrive. The input's acknowledgement takes another
// way through the browser, and can come first.
func (s *spot) awaitReports(ctx context.Context) {
	if s.handled == nil || isClosed(s.handled.Done()) {
		return
	}
	s.found.Tell("standDown", guardID{s.order.ID})
	ctx, cancel := context.WithTimeout(ctx, reportTime)
	defer cancel()
	_ = s.handled.Wait(ctx, new(any)) // The input has been delivered, whatever comes of this.
}

// stalled says which process sits on the input, and whether the app got it first.
func (s *spot) stalled(ctx context.Context, answer page.Started) (verdict, error) {
	ping, cancel := context.WithTimeout(ctx, pingTime)
	defer cancel()
	process := "renderer"
	if s.found.Surface.Tree().Browser().Call(ping, "Browser.getVersion", nil, nil) != nil {
		process = "main"
	}
	failure := tool.AppUnresponsive.Errorf("The app's %s process is busy and has not acknowledged the input. What it has not yet seen of it is withdrawn.", process).With("process", process)
	if cause := context.Cause(ctx); tool.AppUnresponsive.Matches(cause) { // The session noticed first.
		failure, _ = errors.AsType[*tool.Error](cause)
	} else if cause != nil {
		return cutShort(cause)
	}
	var v verdict
	select {
	case <-answer.Done():
		if answer.Wait(ctx, &v) == nil && v.Passed > 0 {
			process := failure.Details["process"]
			failure = tool.AppUnresponsive.Errorf("The input arrived, and the app's %s process has been busy since.", process).
				With("process", process).With("delivered", true).Next("Do not repeat the action. Wait for its result, or restart the app.")
		}
	default:
	}
	return verdict{}, failure
}

// collect joins the guards' accounts. A refusal in an outer frame is one for the whole.
func (s *spot) collect(ctx context.Context, answers []page.Started) (verdict, error) {
	for i, answer := range answers {
		if !isClosed(answer.Done()) {
			s.posts[i].Tell("standDown", guardID{s.order.ID})
		}
	}
	var own verdict
	if err := answers[0].Wait(ctx, &own); err != nil {
		if own, err = cutShort(err); err != nil {
			return own, err
		}
	}
	for _, answer := range answers[1:] {
		var outer verdict
		if own.Passed == 0 && answer.Wait(ctx, &outer) == nil && outer.Refused > 0 {
			return outer, nil
		}
	}
	return own, nil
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
	ctx, cancel := context.WithTimeout(ctx, pingTime)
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
