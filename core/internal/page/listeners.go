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
	group, release := d.group()
	defer release()
	params := d.expression("document")
	params.ObjectGroup = group
	root, err := collect[codec.Raw](ctx, d, d.cdp.Start("Runtime.evaluate", params))
	if err != nil {
		return false, err
	}
	var reply struct {
		Listeners []struct {
			Type          string `json:"type"`
			BackendNodeID int64  `json:"backendNodeId"`
		} `json:"listeners"`
	}
	// With pierce, the listeners of all worlds are listed.
	if err := d.cdp.Call(ctx, "DOMDebugger.getEventListeners", map[string]any{"objectId": root.Result.ObjectID, "depth": -1, "pierce": true}, &reply); err != nil {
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
