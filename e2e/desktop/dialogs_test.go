package desktop

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/electron-stagewright/stagewright-go/e2e/harness"
)

const answer = "electron_dialog_answer"

func TestMessageBoxes(t *testing.T) {
	s := harness.Start(t)
	app := s.Launch("desktop/main.js")
	s.Fail("WAIT_TIMEOUT", answer, A{"cancel": true, "timeoutMs": 0})
	s.Fail("BAD_ARGUMENT", answer, A{"cancel": true, "button": 0})

	s.Effect(click(s, "#ask"), "dialog").Want("message", "Discard the draft?").Want("buttons", []string{"&Keep", "Discard", "Cancel"}).Want("held", true)
	s.Fail("DIALOG_OPEN", "electron_key", A{"key": "Enter"}).Want("details.dialog.checkbox", "Remember")
	s.Fail("DIALOG_OPEN", "electron_menu", A{"path": []string{"File", "Save"}})
	s.OK("electron_get_text", A{"selector": "#ask"}) // The page can still be read.
	s.OK("electron_status", nil).Want("sessions.0.held_dialogs.0.type", "message")
	for _, wrong := range []A{{"button": "Maybe"}, {"button": 3}, {"paths": []string{t.TempDir()}}} {
		s.Fail("BAD_ARGUMENT", answer, wrong)
	}
	s.OK(answer, A{"button": "Keep", "checkbox": true})
	app.Saw(`ask {"response":0,"checkboxChecked":true}`)

	waiting := s.Go(answer, A{"cancel": true, "timeoutMs": 30000})
	click(s, "#ask")
	waiting.Reply().OK()
	app.Saw(`ask {"response":2,"checkboxChecked":false}`)

	s.Effect(click(s, "#askSync"), "dialog").Want("detail", "It is not saved.")
	s.Fail("DIALOG_OPEN", "electron_snapshot", nil)
	s.OK("electron_windows_list", nil).Want("count", 1)
	s.OK(answer, A{"button": 1})
	app.Saw("askSync 1")

	s.Effect(click(s, "#withdraw"), "dialog")
	click(s, "#abort") // A box with no parent is modal to nothing.
	app.Saw(`withdraw {"response":2,"checkboxChecked":false}`)
	s.Fail("WAIT_TIMEOUT", answer, A{"cancel": true, "timeoutMs": 0})

	s.Effect(click(s, "#fail"), "dialog").Want("type", "error").Want("detail", "The disk is full.").Want("held", nil)
	app.Saw("fail null")

	s.Effect(click(s, "#askSync"), "dialog")
	s.OK("electron_stop", nil).Want("escalated", false)
	app.Saw("askSync 2")
}

func TestFileDialogsTakeOnlyWhatAPersonCouldPick(t *testing.T) {
	s, dir := harness.Start(t), t.TempDir()
	one, two, picture := file(t, dir, "one.txt"), file(t, dir, "two é.txt"), file(t, dir, "picture.png")
	fresh, routed := filepath.Join(dir, "fresh.txt"), filepath.Join(dir, "routed.csv")
	app := s.Launch("desktop/main.js", A{"env": A{"ROUTE": routed}})
	paths := func(paths ...string) A { return A{"paths": paths} }

	s.Effect(click(s, "#open"), "dialog").Want("type", "open").Want("extensions", []string{"txt"})
	s.Fail("FILE_NOT_FOUND", answer, paths(fresh))
	s.Fail("ABSOLUTE_PATH_REQUIRED", answer, paths("one.txt"))
	for _, wrong := range []A{paths(one, two), paths(dir), paths(picture), {"button": 0}, {"paths": []string{one}, "checkbox": true}} {
		s.Fail("BAD_ARGUMENT", answer, wrong)
	}
	s.OK(answer, paths(one)).Want("answered", "open")
	app.Saw(fmt.Sprintf(`open {"canceled":false,"filePaths":[%q]}`, one))

	for _, c := range []struct {
		button  string
		refused A
		answer  A
		saw     string
	}{
		{"open", nil, A{"cancel": true}, `{"canceled":true,"filePaths":[]}`},
		{"openSync", nil, paths(one, two), fmt.Sprintf("[%q,%q]", one, two)},
		{"openSync", nil, A{"cancel": true}, "null"},
		{"folder", paths(one), paths(dir), fmt.Sprintf(`{"canceled":false,"filePaths":[%q]}`, dir)},
		{"save", paths(dir), paths(fresh), fmt.Sprintf(`{"canceled":false,"filePath":%q}`, fresh)},
		{"saveSync", nil, A{"cancel": true}, `""`},
	} {
		click(s, "#"+c.button)
		if c.refused != nil {
			s.Fail("BAD_ARGUMENT", answer, c.refused)
		}
		s.OK(answer, c.answer)
		app.Saw(c.button + " " + c.saw)
	}

	s.Effect(click(s, "#upload"), "dialog").Want("type", "open")
	s.OK(answer, A{"cancel": true})
	click(s, "#upload")
	s.OK(answer, paths(picture))
	s.Effect(click(s, "#upload"), "dialog")
	s.OK("electron_set_files", A{"selector": "#upload", "paths": []string{one}})
	app.Saw("upload cancelled", "upload picture.png", "upload one.txt")
	s.Effect(click(s, "#picker"), "dialog").Has("message", "cannot be answered")
	app.Saw("picker AbortError")

	s.Effect(click(s, "#export"), "dialog").Want("type", "save").Want("defaultPath", "table.csv").Want("download", true)
	s.Fail("FILE_NOT_FOUND", answer, paths(filepath.Join(dir, "missing", "table.csv")))
	s.Effect(s.OK(answer, paths(fresh)), "download").Want("path", fresh).Want("state", "completed")
	click(s, "#export")
	s.OK(answer, A{"cancel": true})
	click(s, "#route")
	s.Effect(click(s, "#export"), "download").Want("path", routed)
	for _, path := range []string{fresh, routed} {
		if data, err := os.ReadFile(path); string(data) != "1;2" {
			t.Errorf("%s holds %q: %v", path, data, err)
		}
	}
}

