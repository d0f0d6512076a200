package page

import (
	"context"
	_ "embed"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/electron-stagewright/stagewright-go/core/internal/devtools"
	"github.com/electron-stagewright/stagewright-go/core/internal/surface"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
)

//go:embed js/internals.page.js
var internalsScript string

// leavePatience is how long a page gets to take js/internals.page.js out again.
const leavePatience = 500 * time.Millisecond

// openInternals lets the script ask custom elements for their ElementInternals. A component may keep
// those where no script can reach, so the ones that exist are looked up in the heap, once.
func (d *document) openInternals(ctx context.Context) error {
	group, release := d.group()
	defer release()
	if err := unlessRefused(surface.Explain(d.serveInternals(ctx, group))); err != nil {
		return err
	}
	d.servesInternals.Store(true)
	d.tell(request{Fn: "useInternals", Args: d.memory.global})
	return nil
}

// serveInternals starts js/internals.page.js. In a page that has broken what that needs, custom
// elements are known by their attributes alone.
func (d *document) serveInternals(ctx context.Context, group string) error {
	world, err := d.surface.MainWorld(ctx)
	if err != nil {
		return err
	}
	var prototype devtools.Evaluation[codec.Raw]
	params := evaluateParams{Expression: "ElementInternals.prototype", UniqueContextID: world.UniqueID, ObjectGroup: group, Silent: true}
	if err := d.cdp.Call(ctx, "Runtime.evaluate", params, &prototype); err != nil || prototype.Thrown != nil {
		return err
	}
	var found struct {
		Objects struct {
			ID string `json:"objectId"`
		} `json:"objects"`
	}
	if err := d.cdp.Call(ctx, "Runtime.queryObjects", map[string]string{"prototypeObjectId": prototype.Result.ObjectID, "objectGroup": group}, &found); err != nil {
		return err
	}
	return d.cdp.Call(ctx, "Runtime.callFunctionOn", map[string]any{
		"objectId":            found.Objects.ID,
		"functionDeclaration": strings.TrimRight(internalsScript, ";\r\n"),
		"arguments":           []map[string]string{{"value": d.memory.global}, {"objectId": found.Objects.ID}},
		"silent":              true,
	}, nil)
}

// Leave takes out of the pages' own worlds what was put there, for an app that outlives its session.
func (m *Memory) Leave() {
	ctx, cancel := context.WithTimeout(context.Background(), leavePatience)
	defer cancel()
	m.mu.Lock()
	documents := slices.Collect(maps.Values(m.documents))
	m.mu.Unlock()
	var leaving []*devtools.Pending
	for _, d := range documents {
		if d.servesInternals.Load() && !d.gone() {
			pending, _ := d.start(request{Fn: "leaveInternals"}) // It has no arguments to encode.
			leaving = append(leaving, pending)
		}
	}
	for _, pending := range leaving {
		_ = pending.Wait(ctx, nil) // What stays in a page that does not answer only passes calls on.
	}
}
