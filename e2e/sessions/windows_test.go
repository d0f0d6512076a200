package sessions

import (
	"slices"
	"strings"
	"testing"

	"github.com/electron-stagewright/stagewright-go/e2e/harness"
)

func TestCallsGoToTheWindowThatWasMeant(t *testing.T) {
	s := harness.Start(t)
	app := s.Launch("sessions/windows.js")
	s.OK("electron_expect_text", A{"selector": "#wipe", "equals": "Wipe library"})
	listed(t, s, "electron_windows_list", 2).
		Want("windows.0.visible", false).Want("windows.0.focused", false).
		Want("windows.1.title", "Library").Want("windows.1.visible", true).Want("windows.1.focused", true)

	opened := s.Effect(click(s, "#prefs"), "window_opened")
	s.OK("electron_expect_text", A{"window": "prefer", "selector": "button", "equals": "Save"})
	s.OK("electron_get_text", A{"window": opened.Str("window"), "selector": "button"}).Want("text", "Save")
	s.OK("electron_exists", A{"selector": "#wipe"}).Want("exists", true) // Neither opening nor aiming moved the selection.
	s.Fail("AMBIGUOUS_TARGET", "electron_get_text", A{"window": "r", "selector": "button"})
	s.Fail("REF_NOT_FOUND", "electron_click", A{"window": "Nowhere", "selector": "button", "timeoutMs": 100}).Has("details.titles", "Library")
	s.Fail("REF_NOT_FOUND", "electron_switch_window", A{"index": 9}).Want("details.window_count", 3)

	s.OK("electron_switch_window", A{"windowTitle": "Preferences"}).Want("active_window_id", opened.Str("window"))
	s.Effect(click(s, "button"), "window_closed").Want("title", "Preferences")
	s.Fail("SURFACE_CLOSED", "electron_click", A{"selector": "text=Wipe library"}).Has("error", "Preferences", "Library")
	s.Fail("SURFACE_CLOSED", "electron_click", A{"selector": "button", "window": opened.Str("window")})
	click(s, "#ping")
	app.SawOnly("saved", "preferences closed", "ping")

	opened = s.Effect(click(s, "#prefs"), "window_opened") // It has no title yet.
	s.OK("electron_switch_window", A{"windowTitle": "Preferences"}).Want("active_window_id", opened.Str("window"))
	s.OK("electron_window", A{"action": "close"})
	s.Fail("SURFACE_CLOSED", "electron_exists", A{"selector": "#wipe"})

	click(s, "#note")
	s.OK("electron_expect_text", A{"window": "Note", "selector": "p", "equals": "Written by the opener"})

	app.Forget()
	click(s, "#who") // The note has the real focus.
	modal := s.Effect(click(s, "#modal"), "window_opened").Str("window")
	s.Fail("DIALOG_OPEN", "electron_click", A{"selector": "#wipe", "timeoutMs": 100}).Want("details.dialog.window", modal)
	s.OK("electron_click", A{"selector": "button", "window": modal})
	click(s, "#ping")
	app.SawOnly("focused Library Library", "focused New name New name", "ping")

	click(s, "#tools")
	app.Saw("tools opened")
	s.OK("electron_surfaces_list", nil).Want("count", 3).Lacks("surfaces", "devtools")

	s.OK("electron_window", A{"action": "close", "window": "Note"})
	s.OK("electron_window", A{"action": "close"})
	s.Fail("REF_NOT_FOUND", "electron_click", A{"selector": "button", "timeoutMs": 100}).Want("details.window_count", 1)
}

