package input

import (
	"context"
	_ "embed"
	"fmt"

	"github.com/electron-stagewright/stagewright-go/core/internal/page"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

//go:embed js/editor.page.js
var editorScript string

// edit is the first argument of editorScript.
type edit struct {
	Text    *string `json:"text,omitzero"`
	Replace bool    `json:"replace"`
	AtEnd   bool    `json:"atEnd"`
	Due     float64 `json:"due"`
}

// edited is the result of editorScript.
type edited struct {
	Lost     bool   `json:"lost"`
	Late     bool   `json:"late"`
	ReadOnly bool   `json:"readOnly"`
	Changed  bool   `json:"changed"`
	Exact    bool   `json:"exact"`
	Text     string `json:"text"`
}

// Editor is the answer of the page script's api.editorValue, which a read can ask in its own round trip.
type Editor struct {
	Pin  int    `json:"pin"`
	Text string `json:"text"`
}

// Document returns the whole text of the editor at a found element.
func (e Editor) Document(ctx context.Context, p *page.Page, found page.Found) (string, error) {
	if e.Pin == 0 {
		return e.Text, nil
	}
	result, _, err := useEditor(ctx, p, found.Related(e.Pin), edit{})
	return result.Text, err
}

func editDocument(ctx context.Context, p *page.Page, s *spot, e edit) (v verdict, typed Typed, err error) {
	result, sent, err := useEditor(ctx, p, s.found.Related(s.Pin), e)
	switch {
	case err != nil && sent:
		v, err = cutShort(err)
	case err != nil, result.Exact:
	case result.Late:
		v = withdrawn(late)
	case result.ReadOnly:
		err = tool.ElementDisabled.Errorf("The editor is read-only.")
	case !result.Changed:
		err = noEffect("The editor did not take the text.")
	default:
		typed.Value = &result.Text
	}
	return v, typed, err
}

// insertBlind serves an editor whose document cannot be read: all that shows is whether its screen changed.
func (a *action) insertBlind(ctx context.Context, s *spot, t Text) (verdict, Typed, error) {
	if t.Replace && s.Kind == screened {
		selectAll, err := ParseChord("CmdOrCtrl+A")
		if err != nil {
			return verdict{}, Typed{}, err
		}
		v, err := s.send(ctx, delivery{method: dispatchKey, events: events(selectAll.events(false)...)})
		if err != nil || v.Refused > 0 {
			return v, Typed{}, err
		}
		if s, err = a.aim(ctx); err != nil {
			return v, Typed{}, err
		}
	}
	v, err := s.insert(ctx, t)
	// A terminal may draw on a canvas, and an editor may already show the text that replaces its own.
	if err == nil && v.Refused == 0 && s.Kind == screened && !(t.Replace && v.Content != nil && v.Content.Exact) {
		_, err = a.judgeText(ctx, s, v)
	}
	return v, Typed{Warning: "This editor's document cannot be read back, so check that it holds what you meant."}, err
}

// useEditor runs editorScript on an editor's root; sent says whether an edit may have been made.
// A bundled Monaco leaves no path from its elements to its editors, so the first call in a page
// gives the script places to search: the quick one, and then the one that always serves.
func useEditor(ctx context.Context, p *page.Page, root page.Found, e edit) (result edited, sent bool, err error) {
	world := pageWorld{root.Surface, fmt.Sprint("editor", lastOrder.Add(1))}
	defer root.Surface.CDP().Send("Runtime.releaseObjectGroup", map[string]string{"objectGroup": world.group})
	object, err := world.adopt(ctx, p, root)
	if err != nil {
		return result, false, err
	}
	nowhere := func(context.Context, string) (string, error) { return "", nil }
	for _, search := range []func(context.Context, string) (string, error){nowhere, world.listenerScopes, world.everySet} {
		places, err := search(ctx, object)
		if err != nil {
			return result, false, err
		}
		if result, err = world.edit(ctx, object, e, places); err != nil || !result.Lost {
			return result, true, err
		}
	}
	return result, false, tool.NotImplemented.Errorf("The editor behind this element cannot be reached.").
		Next("Type with electron_keyboard_type, and read what is drawn with electron_get_text.")
}
