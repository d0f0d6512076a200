package sdk

import (
	"context"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/protocol"
)

// Names of the [Storage] capability.
type (
	// Cookie is a stored cookie.
	Cookie = protocol.Cookie
	// NewCookie is a cookie to set.
	NewCookie = protocol.NewCookie
	// CookieFilter picks cookies.
	CookieFilter = protocol.CookieFilter
	// OriginStorage is the localStorage of one origin.
	OriginStorage = protocol.OriginStorage
)

// Cookies lists cookies of the surface's partition, with their values. It needs [Storage].
func (s Session) Cookies(ctx context.Context, filter CookieFilter) (cookies []Cookie, err error) {
	err = s.Request(ctx, "storage.cookies", filter, &cookies)
	return cookies, err
}

// SetCookie sets a cookie in the surface's partition. It needs [Storage].
func (s Session) SetCookie(ctx context.Context, cookie NewCookie) error {
	return s.Request(ctx, "storage.setCookie", cookie, nil)
}

// ClearCookies deletes cookies of the surface's partition. It needs [Storage].
func (s Session) ClearCookies(ctx context.Context, filter CookieFilter) error {
	return s.Request(ctx, "storage.clearCookies", filter, nil)
}

// Origins reads the localStorage of the origins in the surface's partition. It needs [Storage].
func (s Session) Origins(ctx context.Context) (origins []OriginStorage, err error) {
	err = s.Request(ctx, "storage.origins", nil, &origins)
	return origins, err
}
