package input

import (
	"context"

	"github.com/electron-stagewright/stagewright-go/core/internal/devtools"
	"github.com/electron-stagewright/stagewright-go/core/internal/page"
	"github.com/electron-stagewright/stagewright-go/core/internal/surface"
)

// pageWorld makes remote objects in the world of the page's own scripts, and gives their ids.
type pageWorld struct {
	surface *surface.Surface
	group   string
}

type remoteObject struct {
	ID string `json:"objectId,omitzero"`
}

func (w pageWorld) call(ctx context.Context, method string, params map[string]any, reply any) error {
	return surface.Explain(w.surface.CDP().Call(ctx, method, params, reply))
}

// adopt gives the page's own view of an element of the isolated world.
func (w pageWorld) adopt(ctx context.Context, p *page.Page, element page.Found) (string, error) {
	isolated, err := p.Object(ctx, element)
	if err != nil {
		return "", err
	}
	var reply struct {
		Node struct {
			ID int64 `json:"backendNodeId"`
		} `json:"node"`
		Object remoteObject `json:"object"`
	}
	if err = w.call(ctx, "DOM.describeNode", map[string]any{"objectId": isolated, "depth": 0}, &reply); err == nil {
		err = w.call(ctx, "DOM.resolveNode", map[string]any{"backendNodeId": reply.Node.ID, "objectGroup": w.group}, &reply)
	}
	return reply.Object.ID, err
}

// listenerScopes lists the variables that one of an element's listeners can see, scope by scope.
// In a bundle, those are the top-level variables of the whole library.
func (w pageWorld) listenerScopes(ctx context.Context, element string) (string, error) {
	var reply struct {
		Listeners []struct {
			Handler remoteObject `json:"handler"`
		} `json:"listeners"`
		Internal []struct {
			Name  string       `json:"name"`
			Value remoteObject `json:"value"`
		} `json:"internalProperties"`
	}
	err := w.call(ctx, "DOMDebugger.getEventListeners", map[string]any{"objectId": element}, &reply)
	if err == nil && len(reply.Listeners) > 0 && reply.Listeners[0].Handler.ID != "" {
		err = w.call(ctx, "Runtime.getProperties", map[string]any{"objectId": reply.Listeners[0].Handler.ID, "ownProperties": true}, &reply)
	}
	for _, property := range reply.Internal {
		if property.Name == "[[Scopes]]" {
			return property.Value.ID, err
		}
	}
	return "", err
}

// everySet lists the page's sets. That walks the whole heap, and stops the page meanwhile.
func (w pageWorld) everySet(ctx context.Context, _ string) (string, error) {
	main, err := w.surface.MainWorld(ctx)
	if err != nil {
		return "", err
	}
	var reply struct {
		Result  remoteObject `json:"result"`
		Objects remoteObject `json:"objects"`
	}
	params := map[string]any{"expression": "Set.prototype", "uniqueContextId": main.UniqueID, "objectGroup": w.group}
	if err = w.call(ctx, "Runtime.evaluate", params, &reply); err == nil {
		err = w.call(ctx, "Runtime.queryObjects", map[string]any{"prototypeObjectId": reply.Result.ID, "objectGroup": w.group}, &reply)
	}
	return reply.Objects.ID, err
}

func (w pageWorld) edit(ctx context.Context, root string, e edit, places string) (edited, error) {
	var reply devtools.Evaluation[edited]
	err := w.call(ctx, "Runtime.callFunctionOn", map[string]any{
		"objectId": root, "functionDeclaration": editorScript, "returnByValue": true, "silent": true,
		"arguments": []any{map[string]edit{"value": e}, remoteObject{places}},
	}, &reply)
	if err == nil && reply.Thrown != nil {
		err = noEffect("The editor threw: %.300s", reply.Thrown.Exception.Description)
	}
	return reply.Result.Value, err
}
