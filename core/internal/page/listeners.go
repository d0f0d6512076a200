package page

import (
	"context"
	"slices"

	"github.com/electron-stagewright/stagewright-go/core/internal/surface"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
)

// findListeners tells the script which of its plain elements listen for clicks, which only DevTools
// can see. It reports whether that is news.
func (d *document) findListeners(ctx context.Context) (news bool, err error) {
	// Asking about the listeners of one world from another makes the renderer crash at a later
	// garbage collection (seen in Electron 41). So this stays in the page's world, and does not pierce.
	world, err := d.surface.MainWorld(ctx)
	if err != nil {
		return false, err
	}
	// Outside an object group, the reply leaves out the source of each listener.
	root, err := collect[codec.Raw](ctx, d, d.cdp.Start("Runtime.evaluate", evaluateParams{Expression: "document", UniqueContextID: world.UniqueID}))
	if err != nil {
		return false, err
	}
	defer d.cdp.Send("Runtime.releaseObject", map[string]string{"objectId": root.Result.ObjectID})
	var reply struct {
		Listeners []struct {
			Type          string `json:"type"`
			BackendNodeID int64  `json:"backendNodeId"`
		} `json:"listeners"`
	}
	if err := d.cdp.Call(ctx, "DOMDebugger.getEventListeners", map[string]any{"objectId": root.Result.ObjectID, "depth": -1}, &reply); err != nil {
		return false, surface.Explain(err)
	}
	listening := map[int64]bool{}
	for _, listener := range reply.Listeners {
		if slices.Contains([]string{"click", "dblclick", "mousedown", "pointerdown", "contextmenu"}, listener.Type) {
			listening[listener.BackendNodeID] = true
		}
	}
	if len(listening) == 0 {
		return false, nil
	}
	group, release := d.group()
	defer release()
	plain, err := d.nodes(ctx, "plainElements", group)
	if err != nil {
		return false, err
	}
	places := []int{}
	for at, element := range plain {
		if listening[element.Value.BackendNodeID] {
			places = append(places, at)
		}
	}
	err = Found{document: d}.Call(ctx, "listening", map[string]any{"list": group, "places": places}, &news)
	return news, err
}
