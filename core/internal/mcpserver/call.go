package mcpserver

import (
	"context"
	"encoding/base64"
	"fmt"
	"strconv"
	"sync"
	"unicode/utf8"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/electron-stagewright/stagewright-go/core/internal/dispatch"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

const (
	// maxStructured is the longest envelope that is repeated as structuredContent.
	maxStructured = 50_000
	maxInFlight   = 1024
	// maxHeld bounds the arguments of all calls in flight together, which may wait long in a queue.
	maxHeld = 2 * maxRequest
)

func (c *conversation) startCall(ctx context.Context, r *request, respond func([]byte)) {
	ctx, cancel := context.WithCancel(ctx)
	if err := c.calls.add(string(r.ID), flight{cancel, len(r.Params.Arguments)}); err != nil {
		cancel()
		respond(refusal(r.ID, mcp.INVALID_REQUEST, err.Error()))
		return
	}
	ctx = c.tools.Arrive(ctx, r.Params.Name)
	c.running.Add(1)
	c.crew.Go(func() {
		defer c.running.Done()
		defer cancel()
		var progress *reporter
		if token := r.Params.Meta.ProgressToken; token.Kind() == '0' || token.Kind() == '"' {
			progress = newReporter(token, c.write)
			ctx = tool.WithProgress(ctx, progress.report)
		}
		reply := c.tools.Call(ctx, r.Params.Name, r.Params.Arguments)
		progress.stop()
		var response []byte
		if c.calls.remove(string(r.ID)) { // A cancelled request gets none.
			response = c.response(r, reply)
		}
		respond(response)
	})
}

func (c *conversation) response(r *request, reply dispatch.Reply) []byte {
	line := make([]byte, 0, len(reply.JSON)*5/2+256)
	line = append(append(append(line, `{"jsonrpc":"2.0","id":`...), r.ID...), `,"result":{"content":[{"type":"text","text":`...)
	envelope := reply.JSON.Kind() == '{'
	if envelope {
		line = codec.AppendQuote(line, reply.JSON)
	} else {
		line = append(line, reply.JSON...)
	}
	for _, image := range reply.Images {
		line = codec.AppendQuote(append(line, `},{"type":"image","mimeType":`...), image.MIME)
		line = append(base64.StdEncoding.AppendEncode(append(line, `,"data":"`...), image.Data), '"')
	}
	line = append(line, "}]"...)
	// Some hosts show the model nothing but structuredContent when it is there, and the image would be lost.
	if envelope && len(reply.Images) == 0 && utf8.RuneCount(reply.JSON) <= maxStructured {
		line = append(append(line, `,"structuredContent":`...), reply.JSON...)
	}
	if mcp.IsModernProtocol(r.Params.Meta.ProtocolVersion) {
		line = append(line, c.stamp...)
	}
	return append(strconv.AppendBool(append(line, `,"isError":`...), !reply.OK), "}}\n"...)
}

// inFlight lets a client cancel calls by request id.
type inFlight struct {
	mu    sync.Mutex
	calls map[string]flight
	held  int
}

type flight struct {
	cancel context.CancelFunc
	size   int
}

func (f *inFlight) add(id string, call flight) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	switch {
	case f.calls == nil:
		f.calls = map[string]flight{}
	case f.calls[id].cancel != nil:
		return fmt.Errorf("a call with the id %.100s is still running", id)
	case len(f.calls) >= maxInFlight:
		return fmt.Errorf("%d calls are already running", maxInFlight)
	case f.held+call.size > maxHeld:
		return fmt.Errorf("the arguments of the running calls would pass %d MiB", maxHeld>>20)
	}
	f.calls[id], f.held = call, f.held+call.size
	return nil
}

// remove reports whether the call was still wanted.
func (f *inFlight) remove(id string) bool { return f.take(id) != nil }

func (f *inFlight) cancel(id string) {
	if cancel := f.take(id); cancel != nil {
		cancel()
	}
}

func (f *inFlight) take(id string) context.CancelFunc {
	f.mu.Lock()
	defer f.mu.Unlock()
	call := f.calls[id]
	delete(f.calls, id)
	f.held -= call.size
	return call.cancel
}
