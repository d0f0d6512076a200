package visual

import (
	"context"
	_ "embed"
	"math"
	"regexp"
	"strings"
	"sync"
	"time"

	sdk "github.com/electron-stagewright/stagewright-go/plugin-sdk"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

//go:embed js/stage.page.js
var stage sdk.Script

// layout is what must not change while a picture is prepared.
type layout struct {
	Viewport size    `json:"viewport"`
	Scroll   size    `json:"scroll"`
	Ratio    float64 `json:"ratio"`
}

// staging is the page's account of itself. Lost means that the prepared document is gone.
type staging struct {
	Layout      layout      `json:"layout"`
	Environment environment `json:"environment"`
	Masked      int         `json:"masked"`
	BadSelector *string     `json:"badSelector"`
	Lost        bool        `json:"lost"`
}

// shoot takes a steady picture of the selected window.
func (p *plugin) shoot(ctx context.Context, a shotArgs) (picture, source, error) {
	if err := a.look.clean(); err != nil {
		return picture{}, source{}, err
	}
	session, err := selectedWindow(ctx, a.InSession)
	if err != nil {
		return picture{}, source{}, err
	}
	turn, _ := p.turns.LoadOrStore(session.ID, make(chan struct{}, 1))
	select {
	case turn.(chan struct{}) <- struct{}{}:
		defer func() { <-turn.(chan struct{}) }()
	case <-ctx.Done():
		return picture{}, source{}, ctx.Err()
	}
	data, page, err := expose(ctx, session, a)
	if err != nil {
		return picture{}, source{}, err
	}
	measured, err := measure(data)
	if err != nil {
		return picture{}, source{}, captureFailed.Errorf("The screenshot is no PNG: %v.", err)
	}
	from := source{SessionID: session.ID, SurfaceID: session.Selected.ID}
	if len(a.Masks) > 0 {
		from.Masked = &page.Masked
	}
	return picture{data, metadata{
		SchemaVersion: 1, Name: a.Name, CapturedAt: timestamp(),
		Image:          imageFacts{digest(data), measured},
		Environment:    page.Environment.completed(p.config.FontFingerprint),
		CaptureProfile: a.profile(),
	}}, from, checkSize(measured, int64(len(data)))
}

func selectedWindow(ctx context.Context, a sdk.InSession) (sdk.Session, error) {
	session, err := a.Session(ctx, sdk.RendererScripts, sdk.Surfaces)
	switch selected := session.Selected; {
	case err != nil:
		return session, err
	case selected.ID == "":
		return session, captureFailed.Errorf("The app has no window.")
	case selected.Kind != "window":
		return session, surfaceUnsupported.Errorf("The selected surface is a %s, not a window.", selected.Kind).
			With("surface_id", selected.ID).With("kind", selected.Kind)
	default:
		return session.On(selected.ID), nil
	}
}

// loads matches CSS that fetches something. An escape can spell any of these words, so one outside a selector's punctuation is refused too.
var loads = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)@import|(url|src|image-set)\s*\(|\\[a-z0-9][^{};"']*\(|@[a-z]*\\`)
})

func (l *look) clean() error {
	if loads().MatchString(l.Style) {
		return tool.BadArgument.Errorf("style must not load anything: it has @import, url( or the like.")
	}
	for i, mask := range l.Masks {
		if l.Masks[i] = strings.TrimSpace(mask); l.Masks[i] == "" || len(mask) > 512 {
			return tool.BadArgument.Errorf("masks[%d] must have 1 to 512 characters.", i)
		}
	}
	return nil
}

// expose prepares the page, lets it settle, takes the screenshot and puts the page back.
func expose(ctx context.Context, session sdk.Session, a shotArgs) (data []byte, ready staging, err error) {
	defer func() {
		// The page is put back even if the call was cancelled. If this is lost too, the page does it by itself.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
		defer cancel()
		var after staging
		if undoErr := session.Run(ctx, sdk.IsolatedWorld, stage, "restore", nil, &after); err == nil {
			if err = undoErr; err == nil && after.Lost {
				err = unstable.Errorf("The page navigated during the capture.")
			}
		}
	}()
	var before staging
	if err := session.Run(ctx, sdk.IsolatedWorld, stage, "prepare", a.look, &before); err != nil {
		return nil, ready, err
	}
	if before.BadSelector != nil {
		return nil, ready, invalidSelector.Errorf("The mask %q is not a valid selector.", *before.BadSelector).With("selector", *before.BadSelector)
	}
	if err := checkSize(before.Layout.imageSize(a.FullPage), 0); err != nil {
		return nil, ready, err
	}
	// The pause is kept here because a hidden window's timers are throttled.
	select {
	case <-time.After(time.Duration(a.SettleMs) * time.Millisecond):
	case <-ctx.Done():
		return nil, ready, ctx.Err()
	}
	if err := session.Run(ctx, sdk.IsolatedWorld, stage, "mask", a.look, &ready); err != nil {
		return nil, ready, err
	}
	if ready.Lost || ready.Layout != before.Layout {
		return nil, ready, unstable.Errorf("The page navigated or changed size while the capture was prepared.").
			With("before", before.Layout).With("after", ready.Layout)
	}
	data, err = session.Screenshot(ctx, sdk.Screenshot{FullPage: a.FullPage})
	if err != nil && tool.AsError(err).Name == tool.InternalError.Name {
		err = captureFailed.Errorf("The screenshot failed: %v", err)
	}
	return data, ready, err
}

func (l layout) imageSize(fullPage bool) size {
	shown := l.Viewport
	if fullPage {
		shown = l.Scroll
	}
	return size{int(math.Round(float64(shown.Width) * l.Ratio)), int(math.Round(float64(shown.Height) * l.Ratio))}
}
