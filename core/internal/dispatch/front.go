package dispatch

import (
	"context"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

type behindKey struct{}

// Front puts a dialect's tools before the registered ones: callers find them first, while
// their own nested calls find only the registered ones, which may have the same names.
// Such an action may take several calls, so it keeps its turn until it ends.
// Like Add, it must be called before the first call.
func (d *Dispatcher) Front(tools ...tool.Tool) {
	d.front = map[string]*Entry{}
	for _, t := range tools {
		run := t.Handler
		t.Handler = func(ctx context.Context, args codec.Raw) (any, error) {
			return run(context.WithValue(context.WithValue(ctx, turnKey{}, nil), behindKey{}, true), args)
		}
		d.front[t.Name] = NewEntry(t)
	}
}

func (d *Dispatcher) lookUpFor(ctx context.Context, name string, args codec.Raw) (*Entry, error) {
	if entry := d.front[name]; entry != nil && ctx.Value(behindKey{}) == nil {
		return entry, nil
	}
	return d.lookUp(name, args)
}
