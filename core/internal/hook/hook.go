// Package hook runs a CommonJS module in an app, once or until it is removed:
// in the main process, or in documents. It judges nothing; the broker does.
//
// It may import surface, mainagent, devtools and the SDK.
package hook

import (
	"context"
	"crypto/rand"
	_ "embed"

	"github.com/electron-stagewright/stagewright-go/core/internal/surface"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/protocol"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

var (
	//go:embed js/invoke.js
	invokeScript string
	//go:embed js/main.js
	mainScript string
	//go:embed js/document.page.js
	documentScript string
)

// Spec is a module to install.
type Spec struct {
	World  protocol.World
	Source string
	Args   codec.Raw
	// Events is nil when nobody listens.
	Events Events
}

// Events hears a hook. Its methods are called on a connection's reader, and must not block.
type Events interface {
	Emit(name string, data codec.Raw, surfaceID string)
	Drop(count int)
}

// Hook is an installed module.
type Hook interface {
	// Call calls an export. A main-process hook has no use for the surface.
	Call(ctx context.Context, on *surface.Surface, fn string, args codec.Raw) (codec.Raw, error)
	// Broadcast calls an export wherever the module is.
	Broadcast(ctx context.Context, fn string, args codec.Raw) ([]codec.Raw, error)
	// Update replaces the arguments for documents to come.
	Update(ctx context.Context, args codec.Raw) error
	// Flush returns once every event emitted so far has been heard.
	Flush(ctx context.Context) error
	// Remove asks the app to undo the hook, and waits for that until ctx ends.
	Remove(ctx context.Context)
}

// newKey names a hook in the app, where other servers may have theirs.
func newKey() string { return "__stagewright_" + rand.Text()[:10] }

// outcome is the Outcome of js/invoke.js.
type outcome struct {
	Value  codec.Raw `json:"value"`
	Thrown *struct {
		Name    string    `json:"name"`
		Message string    `json:"message"`
		Code    codec.Raw `json:"code"`
	} `json:"thrown"`
}

func (o outcome) result() (codec.Raw, error) {
	if o.Thrown == nil {
		return orNull(o.Value), nil
	}
	message, _ := tool.Cut(o.Thrown.Message, 2000)
	failure := tool.EvalRuntimeError.Errorf("%s: %s", o.Thrown.Name, message).With("name", o.Thrown.Name).With("message", message)
	if len(o.Thrown.Code) > 0 {
		failure = failure.With("code", o.Thrown.Code)
	}
	return nil, failure
}

func orNull(value codec.Raw) codec.Raw {
	if len(value) == 0 {
		return codec.Raw("null")
	}
	return value
}

// emitted is an event as the app sends it.
type emitted struct {
	Name    string    `json:"name"`
	Data    codec.Raw `json:"data"`
	Dropped int       `json:"dropped"`
}
