package input

import (
	"fmt"
	"strings"
	"sync"
	"unicode"
)

// key is one key of the keyboard, as it reads with or without Shift.
type key struct {
	name     string // KeyboardEvent.key
	code     string // KeyboardEvent.code
	virtual  int    // the Windows virtual key code, which Chromium uses on every system
	text     string // what the key types
	location int    // KeyboardEvent.location
	shifted  bool   // whether it takes Shift to get this reading
}

const (
	leftSide  = 1
	rightSide = 2
	keypad    = 3
)

// layout is the US keyboard.
type layout struct {
	byChar    map[rune]key
	byName    map[string]key // lower-cased key names, codes and aliases
	withShift map[string]key // by code
}

var usLayout = sync.OnceValue(func() *layout {
	l := &layout{byChar: map[rune]key{}, byName: map[string]key{}, withShift: map[string]key{}}
	l.addCharacters()
	l.addCommands()
	l.addKeypad()
	for alias, name := range map[string]string{
		"return": "enter", "esc": "escape", "del": "delete", "up": "arrowup", "down": "arrowdown",
		"left": "arrowleft", "right": "arrowright", "spacebar": "space",
	} {
		l.byName[alias] = l.byName[name]
	}
	l.byName["plus"] = l.byChar['+']
	l.byChar['\n'], l.byChar['\r'], l.byChar['\t'] = l.byName["enter"], l.byName["enter"], l.byName["tab"]
	return l
})

func (l *layout) addCharacters() {
	add := func(code string, virtual int, plain, shifted rune) {
		lower := key{name: string(plain), code: code, virtual: virtual, text: string(plain)}
		upper := key{name: string(shifted), code: code, virtual: virtual, text: string(shifted), shifted: true}
		l.byChar[shifted], l.byChar[plain] = upper, lower
		l.byName[strings.ToLower(code)], l.withShift[code] = lower, upper
	}
	for c := 'A'; c <= 'Z'; c++ {
		add("Key"+string(c), int(c), unicode.ToLower(c), c)
	}
	for digit, shifted := range ")!@#$%^&*(" {
		add(fmt.Sprint("Digit", digit), '0'+digit, rune('0'+digit), shifted)
	}
	add("Space", 32, ' ', ' ')
	add("Semicolon", 186, ';', ':')
	add("Equal", 187, '=', '+')
	add("Comma", 188, ',', '<')
	add("Minus", 189, '-', '_')
	add("Period", 190, '.', '>')
	add("Slash", 191, '/', '?')
	add("Backquote", 192, '`', '~')
	add("BracketLeft", 219, '[', '{')
	add("Backslash", 220, '\\', '|')
	add("BracketRight", 221, ']', '}')
	add("Quote", 222, '\'', '"')
}

func (l *layout) addCommands() {
	named := map[string]int{
		"Backspace": 8, "Tab": 9, "Pause": 19, "CapsLock": 20, "Escape": 27, "PageUp": 33, "PageDown": 34,
		"End": 35, "Home": 36, "ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40,
		"PrintScreen": 44, "Insert": 45, "Delete": 46, "ContextMenu": 93, "NumLock": 144, "ScrollLock": 145,
		"AudioVolumeMute": 173, "AudioVolumeDown": 174, "AudioVolumeUp": 175, "MediaTrackNext": 176,
		"MediaTrackPrevious": 177, "MediaStop": 178, "MediaPlayPause": 179, "AltGraph": 225,
	}
	for n := 1; n <= 24; n++ {
		named[fmt.Sprint("F", n)] = 111 + n
	}
	for name, virtual := range named {
		l.byName[strings.ToLower(name)] = key{name: name, code: name, virtual: virtual}
	}
	l.byName["enter"] = key{name: "Enter", code: "Enter", virtual: 13, text: "\r"}
	for name, virtual := range map[string]int{"Shift": 16, "Control": 17, "Alt": 18, "Meta": 91} {
		lower := strings.ToLower(name)
		l.byName[lower+"left"] = key{name: name, code: name + "Left", virtual: virtual, location: leftSide}
		l.byName[lower+"right"] = key{name: name, code: name + "Right", virtual: virtual, location: rightSide}
		l.byName[lower] = l.byName[lower+"left"]
	}
}

func (l *layout) addKeypad() {
	add := func(name string, virtual int, text string) {
		l.byName["numpad"+strings.ToLower(name)] = key{name: text, code: "Numpad" + name, virtual: virtual, text: text, location: keypad}
	}
	for digit := range 10 {
		add(fmt.Sprint(digit), 96+digit, fmt.Sprint(digit))
	}
	add("Multiply", 106, "*")
	add("Add", 107, "+")
	add("Subtract", 109, "-")
	add("Decimal", 110, ".")
	add("Divide", 111, "/")
	l.byName["numpadenter"] = key{name: "Enter", code: "NumpadEnter", virtual: 13, text: "\r", location: keypad}
}

// character gives the key that types c. A character that the layout lacks gets a key with no
// code, as from a keyboard of another language.
func (l *layout) character(c rune) key {
	if k, ok := l.byChar[c]; ok {
		return k
	}
	return key{name: string(c), text: string(c)}
}
