package input

import (
	"fmt"
	"strings"
	"testing"
)

func TestChordsReadAsPeopleWriteThem(t *testing.T) {
	for text, want := range map[string]string{
		"a": "a KeyA 0", "A": "A KeyA 8", "?": "? Slash 8", "+": "+ Equal 8", " ": "  Space 0", "é": "é  0", "😀": "😀  0",
		"Ctrl+S": "s KeyS 2", "control+s": "s KeyS 2", "Ctrl+Shift+s": "S KeyS 10", "Shift+1": "! Digit1 8",
		"Ctrl++": "+ Equal 10", "Ctrl+Plus": "+ Equal 10", "Cmd+Option+KeyI": "i KeyI 5", "Ctrl+Ctrl+a": "a KeyA 2",
		"esc": "Escape Escape 0", "Return": "Enter Enter 0", "F12": "F12 F12 0", "Shift": "Shift ShiftLeft 0",
		"Shift+Tab": "Tab Tab 8", "Numpad7": "7 Numpad7 0",
	} {
		c, err := ParseChord(text)
		if got := fmt.Sprintf("%s %s %d", c.key.name, c.key.code, c.modifiers); err != nil || got != want {
			t.Errorf("%q reads as %q (%v), want %q", text, got, err, want)
		}
	}
	for _, text := range []string{"", "hello", "Ctrl+", "a+b", "Ctrl+Nope", "F25", "\x00", "\xff", "++"} {
		if c, err := ParseChord(text); err == nil {
			t.Errorf("%q reads as %+v, want an error", text, c)
		}
	}
}

func TestCRLFIsOneEnter(t *testing.T) {
	var names []string
	for _, c := range chordsOf("a\r\nb\n") {
		names = append(names, c.key.name)
	}
	if got := strings.Join(names, " "); got != "a Enter b Enter" {
		t.Errorf("typed %q", got)
	}
}

// Whatever is accepted leaves no key down, and reaches the menu at most once.
func FuzzParseChord(f *testing.F) {
	for _, seed := range []string{"a", "Ctrl+Shift+P", "Ctrl++", "+", "Shift+Shift", "Alt+é", "CmdOrCtrl+,", "+++"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		c, err := ParseChord(text)
		if err != nil {
			return
		}
		down, native := map[string]int{}, 0
		for _, e := range c.events(true) {
			switch e.Type {
			case "rawKeyDown":
				down[e.Key]++
			case "keyUp":
				down[e.Key]--
			}
			if e.Native != 0 {
				native++
			}
		}
		for name, count := range down {
			if count != 0 || name == "" {
				t.Errorf("%q leaves %q down %d times", text, name, count)
			}
		}
		if len(down) == 0 || native > 1 {
			t.Errorf("%q presses %d keys and reaches the menu %d times", text, len(down), native)
		}
	})
}
