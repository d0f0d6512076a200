package storage

import (
	"cmp"
	"context"
	"time"

	"golang.org/x/sync/errgroup"

	sdk "github.com/electron-stagewright/stagewright-go/plugin-sdk"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/secret"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

func (c *config) cookieTools() []tool.Tool {
	return []tool.Tool{
		tool.New("cookies", "List the cookies of the window's partition: all, those that a url would be sent, or those of one name. Values are masked.",
			tool.Query, c.listCookies),
		tool.New("set_cookie", "Set a cookie in the window's partition.", tool.Command, setCookie),
		tool.New("clear_cookies", "Delete the cookies that storage_cookies lists for the same filter; with none, all of them.", tool.Destructive, clearCookies),
		tool.New("snapshot", "Read all cookies, and the localStorage of each origin in the window's partition.", tool.Query, c.snapshot),
	}
}

type cookieArgs struct {
	sdk.InSession
	sdk.CookieFilter
}

type cookieList struct {
	Count   int          `json:"count"`
	Cookies []sdk.Cookie `json:"cookies"`
}

func (c *config) listCookies(ctx context.Context, a cookieArgs) (cookieList, error) {
	session, err := a.Session(ctx, sdk.Storage)
	if err != nil {
		return cookieList{}, err
	}
	cookies, err := c.cookies(ctx, session, a.CookieFilter)
	return cookieList{len(cookies), cookies}, err
}

func (c *config) cookies(ctx context.Context, session sdk.Session, filter sdk.CookieFilter) ([]sdk.Cookie, error) {
	cookies, err := session.Cookies(ctx, filter)
	if !c.RevealValues {
		for i := range cookies {
			cookies[i].Value = secret.Redacted
		}
	}
	return cookies, err
}

type setCookieArgs struct {
	sdk.InSession
	sdk.NewCookie
}

type cookieSet struct {
	Set     string `json:"set"`
	Warning string `json:"warning,omitzero"`
}

func setCookie(ctx context.Context, a setCookieArgs) (cookieSet, error) {
	session, err := a.Session(ctx, sdk.Storage)
	if err != nil {
		return cookieSet{}, err
	}
	result := cookieSet{Set: a.Name}
	if at := a.Expires; at != nil && *at >= 0 && *at <= float64(time.Now().Unix()) {
		result.Warning = "expires is in epoch seconds and has passed, so this deleted the cookie."
	}
	return result, session.SetCookie(ctx, a.NewCookie)
}

type cookiesCleared struct {
	Cleared string `json:"cleared"`
}

func clearCookies(ctx context.Context, a cookieArgs) (cookiesCleared, error) {
	session, err := a.Session(ctx, sdk.Storage)
	if err != nil {
		return cookiesCleared{}, err
	}
	return cookiesCleared{cmp.Or(a.Name, a.URL, "all")}, session.ClearCookies(ctx, a.CookieFilter)
}

type snapshot struct {
	Cookies []sdk.Cookie        `json:"cookies"`
	Origins []sdk.OriginStorage `json:"origins"`
}

func (c *config) snapshot(ctx context.Context, a sdk.InSession) (all snapshot, err error) {
	session, err := a.Session(ctx, sdk.Storage)
	if err != nil {
		return all, err
	}
	var reads errgroup.Group
	reads.Go(func() (err error) {
		all.Cookies, err = c.cookies(ctx, session, sdk.CookieFilter{})
		return err
	})
	all.Origins, err = session.Origins(ctx)
	err = cmp.Or(reads.Wait(), err)
	for _, origin := range all.Origins {
		for i, item := range origin.LocalStorage {
			origin.LocalStorage[i].Value = c.shown(item.Name, item.Value)
		}
	}
	return all, err
}
