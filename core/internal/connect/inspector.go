package connect

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/electron-stagewright/stagewright-go/core/internal/mainagent"
	"github.com/electron-stagewright/stagewright-go/core/internal/proctable"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/fuses"
)

const (
	// defaultInspectorPort is where Node opens its inspector unless the app was started with --inspect-port.
	defaultInspectorPort = 9229
	// vigil is how long an inspector that nobody waits for any more is watched for, in order to close it.
	vigil = 10 * time.Minute
	// closingTime is how long the server's end waits for that.
	closingTime = 2 * time.Second
)

var (
	errNoTime = errors.New("it did not answer in time")
	errExited = errors.New("it has exited")
)

// Connector enters running apps. An inspector that it has asked for must be closed even if the caller
// has given up, or any local program could run code in the app. So that work outlives the call.
type Connector struct {
	life    context.Context
	end     context.CancelFunc
	working sync.WaitGroup

	mu      sync.Mutex
	entries map[int]*entry // by pid
}

// entry lasts from the request for an app's inspector until that is closed again. An app has one
// at a time: a second would take the inspector for the app's own, and leave it open.
type entry struct {
	app     *electron
	callers atomic.Int32
	opened  atomic.Bool
	done    chan struct{}
	// The outcome is guarded by Connector.mu. The first caller to see the agent takes it.
	agent *mainagent.Agent
	err   error
}

// New returns a connector, which must be closed.
func New() *Connector {
	c := &Connector{entries: map[int]*entry{}}
	c.life, c.end = context.WithCancel(context.Background())
	return c
}

// Close gives the entries under way a moment to close their inspectors.
func (c *Connector) Close() {
	defer c.end()
	defer time.AfterFunc(closingTime, c.end).Stop()
	c.working.Wait()
}

// reachMain loads the agent into an app.
func (c *Connector) reachMain(ctx context.Context, app *electron) (*mainagent.Agent, error) {
	// With the fuse off nothing handles the signal, and it would kill the app.
	wire, err := fuses.Read(app.executable)
	if err != nil {
		return nil, fmt.Errorf("it cannot be told whether it allows an inspector (%w)", err)
	}
	if wire.State(fuses.Inspect) != fuses.Enabled {
		return nil, fmt.Errorf("its %s fuse is off", fuses.Inspect)
	}
	for ctx.Err() == nil {
		e := c.join(app)
		select {
		case <-e.done:
		case <-ctx.Done():
		}
		switch agent, err := c.leave(e); {
		case agent != nil || err != nil:
			return agent, err
		case !e.opened.Load():
			return nil, fmt.Errorf("it opened no inspector in time; it may be blocked, or another program may hold port %d, "+
				"which starting the app with --inspect-port=0 avoids", defaultInspectorPort)
		}
	}
	return nil, errNoTime
}

func (c *Connector) join(app *electron) *entry {
	c.mu.Lock()
	defer c.mu.Unlock()
	if e := c.entries[app.pid]; e != nil {
		e.callers.Add(1)
		return e
	}
	e := &entry{app: app, done: make(chan struct{})}
	e.callers.Add(1)
	c.entries[app.pid] = e
	c.working.Go(func() {
		agent, err := e.run(c.life)
		c.mu.Lock()
		defer c.mu.Unlock()
		if e.agent, e.err = agent, err; agent != nil && e.callers.Load() == 0 {
			agent.Close()
		}
		delete(c.entries, app.pid)
		close(e.done)
	})
	return e
}

func (c *Connector) leave(e *entry) (agent *mainagent.Agent, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	e.callers.Add(-1)
	agent, e.agent = e.agent, nil
	return agent, e.err
}

func (e *entry) run(ctx context.Context) (*mainagent.Agent, error) {
	inspector, err := e.open(ctx)
	if err != nil {
		return nil, err
	}
	e.opened.Store(true)
	agent, err := inspector.Inject(ctx)
	if err == nil && !proctable.Alive(e.app.pid) {
		agent.Close()
		return nil, errExited
	}
	return agent, err
}

// open contacts only ports that this process listens on, so it never meets another's inspector.
func (e *entry) open(ctx context.Context) (mainagent.Inspector, error) {
	pid := e.app.pid
	others := portsOf(pid)
	startedWithOne := strings.Contains(e.app.commandLine, " --inspect")
	for _, port := range others {
		if startedWithOne || port == defaultInspectorPort {
			if url, _ := inspectorAt(ctx, port); url != "" {
				return mainagent.Inspector{URL: url, PID: pid, Keep: true}, nil
			}
		}
	}
	var asked time.Time
	for proctable.Alive(pid) {
		for _, port := range portsOf(pid) {
			if slices.Contains(others, port) {
				continue
			}
			url, err := inspectorAt(ctx, port)
			if url != "" {
				return mainagent.Inspector{URL: url, PID: pid}, nil
			}
			if !errors.Is(err, context.DeadlineExceeded) {
				others = append(others, port) // A server that the app has started meanwhile.
			}
		}
		switch waited := time.Since(asked); {
		case asked.IsZero(), waited > time.Second && e.callers.Load() > 0: // Another program may have held the port for a moment.
			asked = time.Now()
			if err := requestInspector(pid); err != nil {
				return mainagent.Inspector{}, err
			}
		case waited > vigil:
			return mainagent.Inspector{}, errNoTime
		}
		select {
		case <-time.After(min(time.Millisecond+time.Since(asked)/4, 100*time.Millisecond)):
		case <-ctx.Done():
			return mainagent.Inspector{}, errNoTime
		}
	}
	return mainagent.Inspector{}, errExited
}

// inspectorAt gives no URL if the port is not Node's inspector.
func inspectorAt(ctx context.Context, port int) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	var targets []debugTarget
	address := local(loopback, port)
	err := getJSON(ctx, address, "/json/list", &targets)
	if err != nil || len(targets) == 0 || targets[0].Type != "node" || targets[0].pin(address) != nil {
		return "", err
	}
	return targets[0].URL, nil
}
