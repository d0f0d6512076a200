package broker

import (
	"context"
	"net/url"

	"github.com/electron-stagewright/stagewright-go/core/internal/surface"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/protocol"
)

// ClearPageCookies deletes the cookies that a surface's own URL would be sent, and no other site's.
func ClearPageCookies(ctx context.Context, on *surface.Surface) error {
	if address, err := url.Parse(on.URL()); err != nil || address.Host == "" { // A file has none.
		return nil
	}
	_, err := clearCookies(ctx, on.CDP(), protocol.CookieFilter{URL: on.URL()})
	return err
}
