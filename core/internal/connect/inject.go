package connect

import (
	"context"

	"github.com/electron-stagewright/stagewright-go/core/internal/devtools"
	"github.com/electron-stagewright/stagewright-go/core/internal/link"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// Inject reaches an app that has no debugging port, through its main process.
func (c *Connector) Inject(ctx context.Context, pid int) (*link.Link, error) {
	failure := func(err error) error {
		return tool.InjectFailed.Errorf("Process %d cannot be reached: %v.", pid, err).With("transport", link.Injector).With("pid", pid)
	}
	app, err := identify(pid)
	if err != nil {
		return nil, failure(err)
	}
	agent, err := c.reachMain(ctx, app)
	if err != nil {
		return nil, failure(err)
	}
	transport, err := agent.Relay(ctx)
	if err != nil {
		agent.Close()
		if ctx.Err() != nil {
			err = errNoTime
		}
		return nil, failure(err)
	}
	l := &link.Link{Transport: link.Injector, PID: pid, Agent: agent, CDP: devtools.NewConn(transport)}
	l.Process = watch(l, app)
	return l, nil
}
