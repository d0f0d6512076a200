package dispatch

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/schema"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// EvalPolicy says where the operator lets callers and plugins run JavaScript.
type EvalPolicy struct{ Main, Renderer bool }

// Allows reports whether the policy covers target. No target needs no grant.
func (p EvalPolicy) Allows(target tool.EvalTarget) bool {
	switch target {
	case tool.Main:
		return p.Main
	case tool.Renderer:
		return p.Renderer
	case tool.AnyTarget:
		return p.Main || p.Renderer
	}
	return target == ""
}

// Entry is a tool that is ready to be called.
type Entry struct {
	tool.Tool
	checker func() (*schema.Checker, error)
	// enabledBy is the flag that would list the tool, or "" when it is listed.
	enabledBy string
}

// NewEntry prepares a tool. Its schema is compiled at its first call.
func NewEntry(t tool.Tool) *Entry {
	return &Entry{Tool: t, checker: sync.OnceValues(func() (*schema.Checker, error) { return schema.Compile(t.Input()) })}
}

// Add registers tools, hiding those that the eval policy does not cover.
// Like Hide, it must be called before the first call.
func (d *Dispatcher) Add(tools ...tool.Tool) error {
	for _, t := range tools {
		if d.entries[t.Name] != nil {
			return fmt.Errorf("there is already a tool named %s", t.Name)
		}
		d.entries[t.Name] = NewEntry(t)
		if !d.options.Eval.Allows(t.EvalTarget) {
			d.Hide(t.Name, strings.TrimSuffix("--allow-eval="+string(t.EvalTarget), "="+string(tool.AnyTarget)))
		}
	}
	return nil
}

// Hide takes a registered tool out of use. A call to it is told to restart the server with flag.
func (d *Dispatcher) Hide(name, flag string) { d.entries[name].enabledBy = flag }

// Tools lists the tools in use, by name.
func (d *Dispatcher) Tools() []tool.Tool {
	var tools []tool.Tool
	for _, entry := range d.entries {
		if entry.enabledBy == "" {
			tools = append(tools, entry.Tool)
		}
	}
	slices.SortFunc(tools, func(a, b tool.Tool) int { return strings.Compare(a.Name, b.Name) })
	return tools
}

func (d *Dispatcher) lookUp(name string, args codec.Raw) (*Entry, error) {
	entry := d.entries[name]
	if entry != nil && entry.enabledBy == "" {
		return entry, nil
	}
	if entry != nil {
		return nil, tool.BadArgument.Errorf("%s is not enabled on this server.", name).Next("Restart the server with " + entry.enabledBy + ".")
	}
	if d.options.Absent != nil {
		if err := d.options.Absent(name, args); err != nil {
			return nil, err
		}
	}
	var names []string
	for _, t := range d.Tools() {
		names = append(names, t.Name)
	}
	return nil, tool.BadArgument.Errorf("There is no tool named %.100q. The nearest is %s.", name, schema.Nearest(name, names))
}
