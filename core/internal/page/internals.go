package page

import (
	"context"
	_ "embed"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/electron-stagewright/stagewright-go/core/internal/devtools"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
)

//go:embed js/internals.page.js
var internalsScript string

const (
	// largestSearchedHeap keeps the search for ElementInternals, which stops the page, to about a second.
	largestSearchedHeap = 64 << 20
	// leavePatience is how long a page gets to take js/internals.page.js out again.
	leavePatience = 500 * time.Millisecond
)

// openInternals lets the script ask custom elements for their ElementInternals. The work is done once,
// belongs to the document, and ends with it.
func (d *document) openInternals(ctx context.Context) error {
	if done := make(chan struct{}); d.internals.CompareAndSwap(nil, &done) {
		go func() {
			defer close(done)
			ctx, cancel := context.WithTimeout(context.Background(), choreLimit)
			defer cancel()
			// It fails in a document that has gone, or has broken the built-ins that it needs. Custom
			// elements are then known by their attributes alone.
			_ = d.serveInternals(ctx)
			d.tell(request{Fn: "useInternals", Args: d.memory.global})
		}()
	}
	select {
	case <-*d.internals.Load():
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// serveInternals starts js/internals.page.js. A component may keep its internals where no script can
// reach, so those that exist already are looked up in the heap.
func (d *document) serveInternals(ctx context.Context) error {
	world, err := d.surface.MainWorld(ctx)
	if err != nil {
		return err
	}
	group, release := d.group()
	defer release()
	object := func(expression string) (string, error) {
		params := evaluateParams{Expression: expression, UniqueContextID: world.UniqueID, ObjectGroup: group, Silent: true}
		reply, err := collect[codec.Raw](ctx, d, d.cdp.Start("Runtime.evaluate", params))
		return reply.Result.ObjectID, err
	}
	adopt, err := object("(" + strings.TrimRight(internalsScript, ";\r\n") + `)("` + d.memory.global + `")`)
	if err != nil || adopt == "" {
		return err
	}
	var heap struct {
		Used float64 `json:"usedSize"`
	}
	if err := d.cdp.Call(ctx, "Runtime.getHeapUsage", nil, &heap); err != nil || heap.Used > largestSearchedHeap {
		return err
	}
	prototype, err := object("ElementInternals.prototype")
	if err != nil {
		return err
	}
	var found struct {
		Objects struct {
			ID string `json:"objectId"`
		} `json:"objects"`
	}
	if err := d.cdp.Call(ctx, "Runtime.queryObjects", map[string]string{"prototypeObjectId": prototype, "objectGroup": group}, &found); err != nil {
		return err
	}
	return d.cdp.Call(ctx, "Runtime.callFunctionOn", map[string]any{
		"objectId": adopt, "functionDeclaration": "function (all) { this(all) }", "silent": true,
		"arguments": []map[string]string{{"objectId": found.Objects.ID}},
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
		if d.internals.Load() != nil && !d.gone() {
			pending, _ := d.start(request{Fn: "leaveInternals"}) // It has no arguments to encode.
			leaving = append(leaving, pending)
		}
	}
	for _, pending := range leaving {
		_ = pending.Wait(ctx, nil) // What stays in a page that does not answer only passes calls on.
	}
}
