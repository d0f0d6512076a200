// Package devtools speaks the Chrome DevTools Protocol over a pipe, a WebSocket or any other
// Transport. It knows nothing of Electron, and imports only listeners, codec and tool.
package devtools

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net/http"

	"github.com/coder/websocket"
)

// maxMessage is Chromium's own limit on a message that it sends over a WebSocket.
const maxMessage = 256 << 20

// Transport carries whole messages. One goroutine reads and one writes.
type Transport interface {
	// Read returns the next message, which is valid until the next Read.
	Read() ([]byte, error)
	// Write sends the messages in order.
	Write(messages ...[]byte) error
	// Close ends a pending Read or Write.
	Close() error
}

type pipe struct {
	in      *bufio.Reader
	out     *bufio.Writer
	closers [2]io.Closer
}

// Pipe frames messages as --remote-debugging-pipe does: a NUL ends each.
func Pipe(in io.ReadCloser, out io.WriteCloser) Transport {
	return &pipe{bufio.NewReaderSize(in, 256<<10), bufio.NewWriterSize(out, 64<<10), [2]io.Closer{in, out}}
}

func (p *pipe) Read() ([]byte, error) {
	var long assembly
	for {
		part, err := p.in.ReadSlice(0)
		switch {
		case err == nil && long.data == nil:
			return part[:len(part)-1], nil
		case err == nil:
			_, err = long.Write(part[:len(part)-1])
			return long.data, err
		case !errors.Is(err, bufio.ErrBufferFull):
			return nil, err
		}
		if _, err := long.Write(part); err != nil {
			return nil, err
		}
	}
}

func (p *pipe) Write(messages ...[]byte) error {
	for _, message := range messages {
		// The writer keeps its first error for Flush.
		_, _ = p.out.Write(message)
		_ = p.out.WriteByte(0)
	}
	return p.out.Flush()
}

func (p *pipe) Close() error { return errors.Join(p.closers[1].Close(), p.closers[0].Close()) }

type socket struct{ conn *websocket.Conn }

// DirectClient is an HTTP client that reaches only the address it is given: no proxy and no redirects.
func DirectClient() *http.Client {
	return &http.Client{
		Transport:     &http.Transport{DisableKeepAlives: true},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// Dial opens a WebSocket. The context bounds only the handshake.
func Dial(ctx context.Context, url string) (Transport, error) {
	conn, _, err := websocket.Dial(ctx, url, &websocket.DialOptions{HTTPClient: DirectClient()}) //nolint:bodyclose // The library owns the body.
	if err != nil {
		return nil, err
	}
	conn.SetReadLimit(maxMessage)
	return socket{conn}, nil
}

func (s socket) Read() ([]byte, error) {
	_, in, err := s.conn.Reader(context.Background())
	if err != nil {
		return nil, err
	}
	var message assembly
	_, err = io.Copy(&message, in)
	return message.data, err
}

func (s socket) Write(messages ...[]byte) error {
	for _, message := range messages {
		if err := s.conn.Write(context.Background(), websocket.MessageText, message); err != nil {
			return err
		}
	}
	return nil
}

func (s socket) Close() error { return s.conn.CloseNow() }
