package input

import (
	"context"
	_ "embed"
	"fmt"

	"github.com/electron-stagewright/stagewright-go/core/internal/devtools"
	"github.com/electron-stagewright/stagewright-go/core/internal/page"
	"github.com/electron-stagewright/stagewright-go/core/internal/surface"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

//go:embed js/editor.page.js
var editorScript string

// edit is the first argument of editorScript.
type edit struct {
	Text    *string `json:"text,omitzero"`
	Replace bool    `json:"replace"`
	AtEnd   bool    `json:"atEnd"`
}

// edited is the result of editorScript.
type edited struct {
	Lost     bool   `json:"lost"`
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

func editDocument(ctx context.Context, p *page.Page, s *spot, t Text) (Typed, error) {
	result, sent, err := useEditor(ctx, p, s.found.Related(s.Pin), edit{Text: &t.Text, Replace: t.Replace, AtEnd: s.Fresh})
	switch {
	case err != nil && sent:
		_, err = cutShort(err)
		return Typed{}, err
	case err != nil:
		return Typed{}, err
	case result.ReadOnly:
		return Typed{}, tool.ElementDisabled.Errorf("The editor is read-only.")
	case result.Exact:
		return Typed{}, nil
	case !result.Changed:
		return Typed{}, noEffect("The editor did not take the text.")
	}
	return Typed{Value: &result.Text}, nil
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
	question := typedQuestion{ID: s.order.ID, Text: t.Text}
	v, err := s.insert(ctx, question, t.Replace)
	// A terminal may draw on a canvas, and an editor may already show the text that replaces its own.
	if err == nil && v.Refused == 0 && s.Kind == screened && !(t.Replace && v.Content != nil && v.Content.Exact) {
		_, err = a.judgeText(ctx, s, v, question)
	}
	return v, Typed{Warning: "This editor's document cannot be read back, so check that it holds what you meant."}, err
}

// useEditor runs editorScript on an editor's root; sent says whether an edit may have been made.
// A bundled Monaco leaves no path from its elements to its editors. Its editor is then picked from
// a list of the page's objects, which takes a few tenths of a second, once.
func useEditor(ctx context.Context, p *page.Page, root page.Found, e edit) (result edited, sent bool, err error) {
	world := pageWorld{root.Surface.CDP(), fmt.Sprint("editor", lastOrder.Add(1))}
	defer world.cdp.Send("Runtime.releaseObjectGroup", map[string]string{"objectGroup": world.group})
	object, err := world.adopt(ctx, p, root)
	if err != nil {
		return result, false, err
	}
	args := []map[string]any{{"value": e}}
	if result, err = world.edit(ctx, object, args); err != nil || !result.Lost {
		return result, true, err
	}
	heap, err := world.everyObject(ctx, root.Surface)
	if err != nil {
		return result, false, err
	}
	if result, err = world.edit(ctx, object, append(args, map[string]any{"objectId": heap})); err == nil && result.Lost {
		err = tool.NotImplemented.Errorf("The editor behind this element cannot be reached.").
			Next("Type with electron_keyboard_type, and read what is drawn with electron_get_text.")
	}
	return result, true, err
}

// pageWorld makes remote objects in the world of the page's own scripts.
type pageWorld struct {
	cdp   *devtools.Session
	group string
}

type remoteObject struct {
	ID string `json:"objectId"`
}

// adopt gives the page's own view of an element of the isolated world.
func (w pageWorld) adopt(ctx context.Context, p *page.Page, element page.Found) (string, error) {
	isolated, err := p.Object(ctx, element)
	if err != nil {
		return "", err
	}
	var described struct {
		Node struct {
			ID int64 `json:"backendNodeId"`
		} `json:"node"`
	}
	if err := w.cdp.Call(ctx, "DOM.describeNode", map[string]any{"objectId": isolated, "depth": 0}, &described); err != nil {
		return "", surface.Explain(err)
	}
	var resolved struct {
		Object remoteObject `json:"object"`
	}
	err = w.cdp.Call(ctx, "DOM.resolveNode", map[string]any{"backendNodeId": described.Node.ID, "objectGroup": w.group}, &resolved)
	return resolved.Object.ID, surface.Explain(err)
}

func (w pageWorld) everyObject(ctx context.Context, s *surface.Surface) (string, error) {
	main, err := s.MainWorld(ctx)
	if err != nil {
		return "", err
	}
	var reply struct {
		Result  remoteObject `json:"result"`
		Objects remoteObject `json:"objects"`
	}
	params := map[string]any{"expression": "Object.prototype", "uniqueContextId": main.UniqueID, "objectGroup": w.group}
	if err = w.cdp.Call(ctx, "Runtime.evaluate", params, &reply); err == nil {
		err = w.cdp.Call(ctx, "Runtime.queryObjects", map[string]any{"prototypeObjectId": reply.Result.ID, "objectGroup": w.group}, &reply)
	}
	return reply.Objects.ID, surface.Explain(err)
}

func (w pageWorld) edit(ctx context.Context, root string, args []map[string]any) (edited, error) {
	var reply struct {
		Result struct {
			Value edited `json:"value"`
		} `json:"result"`
		Thrown *struct {
			Exception struct {
				Description string `json:"description"`
			} `json:"exception"`
		} `json:"exceptionDetails"`
	}
	params := map[string]any{"objectId": root, "functionDeclaration": editorScript, "arguments": args, "returnByValue": true, "silent": true}
	if err := w.cdp.Call(ctx, "Runtime.callFunctionOn", params, &reply); err != nil {
		return edited{}, surface.Explain(err)
	}
	if reply.Thrown != nil {
		return edited{}, noEffect("The editor threw: %.300s", reply.Thrown.Exception.Description)
	}
	return reply.Result.Value, nil
}
