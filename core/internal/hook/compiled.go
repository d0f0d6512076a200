package hook

import (
	"context"
	"fmt"
	"maps"
	"sync"

	"github.com/chromedp/cdproto/runtime"

	"github.com/electron-stagewright/stagewright-go/core/internal/surface"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/protocol"
)

// A script beyond these bounds travels with each call.
const (
	maxCompiled       = 256
	maxCompiledSource = 64 << 10
)

// Compiled remembers the scripts that documents have compiled, so that only a first call sends one.
// DevTools holds them, where the page cannot see them, for as long as the document lasts.
// The zero value is ready to use.
type Compiled struct {
	mu  sync.Mutex
	all map[compiledKey]compiled
}

type compiledKey struct{ world, source string }

type compiled struct {
	object string
	gone   <-chan struct{}
}

type callParams struct {
	Function      string `json:"functionDeclaration"`
	Object        string `json:"objectId"`
	AwaitPromise  bool   `json:"awaitPromise"`
	ReturnByValue bool   `json:"returnByValue"`
}

// Run is [RunInDocument] for a script that will be run again. The module is still evaluated afresh.
func (c *Compiled) Run(ctx context.Context, on *surface.Surface, world protocol.World, source, fn string, args codec.Raw) (codec.Raw, error) {
	w, err := awaitWorld(ctx, on, world)
	if err != nil {
		return nil, err
	}
	key := compiledKey{w.UniqueID, source}
	object, room := c.find(key)
	if object == "" && !room {
		return RunInDocument(ctx, on, world, source, fn, args)
	}
	if object == "" {
		runner := evaluateParams{Expression: loaderCall("runner", source), Context: w.UniqueID}
		made, err := evaluation{on.CDP().Start(runtime.CommandEvaluate, runner), on, w}.remote(ctx)
		if err != nil {
			return nil, err
		}
		object = made.ObjectID
		c.keep(key, compiled{object, w.Gone})
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	call := callParams{fmt.Sprintf("function(){return this(%s,%s)}", quoted(fn), literal(args)), object, true, true}
	return evaluation{on.CDP().Start(runtime.CommandCallFunctionOn, call), on, w}.result(ctx)
}

// find gives a script's handle, or else says whether one more may be kept.
func (c *Compiled) find(key compiledKey) (object string, room bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	maps.DeleteFunc(c.all, func(_ compiledKey, script compiled) bool {
		select {
		case <-script.gone:
			return true
		default:
			return false
		}
	})
	return c.all[key].object, len(c.all) < maxCompiled && len(key.source) <= maxCompiledSource
}

func (c *Compiled) keep(key compiledKey, script compiled) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.all == nil {
		c.all = map[compiledKey]compiled{}
	}
	c.all[key] = script
}
