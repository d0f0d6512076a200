package laststance

import (
	"cmp"
	"context"
	_ "embed"
	"slices"
	"strings"
	"time"

	"github.com/electron-stagewright/stagewright-go/core/internal/broker"
	"github.com/electron-stagewright/stagewright-go/core/internal/dialect/relay"
	"github.com/electron-stagewright/stagewright-go/core/internal/dispatch"
	"github.com/electron-stagewright/stagewright-go/core/internal/hook"
	"github.com/electron-stagewright/stagewright-go/core/internal/page"
	"github.com/electron-stagewright/stagewright-go/core/internal/session"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/protocol"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/secret"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

//go:embed js/fixed.page.js
var fixedScript string

type keyedArgs struct {
	window
	Key string `json:"key" required:"true" min:"1"`
}

type itemArgs struct {
	keyedArgs
	Value string `json:"value" required:"true"`
}

type clearArgs struct {
	window
	Scopes []string `json:"scopes" required:"true" min:"1" enum:"local,session,cookies"`
}

type hashArgs struct {
	window
	Hash string `json:"hash" required:"true" min:"1"`
}

type logArgs struct {
	window
	Message string `json:"message" default:"Hello from MCP!"`
}

// pageRows are the tools for which the core has only a plugin or eval.
func (s *server) pageRows() []relay.Row {
	const plugin = "-- Needs --plugin storage and --allow-eval=renderer."
	rows := []relay.Row{
		onWindow(s, "clear_storage", tool.Destructive, "storage_local_clear -- Likewise storage_session_clear and storage_clear_cookies. Needs --plugin storage.", "Clear the page's localStorage, sessionStorage or cookies.", s.clearStorage),
		onWindow(s, "navigate_to_hash", tool.Action, `electron_eval_renderer code=location.hash_=_arg arg=$hash -- Or click the link that leads there.`, "Change the URL's hash.",
			func(ctx context.Context, app relay.App, a hashArgs) (string, error) {
				hash := "#" + strings.TrimPrefix(a.Hash, "#")
				return done("Navigated to hash: "+hash, s.run(ctx, app, "setHash", A{"hash": hash}, nil))
			}),
		onWindow(s, "console_log", tool.Action, "electron_eval_renderer code=console.log(arg) arg=$message", "Write to the page's console.",
			func(ctx context.Context, app relay.App, a logArgs) (string, error) {
				return done("Console message sent", s.run(ctx, app, "log", A{"message": a.Message}, nil))
			}),
	}
	for _, scope := range []string{"local", "session"} {
		area := scope + "Storage"
		rows = append(rows,
			onWindow(s, scope+"_storage_get_item", tool.Query, "storage_"+scope+"_get key "+plugin, "Read an item of "+area+". One with a secret name reads [redacted].",
				func(ctx context.Context, app relay.App, a keyedArgs) (string, error) {
					var item *string
					err := s.run(ctx, app, "getItem", A{"area": area, "key": a.Key}, &item)
					if item != nil && secret.Name(a.Key) {
						item = new(secret.Redacted)
					}
					return done(*cmp.Or(item, new("Item not found: "+a.Key)), err)
				}),
			onWindow(s, scope+"_storage_set_item", tool.Action, "storage_"+scope+"_set key value "+plugin, "Write an item of "+area+".",
				func(ctx context.Context, app relay.App, a itemArgs) (string, error) {
					return done("Set "+area+": "+a.Key, s.run(ctx, app, "setItem", A{"area": area, "key": a.Key, "value": a.Value}, nil))
				}))
	}
	return rows
}

// visit works on the window's page, under the session's deadline.
func (s *server) visit(ctx context.Context, app relay.App, work func(context.Context, *page.Page) error) error {
	found, err := s.core.Sessions.Get(app.Session)
	if err != nil {
		return err
	}
	dispatch.From(ctx).Use(found)
	v := session.Visit{Mode: session.Read, Window: app.Window, Timeout: session.DefaultTimeout}
	return found.Do(ctx, v, func(ctx context.Context, p *page.Page, _ time.Duration) error { return work(ctx, p) })
}

// run calls a function of the fixed script.
func (s *server) run(ctx context.Context, app relay.App, fn string, args A, result any) error {
	return s.visit(ctx, app, func(ctx context.Context, p *page.Page) error {
		raw, err := hook.RunInDocument(ctx, p.Surface(), protocol.IsolatedWorld, fixedScript, fn, relay.Encode(args))
		if err != nil || result == nil {
			return err
		}
		return codec.Unmarshal(raw, result)
	})
}

func (s *server) clearStorage(ctx context.Context, app relay.App, a clearArgs) (string, error) {
	var cleared []string
	for _, scope := range []string{"local", "session", "cookies"} {
		var err error
		switch {
		case !slices.Contains(a.Scopes, scope):
			continue
		case scope == "cookies":
			err = s.visit(ctx, app, func(ctx context.Context, p *page.Page) error { return broker.ClearPageCookies(ctx, p.Surface()) })
		default:
			err = s.run(ctx, app, "clear", A{"area": scope + "Storage"}, nil)
		}
		if err != nil {
			return "", err
		}
		cleared = append(cleared, scope)
	}
	return done("Cleared: "+strings.Join(cleared, ", "), nil)
}