func TestAnAnswerOutsideTheAppRootIsRefused(t *testing.T) {
	s := harness.Start(t, "--app-root", harness.Fixture("."))
	app := s.Launch("desktop/main.js")
	click(s, "#save")
	s.Fail("BAD_ARGUMENT", answer, A{"paths": []string{filepath.Join(t.TempDir(), "out.txt")}}).Has("details", "app_root")
	s.OK(answer, A{"cancel": true})
	app.SawOnly(`save {"canceled":true,"filePath":""}`)
}

func TestPageDialogsFollowThePolicy(t *testing.T) {
	s := harness.Start(t)
	app := s.Launch("desktop/main.js")
	s.Effect(click(s, "#confirm"), "dialog").Want("type", "confirm").Want("message", "Clear the page?").Want("answer", "dismiss")
	s.Fail("BAD_ARGUMENT", "electron_dialog_handler", A{"oneShot": true})
	s.Fail("BAD_ARGUMENT", "electron_dialog_handler", A{"action": "dismiss", "promptText": "x"})
	s.OK("electron_dialog_handler", A{"action": "accept", "oneShot": true})
	s.OK("electron_status", nil).Want("sessions.0.dialog", A{"armed": true, "action": "accept", "one_shot": true})
	click(s, "#confirm")
	click(s, "#confirm")
	app.SawOnly("confirm false", "confirm true", "confirm false")
	s.OK("electron_dialog_handler", A{"clear": true}).Want("count", 3).Want("entries.1.action", "accept").Want("policy", A{"action": "dismiss"})

	click(s, "#stay")
	s.Fail("DIALOG_OPEN", "electron_window", A{"action": "reload"}).Want("details.dialog.type", "beforeunload")
	s.Fail("DIALOG_OPEN", "electron_window", A{"action": "close"})
	s.OK("electron_dialog_handler", A{"perType": A{"beforeunload": "accept"}}).Want("count", 2)
	s.Effect(s.OK("electron_window", A{"action": "reload"}), "navigation")
}

func TestADialogBeforeTheFirstWindow(t *testing.T) {
	s := harness.Start(t)
	app := s.Launch("desktop/first-run.mjs")
	app.Launched.Want("windows", []A{}).Want("effects.0.message", "Accept the licence?")
	s.Fail("DIALOG_OPEN", "electron_snapshot", nil)
	s.OK(answer, A{"button": "Accept"})
	app.Saw("licence 1")
	s.OK("electron_expect_text", A{"selector": "h1", "equals": "Ready", "timeoutMs": 30000})
	s.OK("electron_dialog_handler", nil).Want("count", 1).Want("entries.0.message", "Welcome")
}

func TestAPackagedAppHasItsDialogsHeld(t *testing.T) {
	s, app := harness.Start(t), harness.NewWitness(t)
	s.OK("electron_launch", A{"executablePath": harness.Packaged(t, "desktop/main.js"), "env": A{"WITNESS": app.Path}})
	s.OK("electron_menu", A{"path": []string{"File", "Discard"}}).Want("effects.0.type", "message")
	s.OK(answer, A{"button": "Discard"})
	click(s, "#save")
	s.OK(answer, A{"cancel": true})
	app.SawOnly("askSync 1", `save {"canceled":true,"filePath":""}`)
}
