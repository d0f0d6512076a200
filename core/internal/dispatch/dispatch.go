// Package dispatch is the one path of every call, whoever makes it: look up, coerce, validate,
// screen, guard, run, wrap in the envelope, observe. It knows no particular tool, and imports only listeners and the SDK's packages.
package dispatch

import (
	"context"
	"fmt"
	"runtime/debug"
	"strings"
	"sync/atomic"
	"time"

	"github.com/hashicorp/go-hclog"

	"github.com/electron-stagewright/stagewright-go/core/internal/listeners"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/schema"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

const (
	// maxDepth is how deep calls nest below the caller's own.
	maxDepth = 3
	// maxIssues bounds what is said about bad arguments.
	maxIssues = 20
)

// Options are fixed for a dispatcher's life.
type Options struct {
	Eval EvalPolicy
	// Timeout bounds each outermost call. Zero is no bound.
	Timeout time.Duration
	// Screen looks at the arguments of tools of kind Eval before any guard does.
	Screen func(args codec.Raw) error
	// Absent may explain a name that is no tool here. It returns nil for one that it does not know.
	Absent func(name string, args codec.Raw) error
	// Failed hears of each failed call. Unlike an observer, it makes no call take notes.
	Failed func(call *Call)
	Log    hclog.Logger
}

// Dispatcher holds the tools and runs calls to them.
type Dispatcher struct {
	options   Options
	entries   map[string]*Entry
	front     map[string]*Entry
	guards    listeners.List[Guard]
	observers listeners.List[Observer]
	arrivals  arrivals
	lastID    atomic.Uint64
}

// New returns a dispatcher with no tools.
func New(options Options) *Dispatcher {
	if options.Log == nil {
		options.Log = hclog.NewNullLogger()
	}
	return &Dispatcher{options: options, entries: map[string]*Entry{}}
}

// Call runs the named tool. Under the context of a running call it is nested in that call.
// A failure is a reply like any other.
func (d *Dispatcher) Call(ctx context.Context, name string, args codec.Raw) Reply {
	entry, err := d.lookUpFor(ctx, name, args)
	return d.call(ctx, name, entry, err, args).Reply
}

// Validate returns the failure that a call would meet before its guards, or nil. It runs nothing.
func (d *Dispatcher) Validate(name string, args codec.Raw) error {
	entry, err := d.lookUpFor(context.Background(), name, args)
	if err == nil {
		_, err = d.check(entry, args)
	}
	return err
}

func (d *Dispatcher) call(ctx context.Context, name string, entry *Entry, err error, args codec.Raw) *Call {
	if len(args) == 0 {
		args = codec.Raw("{}")
	}
	call := &Call{ID: d.lastID.Add(1), Parent: From(ctx), Tool: name, Args: args, Started: time.Now(), Observed: !d.observers.Empty()}
	if call.Parent != nil {
		call.depth = call.Parent.depth + 1
	}
	if call.turn, _ = ctx.Value(turnKey{}).(*turn); call.turn != nil {
		defer call.turn.pass()
	}
	var result any
	if err == nil {
		result, err = d.run(context.WithValue(ctx, callKey{}, call), call, entry)
	}
	// Nobody reads the reply of a cancelled call, so its effects wait for the next one.
	call.finish(result, err, ctx.Err() == nil)
	if call.Err != nil && call.Err.Name == tool.InternalError.Name {
		d.options.Log.Error("a call failed without a code", "tool", name)
	}
	if call.Err != nil && d.options.Failed != nil {
		d.options.Failed(call)
	}
	for observe := range d.observers.All() {
		observe(call)
	}
	return call
}

func (d *Dispatcher) run(ctx context.Context, call *Call, entry *Entry) (result any, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			d.options.Log.Error("a tool panicked", "tool", call.Tool, "stack", string(debug.Stack()))
			result, err = nil, fmt.Errorf("%s panicked: %v", call.Tool, cause)
		}
	}()
	if call.depth > maxDepth {
		return nil, tool.BadArgument.Errorf("Calls nest at most %d deep, and %s would be deeper.", maxDepth, call.Tool)
	}
	args, err := d.check(entry, call.Args)
	if err != nil {
		return nil, err
	}
	if limit := d.options.Timeout; limit > 0 && call.Parent == nil {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, limit, overTime(limit))
		defer cancel()
	}
	for guard := range d.guards.All() {
		if err := guard(ctx, call); err != nil {
			return nil, err
		}
	}
	if err := call.turn.await(ctx, entry.Kind); err != nil {
		return nil, err
	}
	result, err = entry.Handler(ctx, args)
	if err != nil && ctx.Err() != nil && !isCoded(err) {
		err = context.Cause(ctx)
	}
	return result, err
}

func (d *Dispatcher) check(entry *Entry, args codec.Raw) (codec.Raw, error) {
	checker, err := entry.checker()
	if err != nil {
		return nil, fmt.Errorf("the schema of %s: %w", entry.Name, err)
	}
	args, issues := checker.Arguments(args)
	if len(issues) > 0 {
		return nil, badArguments(entry.Name, issues[:min(len(issues), maxIssues)])
	}
	if entry.Kind == tool.Eval && d.options.Screen != nil {
		return args, d.options.Screen(args)
	}
	return args, nil
}

func badArguments(name string, issues []schema.Issue) error {
	problems := make([]string, len(issues))
	for i, issue := range issues {
		problems[i] = issue.Field + ": " + issue.Message
	}
	return tool.BadArgument.Errorf("Bad arguments for %s. %s.", name, strings.Join(problems, ". ")).
		With("issues", issues).Next(fmt.Sprintf("Call %s again with %s corrected; tools/list has its schema.", name, issues[0].Field))
}

// overTime is the cause of a call that outlasted the server's limit. It builds its message only if it happens.
type overTime time.Duration

func (o overTime) Error() string { return o.Unwrap().Error() }

func (o overTime) Unwrap() error {
	ms := time.Duration(o).Milliseconds()
	return tool.OperationTimeout.Errorf("The call was stopped at the server's limit of %d ms.", ms).With("timeout_ms", ms)
}
