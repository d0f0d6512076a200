package desktop

import (
	"testing"

	"github.com/electron-stagewright/stagewright-go/e2e/harness"
)

func TestMenus(t *testing.T) {
	s := harness.Start(t)
	app := s.Launch("desktop/main.js")
	path := func(labels ...string) A { return A{"path": labels} }

	s.OK("electron_menu", nil).Has("menu", "File\n  Open…\n  Save (CmdOrCtrl+S)\n", "Print [disabled]", "Wrap & Fold [unchecked]").Lacks("menu", "Debug")
	s.OK("electron_menu", path("View")).Has("menu", "Zoom In").Lacks("menu", "Save")
	s.Fail("MENU_ITEM_NOT_FOUND", "electron_menu", path("Edit", "Copy")).Want("details.available", []string{"File", "View"})
	s.Fail("ELEMENT_DISABLED", "electron_menu", path("File", "Print"))
	s.Fail("ELEMENT_DISABLED", "electron_menu", path("File", "Debug"))
	s.OK("electron_menu", path("File", "Save")).Want("clicked", "File > Save")
	s.OK("electron_menu", path("File", "Wrap & Fold"))
	app.SawOnly("saved", "wrap true")

	s.OK("electron_menu", path("file", "Open...")).Want("effects.0.type", "open")
	s.OK(answer, A{"cancel": true})
	s.OK("electron_menu", path("File", "Discard")).Want("effects.0.type", "message")
	s.OK(answer, A{"button": "Discard"})
	app.Saw("askSync 1")

	context := func(labels ...string) A { return A{"from": "context", "path": labels} }
	s.Fail("WAIT_TIMEOUT", "electron_menu", A{"from": "context", "timeoutMs": 100})
	app.Forget()
	s.Effect(click(s, "#popup"), "menu").Want("items", []string{"Rename", "Remove"})
	s.OK("electron_menu", context()).Want("menu", "Rename\nRemove [disabled]")
	s.Fail("ELEMENT_DISABLED", "electron_menu", context("Remove"))
	s.OK("electron_menu", context("Rename"))
	app.SawOnly("popup null", "renamed", "popup closed")

	app.Forget()
	s.Effect(click(s, "#popup"), "menu")
	click(s, "#field") // Other input closes the menu.
	app.SawOnly("popup null", "popup closed")
	s.Fail("WAIT_TIMEOUT", "electron_menu", A{"from": "context", "path": []string{"Rename"}, "timeoutMs": 0})

	s.OK("electron_menu", path("View", "Select All"))
	s.OK("electron_keyboard_type", A{"text": "new"})
	s.OK("electron_get_value", A{"selector": "#field"}).Want("value", "new")
	s.OK("electron_menu", path("View", "Zoom In"))
	click(s, "#size")
	if size := app.After("size "); size[len(size)-3:] != "1.1" {
		t.Errorf("after Zoom In the page has size and scale %s", size)
	}
	s.Effect(s.OK("electron_menu", path("File", "quit")), "exit").Want("exit_code", 0)
}
