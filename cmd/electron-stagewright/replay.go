package main

import (
	"context"
	"io"

	"github.com/electron-stagewright/stagewright-go/core"
	"github.com/electron-stagewright/stagewright-go/core/cli"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugins/trace/runner"
)

// replay is the spec runner, given servers that are set up as base and the flags say.
func replay(base core.Config) cli.Command {
	return func(ctx context.Context, args []string, stdout, stderr io.Writer) int {
		return runner.Main(ctx, replayFlags{cli.NewFlags(base), stderr}, args, stdout, stderr)
	}
}

type replayFlags struct {
	*cli.Flags
	stderr io.Writer
}

func (f replayFlags) Servers(args []string) (runner.Servers, error) {
	config, err := f.ConfigWithArgs(args, f.stderr)
	if err == nil {
		err = config.Check()
	}
	return runner.Servers{
		ScreenshotDir: config.ScreenshotDir,
		Start: func(ctx context.Context) (runner.Server, error) {
			server, err := core.New(ctx, config)
			return replayServer{server}, err
		},
	}, err
}

type replayServer struct{ *core.Server }

func (s replayServer) Call(ctx context.Context, tool string, args codec.Raw) (codec.Raw, error) {
	reply, err := s.Server.Call(ctx, tool, args)
	if reply.JSON == nil {
		return nil, err
	}
	return reply.JSON, nil
}
