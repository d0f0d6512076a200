package mcpclient

import (
	"context"
	"encoding/json"
	"time"
)

// Result is a tool's answer.
type Result struct {
	Content []struct {
		Type     string `json:"type"`
		Text     string `json:"text"`
		MIMEType string `json:"mimeType"`
		Data     []byte `json:"data"`
	} `json:"content"`
	StructuredContent json.RawMessage `json:"structuredContent"`
	IsError           *bool           `json:"isError"`
	// Took runs from the writing of the request to the reading of the answer.
	Took time.Duration `json:"-"`
}

// Text joins the text blocks.
func (r Result) Text() (text string) {
	for _, block := range r.Content {
		text += block.Text
	}
	return text
}

// Failed reports isError.
func (r Result) Failed() bool { return r.IsError != nil && *r.IsError }

// Begin starts a tool call. Args may be nil.
func (c *Client) Begin(tool string, args any) *Request {
	if args == nil {
		args = struct{}{}
	}
	return c.Send("tools/call", map[string]any{"name": tool, "arguments": args})
}

// Call calls a tool and waits for its answer.
func (c *Client) Call(ctx context.Context, tool string, args any) (Result, error) {
	return c.Begin(tool, args).Result(ctx)
}

// Result waits for the answer to a tool call.
func (r *Request) Result(ctx context.Context) (Result, error) {
	message, err := r.Wait(ctx)
	if err != nil {
		return Result{}, err
	}
	result := Result{Took: message.Arrived.Sub(r.Sent)}
	return result, json.Unmarshal(message.Result, &result)
}

// Tools returns the names of the server's tools, and the answer that lists them.
func (c *Client) Tools(ctx context.Context) ([]string, Message, error) {
	message, err := c.Send("tools/list", struct{}{}).Wait(ctx)
	if err != nil {
		return nil, message, err
	}
	var list struct{ Tools []struct{ Name string } }
	err = json.Unmarshal(message.Result, &list)
	names := make([]string, len(list.Tools))
	for i, tool := range list.Tools {
		names[i] = tool.Name
	}
	return names, message, err
}
