package pluginhost

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"

	"github.com/hashicorp/go-hclog"
	goplugin "github.com/hashicorp/go-plugin"
	"github.com/hashicorp/go-plugin/runner"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/protocol"
)

// link is a stream to a running plugin.
type link struct {
	stream protocol.Stream
	// pid is 0 for a plugin value.
	pid int
	// end stops the plugin and says how it ended.
	end func() string
}

func connect(ctx context.Context, src source, log hclog.Logger) (link, error) {
	if src.value == nil {
		return spawn(ctx, src, log)
	}
	life, cancel := context.WithCancel(context.Background())
	near, far := protocol.Pipe(life)
	done := make(chan struct{})
	go func() {
		defer close(done)
		src.value.Run(life, far)
	}()
	return link{stream: near, end: func() string {
		cancel()
		<-done
		return ""
	}}, nil
}

// spawn starts a plugin's program and connects to it before ctx ends.
func spawn(ctx context.Context, src source, log hclog.Logger) (link, error) {
	if err := src.verify(); err != nil {
		return link{}, err
	}
	proc := newProcess(src, newOutput(log))
	var socketDir string
	keep := func() bool { return true }
	client := goplugin.NewClient(&goplugin.ClientConfig{
		HandshakeConfig:  protocol.Handshake(),
		Plugins:          goplugin.PluginSet{protocol.ServiceName: &protocol.Service{}},
		AllowedProtocols: []goplugin.Protocol{goplugin.ProtocolGRPC},
		GRPCDialOptions:  protocol.DialOptions(),
		SkipHostEnv:      true,
		// On Windows the transport is TCP, which other users can reach.
		AutoMTLS:         runtime.GOOS == "windows",
		UnixSocketConfig: &goplugin.UnixSocketConfig{TempDir: socketParent()},
		Logger:           hclog.NewNullLogger(),
		SyncStdout:       &lineWriter{each: proc.output.add},
		SyncStderr:       &lineWriter{each: proc.output.add},
		RunnerFunc: func(_ hclog.Logger, planned *exec.Cmd, dir string) (runner.Runner, error) {
			socketDir = dir
			proc.cmd.Env = append(proc.cmd.Env, planned.Env...)
			return watched{proc, func() { keep = context.AfterFunc(ctx, func() { _ = proc.Kill(ctx) }) }}, nil
		},
	})
	stream, err := dispense(client)
	// The one connection is made, so even a killed server leaves no socket behind.
	_ = os.RemoveAll(socketDir)
	if proc.cmd.Process == nil {
		return link{}, err
	}
	end := func() string { return finish(proc, client) }
	switch inTime := keep(); {
	case !inTime:
		end()
		return link{}, context.Cause(ctx)
	case err == nil:
		return link{stream: stream, pid: proc.cmd.Process.Pid, end: end}, nil
	}
	if end(); proc.shaken.Load() {
		return link{}, fmt.Errorf("its handshake failed: %w (%s)", err, proc.ending())
	}
	return link{}, fmt.Errorf("it ended without a plugin's handshake (%s)", proc.ending())
}

// watched is a process that says when it has started.
type watched struct {
	*process
	started func()
}

func (w watched) Start(ctx context.Context) error {
	err := w.process.Start(ctx)
	if err == nil {
		w.started()
	}
	return err
}

func dispense(client *goplugin.Client) (protocol.Stream, error) {
	rpc, err := client.Client()
	if err != nil {
		return nil, err
	}
	service, err := rpc.Dispense(protocol.ServiceName)
	if err != nil {
		return nil, err
	}
	stream, ok := service.(protocol.Stream)
	if !ok {
		return nil, errors.New("it serves no stream")
	}
	return stream, nil
}

// finish kills the process rather than asking it, since go-plugin would wait
// for ever on one that is frozen. A plugin has had its teardown by now.
func finish(proc *process, client *goplugin.Client) (ending string) {
	_ = proc.Kill(context.Background())
	<-proc.exited
	client.Kill()
	return proc.ending()
}
