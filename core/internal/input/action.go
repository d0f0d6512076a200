package input

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/electron-stagewright/stagewright-go/core/internal/page"
	"github.com/electron-stagewright/stagewright-go/core/internal/surface"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

const (
	// retryEvery paces retries for obstacles that no page announces the end of.
	retryEvery = 20 * time.Millisecond
	// oneTryPatience is how long the app may take over input that is to be tried only once.
	oneTryPatience = 5 * time.Second
	// freeTries is how many scrolls, reveals and second attempts still count as one try.
	freeTries = 4
)

// Aim says what to act on, and how long to wait for it to be ready.
type Aim struct {
	Target  page.Target
	Timeout time.Duration
	// Force skips the checks that a person could reach the target.
	Force bool
}

// Point is a place in CSS pixels.
type Point = surface.Point

// approach holds the arguments of the script's aim functions. Each reads its own.
type approach struct {
	Order     order    `json:"order"`
	Block     string   `json:"block,omitzero"`
	Position  *Point   `json:"position,omitzero"`
	Force     bool     `json:"force,omitzero"`
	AnyState  bool     `json:"anyState,omitzero"`
	Centre    bool     `json:"centre,omitzero"`
	Steady    bool     `json:"steady,omitzero"`
	Frameless bool     `json:"frameless,omitzero"`
	Single    bool     `json:"single,omitzero"`
	Resume    bool     `json:"resume,omitzero"`
	Replace   bool     `json:"replace,omitzero"`
	Want      *bool    `json:"want,omitzero"`
	Values    []string `json:"values,omitzero"`
	Index     *int     `json:"index,omitzero"`
	Count     int      `json:"count,omitzero"`
	DX        float64  `json:"dx,omitzero"`
	DY        float64  `json:"dy,omitzero"`
	Absolute  bool     `json:"absolute,omitzero"`
	Mouse     *Point   `json:"mouse,omitzero"`
	Offer     bool     `json:"offer,omitzero"`
	// Text is what is being typed, if the field is to be read afterwards.
	Text *string `json:"text,omitzero"`
}

// readiness is the answer of the script's aim functions.
type readiness struct {
	Obstacle  *obstacle `json:"obstacle"`
	Name      string    `json:"name"` // of what the obstacle is in the way of
	Available []any     `json:"available"`

	At    *Point  `json:"at"`
	Width float64 `json:"width"` // of the viewport that At is in
	Cover string  `json:"cover"` // what a forced action lands on instead

	Pin       int       `json:"pin"` // the control that the target stands for
	What      string    `json:"what"`
	Kind      fieldKind `json:"kind"`
	Fresh     bool      `json:"fresh"` // the field did not have the focus
	Whole     bool      `json:"whole"` // the text is to replace all that the field holds
	Empty     bool      `json:"empty"`
	OpenEnded bool      `json:"openEnded"` // the browser cannot select all that the field holds
	Idle      bool      `json:"idle"`      // nothing has the focus
	Due       float64   `json:"due"`       // the end of the lease, on the page's clock
	Done      bool      `json:"done"`
	State     string    `json:"state"`
	Values    []string  `json:"values"` // of the options that were asked for
}

// action is one call's attempts at its target.
type action struct {
	page   *page.Page
	target page.Target
	fn     string
	args   approach
	// presses is what the guard is told to expect.
	presses int
	// mimeType replaces that of dropped files.
	mimeType string
	// pointer has the frames around the target guarded too; unguarded has nothing guarded.
	pointer, unguarded bool

	timeout  time.Duration
	deadline time.Time
	lease    time.Duration
	spent    int // free tries
	revealed []Point
	scrolled bool
	// begun says that the app has seen a part of the action, which must not be started over.
	begun bool
}

func newAction(p *page.Page, aim Aim, fn string) *action {
	return &action{
		page: p, target: aim.Target, fn: fn, args: approach{Force: aim.Force},
		timeout: aim.Timeout, deadline: time.Now().Add(aim.Timeout), lease: firstLease,
	}
}

// mayRetry reports whether there is time, or a free try, left.
func (a *action) mayRetry() bool {
	a.spent++
	return a.spent <= freeTries || time.Now().Before(a.deadline)
}

// try aims and has deliver act, again for as long as the guard refuses the input.
func (a *action) try(ctx context.Context, deliver func(*spot) (verdict, error)) error {
	for {
		s, err := a.aim(ctx)
		if err != nil {
			return err
		}
		v, err := deliver(s)
		if err != nil || v.Refused > 0 {
			s.giveUp(ctx)
		}
		if err == nil && (a.pointer || a.target.Given()) && s.overtaken(ctx, v) {
			return tool.ElementNotVisible.Errorf("The page navigated while the input was on its way, so it may not have arrived.").
				Next("Look at the page before you repeat the action.")
		}
		if err != nil || v.Refused == 0 {
			return err
		}
		if err := a.learn(v); err != nil {
			return err
		}
	}
}