func TestSurfacesFollowFramesAcrossProcesses(t *testing.T) {
	s := harness.Start(t)
	s.Launch("sessions/nested.js").Saw("loaded")
	var surfaces []harness.Reply
	at := func(path string) harness.Reply {
		var found int
		harness.Eventually(t, "a surface at "+path, func() bool {
			surfaces = s.OK("electron_surfaces_list", nil).List("surfaces")
			found = slices.IndexFunc(surfaces, func(one harness.Reply) bool { return strings.HasSuffix(one.Str("url"), path) })
			return found >= 0
		})
		return surfaces[found]
	}
	window := at("/").Want("kind", "window").Want("active", true).Str("id")
	at("/near").Want("kind", "frame").Want("originRelation", "same-origin").Want("parentId", window)
	at("/guest").Want("kind", "webview").Want("parentId", window)
	at("/panel").Want("kind", "webcontents_view").Want("title", "Panel").Want("parentId", window)
	far := at("/far").Want("originRelation", "cross-origin").Str("id")
	listed(t, s, "electron_surfaces_list", 6)
	s.OK("electron_expect_text", A{"window": at("about:srcdoc").Str("id"), "selector": "p", "equals": "boxed"})
	s.OK("electron_windows_list", nil).Want("count", 1)
	s.OK("electron_expect_text", A{"window": "Guest", "selector": "p", "equals": "guest"})

	s.Fail("SURFACE_NOT_FOUND", "electron_switch_surface", A{"surfaceId": "never"})
	s.OK("electron_switch_surface", A{"surfaceId": far}).Want("active.active", true)
	s.OK("electron_expect_text", A{"selector": "p", "equals": "far"})
	s.OK("electron_click", A{"selector": "#home", "window": window})
	s.OK("electron_expect_text", A{"selector": "p", "equals": "near"})
	at("/near?again").Want("id", far)

	s.OK("electron_click", A{"selector": "#drop", "window": window})
	listed(t, s, "electron_surfaces_list", 5)
	for range 2 { // A frame has no natural successor, so the caller must choose.
		s.Fail("SURFACE_CLOSED", "electron_get_text", A{"selector": "p"})
	}
	s.OK("electron_switch_window", A{"index": 0})
	s.OK("electron_exists", A{"selector": "#drop"}).Want("exists", true)
}

func TestAWaitFollowsTheHandoverOfASplashWindow(t *testing.T) {
	for handover, windows := range map[string]int{"close": 1, "hide": 2} {
		t.Run(handover, func(t *testing.T) {
			s := harness.Start(t)
			s.Launch("sessions/splash.js", A{"env": A{"HANDOVER": handover}})
			waiting := s.Go("electron_wait_for_selector", A{"selector": "#inbox", "timeoutMs": 30000})
			selected := click(s, "button").Effects("selected")
			if selected = append(selected, waiting.Reply().OK().Effects("selected")...); len(selected) != 1 {
				t.Errorf("got %d selected effects, want 1", len(selected))
			}
			listed(t, s, "electron_windows_list", windows).Want("windows.0.visible", handover == "close")
		})
	}
}

func TestAWindowThatOnlyHostsViews(t *testing.T) {
	for _, class := range []string{"BrowserWindow", "BaseWindow"} {
		t.Run(class, func(t *testing.T) {
			s := harness.Start(t)
			app := s.Launch("sessions/frame-only.js", A{"env": A{"WINDOW": class}})
			app.Launched.Want("renderer_ready", true)
			app.Saw("loaded")
			click(s, "#like")
			app.Saw("liked")
			s.OK("electron_snapshot", A{"format": "text"}).Has("snapshot_text", "Back", "Like")
			s.OK("electron_windows_list", nil).Want("count", 1).Want("windows.0.title", "Article")
		})
	}
}

func TestAttachingRunsNoPreloadScriptTwice(t *testing.T) {
	harness.Start(t).Launch("sessions/preload-count.js").SawOnly("preload file:", "loaded")
}

func TestFramesKeepTheirPreloadScript(t *testing.T) {
	s := harness.Start(t)
	app := s.Launch("sessions/preload-frames.js")
	app.Saw("asked 4")
	s.OK("electron_snapshot", A{"window": "Late", "format": "text"}).Has("snapshot_text", "Answer") // Nor does a look at them cost it.
	s.OK("electron_click", A{"window": "Late", "selector": "button"})
	app.SawOnly("asked 1", "asked 2", "asked 3", "asked 4", "preload", "preload", "preload", "preload")
	s.OK("electron_stop", nil)

	running := harness.ByHand(t, harness.Electron(t), "--remote-debugging-port=0", harness.Fixture("sessions/preload-frames.js"), "--until-attached")
	running.Saw("asked 1")
	s.OK("electron_attach", A{"port": running.Port()})
	running.SawOnly("asked 1", "preload")
	s.OK("electron_get_text", A{"selector": "button"}).Want("text", "Answer")
}

func TestNoKindOfWorkerIsLeftPaused(t *testing.T) {
	s := harness.Start(t)
	s.Launch("sessions/workers.js").Saw("dedicated", "worklet", "shared", "service")
	opened := s.Effect(click(s, "a"), "window_opened").Has("url", "/other")
	s.OK("electron_expect_text", A{"window": opened.Str("window"), "selector": "h1", "equals": "Other"})
}
