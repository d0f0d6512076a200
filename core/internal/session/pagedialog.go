package session

import (
	"cmp"
	"slices"
	"time"

	"github.com/electron-stagewright/stagewright-go/core/internal/surface"
)

// MaxPageDialogs is how many answered page dialogs a session remembers.
const MaxPageDialogs = 200

// The answers to a page dialog.
const (
	Accept  = "accept"
	Dismiss = "dismiss"
)

// Policy says how alert, confirm, prompt and beforeunload are answered.
type Policy struct {
	Action     string            `json:"action"`
	PromptText *string           `json:"promptText,omitzero"`
	PerType    map[string]string `json:"perType,omitempty"`
	// OneShot goes back to dismissing after one dialog.
	OneShot bool `json:"oneShot,omitzero"`
}

func (p Policy) answer(kind string) string { return cmp.Or(p.PerType[kind], p.Action) }

// Accepts reports whether dialogs of this type are accepted.
func (p Policy) Accepts(kind string) bool { return p.answer(kind) == Accept }

// PageDialog is a dialog that a page opened, and how it was answered.
type PageDialog struct {
	Type         string  `json:"type"`
	Message      string  `json:"message"`
	Action       string  `json:"action"`
	DefaultValue string  `json:"defaultValue,omitzero"`
	PromptText   *string `json:"promptText,omitzero"`
	Timestamp    int64   `json:"timestamp"`
	WindowID     string  `json:"windowId,omitzero"`
}

// Policy is the present policy for page dialogs.
func (s *Session) Policy() Policy {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.policy
}

// SetPolicy replaces the policy for page dialogs.
func (s *Session) SetPolicy(policy Policy) {
	s.locked(func() { s.setPolicy(policy) })
}

// Electron decides on beforeunload at once, so the agent must know the answer beforehand.
func (s *Session) setPolicy(policy Policy) {
	s.policy = policy
	s.run.tell("dialog.policy", map[string]bool{"leavePages": policy.Accepts("beforeunload")})
}

// tell sends the agent, if there is one, a command whose outcome does not matter.
func (r *run) tell(method string, params any) {
	if agent := r.link.Agent; agent != nil {
		agent.Session().Send(method, params)
	}
}

// PageDialogs returns the answered page dialogs, oldest first, and how many older ones were lost.
func (s *Session) PageDialogs(forget bool) (dialogs []PageDialog, overflowed int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	dialogs, overflowed = slices.Clone(s.answered.entries), s.answered.overflowed
	if forget {
		s.answered = ring[PageDialog]{limit: MaxPageDialogs}
	}
	return dialogs, overflowed
}

// decide answers a page dialog by the policy, unless it has its answer, and records it.
func (s *Session) decide(from *surface.Surface, d PageDialog) PageDialog {
	d.Message, d.Timestamp = shorten(d.Message, maxEffectText), time.Now().UnixMilli()
	if from != nil {
		d.WindowID = from.WindowID()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	d.Action = cmp.Or(d.Action, s.policy.answer(d.Type))
	if d.Type == "prompt" && d.Action == Accept {
		d.PromptText = s.policy.PromptText
	}
	if s.policy.OneShot {
		s.setPolicy(Policy{Action: Dismiss})
	}
	s.answered.add(d)
	s.effects.add(Effect{Kind: "dialog", Dialog: &Dialog{Type: d.Type, Message: d.Message, Answer: d.Action}})
	return d
}

type pageDialogEvent struct {
	Type    string `json:"type"`
	Message string `json:"message"`
	Default string `json:"defaultPrompt"`
}

// answerOverCDP is for sessions with no agent. An agent hears of a dialog even before
// we are attached to its page, and keeps the native box from being shown.
func (s *Session) answerOverCDP(r *run, from *surface.Surface, e pageDialogEvent) {
	if r.link.Agent != nil || s.leaveToPerson(r, from, e) {
		return
	}
	d := s.decide(from, PageDialog{Type: e.Type, Message: e.Message, DefaultValue: e.Default})
	params := map[string]any{"accept": d.Action == Accept, "promptText": *cmp.Or(d.PromptText, &e.Default)}
	from.CDP().Send("Page.handleJavaScriptDialog", params)
}

func (s *Session) answerThroughAgent(r *run, e dialogEvent) {
	var answer Answer
	if s.decide(r.tree.ByContents(e.Contents), PageDialog{Type: e.Type, Message: e.Message}).Action == Accept {
		answer.Index = new(0)
	}
	r.tell("dialog.answer", map[string]any{"id": e.ID, "answer": answer})
}

type beforeUnloadEvent struct {
	Contents int  `json:"contents"`
	Left     bool `json:"left"`
}

func (s *Session) noteBeforeUnload(r *run, e beforeUnloadEvent) {
	d, from := PageDialog{Type: "beforeunload", Action: Dismiss}, r.tree.ByContents(e.Contents)
	if e.Left {
		d.Action = Accept
	}
	s.decide(from, d)
	s.update(func() {
		if !e.Left {
			r.refusals++
			delete(r.leaving, from)
		}
	})
}
