package connect

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/electron-stagewright/stagewright-go/core/internal/devtools"
	"github.com/electron-stagewright/stagewright-go/core/internal/link"
	"github.com/electron-stagewright/stagewright-go/core/internal/mainagent"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/fuses"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

const (
	// defaultInspectorPort is where Node opens its inspector unless the app was started with --inspect-port.
	defaultInspectorPort = 9229
	// closingTime is for closing an inspector that was asked for, even if the caller has given up.
	// Left open, it would let any local program run code in the app.
	closingTime = 2 * time.Second
)

var errNoTime = errors.New("the time ran out")

// Inject reaches an app that has no debugging port, through its main process.
func Inject(ctx context.Context, pid int) (*link.Link, error) {
	failure := func(err error) error {
		return tool.InjectFailed.Errorf("Process %d cannot be reached: %v.", pid, err).With("transport", link.Injector).With("pid", pid)
	}
	app, err := identify(ctx, pid)
	if err != nil {
		return nil, failure(err)
	}
	agent, err := app.inject(ctx)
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

func (e *electron) inject(ctx context.Context) (*mainagent.Agent, error) {
	// With the fuse off nothing handles the signal, and it would kill the app.
	wire, err := fuses.Read(e.executable)
	if err != nil {
		return nil, fmt.Errorf("it cannot be told whether it allows an inspector (%w)", err)
	}
	if wire.State(fuses.Inspect) != fuses.Enabled {
		return nil, fmt.Errorf("its %s fuse is off", fuses.Inspect)
	}
	if ctx.Err() != nil {
		return nil, errNoTime
	}
	ctx, cancel := atLeast(ctx, closingTime)
	defer cancel()
	inspector, err := e.openInspector(ctx)
	if err != nil {
		return nil, err
	}
	agent, err := inspector.Inject(ctx)
	if err != nil && ctx.Err() != nil {
		return nil, errors.New("its main process is busy or blocked, and its inspector may stay open")
	}
	return agent, err
}

// atLeast returns a context that ends with ctx, but not before the given time has passed.
func atLeast(ctx context.Context, least time.Duration) (context.Context, context.CancelFunc) {
	later, cancel := context.WithCancel(context.WithoutCancel(ctx))
	time.AfterFunc(least, func() {
		stop := context.AfterFunc(ctx, cancel)
		context.AfterFunc(later, func() { stop() })
	})
	return later, cancel
}

// openInspector contacts only ports that this process listens on, so it never meets another's inspector.
func (e *electron) openInspector(ctx context.Context) (mainagent.Inspector, error) {
	before := e.ports(ctx)
	startedWithOne := strings.Contains(e.commandLine, " --inspect")
	for _, port := range before {
		if startedWithOne || port == defaultInspectorPort {
			if url := inspectorAt(ctx, port); url != "" {
				return mainagent.Inspector{URL: url, PID: int(e.process.Pid), Keep: true}, nil
			}
		}
	}
	ticks := time.NewTicker(20 * time.Millisecond)
	defer ticks.Stop()
	var asked time.Time
	for {
		for _, port := range e.ports(ctx) {
			if !slices.Contains(before, port) {
				if url := inspectorAt(ctx, port); url != "" {
					return mainagent.Inspector{URL: url, PID: int(e.process.Pid)}, nil
				}
			}
		}
		// It is asked again in case another program held the port for a moment.
		if time.Since(asked) > time.Second {
			asked = time.Now()
			if err := requestInspector(int(e.process.Pid)); err != nil {
				return mainagent.Inspector{}, err
			}
		}
		select {
		case <-ticks.C:
		case <-ctx.Done():
			return mainagent.Inspector{}, fmt.Errorf("it opened no inspector; either another program holds port %d, which starting the app "+
				"with --inspect-port=0 avoids, or the app is blocked and will open one later", defaultInspectorPort)
		}
	}
}

func inspectorAt(ctx context.Context, port int) string {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	var targets []debugTarget
	address := local(loopback, port)
	if getJSON(ctx, address, "/json/list", &targets) != nil || len(targets) == 0 ||
		targets[0].Type != "node" || targets[0].pin(address) != nil {
		return ""
	}
	return targets[0].URL
}
