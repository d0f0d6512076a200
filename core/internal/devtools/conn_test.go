package devtools

import (
	"context"
	"errors"
	"io"
	"net"
	"strings"
	"testing"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// connect returns a connection, and a function with which its other end speaks.
func connect(t testing.TB) (*Conn, func(messages ...string)) {
	near, far := net.Pipe()
	conn := NewConn(Pipe(near, near))
	t.Cleanup(conn.Close)
	go io.Copy(io.Discard, far)
	return conn, func(messages ...string) { io.WriteString(far, strings.Join(messages, "\x00")+"\x00") }
}

func TestEventsAreHeardBeforeALaterReply(t *testing.T) {
	conn, say := connect(t)
	var heard []string
	conn.Session("s").Listen(func(event Event) { heard = append(heard, event.Method) })
	command := conn.Session("s").Start("Do", nil)
	long := strings.Repeat("x", 1<<20)
	say(`{"method":"A","sessionId":"s"}`, `not json`, `{"method":"Other","sessionId":"t"}`, `{"method":"B","sessionId":"s"}`, `{"id":1,"result":{"text":"`+long+`\ud83d"}}`)
	var result struct {
		Text string `json:"text"`
	}
	if err := command.Wait(t.Context(), &result); err != nil || result.Text != long+"\ufffd" || strings.Join(heard, "") != "AB" {
		t.Errorf("heard %v, read %d bytes, %v", heard, len(result.Text), err)
	}
}

func TestACommandEndsWithItsTargetOrItsConnection(t *testing.T) {
	conn, say := connect(t)
	detached, other := conn.Session("s").Start("Do", nil), conn.Session("t").Start("Do", nil)
	say(`{"method":"Target.detachedFromTarget","params":{"sessionId":"s"}}`)
	if err := detached.Wait(t.Context(), nil); !errors.Is(err, ErrDetached) {
		t.Errorf("got %v", err)
	}
	conn.Close()
	if err := other.Wait(t.Context(), nil); !tool.CDPDisconnected.Matches(err) {
		t.Errorf("got %v", err)
	}
}

func TestAnAppThatDoesNotReadCannotHoldACaller(t *testing.T) {
	near, _ := net.Pipe()
	conn := NewConn(Pipe(near, near))
	defer conn.Close()
	command := conn.Session("").Start("Do", map[string]string{"text": strings.Repeat("x", 1<<20)})
	ctx, cancel := context.WithCancelCause(t.Context())
	cancel(io.ErrNoProgress)
	if err := command.Wait(ctx, nil); !errors.Is(err, io.ErrNoProgress) {
		t.Errorf("got %v", err)
	}
}

func FuzzFrames(f *testing.F) {
	f.Add(`{"id":1,"error":{"code":1,"message":"no"}}`)
	f.Add(`{"method":"Target.detachedFromTarget","params":[]}` + "\x00{")
	f.Fuzz(func(t *testing.T, noise string) {
		conn, say := connect(t)
		conn.Session("").Start("First", nil)
		say(noise)
		conn.lastID = 987654321012
		command := conn.Session("").Start("Second", nil)
		say(`{"id":987654321013,"result":{}}`)
		if err := command.Wait(t.Context(), nil); err != nil {
			t.Errorf("the connection did not survive: %v", err)
		}
	})
}
