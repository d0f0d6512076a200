// Package mcpclient is a small MCP client on stdio, for the tests, the benchmark and the comparison.
// It shares no code with the server, so that a mistake cannot cancel itself out.
package mcpclient

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"sync"
	"time"
)

// Message is a JSON-RPC response or notification.
type Message struct {
	ID     *int            `json:"id"`
	Method string          `json:"method"`
	Params json.RawMessage `json:"params"`
	Result json.RawMessage `json:"result"`
	Error  *RPCError       `json:"error"`
	// Arrived is when the line had been read, before it was parsed.
	Arrived time.Time `json:"-"`
}

// RPCError is a protocol error, as opposed to a tool's failure.
type RPCError struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

func (e *RPCError) Error() string { return fmt.Sprintf("JSON-RPC %d: %s", e.Code, e.Message) }

// Client talks to one server process.
type Client struct {
	Cmd *exec.Cmd
	// Initialized is the server's answer to initialize.
	Initialized json.RawMessage

	stdin   io.WriteCloser
	writing sync.Mutex
	exited  chan struct{}

	mu      sync.Mutex
	lastID  int
	waiting map[int]chan Message
	unasked []Message
	batches [][]Message
	garbage []string
	stderr  bytes.Buffer
}

// Start runs cmd and completes the MCP handshake.
func Start(ctx context.Context, cmd *exec.Cmd) (*Client, error) {
	c := &Client{Cmd: cmd, exited: make(chan struct{}), waiting: map[int]chan Message{}}
	cmd.Stderr, cmd.WaitDelay = stderrOf{c}, time.Second
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if c.stdin, err = cmd.StdinPipe(); err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	go c.read(stdout)
	answer, err := c.Send("initialize", map[string]any{
		"protocolVersion": "2025-06-18", "capabilities": struct{}{}, "clientInfo": map[string]string{"name": "e2e", "version": "1"},
	}).Wait(ctx)
	if err != nil {
		c.Close()
		return nil, fmt.Errorf("%w\n%s", err, c.Stderr())
	}
	c.Initialized = answer.Result
	c.Notify("notifications/initialized", struct{}{})
	return c, nil
}

func (c *Client) read(stdout io.Reader) {
	defer close(c.exited)
	lines := bufio.NewReaderSize(stdout, 1<<20)
	for {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			_ = c.Cmd.Wait() // The outcome is in Cmd.ProcessState.
			return
		}
		message := Message{Arrived: time.Now()}
		var batch []Message
		if line[0] == '[' {
			err = json.Unmarshal(line, &batch)
		} else {
			err = json.Unmarshal(line, &message)
		}
		c.mu.Lock()
		switch {
		case err == nil && batch != nil:
			c.batches = append(c.batches, batch)
		case err != nil:
			c.garbage = append(c.garbage, string(line))
		case message.ID != nil && message.Method == "" && c.waiting[*message.ID] != nil:
			c.waiting[*message.ID] <- message
			delete(c.waiting, *message.ID)
		default:
			c.unasked = append(c.unasked, message)
		}
		c.mu.Unlock()
	}
}

// Request is a request that has been written.
type Request struct {
	ID     int
	Sent   time.Time
	client *Client
	answer chan Message
}

// Send writes a request without waiting for its answer.
func (c *Client) Send(method string, params any) *Request {
	c.mu.Lock()
	c.lastID++
	r := &Request{ID: c.lastID, client: c, answer: make(chan Message, 1)}
	c.waiting[r.ID] = r.answer
	c.mu.Unlock()
	line := encode(map[string]any{"jsonrpc": "2.0", "id": r.ID, "method": method, "params": params})
	r.Sent = time.Now()
	c.WriteLine(line)
	return r
}

// Notify writes a notification.
func (c *Client) Notify(method string, params any) {
	c.WriteLine(encode(map[string]any{"jsonrpc": "2.0", "method": method, "params": params}))
}

// WriteLine writes any bytes and a newline. If the server has gone, Wait reports it.
func (c *Client) WriteLine(line []byte) {
	c.writing.Lock()
	defer c.writing.Unlock()
	_, _ = c.stdin.Write(append(line, '\n'))
}

func encode(message any) []byte {
	line, err := json.Marshal(message)
	if err != nil {
		panic(err)
	}
	return line
}

// Wait returns the answer. A protocol error is an [*RPCError].
func (r *Request) Wait(ctx context.Context) (Message, error) {
	select {
	case message := <-r.answer:
		r.answer <- message
	case <-r.client.exited:
	case <-ctx.Done():
		return Message{}, ctx.Err()
	}
	if !r.Answered() {
		return Message{}, errors.New("the server exited")
	}
	message := <-r.answer
	r.answer <- message
	if message.Error != nil {
		return message, message.Error
	}
	return message, nil
}

// Answered reports whether the answer has come.
func (r *Request) Answered() bool { return len(r.answer) > 0 }

// Cancel tells the server that the answer is no longer wanted.
func (r *Request) Cancel() {
	r.client.Notify("notifications/cancelled", map[string]any{"requestId": r.ID})
}

// Unasked returns the notifications so far, and the responses that no request was waiting for.
func (c *Client) Unasked() []Message {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.unasked)
}

// Batches returns the responses to JSON-RPC batches so far.
func (c *Client) Batches() [][]Message {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.batches)
}

// Garbage returns the lines on stdout that were not JSON-RPC.
func (c *Client) Garbage() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.garbage)
}

// Stderr returns what the server has logged.
func (c *Client) Stderr() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.stderr.String()
}

type stderrOf struct{ client *Client }

func (s stderrOf) Write(data []byte) (int, error) {
	s.client.mu.Lock()
	defer s.client.mu.Unlock()
	return s.client.stderr.Write(data)
}

// Exited is closed when the server's process has ended.
func (c *Client) Exited() <-chan struct{} { return c.exited }

// Close closes the server's input, and kills it if it has not left in ten seconds. It reports whether it left by itself.
func (c *Client) Close() (left bool) {
	_ = c.stdin.Close()
	select {
	case <-c.exited:
		return true
	case <-time.After(10 * time.Second):
		_ = c.Cmd.Process.Kill()
		return false
	}
}
