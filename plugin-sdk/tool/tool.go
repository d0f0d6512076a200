// Package tool is the one way to declare a tool, for the core and for plugins:
// a name, a description, typed arguments, a typed result and a handler.
// The input schema, validation and the reference page derive from that.
//
// It imports only codec and schema.
package tool

import (
	"context"
	"reflect"
	"sync"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/schema"
)

// Kind says what a tool does to the world. Hosts see it as annotations.
type Kind string

const (
	// Query only reads.
	Query Kind = "query"
	// Command changes something, and loses nothing by it.
	Command Kind = "command"
	// Action is input to the app. Actions start in their order of arrival.
	Action Kind = "action"
	// Destructive ends or overwrites something.
	Destructive Kind = "destructive"
	// Eval runs the caller's code, which is screened first. It needs an EvalTarget.
	Eval Kind = "eval"
)

// EvalTarget is a process in which the operator may allow JavaScript to run.
type EvalTarget string

// The targets of --allow-eval. AnyTarget is satisfied by either.
const (
	Main      EvalTarget = "main"
	Renderer  EvalTarget = "renderer"
	AnyTarget EvalTarget = "any"
)

// Tool is a declared tool.
type Tool struct {
	Name        string
	Description string
	Kind        Kind
	// EvalTarget, when set, hides the tool unless --allow-eval covers it.
	EvalTarget EvalTarget
	// Input gives the JSON Schema of the arguments.
	Input func() codec.Raw
	// Output describes the result for the reference page. It may be nil.
	Output func() *schema.Schema
	// Handler gets validated arguments and returns a value that encodes as a JSON object.
	Handler func(ctx context.Context, args codec.Raw) (any, error)
}

// New declares a tool. A is a struct whose tags give the schema (see [schema.For]).
// R encodes as a JSON object, whose members become the reply's fields.
func New[A, R any](name, description string, kind Kind, run func(context.Context, A) (R, error)) Tool {
	return declare(name, description, kind, reflect.TypeFor[A](), reflect.TypeFor[R](), func(ctx context.Context, args any) (any, error) {
		return run(ctx, *args.(*A)) //nolint:forcetypeassert // declare made it of that type.
	})
}

// declare is all of New that needs no types. The rest is compiled for each tool, and this would add a megabyte.
//
//go:noinline
func declare(name, description string, kind Kind, input, output reflect.Type, run func(context.Context, any) (any, error)) Tool {
	return Tool{
		Name:        name,
		Description: description,
		Kind:        kind,
		Input:       sync.OnceValue(func() codec.Raw { return schema.Of(input).JSON() }),
		Output:      func() *schema.Schema { return schema.Of(output) },
		Handler: func(ctx context.Context, raw codec.Raw) (any, error) {
			args := reflect.New(input).Interface()
			if err := codec.Unmarshal(raw, args); err != nil {
				return nil, BadArgument.Errorf("The arguments of %s cannot be read: %v", name, err)
			}
			return run(ctx, args)
		},
	}
}

// NeedsEval returns the tool, hidden unless --allow-eval covers target.
func (t Tool) NeedsEval(target EvalTarget) Tool {
	t.EvalTarget = target
	return t
}
