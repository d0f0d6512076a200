package session

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/electron-stagewright/stagewright-go/core/internal/surface"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// maxHeld is how many dialogs wait for an answer at once. Any more are cancelled.
const maxHeld = 20

// Dialog describes a dialog to the caller.
type Dialog struct {
	// Type is open, save, message, print or error for a native dialog, and alert, confirm, prompt or beforeunload for a page's.
	Type     string   `json:"type"`
	Message  string   `json:"message,omitzero"`
	Detail   string   `json:"detail,omitzero"`
	Buttons  []string `json:"buttons,omitempty"`
	Checkbox string   `json:"checkbox,omitzero"`

	DefaultPath string   `json:"defaultPath,omitzero"`
	Extensions  []string `json:"extensions,omitempty"`
	Multiple    bool     `json:"multiple,omitzero"`
	Folders     bool     `json:"folders,omitzero"`
	Download    bool     `json:"download,omitzero"`

	// Held says that the dialog waits for electron_dialog_answer.
	Held bool `json:"held,omitzero"`
	// Answer is how a dialog that is not held was answered.
	Answer string `json:"answer,omitzero"`
}

// dialogEvent is a dialog as the agent tells of it.
type dialogEvent struct {
	Dialog
	ID int `json:"id"`
	// Parent is the BaseWindow that the dialog is modal to, and Contents the page that opened an alert.
	Parent   int  `json:"parent"`
	Contents int  `json:"contents"`
	Files    bool `json:"files"`
	Create   bool `json:"create"`
}

func (e dialogEvent) describe() *Dialog {
	d := e.Dialog
	d.Message, d.Detail = shorten(d.Message, maxEffectText), shorten(d.Detail, maxEffectText)
	if slices.Contains(d.Extensions, "*") {
		d.Extensions = nil
	}
	return &d
}

// heldDialog is a dialog that waits for its answer.
type heldDialog struct {
	event dialogEvent
	// blocking says that the main process, and so every page, stands still meanwhile.
	blocking bool
	// page is set for the picker of a file input.
	page *surface.Surface
	// deliver hands the answer to the app.
	deliver func(context.Context, Answer) error
}

func (h *heldDialog) refusal() error {
	d := h.event.describe()
	return tool.DialogOpen.Errorf("A dialog (%s) waits for its answer. %s", d.Type, d.Message).With("dialog", d).Next("electron_dialog_answer")
}

func (r *run) blocker() *heldDialog {
	if at := slices.IndexFunc(r.held, func(h *heldDialog) bool { return h.blocking }); at >= 0 {
		return r.held[at]
	}
	return nil
}

// modalOver refuses input to a surface whose window a held dialog covers.
func (r *run) modalOver(at *surface.Surface) error {
	for _, h := range r.held {
		if (h.page != nil && h.page.Root() == at.Root()) || (h.event.Parent != 0 && h.event.Parent == at.Placement().WindowID) {
			return h.refusal()
		}
	}
	return nil
}

// forgetClosed drops what was kept about pages that have closed or moved on.
func (r *run) forgetClosed(navigated *surface.Surface) {
	r.held = slices.DeleteFunc(r.held, func(h *heldDialog) bool {
		return h.page != nil && (h.page.Closed() || (h.page == navigated && !h.page.HasWorld()))
	})
	maps.DeleteFunc(r.shown, func(at *surface.Surface, _ *Dialog) bool { return at.Closed() })
	maps.DeleteFunc(r.leaving, func(at *surface.Surface, _ bool) bool { return at.Closed() })
	maps.DeleteFunc(r.loading, func(at *surface.Surface, _ navigation) bool { return at.Closed() })
	maps.DeleteFunc(r.pings, func(at *surface.Surface, _ ping) bool { return at != nil && at.Closed() })
}

func (s *Session) hold(r *run, h *heldDialog) {
	h.event.Held = true
	var kept bool
	s.update(func() {
		d := h.event.describe()
		if kept = !r.quitting && (len(r.held) < maxHeld || h.blocking); kept {
			r.held = append(r.held, h)
		} else {
			d.Held, d.Answer = false, "cancel"
		}
		s.effects.add(Effect{Kind: "dialog", Dialog: d})
	})
	if !kept {
		go h.cancel(r)
	}
}

func (h *heldDialog) cancel(r *run) {
	_ = h.deliver(r.life, Answer{}) // It fails only if the dialog is gone already.
}