// learn prepares the attempt after a refused one, or says why there is none.
func (a *action) learn(v verdict) error {
	if v.Fault == late {
		if !a.extendLease() {
			return tool.AppUnresponsive.Errorf("The page was too busy to take the input in time, so it was withdrawn.").With("process", "renderer")
		}
		return nil
	}
	a.args.Steady = a.pointer
	if a.mayRetry() {
		return nil
	}
	failure := tool.ElementNotVisible.Errorf("The %s kept moving, or losing the focus, just as the input arrived, so the input was withdrawn.", a.subject())
	if v.On != "" {
		return failure.With("covered_by", v.On)
	}
	return failure
}

// aim waits until a person could act on the target, and leaves it guarded.
func (a *action) aim(ctx context.Context) (*spot, error) {
	centred := false
	for {
		s, err := a.look(ctx)
		if err == nil && s.Obstacle == nil {
			err = s.place(ctx, a)
		}
		switch {
		case a.begun && errors.Is(err, surface.ErrClosed):
			return nil, tool.SurfaceClosed.Errorf("The window closed when only a part of the input had been sent.")
		case a.begun && errors.Is(err, surface.ErrDocumentGone):
			if !a.mayRetry() {
				return nil, tool.ElementNotVisible.Errorf("The page kept navigating when only a part of the input had been sent.")
			}
			err = pause(ctx, retryEvery)
		case err != nil:
		case s.Obstacle == nil:
			return s, nil
		case s.Obstacle.Reason == "scrolled" && a.mayRetry():
			a.scrolled = true
		case a.mayReveal(s.found, s.Obstacle):
			err = a.reveal(ctx, s)
		case s.Obstacle.framed && !centred:
			centred, a.args.Centre = true, true
		case time.Now().Before(a.deadline):
			err = pause(ctx, retryEvery)
		default:
			err = s.refusal(a.subject())
		}
		if err != nil {
			return nil, err
		}
	}
}

// look waits in the page until the target is ready, or something can be done about its obstacle.
func (a *action) look(ctx context.Context) (*spot, error) {
	s := &spot{page: a.page, order: a.newOrder(ctx, a.presses), typing: a.args.Text != nil}
	args := a.args
	a.args.Centre = false
	args.Order = s.order
	args.Frameless = a.pointer && !a.unguarded && a.page.Surface().Placement().Frameless
	var err error
	query := page.Query{Target: a.target, Act: true, Fn: a.fn, Args: args}
	query.Ahead = func(document page.Found) {
		if len(s.posts) > 0 && s.posts[0] == document {
			return
		}
		awaitAbandoned(ctx, a.page, document)
		s.posts, s.reports = []page.Found{document}, a.page.Listen(document, s.order.ID)
	}
	s.found, s.readiness, err = page.Await(ctx, a.page, query, time.Until(a.deadline), func(f page.Found, r readiness) bool {
		return !f.Missing && (r.Obstacle == nil || r.Obstacle.Reason == "scrolled" || a.mayReveal(f, r.Obstacle))
	})
	if err != nil || s.found.Missing || s.Obstacle != nil {
		s.standDown()
	}
	if err == nil && s.found.Missing {
		err = a.page.Miss(ctx, a.target)
	}
	s.posts, s.expires = []page.Found{s.found}, s.order.expiry()
	if s.deadline = a.deadline; a.timeout == 0 {
		s.deadline = time.Now().Add(oneTryPatience)
	}
	return s, err
}

// mayReveal reports whether hovering might make the target appear. Of several hidden matches none
// is revealed: that would pick one by chance.
func (a *action) mayReveal(f page.Found, o *obstacle) bool {
	return o.Reveal != nil && len(a.revealed) < freeTries && !slices.Contains(a.revealed, *o.Reveal) &&
		(f.Matches <= 1 || o.Reason != "hidden")
}

func (a *action) reveal(ctx context.Context, blocked *spot) error {
	a.revealed = append(a.revealed, *blocked.Obstacle.Reveal)
	s := &spot{page: a.page, found: blocked.found, readiness: readiness{At: blocked.Obstacle.Reveal, Width: blocked.Width}}
	if err := s.place(ctx, &action{page: a.page}); err != nil || s.Obstacle != nil {
		return err
	}
	s.leaveMouse(false)
	defer s.wake(ctx)()
	return surface.Explain(s.contents().CDP().Call(ctx, dispatchMouse, s.mouse("mouseMoved"), nil))
}

func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// subject names what is aimed at, after "the".
func (a *action) subject() string {
	if a.target.Given() {
		return a.target.Label()
	}
	return "position"
}
