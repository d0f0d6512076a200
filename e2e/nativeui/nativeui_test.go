package nativeui

import (
	"testing"

	"github.com/electron-stagewright/stagewright-go/e2e/harness"
)

type A = harness.A

const player = "nativeui/player.js"

func music(label string) A { return A{"path": []string{"&Music", label}} }

func TestMenuItemsRunOnlyWhereAPersonsClickWould(t *testing.T) {
	s := harness.Start(t, "--plugin", "native-ui")
	app := s.Launch(player)
	s.OK("native_menu", nil).Want("menu.items.0.label", "&Music").
		Want("menu.items.0.submenu.0", A{"label": "Play", "type": "normal", "enabled": true, "visible": true, "id": "play", "accelerator": "CmdOrCtrl+P"})
	s.OK("native_menu_item", music("Rewind")).Want("found", false)
	for label, reason := range map[string]string{"Rewind": "not_found", "Lyrics": "disabled", "Debug": "hidden", "Unfinished": "no_handler"} {
		s.OK("native_menu_invoke", music(label)).Want("invoked", false).Want("reason", reason)
	}
	s.OK("native_menu_invoke", A{"path": []string{"Music"}}).Want("reason", "submenu")

	s.OK("native_clipboard", A{"text": "côté 😀"}).Want("effects", nil)
	for _, label := range []string{"Play", "Shuffle", "zoomIn", "Report"} {
		s.OK("native_menu_invoke", music(label)).Want("invoked", true)
	}
	app.SawOnly("play in Player", "shuffle true", "zoom 0.5 clipboard côté 😀")
	s.OK("native_menu_item", music("Shuffle")).Want("item.checked", true)
	s.OK("native_clipboard", nil).Want("text", "côté 😀")
}

func TestNotificationsAreRecordedPerSession(t *testing.T) {
	s := harness.Start(t, "--plugin", "@electron-stagewright/plugin-native-ui")
	plain := A{"sessionId": s.Launch(player).ID}
	early := A{"sessionId": s.Launch(player, A{"allowMultiple": true, "instrumentNative": true}).ID}
	click := func(label string) {
		s.OK("native_menu_invoke", A{"path": []string{"Music", label}, "sessionId": plain["sessionId"]})
	}
	s.Fail("native.NOT_CAPTURING", "native_notifications", plain)
	s.OK("native_notifications_start", plain)
	s.OK("native_notifications_start", early)
	s.Fail("native.ALREADY_CAPTURING", "native_notifications_start", plain)
	click("Play")
	s.OK("native_notifications_stop", plain).Want("count", 1).Want("notifications.0.title", "Now playing").Want("notifications.0.body", "Track 3")
	s.OK("native_notifications_stop", early).Want("count", 1).Want("notifications.0.title", "Welcome").Want("notifications.0.beforeArm", true)
	s.OK("native_notifications_start", early)
	s.OK("native_notifications", early).Want("count", 0)

	s.OK("native_notifications_start", A{"sessionId": plain["sessionId"], "titleContains": "Track 100"})
	click("Flood")
	s.OK("native_notifications", plain).Want("count", 6).Want("overflowed", 5)
}

func TestTraysAreSeenWithoutInstrumenting(t *testing.T) {
	s := harness.Start(t, "--plugin", "native")
	app := s.Launch(player)
	s.OK("electron_click", A{"selector": "button"})
	app.Saw("dressed")
	s.OK("native_tray_invoke", A{"id": 0, "event": "right-click"}).Want("emitted", false).Want("reason", "no_listener")
	s.OK("native_trays", nil).Want("trays.0.toolTip", "Paused").Want("trays.0.menu.items.0.label", "&Show")
	s.OK("native_tray_invoke", A{"id": 0, "event": "click"}).Want("emitted", true).Want("tray.toolTip", "Playing")
	app.Saw("tray clicked")
	s.Fail("EVAL_RUNTIME_ERROR", "native_tray_invoke", A{"id": 0, "event": "mouse-up"})
	s.OK("native_tray_invoke", A{"id": 0, "event": "double-click"}).Want("emitted", true).Want("tray", nil)
	s.OK("native_trays", nil).Want("count", 0)
	s.OK("native_tray_invoke", A{"id": 0, "event": "click"}).Want("reason", "not_found")
}