func (s *Session) withdraw(r *run, match func(*heldDialog) bool) (taken []*heldDialog) {
	s.update(func() {
		r.held = slices.DeleteFunc(r.held, func(h *heldDialog) bool {
			if match(h) {
				taken = append(taken, h)
			}
			return match(h)
		})
	})
	return taken
}

func (s *Session) cancelHeld(r *run) {
	for _, h := range s.withdraw(r, func(*heldDialog) bool { return true }) {
		go h.cancel(r)
	}
}

func (s *Session) holdAsync(r *run, e dialogEvent) {
	if e.Contents != 0 {
		s.answerThroughAgent(r, e)
		return
	}
	s.hold(r, &heldDialog{event: e, deliver: func(ctx context.Context, answer Answer) error {
		var reply struct {
			Open bool `json:"open"`
		}
		err := r.link.Agent.Call(ctx, "dialog.answer", map[string]any{"id": e.ID, "answer": answer}, &reply)
		if err == nil && !reply.Open {
			return tool.SurfaceClosed.Errorf("The app closed the dialog before the answer came.")
		}
		return err
	}})
}

// holdSync serves the agent's blocking ask: it returns when the dialog has its answer.
func (s *Session) holdSync(ctx context.Context, r *run, params codec.Raw) (any, error) {
	answers := make(chan Answer, 1)
	h := &heldDialog{blocking: true, deliver: func(_ context.Context, answer Answer) error {
		answers <- answer
		return nil
	}}
	if err := codec.Unmarshal(params, &h.event); err != nil {
		return nil, err
	}
	s.hold(r, h)
	select {
	case answer := <-answers:
		return answer, nil
	case <-ctx.Done():
	case <-r.life.Done():
	}
	return Answer{}, nil
}

// clearWay does what a person's next input does to a context menu: it closes it.
func (s *Session) clearWay(v Visit) {
	s.locked(func() {
		if r := s.run; r.popup && !v.KeepsMenu {
			r.popup = false
			r.tell("menu.dismiss", nil)
		}
	})
	if v.SetsFiles {
		s.withdraw(s.current(), func(h *heldDialog) bool { return h.page != nil })
	}
}

// Held lists the dialogs that wait for an answer. AnswerDialog answers the first.
func (s *Session) Held() (dialogs []*Dialog) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, h := range s.run.inOrder() {
		dialogs = append(dialogs, h.event.describe())
	}
	return dialogs
}

// inOrder puts a blocking dialog first, since no other can be answered before it.
func (r *run) inOrder() []*heldDialog {
	held := slices.Clone(r.held)
	if at := slices.Index(held, r.blocker()); at > 0 {
		held = slices.Insert(slices.Delete(held, at, at+1), 0, r.blocker())
	}
	return held
}

// AnswerDialog waits for a held dialog and answers it. An answer that the dialog could
// not have given is refused, and the dialog stays open.
func (s *Session) AnswerDialog(ctx context.Context, answer Answer, timeout time.Duration) (*Dialog, error) {
	if !s.options.HoldNativeUI {
		return nil, tool.TransportUnsupported.Errorf(`This session leaves dialogs to a person. Only a launch without nativeUI:"real" holds them.`).
			With("transport", s.Transport()).With("capability", "canAccessNativeUI")
	}
	defer Ticking(ctx, timeout, "Waiting for a dialog")()
	var r *run
	var h *heldDialog
	var err error
	found := s.within(ctx, timeout, func() bool {
		if r, err = s.run, s.gone; err != nil || len(r.held) == 0 {
			return err != nil
		}
		h = r.inOrder()[0]
		if err = answer.fit(h.event); err == nil {
			r.held = slices.DeleteFunc(r.held, func(other *heldDialog) bool { return other == h })
		}
		return true
	})
	switch {
	case err != nil:
		return nil, err
	case !found && ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case !found:
		if _, err := r.agent("canAccessNativeUI"); err != nil {
			return nil, err
		}
		return nil, tool.WaitTimeout.Errorf("No dialog opened within %d ms.", timeout.Milliseconds())
	}
	// The dialog is no longer listed, so its answer must reach the app even if the caller has left.
	sent := false
	err = s.Main(context.WithoutCancel(ctx), 0, func(ctx context.Context) error {
		sent = true
		return h.deliver(ctx, answer)
	})
	if !sent {
		s.update(func() { r.held = slices.Insert(r.held, 0, h) })
	}
	if err != nil && (!sent || !errors.Is(err, surface.ErrInterrupted)) {
		return nil, err
	}
	s.gather(ctx, r, time.Now().Add(gatherTime))
	return h.event.describe(), nil
}
