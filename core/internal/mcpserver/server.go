// Package mcpserver serves tools over MCP on a pair of streams. It is the only importer of mcp-go,
// which answers everything but tools/call; besides that it imports dispatch and the SDK's packages.
//
// The read loop and tools/call are written here because the library's stdio server has no limit
// on a line, keeps no order among calls, sends progress after its result, makes an unknown tool
// a protocol error and leaves isError out on success.
package mcpserver

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/electron-stagewright/stagewright-go/core/internal/dispatch"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// lastWords is how long calls in flight may go on once the client has closed its end.
const lastWords = 500 * time.Millisecond

// Tools is what the server offers: the dispatcher, or a dialect in front of it.
type Tools interface {
	Tools() []tool.Tool
	Arrive(ctx context.Context, name string) context.Context
	// Call's reply is sent as it is if its JSON is an object. If it is a JSON string, that text is sent.
	Call(ctx context.Context, name string, args codec.Raw) dispatch.Reply
}

// Options say what the server announces.
type Options struct {
	Name, Version, Instructions string
	// Profile is the name of the tool profile.
	Profile string
}

type conversation struct {
	tools   Tools
	library *server.MCPServer
	running sync.WaitGroup
	calls   inFlight

	writing sync.Mutex
	out     io.Writer
}

// Serve answers requests from in until it ends or ctx does. A read blocked on in is left behind.
func Serve(ctx context.Context, tools Tools, options Options, in io.Reader, out io.Writer) error {
	c := &conversation{tools: tools, library: newLibrary(tools.Tools(), options), out: out}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	ended := make(chan error, 1)
	go func() {
		err := c.read(ctx, bufio.NewReaderSize(in, 64<<10))
		defer time.AfterFunc(lastWords, cancel).Stop()
		c.running.Wait()
		ended <- err
	}()
	select {
	case err := <-ended:
		return err
	case <-ctx.Done():
		return nil
	}
}

func (c *conversation) read(ctx context.Context, in *bufio.Reader) error {
	for ctx.Err() == nil {
		line, err := readLine(in)
		if big, ok := errors.AsType[*tooLong](err); ok {
			c.refuse(big.id(), mcp.INVALID_REQUEST, big.Error())
			continue
		}
		if line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))); len(line) > 0 {
			c.handle(ctx, line)
		}
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
	}
	return nil
}

// request holds the members of the messages that are handled here.
type request struct {
	Version string    `json:"jsonrpc"`
	ID      codec.Raw `json:"id"`
	Method  string    `json:"method"`
	Params  struct {
		Name      string    `json:"name"`
		Arguments codec.Raw `json:"arguments"`
		Cursor    string    `json:"cursor"`
		RequestID codec.Raw `json:"requestId"`
		Meta      struct {
			ProgressToken   codec.Raw `json:"progressToken"`
			ProtocolVersion string    `json:"io.modelcontextprotocol/protocolVersion"`
		} `json:"_meta"`
	} `json:"params"`
}

func (c *conversation) handle(ctx context.Context, line []byte) {
	var r request
	sound := codec.Unmarshal(line, &r) == nil && r.Version == mcp.JSONRPC_VERSION
	asks := sound && (r.ID.Kind() == '0' || r.ID.Kind() == '"')
	version := r.Params.Meta.ProtocolVersion
	switch method := mcp.MCPMethod(r.Method); {
	case asks && method == mcp.MethodToolsCall && (version == "" || mcp.IsValidProtocolVersion(version)):
		c.startCall(ctx, &r)
		return
	case asks && method == mcp.MethodToolsList && r.Params.Cursor != "":
		c.refuse(r.ID, mcp.INVALID_PARAMS, "The tool list is one page, and takes no cursor.")
		return
	case sound && method == "notifications/cancelled":
		c.calls.cancel(string(r.Params.RequestID))
		return
	}
	answer := func() {
		if response := c.library.HandleMessage(ctx, line); response != nil {
			c.send(response)
		}
	}
	if r.Method == "subscriptions/listen" { // The one request that the library holds open.
		c.running.Go(answer)
	} else {
		answer()
	}
}

func (c *conversation) refuse(id codec.Raw, code int, message string) {
	c.send(map[string]any{"jsonrpc": mcp.JSONRPC_VERSION, "id": json.RawMessage(id), "error": mcp.JSONRPCErrorDetails{Code: code, Message: message}})
}

// send uses encoding/json, for which the library's types are written.
func (c *conversation) send(message any) {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	if encoder.Encode(message) == nil {
		c.write(line.Bytes())
	}
}

func (c *conversation) write(line []byte) {
	c.writing.Lock()
	defer c.writing.Unlock()
	_, _ = c.out.Write(line) // A client that has gone also ends the input.
}
