package mcpserver

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/mark3labs/mcp-go/mcp"
)

// maxBatch bounds the responses that are held until a batch's last is ready.
const maxBatch = 100

// handleBatch serves a JSON-RPC batch, which MCP 2025-03-26 requires a server to accept.
func (c *conversation) handleBatch(ctx context.Context, line []byte) {
	messages, err := split(line)
	switch {
	case err != nil:
		c.write(refusal(nil, mcp.PARSE_ERROR, "The batch is not JSON."))
		return
	case len(messages) == 0 || len(messages) > maxBatch:
		c.write(refusal(nil, mcp.INVALID_REQUEST, fmt.Sprintf("A batch holds 1 to %d messages.", maxBatch)))
		return
	}
	var mu sync.Mutex
	var responses [][]byte
	left := len(messages)
	collect := func(response []byte) {
		mu.Lock()
		defer mu.Unlock()
		if response != nil {
			responses = append(responses, bytes.TrimSpace(response))
		}
		if left--; left == 0 && len(responses) > 0 {
			c.write(slices.Concat([]byte("["), bytes.Join(responses, []byte(",")), []byte("]\n")))
		}
	}
	for _, message := range messages {
		c.handle(ctx, message, collect)
	}
}

// split stops at the first message past the limit.
func split(batch []byte) (messages [][]byte, err error) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(batch), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	for _, err = decoder.ReadToken(); err == nil && decoder.PeekKind() != ']' && len(messages) <= maxBatch; {
		var message jsontext.Value
		message, err = decoder.ReadValue()
		messages = append(messages, bytes.Clone(message))
	}
	return messages, err
}
