package page

import (
	"context"
	"errors"
	"strconv"

	"github.com/chromedp/cdproto/runtime"

	"github.com/electron-stagewright/stagewright-go/core/internal/devtools"
	"github.com/electron-stagewright/stagewright-go/core/internal/surface"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// node is an element in the deep serialization of DevTools, which sees closed shadow roots.
type node struct {
	Value struct {
		BackendNodeID int64  `json:"backendNodeId"`
		Mode          string `json:"mode"`
		ShadowRoot    *node  `json:"shadowRoot"`
	} `json:"value"`
}

// group names the remote objects of one exchange, which release frees.
func (d *document) group() (name string, release func()) {
	name = d.memory.global + strconv.FormatInt(d.memory.watches.Add(1), 10)
	return name, func() { d.cdp.Send("Runtime.releaseObjectGroup", map[string]string{"objectGroup": name}) }
}

// describe starts to describe the elements that a function of the script lists.
func (d *document) describe(function, group string) *devtools.Pending {
	params := d.expression(d.memory.global + "." + function + "()")
	params.ObjectGroup = group
	params.Serialization = codec.Raw(`{"serialization":"deep","maxDepth":3,"additionalParameters":{"maxNodeDepth":0,"includeShadowTree":"all"}}`)
	return d.cdp.Start("Runtime.evaluate", params)
}

func (d *document) nodes(ctx context.Context, described *devtools.Pending) ([]node, error) {
	reply, err := collect[codec.Raw](ctx, d, described)
	if err != nil {
		return nil, err
	}
	var list struct {
		Value []node `json:"value"`
	}
	err = codec.Unmarshal(reply.Result.Deep, &list)
	return list.Value, err
}

func (d *document) resolve(backendID int64, world surface.World, group string) *devtools.Pending {
	return d.cdp.Start("DOM.resolveNode", map[string]any{"backendNodeId": backendID, "executionContextId": world.ContextID, "objectGroup": group})
}

func resolved(ctx context.Context, pending *devtools.Pending) (string, error) {
	var reply struct {
		Object struct {
			ID string `json:"objectId"`
		} `json:"object"`
	}
	err := pending.Wait(ctx, &reply)
	return reply.Object.ID, surface.Explain(err)
}

// handOver gives the script a node that is being resolved. Later calls come after it, so it need not wait.
func (d *document) handOver(ctx context.Context, resolving *devtools.Pending, surfaceID string) error {
	object, err := resolved(ctx, resolving)
	if err == nil {
		d.cdp.Send("Runtime.callFunctionOn", map[string]any{
			"objectId":            object,
			"functionDeclaration": "function (id) { " + d.memory.global + ".receiveNode(this, id) }",
			"arguments":           []map[string]string{{"value": surfaceID}},
		})
	}
	return err
}

// BindOwner puts the element that shows a frame or a webview into frameOwners, under the child's id,
// in the script of the child's parent. It costs round trips only the first time.
func (p *Page) BindOwner(ctx context.Context, child *surface.Surface) error {
	parent := child.Parent()
	if parent == nil {
		return surface.ErrClosed
	}
	d, err := p.memory.document(ctx, parent)
	if err != nil {
		return err
	}
	p.memory.mu.Lock()
	bound := d.owners[child]
	p.memory.mu.Unlock()
	if bound {
		return nil
	}
	group, release := d.group()
	defer release()
	var owner struct {
		BackendNodeID int64 `json:"backendNodeId"`
	}
	if child.Kind() == surface.Webview {
		owner.BackendNodeID, err = d.webviewOf(ctx, child, group)
	} else {
		err = d.cdp.Call(ctx, "DOM.getFrameOwner", map[string]string{"frameId": child.FrameID()}, &owner)
	}
	if err == nil {
		err = d.handOver(ctx, d.resolve(owner.BackendNodeID, d.world, group), child.ID())
	}
	if _, refused := errors.AsType[*devtools.Error](err); refused {
		return surface.ErrDocumentGone // The frame was removed meanwhile.
	} else if err != nil {
		return surface.Explain(err)
	}
	p.memory.mu.Lock()
	defer p.memory.mu.Unlock()
	for other := range d.owners {
		if other.Closed() {
			delete(d.owners, other)
		}
	}
	d.owners[child] = true
	return nil
}

// webviewOf finds a guest's element. DevTools does not link the two; the element's methods, which
// exist only in the page's world, do. Without the agent a guest has no id, and its URL must serve.
func (d *document) webviewOf(ctx context.Context, guest *surface.Surface, group string) (int64, error) {
	elements, err := d.nodes(ctx, d.describe("webviews", group))
	if err != nil {
		return 0, err
	}
	world, err := d.surface.MainWorld(ctx)
	if err != nil {
		return 0, err
	}
	method, wanted := "getWebContentsId", any(float64(guest.Placement().ContentsID))
	if guest.Placement().ContentsID == 0 {
		method, wanted = "getURL", guest.URL()
	}
	var matches []int64
	for _, element := range elements {
		object, err := resolved(ctx, d.resolve(element.Value.BackendNodeID, world, group))
		if err != nil {
			return 0, err
		}
		var reply devtools.Evaluation[any]
		params := map[string]any{"objectId": object, "functionDeclaration": "function () { return this." + method + "() }", "silent": true}
		if err := d.cdp.Call(ctx, "Runtime.callFunctionOn", params, &reply); err != nil {
			return 0, err
		}
		if reply.Result.Value == wanted {
			matches = append(matches, element.Value.BackendNodeID)
		}
	}
	if len(matches) != 1 {
		return 0, tool.SurfaceUnsupported.Errorf("The <webview> element that shows %s cannot be told from the others.", guest.ID())
	}
	return matches[0], nil
}

// Object returns the found element as a remote object of Found.Surface's DevTools session.
// It keeps the element alive until the next such call.
func (p *Page) Object(ctx context.Context, found Found) (runtime.RemoteObjectID, error) {
	d := found.document
	params, err := d.invocation("pinnedElement", found.pin)
	if err != nil {
		return "", err
	}
	params.ObjectGroup = p.memory.global
	d.cdp.Send("Runtime.releaseObjectGroup", map[string]string{"objectGroup": params.ObjectGroup})
	reply, err := collect[codec.Raw](ctx, d, d.cdp.Start("Runtime.evaluate", params))
	if err == nil && reply.Result.ObjectID == "" {
		err = p.Miss(ctx, found.target)
	}
	return runtime.RemoteObjectID(reply.Result.ObjectID), err
}
