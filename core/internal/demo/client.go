package demo

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
)

type object = map[string]any

// client speaks MCP to a server on its standard streams, one request at a time.
type client struct {
	server  *exec.Cmd
	stdin   io.WriteCloser
	replies *bufio.Reader
	lastID  int
}

// startServer runs this binary as a server of the demo app, as an MCP host would.
func startServer(ctx context.Context, electron string, flags []string, stderr io.Writer) (*client, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	server := exec.CommandContext(ctx, self, append([]string{"--demo"}, flags...)...)
	server.Env = append(os.Environ(), "ELECTRON_OVERRIDE_DIST_PATH="+electron)
	server.Stderr = stderr
	stdin, err := server.StdinPipe()
	if err != nil {
		return nil, err
	}
	stdout, err := server.StdoutPipe()
	if err != nil {
		return nil, err
	}
	server.Cancel, server.WaitDelay = stdin.Close, 5*time.Second
	return &client{server: server, stdin: stdin, replies: bufio.NewReader(stdout)}, server.Start()
}

func (c *client) send(message object) error {
	message["jsonrpc"] = "2.0"
	line, err := codec.Marshal(message)
	if err != nil {
		return err
	}
	_, err = c.stdin.Write(append(line, '\n'))
	return err
}

func (c *client) request(method string, params object, result any) error {
	c.lastID++
	if err := c.send(object{"id": c.lastID, "method": method, "params": params}); err != nil {
		return err
	}
	for {
		line, err := c.replies.ReadBytes('\n')
		if err != nil {
			return fmt.Errorf("the server ended during %s: %w", method, err)
		}
		var reply struct {
			ID     int       `json:"id"`
			Result codec.Raw `json:"result"`
			Error  codec.Raw `json:"error"`
		}
		switch err := codec.Unmarshal(line, &reply); {
		case err != nil:
			return err
		case reply.ID != c.lastID: // a notification
		case reply.Error != nil:
			return fmt.Errorf("%s: %s", method, reply.Error)
		default:
			return codec.Unmarshal(reply.Result, result)
		}
	}
}

// initialize makes the handshake and returns the number of tools.
func (c *client) initialize() (int, error) {
	hello := object{"protocolVersion": "2025-06-18", "capabilities": object{}, "clientInfo": object{"name": "demo", "version": "1"}}
	if err := c.request("initialize", hello, &object{}); err != nil {
		return 0, err
	}
	if err := c.send(object{"method": "notifications/initialized"}); err != nil {
		return 0, err
	}
	var list struct {
		Tools []codec.Raw `json:"tools"`
	}
	err := c.request("tools/list", object{}, &list)
	return len(list.Tools), err
}

// envelope is the part of a tool's reply that the tour shows.
type envelope struct {
	OK       bool   `json:"ok"`
	Code     string `json:"code"`
	Error    string `json:"error"`
	Hint     string `json:"hint"`
	Snapshot string `json:"snapshot_text"`
}

func (c *client) call(name string, args object) (envelope, error) {
	var reply envelope
	var result struct {
		Content []struct {
			Text string `json:"text"`
		} `json:"content"`
	}
	if err := c.request("tools/call", object{"name": name, "arguments": args}, &result); err != nil {
		return reply, err
	}
	if len(result.Content) == 0 {
		return reply, errors.New(name + " gave an empty reply")
	}
	if err := codec.Unmarshal([]byte(result.Content[0].Text), &reply); err != nil {
		return reply, err
	}
	if !reply.OK {
		return reply, fmt.Errorf("%s failed with %s: %s\n%s", name, reply.Code, reply.Error, reply.Hint)
	}
	return reply, nil
}

// close ends the server, and with it the app.
func (c *client) close() error {
	return errors.Join(c.stdin.Close(), c.server.Wait())
}
