package broker

import (
	"context"
	"errors"
	"time"

	"github.com/electron-stagewright/stagewright-go/core/internal/devtools"
	"github.com/electron-stagewright/stagewright-go/core/internal/page"
	"github.com/electron-stagewright/stagewright-go/core/internal/session"
	"github.com/electron-stagewright/stagewright-go/core/internal/surface"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/protocol"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

func nativeRequests() map[string]handler {
	return map[string]handler{
		"native.menu":          using(protocol.NativeUI, readMenu),
		"native.menuItem":      using(protocol.NativeUI, findMenuItem),
		"native.menuClick":     using(protocol.NativeUI, clickMenu),
		"native.trays":         using(protocol.NativeUI, listTrays),
		"native.trayEmit":      using(protocol.NativeUI, emitTray),
		"native.notifications": using(protocol.NativeUI, listNotifications),
		"native.clipboard":     using(protocol.NativeUI, useClipboard),
	}
}

// onDesktop runs work on the selected window from outside, or with a nil surface if the app has none.
func onDesktop[R any](ctx context.Context, a app, mode session.Mode, work func(context.Context, session.MenuAt) (R, error)) (result R, err error) {
	visit := session.Visit{Mode: mode, Window: a.aim.SurfaceID, Timeout: a.patience(), Outside: true, Windowless: true}
	err = a.Do(ctx, visit, func(ctx context.Context, p *page.Page, _ time.Duration) (err error) {
		result, err = work(ctx, session.MenuAt{Surface: p.Surface()})
		return err
	})
	return result, err
}

// askAgent calls one of the agent's own methods.
func askAgent[R any](ctx context.Context, a app, method string, params any) (R, error) {
	return onApp(ctx, a, func(ctx context.Context) (result R, err error) {
		err = a.Link().Agent.Call(ctx, method, params, &result)
		return result, err
	})
}

func (a app) menuBar(ctx context.Context) (session.Menu, error) {
	return onDesktop(ctx, a, session.Read, a.ReadMenu)
}

func readMenu(ctx context.Context, _ *Broker, a app, _ done) (*protocol.Menu, error) {
	menu, err := a.menuBar(ctx)
	if err != nil || len(menu.Items) == 0 {
		return nil, err
	}
	return &protocol.Menu{Items: asWritten(menu.Items)}, nil
}

func findMenuItem(ctx context.Context, _ *Broker, a app, path []string) (*protocol.MenuItem, error) {
	menu, err := a.menuBar(ctx)
	items, _, _ := menu.Resolve(path) // It fails only by finding nothing.
	if len(items) == 0 {
		return nil, err
	}
	return &asWritten(items[len(items)-1:])[0], err
}

func clickMenu(ctx context.Context, _ *Broker, a app, path []string) (protocol.MenuClick, error) {
	return onDesktop(ctx, a, session.Act, func(ctx context.Context, at session.MenuAt) (protocol.MenuClick, error) {
		menu, err := a.ReadMenu(ctx, at)
		items, _, _ := menu.Resolve(path)
		if reason := whyNot(items); err != nil || reason != "" {
			return protocol.MenuClick{Reason: reason}, err
		}
		item, err := a.ClickMenu(ctx, at, menu, path)
		return protocol.MenuClick{Invoked: true, Label: item.Written}, err
	})
}

// whyNot says why clicking the last of the items on a path would do nothing.
func whyNot(items []session.MenuItem) string {
	if len(items) == 0 {
		return "not_found"
	}
	for _, item := range items {
		if !item.Enabled {
			return "disabled"
		} else if !item.Visible {
			return "hidden"
		}
	}
	switch item := items[len(items)-1]; {
	case item.Submenu != nil:
		return "submenu"
	case item.Type == "separator":
		return "separator"
	case item.Idle:
		return "no_handler"
	}
	return ""
}

func asWritten(items []session.MenuItem) (written []protocol.MenuItem) {
	for _, item := range items {
		written = append(written, protocol.MenuItem{
			Label: item.Written, Type: item.Type, Enabled: item.Enabled, Visible: item.Visible, ID: item.ID, Role: item.Role,
			Accelerator: item.Accelerator, Checked: item.Checked, Sublabel: item.Sublabel, ToolTip: item.ToolTip, Submenu: asWritten(item.Submenu),
		})
	}
	return written
}

// tray is a tray as the agent describes it.
type tray struct {
	protocol.Tray
	Menu *session.Menu `json:"menu"`
}

func (t *tray) asWritten() *protocol.Tray {
	if t == nil {
		return nil
	}
	if t.Menu != nil {
		t.Tray.Menu = &protocol.Menu{Items: asWritten(t.Menu.Items)}
	}
	return &t.Tray
}

func listTrays(ctx context.Context, _ *Broker, a app, _ done) (trays []*protocol.Tray, err error) {
	list, err := askAgent[struct {
		Trays []*tray `json:"trays"`
	}](ctx, a, "tray.list", nil)
	for _, t := range list.Trays {
		trays = append(trays, t.asWritten())
	}
	return trays, err
}

func emitTray(ctx context.Context, _ *Broker, a app, event protocol.TrayEvent) (protocol.TrayOutcome, error) {
	return onDesktop(ctx, a, session.Act, func(ctx context.Context, _ session.MenuAt) (protocol.TrayOutcome, error) {
		var outcome struct {
			Reason string `json:"reason"`
			Tray   *tray  `json:"tray"`
		}
		err := a.Link().Agent.Call(ctx, "tray.emit", event, &outcome)
		if thrown, ok := errors.AsType[*devtools.Error](err); ok {
			err = tool.EvalRuntimeError.Errorf("The app's %s listener threw: %.500s", event.Event, thrown.Message)
		} else if errors.Is(err, surface.ErrInterrupted) { // By the listener itself, with a dialog or by quitting.
			err = nil
		}
		return protocol.TrayOutcome{Reason: outcome.Reason, Tray: outcome.Tray.asWritten()}, err
	})
}

func listNotifications(ctx context.Context, _ *Broker, a app, skip int) (protocol.Notifications, error) {
	shown, err := askAgent[protocol.Notifications](ctx, a, "notification.list", map[string]int{"skip": skip})
	shown.Instrumented = a.Instrumented()
	return shown, err
}

func useClipboard(ctx context.Context, _ *Broker, a app, write *string) (string, error) {
	read, err := askAgent[struct {
		Text string `json:"text"`
	}](ctx, a, "clipboard.use", map[string]*string{"write": write})
	return read.Text, err
}
