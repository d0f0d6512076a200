package hook

import (
	"context"
	"errors"
	"fmt"

	"github.com/electron-stagewright/stagewright-go/core/internal/surface"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/protocol"
)

// ErrNotRun is a [surface.ErrDocumentGone] that came before the script could start.
var ErrNotRun = fmt.Errorf("the script did not run: %w", surface.ErrDocumentGone)

// RunOnce is [RunInDocument] in the page's own world, for a script that may be sent again only after ErrNotRun.
func RunOnce(ctx context.Context, on *surface.Surface, source, fn string, args codec.Raw) (codec.Raw, error) {
	w, err := awaitWorld(ctx, on, protocol.PageWorld)
	if err != nil {
		return nil, err
	}
	// DevTools fails a script that was kept back during a navigation just as one that was under way.
	// An empty one that goes ahead of it tells the two apart.
	origin, scout := on.Origin(), start(on, w, "")
	result, err := start(on, w, running(source, fn, args)).result(ctx)
	if !errors.Is(err, surface.ErrDocumentGone) || !surface.IsGone(scout.pending.Wait(ctx, nil)) {
		return result, err
	}
	// Another origin can mean another process, and the old one may yet come to both scripts, unheard.
	if _, failure := awaitWorld(ctx, on, protocol.PageWorld); failure != nil || on.Origin() != origin {
		return nil, err
	}
	return nil, ErrNotRun
}
