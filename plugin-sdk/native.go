package sdk

import (
	"context"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/protocol"
)

// Menu returns the selected window's menu bar, or nil if it has none. Like the rest of this file it needs [NativeUI].
func (s Session) Menu(ctx context.Context) (menu *protocol.Menu, err error) {
	err = s.Request(ctx, "native.menu", nil, &menu)
	return menu, err
}

// MenuItem returns the item at a path of labels or roles, or nil.
func (s Session) MenuItem(ctx context.Context, path []string) (item *protocol.MenuItem, err error) {
	err = s.Request(ctx, "native.menuItem", path, &item)
	return item, err
}

// ClickMenu clicks the item at a path, if a person could.
func (s Session) ClickMenu(ctx context.Context, path []string) (click protocol.MenuClick, err error) {
	err = s.Request(ctx, "native.menuClick", path, &click)
	return click, err
}

// Trays lists the app's trays.
func (s Session) Trays(ctx context.Context) (trays []protocol.Tray, err error) {
	err = s.Request(ctx, "native.trays", nil, &trays)
	return trays, err
}

// EmitTray tells a tray's listeners of an event. No menu opens.
func (s Session) EmitTray(ctx context.Context, event protocol.TrayEvent) (outcome protocol.TrayOutcome, err error) {
	err = s.Request(ctx, "native.trayEmit", event, &outcome)
	return outcome, err
}

// Notifications returns those that the app has shown, but for the first skip.
func (s Session) Notifications(ctx context.Context, skip int) (shown protocol.Notifications, err error) {
	err = s.Request(ctx, "native.notifications", skip, &shown)
	return shown, err
}

// Clipboard returns the clipboard's text, having first replaced it if write is not nil.
func (s Session) Clipboard(ctx context.Context, write *string) (text string, err error) {
	err = s.Request(ctx, "native.clipboard", write, &text)
	return text, err
}
