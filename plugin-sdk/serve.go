package sdk

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"sync"
	"syscall"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/protocol"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/protocol/pb"
)

const (
	// lastWords is how long a plugin whose host has vanished may spend in Teardown.
	lastWords = 2 * time.Second
	// connectTime outlasts the host's own limit on a start, so only a host that was killed misses it.
	connectTime = 10 * time.Second
)

// Serve runs the plugin for the server that started this process, and exits
// when that server is done with it or gone. Run by hand, it describes the plugin.
func Serve(p Plugin) {
	handshake := protocol.Handshake()
	if os.Getenv(handshake.MagicCookieKey) != handshake.MagicCookieValue {
		p.explain(os.Stderr, os.Args[0])
		os.Exit(1)
	}
	var connected sync.Mutex
	giveUp := func() {
		connected.Lock()
		os.Exit(1) // No host ever connected.
	}
	time.AfterFunc(connectTime, giveUp)
	service := &protocol.Service{Serve: func(ctx context.Context, stream protocol.Stream) {
		// Never unlocked: there is one connection, and the process ends with it.
		connected.Lock()
		defer os.Exit(0)
		ctx, stop := signal.NotifyContext(ctx, syscall.SIGTERM)
		defer stop()
		p.Run(ctx, thrifty{stream, time.AfterFunc(idleTime, debug.FreeOSMemory)})
	}}
	plugin.Serve(&plugin.ServeConfig{
		HandshakeConfig: handshake,
		Plugins:         plugin.PluginSet{protocol.ServiceName: service},
		GRPCServer:      protocol.NewServer,
		Logger:          hclog.NewNullLogger(),
	})
	giveUp()
}

// idleTime is how long a plugin's process is left alone before it gives its spare memory back.
const idleTime = 300 * time.Millisecond

// thrifty restarts the idle timer with each frame that it sends. Most plugins are idle most of the time.
type thrifty struct {
	protocol.Stream
	idle *time.Timer
}

func (t thrifty) Send(frame *pb.Frame) error {
	t.idle.Reset(idleTime)
	return t.Stream.Send(frame)
}

// Run serves one host on stream until ctx or the stream ends. [Serve], sdktest
// and a server that embeds the plugin all come through here.
func (p Plugin) Run(ctx context.Context, stream protocol.Stream) {
	r := &running{plugin: p}
	ctx = context.WithValue(ctx, runningKey{}, r)
	r.peer = protocol.NewPeer(ctx, stream)
	r.peer.Start(r)
	<-r.peer.Done()

	// A host that is killed sends no teardown, and the plugin may have files to close.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lastWords)
	defer cancel()
	go func() {
		defer cancel()
		_ = r.teardown(ctx) // Nobody is left to tell.
	}()
	<-ctx.Done()
}

func (p Plugin) explain(w io.Writer, program string) {
	text := fmt.Sprintf("%s %s is a plugin for electron-stagewright, which starts it:\n\n  electron-stagewright --plugin %s", p.Name, p.Version, program)
	for i, target := range p.Needs.Eval {
		if i == 0 {
			text += " --allow-eval=" + string(target)
		} else {
			text += "," + string(target)
		}
	}
	text += "\n\nTools:\n"
	for _, t := range p.Tools {
		text += fmt.Sprintf("  %s_%s  %s\n", p.Name, t.Name, t.Description)
	}
	if p.Config.schema != nil {
		text += fmt.Sprintf("\nSchema of --plugin-config %s=<json>:\n  %s\n", p.Name, p.Config.schema().JSON())
	}
	_, _ = io.WriteString(w, text) // The process is about to exit.
}
