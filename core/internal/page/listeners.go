package page

import (
	"context"
	"errors"
	"hash/maphash"
	"maps"
	"slices"

	"github.com/electron-stagewright/stagewright-go/core/internal/devtools"
	"github.com/electron-stagewright/stagewright-go/core/internal/surface"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
)

// mostNewListeners bounds the elements that one walk hands to the script. The next walk goes on.
const mostNewListeners = 5000

// wholeDocument is the backend node id under which a document's own tree is kept among its shadow roots.
const wholeDocument = 0

// tree is a document or a shadow root, as the look-up of click listeners remembers it. It never changes.
type tree struct {
	// object is the tree's root in the page's world.
	object string
	// listening holds the backend ids that the script has been told of.
	listening map[int64]bool
	// digest is that of the reply which they came from. Most replies are the same as the one before.
	digest uint64
}

// inquiry is a look-up of one tree's listeners that is under way.
type inquiry struct {
	tree
	id      int64
	pending *devtools.Pending
}

// lookAndListen is look for a walk that lists what merely listens for clicks, which only DevTools can
// see. Adding a listener tells nobody, so each walk asks, in its own round trip.
func (d *document) lookAndListen(ctx context.Context, r request) (outcome, error) {
	inquiries, err := d.inquire(ctx, wholeDocument)
	if err != nil {
		return outcome{}, err
	}
	answer, err := d.look(ctx, r)
	if err == nil && answer.PlainRoots {
		var more []inquiry
		more, err = d.inquireInRoots(ctx)
		inquiries = append(inquiries, more...)
	}
	if err != nil {
		return answer, err
	}
	stale := false
	for _, each := range inquiries {
		news, err := d.tellListeners(ctx, each)
		if err != nil {
			return answer, err
		}
		stale = stale || news
	}
	if stale {
		return d.look(ctx, r)
	}
	return answer, nil
}

// inquire starts the look-up for trees. Asking about the listeners of one world from another, as
// pierce does too, makes the renderer crash at a later garbage collection (seen in Electron 41).
func (d *document) inquire(ctx context.Context, ids ...int64) (inquiries []inquiry, err error) {
	for _, id := range ids {
		d.memory.mu.Lock()
		t, known := d.trees[id]
		d.memory.mu.Unlock()
		if !known {
			if t.object, err = d.pageObject(ctx, id); err != nil {
				return nil, err
			}
		}
		inquiries = append(inquiries, inquiry{t, id, d.cdp.Start("DOMDebugger.getEventListeners", map[string]any{"objectId": t.object, "depth": -1})})
	}
	return inquiries, nil
}

// pageObject is outside any object group, so that replies leave out the source of each listener.
func (d *document) pageObject(ctx context.Context, id int64) (string, error) {
	world, err := d.surface.MainWorld(ctx)
	if err != nil {
		return "", err
	}
	if id != wholeDocument {
		object, err := resolved(ctx, d.resolve(id, world, ""))
		return object, unlessRefused(err)
	}
	root, err := collect[codec.Raw](ctx, d, d.cdp.Start("Runtime.evaluate", evaluateParams{Expression: "document", UniqueContextID: world.UniqueID}))
	return root.Result.ObjectID, err
}

// inquireInRoots asks about the shadow roots that the latest walk named, and lets go of the others.
func (d *document) inquireInRoots(ctx context.Context) ([]inquiry, error) {
	group, release := d.group()
	defer release()
	hosts, err := d.nodes(ctx, d.describe("plainHosts", group))
	if err != nil {
		return nil, err
	}
	var ids []int64
	for _, host := range hosts {
		if root := host.Value.ShadowRoot; root != nil {
			ids = append(ids, root.Value.BackendNodeID)
		}
	}
	d.memory.mu.Lock()
	maps.DeleteFunc(d.trees, func(id int64, t tree) bool {
		unused := id != wholeDocument && !slices.Contains(ids, id)
		if unused {
			d.cdp.Send("Runtime.releaseObject", map[string]string{"objectId": t.object})
		}
		return unused
	})
	d.memory.mu.Unlock()
	return d.inquire(ctx, ids...)
}

// tellListeners gives the script what an inquiry found to have changed, and reports whether a walk would differ.
func (d *document) tellListeners(ctx context.Context, in inquiry) (news bool, err error) {
	var raw codec.Raw
	if err := in.pending.Wait(ctx, &raw); err != nil {
		return false, unlessRefused(surface.Explain(err))
	}
	digest := maphash.Bytes(d.memory.seed, raw)
	if digest == in.digest {
		return false, nil
	}
	var reply struct {
		Listeners []struct {
			Type string `json:"type"`
			Node int64  `json:"backendNodeId"`
		} `json:"listeners"`
	}
	if err := codec.Unmarshal(raw, &reply); err != nil {
		return false, err
	}
	now := tree{in.object, make(map[int64]bool, len(in.listening)), digest}
	var added []int64
	for _, l := range reply.Listeners {
		if now.listening[l.Node] || !slices.Contains([]string{"click", "dblclick", "mousedown", "pointerdown", "contextmenu"}, l.Type) {
			continue
		}
		if !in.listening[l.Node] {
			if len(added) == mostNewListeners {
				now.digest = 0
				continue
			}
			added = append(added, l.Node)
		}
		now.listening[l.Node] = true
	}
	gone := slices.DeleteFunc(slices.Collect(maps.Keys(in.listening)), func(id int64) bool { return now.listening[id] })
	if len(added)+len(gone) > 0 {
		if news, err = d.handListeners(ctx, added, gone); err != nil {
			return false, err
		}
	}
	d.memory.mu.Lock()
	defer d.memory.mu.Unlock()
	d.trees[in.id] = now
	return news, nil
}

func (d *document) handListeners(ctx context.Context, added, gone []int64) (news bool, err error) {
	group, release := d.group()
	defer release()
	resolving := make([]*devtools.Pending, len(added))
	for i, id := range added {
		resolving[i] = d.resolve(id, d.world, group)
	}
	arguments := []map[string]any{{"value": added}, {"value": gone}}
	for _, pending := range resolving {
		argument := map[string]any{"value": nil}
		if object, err := resolved(ctx, pending); err == nil {
			argument = map[string]any{"objectId": object}
		} else if err = unlessRefused(err); err != nil {
			return false, err
		}
		arguments = append(arguments, argument)
	}
	reply, err := collect[bool](ctx, d, d.cdp.Start("Runtime.callFunctionOn", map[string]any{
		"uniqueContextId":     d.world.UniqueID,
		"functionDeclaration": "(...all) => " + d.memory.global + ".receiveListeners(...all)",
		"arguments":           arguments,
	}))
	return reply.Result.Value, err
}

// unlessRefused drops the error for a node that has gone meanwhile.
func unlessRefused(err error) error {
	if _, refused := errors.AsType[*devtools.Error](err); refused && !errors.Is(err, surface.ErrDocumentGone) {
		return nil
	}
	return err
}
