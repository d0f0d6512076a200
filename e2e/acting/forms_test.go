package acting_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/electron-stagewright/stagewright-go/e2e/harness"
)

func quoted(value any) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.Encode(value)
	return strings.TrimSpace(out.String())
}

func TestFormsKeepWhatTheyWereGiven(t *testing.T) {
	s, app := show(t, "forms.html")

	s.OK("electron_type", on("#name", "text", `Zoë "😀" </b>`)).Want("value", nil)
	s.OK("electron_type", on("#name-label", "text", "by label"))
	s.OK("electron_clear_input", on("#name")).Want("cleared", true)
	s.OK("electron_clear_input", on("#name"))
	s.OK("electron_type", on("#hinted", "text", "under a hint"))
	expect(t, app, `name "Zoë \"😀\" </b>"`, `name "by label"`, `name ""`, `hinted "under a hint"`)

	s.OK("electron_type", on("#short", "text", "123456")).Want("value", "1234")
	s.OK("electron_type", on("#pin", "text", "123456")).Want("value", "[redacted]")
	s.OK("electron_type", on("#day", "text", "2030-02-03"))
	s.OK("electron_type_into_editor", on("#cell", "text", "clicked first"))
	expect(t, app, `short "1234"`, `pin "1234"`, `day "2030-02-03"`, `cellField "clicked first"`)

	s.Fail("TYPE_NO_EFFECT", "electron_type", on("#redrawn", "text", "new")).Want("details.value", "old")
	s.OK("electron_type", on("#masked", "text", "new")).Want("value", nil)
	s.OK("electron_type", on(".fleeting", "text", "new")).Has("warning", "removed the field")
	s.OK("electron_type", on("#drawn", "text", "new")).Has("warning", "cannot be read back")
	s.OK("electron_type_into_editor", on("#drawn", "text", "er"))
	expect(t, app, "drawn new", "drawn newer")

	// A line break does not submit, and a key for plain text stays out of the field that had the focus.
	s.OK("electron_type", on("#query", "text", "\n")).Want("value", "")
	s.OK("electron_key", on("#prose", "key", "x"))
	s.OK("electron_key", on("#query", "key", "Enter"))
	expect(t, app, `query ""`, "submitted")

	s.Fail("BAD_ARGUMENT", "electron_type", on("#day", "text", "tomorrow"))
	s.Fail("BAD_ARGUMENT", "electron_type", on("#plain", "text", "x"))
	s.Fail("ELEMENT_DISABLED", "electron_type", once("#locked", "text", "x"))
	s.Fail("TYPE_NO_EFFECT", "electron_type", on("#stubborn", "text", "x")).Want("details.value", "mine")
	s.Fail("TYPE_NO_EFFECT", "electron_clear_input", on("#stubborn"))
	s.Fail("TYPE_NO_EFFECT", "electron_keyboard_type", on("#stubborn", "text", "x"))
	s.Fail("TYPE_NO_EFFECT", "electron_keyboard_type", on("#count", "text", "xyz"))
	s.Fail("TYPE_NO_EFFECT", "electron_keyboard_type", on("#count", "text", "-")) // It shows, and is no number.
	s.OK("electron_clear_input", on("#count"))
	s.OK("electron_keyboard_type", on("#count", "text", "4"))
	s.OK("electron_keyboard_type", on("#notes", "text", "A\n😀")).Want("typed", 4)
	expect(t, app, `count ""`, `count ""`, `count "4"`, `notes "A"`, `notes "A\n"`, `notes "A\n😀"`)

	for _, text := range []string{"one\n\n  two  \n", strings.Repeat("  a line & <b>\n\n", 2000), "plain"} {
		for _, field := range []string{"#notes", "#rich"} {
			s.OK("electron_type", on(field, "text", text)).Want("value", nil)
			s.OK("electron_get_value", on(field, "maxChars", 100000)).Want("value", text)
			app.Saw(field[1:] + " " + quoted(text))
		}
	}
	s.OK("electron_type", on("#name", "text", "done"))
	app.Saw(`name "done"`)
	app.Forget()

	s.OK("electron_check", on("#terms")).Want("checked", true)
	s.OK("electron_check", on("#terms"))
	s.OK("electron_uncheck", on("#terms")).Want("checked", false)
	s.OK("electron_check", on("#fancy"))
	s.OK("electron_check", on("#mixed"))
	s.OK("electron_check", on("#radio"))
	s.OK("electron_check", on("#slow"))
	s.Fail("BAD_ARGUMENT", "electron_uncheck", on("#radio"))
	s.Fail("BAD_ARGUMENT", "electron_check", on("#plain"))
	s.Fail("TYPE_NO_EFFECT", "electron_check", once("#refusing"))
	expect(t, app, "terms true", "terms false", "fancy true", "mixed false", "mixed true", "radio true", "slow on")

	s.OK("electron_select_option", on("#colour", "values", []string{"Green"})).Want("selected", []string{"g"})
	s.OK("electron_select_option", on("#colour", "index", 0)).Want("selected", []string{"r"})
	s.OK("electron_select_option", on("#sizes", "values", []string{"L", "S"})).Want("selected", []string{"S", "L"})
	s.Fail("ELEMENT_DISABLED", "electron_select_option", once("#colour", "values", []string{"b"}))
	s.Fail("BAD_ARGUMENT", "electron_select_option", once("#colour", "values", []string{"Pink"})).Has("details.available", "Green")
	s.Fail("BAD_ARGUMENT", "electron_select_option", once("#colour", "values", []string{"r", "g"}))
	s.Fail("TYPE_NO_EFFECT", "electron_select_option", on("#fixed", "values", []string{"B"}))
	expect(t, app, `colour "g"`, `colour "r"`, `sizes ["S","L"]`, `fixed "B"`)
}

func TestAChordFiresItsAcceleratorOnce(t *testing.T) {
	s := harness.Start(t)
	app := s.Launch("acting/menu.js")
	s.OK("electron_keyboard_type", A{"text": "x"}).Has("warning", "Nothing had the focus")
	for _, chord := range []string{"CmdOrCtrl+s", "ControlOrMeta+S", "CmdOrCtrl+Shift+S", "CmdOrCtrl+,", "F5"} {
		s.OK("electron_key", A{"key": chord}).Want("key", chord)
	}
	s.OK("electron_key", on("#a", "key", "CmdOrCtrl+K"))
	expect(t, app, "save", "save", "save as", "settings", "run", "page took K")

	s.Fail("BAD_ARGUMENT", "electron_press_sequence", on("#a", "keys", []string{"F5", "Nope"}))
	s.OK("electron_press_sequence", on("#a", "keys", []string{"x", "CmdOrCtrl+A", "Shift+h", "é", "!", "Space", "Backspace"}))
	s.OK("electron_press_sequence", A{"keys": []string{"Tab", "Enter"}})
	expect(t, app, "b focused", "a holds Hé!")

	// A dialog that blocks the app in the middle of a text is no success, and the rest is not typed.
	s.Fail("DIALOG_OPEN", "electron_keyboard_type", on("#c", "text", "1\n2"))
	s.OK("electron_dialog_answer", A{"button": "Yes"})
	s.OK("electron_keyboard_type", on("#c", "text", "3\n"))
	s.OK("electron_dialog_answer", A{"button": "Yes"})
	expect(t, app, "1", "13")
}
