// Package nativeui is the plugin for menus, notifications, trays and the clipboard. It imports only the SDK.
package nativeui

import (
	"context"

	sdk "github.com/electron-stagewright/stagewright-go/plugin-sdk"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/capturing"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/protocol"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

var (
	unsupported     = tool.Code{Name: "UNSUPPORTED", HTTP: 409, Hint: "Launch the app, inject, or attach with its pid."}
	notInstrumented = tool.Code{Name: "NOT_INSTRUMENTED", HTTP: 409, Hint: "Start the app with electron_launch."}
)

// New returns the plugin.
func New() sdk.Plugin {
	n := &notifications{}
	return sdk.Plugin{
		Name: "native", Version: "0.1.4",
		Needs:        sdk.Needs{Capabilities: []sdk.Capability{sdk.NativeUI}},
		Codes:        []tool.Code{unsupported, notInstrumented, capturing.Already, capturing.Not},
		Unsupported:  unsupported,
		SessionEnded: n.forget,
		Tools: []tool.Tool{
			onSession("menu", "Read the whole application menu, with each item's state.", tool.Query, readMenu),
			onSession("menu_item", "Read one menu item, by its path of labels or roles.", tool.Query, readItem),
			onSession("menu_invoke", "Click a menu item. Check invoked: it is false, with a reason, if the item cannot run.", tool.Action, clickItem),
			onSession("notifications_start", "Start recording the notifications that the main process shows.", tool.Command, n.start),
			tool.New("notifications", "Read the recorded notifications, oldest first.", tool.Query, n.read),
			tool.New("notifications_stop", "Stop recording notifications, and return them.", tool.Command, n.stop),
			onSession("trays", "List the app's tray icons, with their tooltips and menus.", tool.Query, ofLaunched(listTrays)),
			onSession("tray_invoke", "Send a tray icon an event. Check emitted: it is false, with a reason, if nothing heard it.", tool.Action, ofLaunched(emitTray)),
			onSession("clipboard", "Read the clipboard's text, or replace it.", tool.Destructive, useClipboard),
		},
	}
}

type inSession interface {
	Session(context.Context, ...sdk.Capability) (sdk.Session, error)
}

func onSession[A inSession, R any](name, description string, kind tool.Kind, run func(context.Context, sdk.Session, A) (R, error)) tool.Tool {
	return tool.New(name, description, kind, func(ctx context.Context, a A) (none R, err error) {
		s, err := a.Session(ctx, sdk.NativeUI)
		if err != nil {
			return none, err
		}
		return run(ctx, s, a)
	})
}

type menu struct {
	Menu *protocol.Menu `json:"menu"`
}

func readMenu(ctx context.Context, s sdk.Session, _ sdk.InSession) (menu, error) {
	found, err := s.Menu(ctx)
	return menu{found}, err
}

type pathArgs struct {
	sdk.InSession
	Path []string `json:"path" required:"true" min:"1" doc:"Such as [\"File\",\"Save\"]."`
}

type item struct {
	Found bool               `json:"found"`
	Item  *protocol.MenuItem `json:"item,omitzero"`
}

func readItem(ctx context.Context, s sdk.Session, a pathArgs) (item, error) {
	found, err := s.MenuItem(ctx, a.Path)
	return item{found != nil, found}, err
}

func clickItem(ctx context.Context, s sdk.Session, a pathArgs) (protocol.MenuClick, error) {
	return s.ClickMenu(ctx, a.Path)
}

// ofLaunched refuses an app that was running before we came, whose trays would seem not to exist.
func ofLaunched[A, R any](run func(context.Context, sdk.Session, A) (R, error)) func(context.Context, sdk.Session, A) (R, error) {
	return func(ctx context.Context, s sdk.Session, a A) (none R, err error) {
		if s.Transport != "pipe" {
			return none, notInstrumented.Errorf("Electron cannot list the trays that an app made before the session began.")
		}
		return run(ctx, s, a)
	}
}

type trays struct {
	Count int             `json:"count"`
	Trays []protocol.Tray `json:"trays"`
}

func listTrays(ctx context.Context, s sdk.Session, _ sdk.InSession) (trays, error) {
	found, err := s.Trays(ctx)
	return trays{len(found), found}, err
}

type trayArgs struct {
	sdk.InSession
	protocol.TrayEvent
}

type emitted struct {
	Emitted bool   `json:"emitted"`
	Reason  string `json:"reason,omitzero"`
	protocol.TrayEvent
	Tray *protocol.Tray `json:"tray"`
}

func emitTray(ctx context.Context, s sdk.Session, a trayArgs) (emitted, error) {
	outcome, err := s.EmitTray(ctx, a.TrayEvent)
	return emitted{outcome.Reason == "", outcome.Reason, a.TrayEvent, outcome.Tray}, err
}

type clipboardArgs struct {
	sdk.InSession
	Text *string `json:"text" min:"0" max:"1000000" doc:"The text to put there. Leave it out to read."`
}

type clipboard struct {
	Text string `json:"text"`
}

func useClipboard(ctx context.Context, s sdk.Session, a clipboardArgs) (clipboard, error) {
	text, err := s.Clipboard(ctx, a.Text)
	return clipboard{text}, err
}
