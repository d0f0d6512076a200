package session

import (
	"slices"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

const (
	// maxEffects is how many effects of one kind wait for a reply. The rest are counted.
	maxEffects = 10
	// maxEffectText keeps a reply's effects small; the logs have the whole text.
	maxEffectText = 1000
	maxTitle      = 200
)

// Effect is something that the app did. Its Kind decides which fields are set.
type Effect struct {
	Kind string `json:"kind"`
	// Dialog is set on the kind "dialog".
	*Dialog `json:",inline"`
	// Source is the process of an error.
	Source string `json:"source,omitzero"`
	Text   string `json:"text,omitzero"`
	// Items are those of a context menu.
	Items []string `json:"items,omitzero"`
	// Window is the id of the window concerned.
	Window string `json:"window,omitzero"`
	Title  string `json:"title,omitzero"`
	URL    string `json:"url,omitzero"`
	// Path and State describe a download.
	Path  string `json:"path,omitzero"`
	State string `json:"state,omitzero"`
	// ExitCode or Signal says how the app ended.
	ExitCode *int   `json:"exit_code,omitzero"`
	Signal   string `json:"signal,omitzero"`
	// Count is how often the same thing happened, if more than once.
	Count int `json:"count,omitzero"`
	// Omitted is how many more effects of this kind there were.
	Omitted int `json:"omitted,omitzero"`

	// unchecked keeps an effect from replies while its text may be secret.
	unchecked bool
}

// effects are those that no reply has carried yet.
type effects []*Effect

// add returns the effect as it is kept, or nil if it was only counted.
func (list *effects) add(e Effect) *Effect {
	e.Text, e.URL, e.Title = shorten(e.Text, maxEffectText), shorten(e.URL, maxEffectText), shorten(e.Title, maxTitle)
	if e.Dialog != nil && e.Held { // A dialog that waits for an answer is never left out.
		*list = append(*list, &e)
		return &e
	}
	ofKind := 0
	for _, old := range *list {
		switch {
		case old.Kind != e.Kind, old.Omitted > 0:
		case e.Kind == "error" && old.Source == e.Source && old.Text == e.Text:
			old.Count = max(old.Count, 1) + 1
			return nil
		default:
			ofKind++
		}
	}
	if ofKind >= maxEffects {
		list.omit(e.Kind, 1)
		return nil
	}
	*list = append(*list, &e)
	return &e
}

// omit counts effects that are not kept.
func (list *effects) omit(kind string, count int) {
	if at := slices.IndexFunc(*list, func(e *Effect) bool { return e.Kind == kind && e.Omitted > 0 }); at >= 0 {
		(*list)[at].Omitted += count
	} else if count > 0 {
		*list = append(*list, &Effect{Kind: kind, Omitted: count})
	}
}

func (list *effects) drop(kinds ...string) {
	*list = slices.DeleteFunc(*list, func(e *Effect) bool { return slices.Contains(kinds, e.Kind) })
}

func shorten(text string, limit int) string {
	if head, cut := tool.Cut(text, limit); cut {
		return head + "…"
	}
	return text
}

// TakeEffects returns, once, what the app has done since it was last called.
func (s *Session) TakeEffects() []any {
	s.mu.Lock()
	defer s.mu.Unlock()
	var taken []any
	s.effects = slices.DeleteFunc(s.effects, func(e *Effect) bool {
		if !e.unchecked {
			taken = append(taken, e)
		}
		return !e.unchecked
	})
	return taken
}

func (s *Session) report(e Effect) { s.locked(func() { s.effects.add(e) }) }
