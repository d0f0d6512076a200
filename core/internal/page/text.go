package page

import (
	"strconv"
	"unicode/utf16"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

const (
	// longestLabel bounds names and values in the text form; longestText bounds a line of visible text.
	longestLabel, longestText = 80, 500
	deepestIndent             = 16
)

// appendQuoted writes text as a JSON string, so that nothing in it can pass for a line of ours.
func appendQuoted(out []byte, text string, limit int) []byte {
	if head, cut := tool.Cut(text, limit); cut {
		text = head + "…(" + strconv.Itoa(Length(text)) + " chars)"
	}
	return codec.AppendQuote(out, text)
}

// Length counts characters as JavaScript does.
func Length(text string) (n int) {
	for _, char := range text {
		n += utf16.RuneLen(char)
	}
	return n
}

func appendField(out []byte, key, value string, limit int) []byte {
	if value == "" {
		return out
	}
	return appendQuoted(append(append(append(out, ' '), key...), '='), value, limit)
}

func (v *view) appendHeader(out []byte, entries int) []byte {
	out = appendQuoted(append(out, "page "...), v.Title, longestLabel)
	out = appendQuoted(append(out, " url="...), v.URL, longestText)
	out = append(out, " viewport="+strconv.Itoa(v.Width)+"x"+strconv.Itoa(v.Height)...)
	return append(out, " entries="+strconv.Itoa(entries)...)
}

// appendTree writes a line as a snapshot shows it, after a line break.
func (l *line) appendTree(out []byte, depth int, changed bool) []byte {
	out = append(out, '\n')
	for range min(depth, deepestIndent) {
		out = append(out, "  "...)
	}
	if changed {
		out = append(out, '~')
	}
	return l.appendDetails(l.appendLabel(out))
}

func (l *line) appendLabel(out []byte) []byte {
	limit := longestLabel
	switch {
	case l.kind != entryLine:
		limit = longestText
	case l.ref == 0:
		out = append(out, "[-] "...)
	default:
		out = append(strconv.AppendInt(append(out, '['), int64(l.ref), 10), "] "...)
	}
	return appendQuoted(append(append(out, l.role...), ' '), l.name, limit)
}

func (l *line) appendDetails(out []byte) []byte {
	if l.kind != entryLine {
		return appendField(out, "note", l.shows, longestLabel)
	}
	if l.value == "" && (l.role == "textbox" || l.role == "searchbox") {
		out = append(out, ` value=""`...)
	}
	// A checkbox without a value of its own has "on", checked or not, and a button's value is its name.
	if (l.value != "on" || l.flags[flagChecked] == '-') && (l.role != "button" || l.value != l.name) {
		out = appendField(out, "value", l.value, longestLabel)
	}
	out = appendField(out, "placeholder", l.placeholder, longestLabel)
	out = appendField(out, "desc", l.description, longestLabel)
	if l.tag == "select" {
		out = appendField(out, "options", l.shows, longestText)
	} else {
		out = appendField(out, "text", l.shows, longestLabel)
	}
	for flag := range len(l.flags) {
		if l.flags[flag] == '-' {
			continue
		}
		if word := flagWords[flag][l.flags[flag]-'0']; word != "" {
			out = append(append(out, ' '), word...)
		}
	}
	return out
}

// flagWords holds, for each flag, its word when off and when on.
var flagWords = [...][2]string{
	{"hidden", ""}, {"", "disabled"}, {"unchecked", "checked"}, {"", "selected"}, {"collapsed", "expanded"}, {"", "pressed"},
	{"", "focused"}, {"", "readonly"}, {"", "required"}, {"", "invalid"}, {"", "busy"}, {"", "shadow-closed"},
}

// escapedLength is how many characters text takes at most inside a JSON string.
func escapedLength(text []byte) int {
	n := len(text)
	for _, char := range text {
		if char == '"' || char == '\\' || char == '\n' {
			n++
		} else if char&0xc0 == 0x80 {
			n-- // It continues a character.
		} else if char >= 0xf0 {
			n++ // It starts a surrogate pair.
		}
	}
	return n
}
