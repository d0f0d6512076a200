package broker

import (
	"context"

	"github.com/electron-stagewright/stagewright-go/core/internal/capture"
	"github.com/electron-stagewright/stagewright-go/core/internal/page"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/protocol"
)

func surfaceRequests() map[string]handler {
	return map[string]handler{
		"session.get":         typed(describeSession),
		"session.appPath":     typed(appPath),
		"surfaces.list":       using(protocol.Surfaces, listSurfaces),
		"surfaces.refs":       using(protocol.Surfaces, refsAt),
		"surfaces.screenshot": using(protocol.Surfaces, screenshot),
	}
}

func listSurfaces(ctx context.Context, _ *Broker, a app, _ struct{}) (listed []protocol.Surface, err error) {
	if err := a.Sync(ctx); err != nil {
		return nil, err
	}
	for _, s := range a.Tree().All() {
		listed = append(listed, describeSurface(s))
	}
	return listed, nil
}

func screenshot(ctx context.Context, _ *Broker, a app, wanted protocol.Screenshot) ([]byte, error) {
	request := capture.Request{FullPage: wanted.FullPage, Format: capture.Format(wanted.Format)}
	if wanted.Quality != 0 {
		request.Quality = &wanted.Quality
	}
	return onPage(ctx, a, func(ctx context.Context, p *page.Page) ([]byte, error) {
		picture, err := capture.Take(ctx, p, request)
		return picture.Data, err
	})
}

func refsAt(ctx context.Context, _ *Broker, a app, paths [][]string) ([]int, error) {
	return onPage(ctx, a, func(ctx context.Context, p *page.Page) ([]int, error) { return p.RefsAt(ctx, paths) })
}
