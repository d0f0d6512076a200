package input

import (
	"runtime"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// Modifiers is a set of held modifier keys, in the DevTools protocol's bits.
type Modifiers int

const (
	alt Modifiers = 1 << iota
	control
	meta
	shift
)

func (k key) modifier() Modifiers {
	switch k.name {
	case "Alt":
		return alt
	case "Control":
		return control
	case "Meta":
		return meta
	case "Shift":
		return shift
	}
	return 0
}

// Chord is a key pressed while others are held.
type Chord struct {
	held []key
	key  key
	// modifiers is what the key's own events carry. It has Shift for "A" or "?", though no
	// Shift key goes down for them.
	modifiers Modifiers
}

// ParseChord reads a key name, a character, or several joined by "+", such as "CmdOrCtrl+Shift+P".
func ParseChord(text string) (Chord, error) {
	names := splitChord(text)
	var c Chord
	for i, name := range names {
		k, ok := lookUpKey(name)
		switch {
		case !ok:
			return Chord{}, tool.BadArgument.Errorf("%.40q is not a key.", name).
				Next(`Give one character, a key name such as "Enter", "ArrowDown" or "F5", or a chord such as "CmdOrCtrl+S". electron_keyboard_type types text.`)
		case i == len(names)-1:
			c.key = k
		case k.modifier() == 0:
			return Chord{}, notModifier(name)
		case c.modifiers&k.modifier() == 0:
			c.held = append(c.held, k)
			c.modifiers |= k.modifier()
		}
	}
	c.settleShift()
	return c, nil
}

// settleShift makes the key's reading and the Shift bit agree.
func (c *Chord) settleShift() {
	l := usLayout()
	switch upper, hasUpper := l.withShift[c.key.code]; {
	case c.modifiers&shift != 0 && hasUpper:
		c.key = upper
	case c.modifiers != 0 && strings.HasPrefix(c.key.code, "Key"):
		// People write "Ctrl+S" for the S key, not for Ctrl+Shift+S.
		c.key = l.byName[strings.ToLower(c.key.code)]
	case c.key.shifted:
		c.modifiers |= shift
	}
}

// isShortcut reports whether the chord is of the kind that menus use as accelerators.
func (c Chord) isShortcut() bool {
	const f1, f24 = 112, 135
	return c.modifiers&^shift != 0 || c.key.virtual >= f1 && c.key.virtual <= f24
}

// ParseModifiers reads names such as "Shift" and "CmdOrCtrl".
func ParseModifiers(names []string) (Modifiers, error) {
	var set Modifiers
	for _, name := range names {
		k, _ := lookUpKey(name)
		if k.modifier() == 0 {
			return 0, notModifier(name)
		}
		set |= k.modifier()
	}
	return set, nil
}

func notModifier(name string) error {
	return tool.BadArgument.Errorf("%.40q is not a modifier key.", name).
		Next("Hold Shift, Control, Alt, Meta or CmdOrCtrl. electron_press_sequence presses keys one after another.")
}

// splitChord splits at each "+" that is not itself the key.
func splitChord(text string) []string {
	var names []string
	for {
		at := strings.IndexByte(text[min(1, len(text)):], '+') + 1
		if at == 0 {
			return append(names, text)
		}
		names, text = append(names, text[:at]), text[at+1:]
	}
}

func lookUpKey(name string) (key, bool) {
	l := usLayout()
	if c, size := utf8.DecodeRuneInString(name); size == len(name) && c != utf8.RuneError {
		k := l.character(c)
		return k, k.code != "" || !unicode.IsControl(c)
	}
	switch name = strings.ToLower(strings.TrimSpace(name)); name {
	case "ctrl":
		name = "control"
	case "option":
		name = "alt"
	case "cmd", "command", "super":
		name = "meta"
	case "cmdorctrl", "commandorcontrol", "controlormeta":
		name = "control"
		if runtime.GOOS == "darwin" {
			name = "meta"
		}
	}
	k, ok := l.byName[name]
	return k, ok
}

// chordsOf gives the keystrokes that type text. CRLF is one Enter.
func chordsOf(text string) []Chord {
	var chords []Chord
	for _, char := range strings.ReplaceAll(text, "\r\n", "\n") {
		c := Chord{key: usLayout().character(char)}
		c.settleShift()
		chords = append(chords, c)
	}
	return chords
}

// keyEvent is the parameters of Input.dispatchKeyEvent.
type keyEvent struct {
	Type      string    `json:"type"`
	Modifiers Modifiers `json:"modifiers,omitzero"`
	Key       string    `json:"key"`
	Code      string    `json:"code,omitzero"`
	Text      string    `json:"text,omitzero"`
	Virtual   int       `json:"windowsVirtualKeyCode,omitzero"`
	Native    int       `json:"nativeVirtualKeyCode,omitzero"`
	Location  int       `json:"location,omitzero"`
	IsKeypad  bool      `json:"isKeypad,omitzero"`
	Commands  []string  `json:"commands,omitzero"`
}

func (k key) event(kind string, modifiers Modifiers) keyEvent {
	e := keyEvent{Type: kind, Modifiers: modifiers, Key: k.name, Code: k.code, Virtual: k.virtual, Location: k.location}
	if k.location == keypad {
		e.Location, e.IsKeypad = 0, true
	}
	return e
}

// events gives the chord's key events in order. With accelerate, a key that the page leaves alone
// goes on to the window's menu, which happens only for a rawKeyDown that has a native key code.
// Without, a key that types is a single keyDown, which is a third cheaper.
func (c Chord) events(accelerate bool) []keyEvent {
	var events []keyEvent
	var held Modifiers
	for _, k := range c.held {
		held |= k.modifier()
		events = append(events, k.event("rawKeyDown", held))
	}

	down := c.key.event("rawKeyDown", c.modifiers|c.key.modifier())
	types := c.key.text != "" && c.modifiers&^shift == 0
	if runtime.GOOS == "darwin" {
		down.Commands = c.macCommands()
	}
	if accelerate {
		down.Native = c.key.virtual
	} else if types {
		down.Type, down.Text = "keyDown", c.key.text
	}
	events = append(events, down)
	if accelerate && types {
		char := c.key.event("char", c.modifiers)
		char.Text = c.key.text
		events = append(events, char)
	}
	events = append(events, c.key.event("keyUp", c.modifiers))

	for _, k := range slices.Backward(c.held) {
		held &^= k.modifier()
		events = append(events, k.event("keyUp", held))
	}
	return events
}

// macCommands names what the chord does in a text field. On macOS the system, not Chromium,
// turns keys into editing commands, so an injected key has to bring its own.
func (c Chord) macCommands() []string {
	type binding struct {
		modifiers Modifiers
		code      string
	}
	edits := map[binding]string{
		{meta, "KeyA"}: "selectAll", {meta, "KeyC"}: "copy", {meta, "KeyX"}: "cut", {meta, "KeyV"}: "paste",
		{meta, "KeyZ"}: "undo", {meta | shift, "KeyZ"}: "redo",
		{alt, "Backspace"}: "deleteWordBackward", {meta, "Backspace"}: "deleteToBeginningOfLine",
	}
	if command, ok := edits[binding{c.modifiers, c.key.code}]; ok {
		return []string{command}
	}
	moves := map[binding]string{
		{meta, "ArrowLeft"}: "moveToLeftEndOfLine", {meta, "ArrowRight"}: "moveToRightEndOfLine",
		{meta, "ArrowUp"}: "moveToBeginningOfDocument", {meta, "ArrowDown"}: "moveToEndOfDocument",
		{alt, "ArrowLeft"}: "moveWordLeft", {alt, "ArrowRight"}: "moveWordRight",
	}
	command, ok := moves[binding{c.modifiers &^ shift, c.key.code}]
	if !ok {
		return nil
	}
	if c.modifiers&shift != 0 {
		command += "AndModifySelection"
	}
	return []string{command}
}
