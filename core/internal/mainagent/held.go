package mainagent

import (
	"context"
	"fmt"
	"io"
	"slices"
	"sync/atomic"

	"github.com/electron-stagewright/stagewright-go/core/internal/devtools"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
)

// Channels tells the agent where the server is: each is an inherited descriptor's number or a socket's path.
type Channels struct {
	Calls any `json:"calls"`
	Asks  any `json:"asks,omitzero"`
}

// Env is the environment entry with which the core connects as soon as it is loaded.
func (c Channels) Env() string {
	text, _ := codec.Marshal(c)
	return "STAGEWRIGHT_CHANNELS=" + string(text)
}

// Boot is how an app was launched.
type Boot struct {
	// Flags are the server's own arguments, which the app must not see.
	Flags []string `json:"flags"`
	// AppData replaces the user's application data folder.
	AppData string `json:"appData"`
	// Notify hears of the app's start and end. The app waits for it, so that no exit loses a notice.
	Notify func(Notice) `json:"-"`
}

// Notice is one of its fields.
type Notice struct {
	Started  bool      `json:"started"`
	Trouble  *Trouble  `json:"trouble"`
	Relaunch *Relaunch `json:"relaunch"`
	// LockedIn is the profile in which the app took the single-instance lock.
	LockedIn string `json:"lockedIn"`
}

// Trouble is something that went wrong before the first page loaded.
type Trouble struct {
	Kind    string `json:"kind"` // exception, errorBox, lock, deadlock or page
	Message string `json:"message"`
	Stack   string `json:"stack"`
	URL     string `json:"url"`
	Fatal   bool   `json:"fatal"`
}

// Relaunch is a call of app.relaunch, which takes effect when the app exits.
type Relaunch struct {
	Args     []string `json:"args"`
	ExecPath string   `json:"execPath"`
}

// held serves the second channel of a launched app, on which the main process blocks for an answer.
type held struct {
	boot   Boot
	setup  chan Setup
	called atomic.Bool
	ask    func(context.Context, string, codec.Raw) (any, error)
}

// Launched returns the agent of an app that is being started with these channels.
func Launched(calls, asks io.ReadWriteCloser, boot Boot) *Agent {
	a := &Agent{
		conn: devtools.NewConn(devtools.Pipe(calls, calls)),
		held: &held{boot: boot, setup: make(chan Setup, 1)},
	}
	transport := devtools.Pipe(asks, asks)
	life, end := context.WithCancel(context.Background())
	go a.held.serve(life, transport)
	go func() {
		<-a.Done()
		end()
		_ = transport.Close()
	}()
	return a
}

// Loaded reports whether a launched app has run the agent's core.
func (a *Agent) Loaded() bool { return a.held.called.Load() }

func (h *held) serve(life context.Context, transport devtools.Transport) {
	for {
		data, err := transport.Read()
		if err != nil {
			return
		}
		var reply struct {
			Result any    `json:"result,omitzero"`
			Error  string `json:"error,omitzero"`
		}
		if reply.Result, err = h.answer(life, data); err != nil {
			reply.Error = err.Error()
		}
		if data, err = codec.Marshal(reply); err != nil {
			data = append(codec.AppendQuote([]byte(`{"error":`), err.Error()), '}')
		}
		if life.Err() != nil || transport.Write(data) != nil {
			return
		}
	}
}

func (h *held) answer(life context.Context, data []byte) (any, error) {
	var question devtools.Event
	if err := codec.Unmarshal(data, &question); err != nil {
		return nil, err
	}
	switch {
	case question.Method == "agent.boot":
		h.called.Store(true)
		select {
		case setup := <-h.setup:
			h.ask = setup.Ask
			// The start is watched last, so that it sees a call before the session's modules hold it.
			first := []Module{builtin("disguise", h.boot), builtin("life", nil)}
			return slices.Concat(first, setup.Modules, []Module{builtin("startup", nil)}), nil
		case <-life.Done():
			return nil, life.Err()
		}
	case question.Method == "agent.notice":
		var notice Notice
		err := question.Decode(&notice)
		h.boot.Notify(notice)
		return nil, err
	case h.ask == nil:
		return nil, fmt.Errorf("nobody answers %s", question.Method)
	}
	return h.ask(life, question.Method, question.Params)
}
