package broker

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"net/url"
	"slices"

	cdpnetwork "github.com/chromedp/cdproto/network"

	"github.com/electron-stagewright/stagewright-go/core/internal/devtools"
	"github.com/electron-stagewright/stagewright-go/core/internal/page"
	"github.com/electron-stagewright/stagewright-go/core/internal/surface"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/protocol"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

//go:embed js/origin.page.js
var originScript string

// Cookie commands go to a page's session, not the browser's: there they apply to that page's partition.
func storageRequests() map[string]handler {
	return map[string]handler{
		"storage.cookies":      inPartition(readCookies),
		"storage.setCookie":    inPartition(setCookie),
		"storage.clearCookies": inPartition(clearCookies),
		"storage.origins":      using(protocol.Storage, readOrigins),
	}
}

func inPartition[P, R any](run func(context.Context, *devtools.Session, P) (R, error)) handler {
	return using(protocol.Storage, func(ctx context.Context, _ *Broker, a app, params P) (R, error) {
		return onPage(ctx, a, func(ctx context.Context, p *page.Page) (R, error) {
			return run(ctx, p.Surface().Contents().CDP(), params)
		})
	})
}

// storedCookie has what it takes to delete a cookie, too.
type storedCookie struct {
	protocol.Cookie `json:",inline"`
	PartitionKey    codec.Raw `json:"partitionKey,omitzero"`
}

func checkCookieURL(address string) error {
	if parsed, err := url.Parse(address); address != "" && (err != nil || parsed.Host == "") {
		return tool.BadArgument.Errorf("A cookie's url needs a scheme and a host, as in https://example.com/. A file: page has no cookies.")
	}
	return nil
}

func readCookies(ctx context.Context, cdp *devtools.Session, filter protocol.CookieFilter) ([]storedCookie, error) {
	if err := checkCookieURL(filter.URL); err != nil {
		return nil, err
	}
	var reply struct {
		Cookies []storedCookie `json:"cookies"`
	}
	// Its successor, Storage.getCookies, reads the default partition whatever the page.
	method, params := "Network.getAllCookies", any(nil)
	if filter.URL != "" {
		method, params = cdpnetwork.CommandGetCookies, cdpnetwork.GetCookiesParams{URLs: []string{filter.URL}}
	}
	if err := cdp.Call(ctx, method, params, &reply); err != nil {
		return nil, err
	}
	cookies := slices.DeleteFunc(reply.Cookies, func(c storedCookie) bool { return filter.Name != "" && c.Name != filter.Name })
	slices.SortStableFunc(cookies, func(a, b storedCookie) int {
		return cmp.Or(cmp.Compare(a.Domain, b.Domain), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Path, b.Path))
	})
	return cookies, nil
}

func setCookie(ctx context.Context, cdp *devtools.Session, cookie protocol.NewCookie) (done, error) {
	if cookie.URL == "" && cookie.Domain == "" {
		return done{}, tool.BadArgument.Errorf("A cookie needs a url or a domain.")
	}
	if err := checkCookieURL(cookie.URL); err != nil {
		return done{}, err
	}
	if cookie.URL == "" {
		cookie.Path = cmp.Or(cookie.Path, "/")
	}
	var reply struct {
		Success bool `json:"success"`
	}
	err := surface.Explain(cdp.Call(ctx, cdpnetwork.CommandSetCookie, cookie, &reply))
	if _, refused := errors.AsType[*devtools.Error](err); (refused && !surface.IsGone(err)) || (err == nil && !reply.Success) {
		return done{}, tool.BadArgument.Errorf("The browser refused the cookie %.100q.", cookie.Name).Next(
			`Check that its name and value hold no ";" or control character and fit 4096 bytes, and that its domain fits its url.`,
			`sameSite "None" and the prefixes __Secure- and __Host- need secure:true.`)
	}
	return done{}, err
}

func clearCookies(ctx context.Context, cdp *devtools.Session, filter protocol.CookieFilter) (done, error) {
	if filter == (protocol.CookieFilter{}) {
		return done{}, cdp.Call(ctx, cdpnetwork.CommandClearBrowserCookies, nil, nil)
	}
	cookies, err := readCookies(ctx, cdp, filter)
	deletions := make([]*devtools.Pending, len(cookies))
	for i, cookie := range cookies {
		deletions[i] = cdp.Start(cdpnetwork.CommandDeleteCookies, cookie) // It reads the name, domain, path and partition key.
	}
	for _, deletion := range deletions {
		err = cmp.Or(err, deletion.Wait(ctx, nil))
	}
	return done{}, err
}

// partition is what the agent knows of the partition that a page is in.
type partition struct {
	// Sharing lists its webContents. Read and Unread are the origins that it has shown and shows no longer.
	Sharing []int                    `json:"sharing"`
	Read    []protocol.OriginStorage `json:"read"`
	Unread  []string                 `json:"unread"`
}

// readOrigins reads an origin that is open through its own document.
func readOrigins(ctx context.Context, b *Broker, a app, _ struct{}) ([]protocol.OriginStorage, error) {
	var around partition
	documents, err := onPage(ctx, a, func(ctx context.Context, p *page.Page) (_ []*surface.Surface, err error) {
		if id := p.Surface().Placement().ContentsID; id != 0 {
			err = a.Link().Agent.Call(ctx, "origins.around", map[string]int{"contents": id}, &around)
		}
		return around.documents(a.Tree(), p.Surface()), err
	})
	if err != nil {
		return nil, err
	}
	return throughout(ctx, a, protocol.IsolatedWorld, func(ctx context.Context) (origins []protocol.OriginStorage, err error) {
		add := func(read protocol.OriginStorage) {
			known := slices.ContainsFunc(origins, func(other protocol.OriginStorage) bool { return other.Origin == read.Origin })
			if (len(read.LocalStorage) > 0 || read.Unread) && !known {
				origins = append(origins, read)
			}
		}
		for _, read := range around.Read {
			add(read)
		}
		for _, s := range documents {
			var read protocol.OriginStorage
			result, err := b.compiled.Run(ctx, s, protocol.IsolatedWorld, originScript, "read", nil)
			if err == nil {
				err = codec.Unmarshal(result, &read)
			}
			if err != nil && !surface.IsGone(err) {
				return nil, err
			}
			add(read)
		}
		for _, origin := range around.Unread {
			add(protocol.OriginStorage{Origin: origin, Unread: true})
		}
		return origins, nil
	})
}

// documents lists those in the partition, whole pages before frames, whose storage may
// be a separate one. Without the main process only a surface's own page is known to be in it.
func (p partition) documents(tree *surface.Tree, on *surface.Surface) []*surface.Surface {
	var pages, frames []*surface.Surface
	for _, s := range tree.All() {
		switch {
		case !s.HasWorld() || (s.Contents() != on.Contents() && !slices.Contains(p.Sharing, s.Placement().ContentsID)):
		case s.Kind() == surface.Frame:
			frames = append(frames, s)
		default:
			pages = append(pages, s)
		}
	}
	return append(pages, frames...)
}
