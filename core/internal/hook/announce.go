package hook

import (
	"context"
	"fmt"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
)

// Announcer is a hook in documents, all of which can be told of a new state in one round trip.
type Announcer interface {
	// Announce makes args the arguments of documents to come, and passes them to fn in the present ones.
	Announce(ctx context.Context, fn string, args codec.Raw) ([]codec.Raw, error)
}

func (h *documentHook) Announce(ctx context.Context, fn string, args codec.Raw) ([]codec.Raw, error) {
	h.replaceScripts(args)
	// The source need not travel: a document that lacks the hook is about to install it with args.
	call := fmt.Sprintf("globalThis.%s?.call(%s,%s)??{}", h.key, quoted(fn), literal(args))
	return h.withScripts(ctx, call)
}
