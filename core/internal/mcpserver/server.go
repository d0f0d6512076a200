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
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/electron-stagewright/stagewright-go/core/internal/dispatch"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/crew"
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
	// stamp is the members that a result has when there was no handshake.
	stamp   []byte
	crew    *crew.Crew
	running sync.WaitGroup
	calls   inFlight

	writing sync.Mutex
	out     io.Writer
}

// Serve answers requests from in until it ends or ctx does. A read blocked on in is left behind.
func Serve(ctx context.Context, tools Tools, options Options, in io.Reader, out io.Writer) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	c := &conversation{tools: tools, library: newLibrary(tools.Tools(), options), crew: crew.New(ctx), out: out}
	c.stamp = fmt.Appendf(nil, `,"resultType":"complete","_meta":{%q:{"name":%s,"version":%s}}`,
		mcp.MetaKeyServerInfo, codec.AppendQuote(nil, options.Name), codec.AppendQuote(nil, options.Version))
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
			c.write(refusal(big.id(), mcp.INVALID_REQUEST, big.Error()))
			continue
		}
		if line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))); bytes.HasPrefix(line, []byte("[")) {
			c.handleBatch(ctx, line)
		} else if len(line) > 0 {
			c.handle(ctx, line, c.write)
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
			Capabilities    codec.Raw `json:"io.modelcontextprotocol/clientCapabilities"`
		} `json:"_meta"`
	} `json:"params"`
}

// statesItsProtocol is false for a request that the library must refuse.
func (r *request) statesItsProtocol() bool {
	version := r.Params.Meta.ProtocolVersion
	return version == "" || mcp.IsValidProtocolVersion(version) && (!mcp.IsModernProtocol(version) || r.Params.Meta.Capabilities.Kind() == '{')
}

// handle calls respond once, with nil if the message gets no response.
func (c *conversation) handle(ctx context.Context, line []byte, respond func([]byte)) {
	var r request
	sound := codec.Unmarshal(line, &r) == nil && r.Version == mcp.JSONRPC_VERSION
	asks := sound && (r.ID.Kind() == '0' || r.ID.Kind() == '"')
	switch method := mcp.MCPMethod(r.Method); {
	case asks && method == mcp.MethodToolsCall && r.statesItsProtocol():
		c.startCall(ctx, &r, respond)
	case asks && method == mcp.MethodToolsList && r.Params.Cursor != "":
		respond(refusal(r.ID, mcp.INVALID_PARAMS, "The tool list is one page, and takes no cursor."))
	case sound && method == "notifications/cancelled":
		c.calls.cancel(string(r.Params.RequestID))
		respond(nil)
	default:
		respond(c.askLibrary(ctx, line))
	}
}

// askLibrary returns at once: nothing that the server lists ever changes, so no request is held open, not even a subscription.
func (c *conversation) askLibrary(ctx context.Context, line []byte) []byte {
	notices := make(mailbox, 1)
	response := c.library.HandleMessage(c.library.WithContext(ctx, notices), line)
	if len(notices) > 0 {
		c.write(encode(<-notices))
	}
	if response == nil {
		return nil
	}
	return encode(response)
}

// mailbox is the library's session for one request. It takes the acknowledgement of a subscription.
type mailbox chan mcp.JSONRPCNotification

func (mailbox) Initialize()                                           {}
func (mailbox) Initialized() bool                                     { return true }
func (mailbox) SessionID() string                                     { return "" }
func (m mailbox) NotificationChannel() chan<- mcp.JSONRPCNotification { return m }

func refusal(id codec.Raw, code int, message string) []byte {
	return encode(map[string]any{"jsonrpc": mcp.JSONRPC_VERSION, "id": json.RawMessage(id), "error": mcp.JSONRPCErrorDetails{Code: code, Message: message}})
}

// encode uses encoding/json, for which the library's types are written.
func encode(message any) []byte {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(message) // It writes all or nothing.
	return line.Bytes()
}

func (c *conversation) write(line []byte) {
	if line == nil {
		return
	}
	c.writing.Lock()
	defer c.writing.Unlock()
	_, _ = c.out.Write(line) // A client that has gone also ends the input.
}
