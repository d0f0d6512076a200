package session

import (
	"context"
	"errors"
	"slices"

	"github.com/electron-stagewright/stagewright-go/core/internal/devtools"
	"github.com/electron-stagewright/stagewright-go/core/internal/surface"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

type chooserEvent struct {
	FrameID string `json:"frameId"`
	Mode    string `json:"mode"`
	Node    int64  `json:"backendNodeId"`
}

// holdChooser holds the picker of an <input type=file>.
func (s *Session) holdChooser(r *run, from *surface.Surface, e chooserEvent) {
	if e.Node == 0 {
		s.report(Effect{Kind: "dialog", Dialog: &Dialog{
			Type:    "open",
			Message: `A File System Access picker cannot be answered, so the page saw it cancelled. Launch with nativeUI:"real" to leave it to a person.`,
			Answer:  "cancel",
		}})
		return
	}
	for _, frame := range r.tree.All() {
		if frame.FrameID() == e.FrameID {
			from = frame
		}
	}
	cdp, node := from.CDP(), map[string]any{"backendNodeId": e.Node}
	described := cdp.Start("DOM.describeNode", node)
	s.locked(func() { r.awaited++ })
	go func() {
		defer s.update(func() { r.awaited = max(0, r.awaited-1) })
		var reply struct {
			Node struct {
				Attributes []string `json:"attributes"`
			} `json:"node"`
		}
		if described.Wait(r.life, &reply) != nil {
			return // The input is gone.
		}
		folders := false
		for pair := range slices.Chunk(reply.Node.Attributes, 2) {
			folders = folders || pair[0] == "webkitdirectory"
		}
		event := dialogEvent{Dialog: Dialog{Type: "open", Multiple: e.Mode == "selectMultiple" && !folders, Folders: folders}, Files: !folders}
		s.hold(r, &heldDialog{event: event, page: from, deliver: func(ctx context.Context, answer Answer) error {
			err := answerChooser(ctx, from, e.Node, answer.Paths)
			if _, refused := errors.AsType[*devtools.Error](err); refused || errors.Is(err, surface.ErrDocumentGone) {
				return tool.SurfaceClosed.Errorf("The file input that opened the picker is gone.")
			}
			return err
		}})
	}()
}

func answerChooser(ctx context.Context, in *surface.Surface, node int64, paths []string) error {
	if len(paths) > 0 {
		return in.CDP().Call(ctx, "DOM.setFileInputFiles", map[string]any{"backendNodeId": node, "files": paths}, nil)
	}
	world, err := in.World(ctx)
	if err != nil {
		return err
	}
	var input struct {
		Object struct {
			ID string `json:"objectId"`
		} `json:"object"`
	}
	if err := in.CDP().Call(ctx, "DOM.resolveNode", map[string]any{"backendNodeId": node, "executionContextId": world.ContextID}, &input); err != nil {
		return err
	}
	defer in.CDP().Send("Runtime.releaseObject", map[string]string{"objectId": input.Object.ID})
	return in.CDP().Call(ctx, "Runtime.callFunctionOn", map[string]string{"objectId": input.Object.ID, "functionDeclaration": script("cancel.page")}, nil)
}
