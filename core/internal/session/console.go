package session

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/electron-stagewright/stagewright-go/core/internal/surface"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
)

// remoteValue is the little of a DevTools RemoteObject that a log line needs.
type remoteValue struct {
	Type        string    `json:"type"`
	Subtype     string    `json:"subtype"`
	Value       codec.Raw `json:"value"`
	Description string    `json:"description"`
	Preview     *struct {
		Overflow   bool `json:"overflow"`
		Properties []struct {
			Name  string `json:"name"`
			Value string `json:"value"`
		} `json:"properties"`
	} `json:"preview"`
}

func (v remoteValue) String() string {
	var text string
	switch {
	case v.Type == "string" && codec.Unmarshal(v.Value, &text) == nil:
		return text
	case v.Preview != nil && v.Type == "object" && (v.Subtype == "" || v.Subtype == "array"):
		return v.previewed()
	}
	return cmp.Or(v.Description, string(v.Value), v.Type)
}

func (v remoteValue) previewed() string {
	var parts []string
	for _, property := range v.Preview.Properties {
		if v.Subtype == "array" {
			parts = append(parts, property.Value)
		} else {
			parts = append(parts, property.Name+": "+property.Value)
		}
	}
	if v.Preview.Overflow {
		parts = append(parts, "…")
	}
	if v.Subtype == "array" {
		return "[" + strings.Join(parts, ", ") + "]"
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

// formatConsole joins the arguments of a console call, filling in %s and its kin as a console does.
func formatConsole(args []remoteValue) string {
	if len(args) == 0 {
		return ""
	}
	format, rest := args[0].String(), args[1:]
	if len(rest) == 0 {
		return format
	}
	var text strings.Builder
	for args[0].Type == "string" && len(rest) > 0 {
		at := strings.IndexByte(format, '%')
		if at < 0 || at == len(format)-1 {
			break
		}
		text.WriteString(format[:at])
		switch format[at+1] {
		case 's', 'd', 'i', 'f', 'o', 'O':
			text.WriteString(rest[0].String())
			rest = rest[1:]
		case 'c':
			rest = rest[1:]
		case '%':
			text.WriteByte('%')
		default:
			text.WriteString(format[at : at+2])
		}
		format = format[at+2:]
	}
	text.WriteString(format)
	for _, arg := range rest {
		text.WriteString(" " + arg.String())
	}
	return text.String()
}

type callFrame struct {
	URL    string `json:"url"`
	Line   int    `json:"lineNumber"`
	Column int    `json:"columnNumber"`
}

func (f callFrame) location() *Location {
	return &Location{URL: shorten(f.URL, maxTitle), Line: f.Line, Column: f.Column}
}

type consoleEvent struct {
	Type      string        `json:"type"`
	Args      []remoteValue `json:"args"`
	Timestamp float64       `json:"timestamp"`
	Stack     struct {
		Frames []callFrame `json:"callFrames"`
	} `json:"stackTrace"`
}

func (e consoleEvent) entry() LogEntry {
	entry := LogEntry{Type: e.Type, Text: formatConsole(e.Args), Timestamp: int64(e.Timestamp)}
	if frames := e.Stack.Frames; len(frames) > 0 {
		// A script of ours, which has no URL, may have passed the line on.
		entry.Location = frames[max(0, slices.IndexFunc(frames, func(f callFrame) bool { return f.URL != "" }))].location()
	}
	return entry
}

type exceptionEvent struct {
	Timestamp float64 `json:"timestamp"`
	Details   struct {
		callFrame
		Text      string       `json:"text"`
		Exception *remoteValue `json:"exception"`
	} `json:"exceptionDetails"`
}

func (e exceptionEvent) entry() LogEntry {
	text := e.Details.Text
	// A replayed exception has its message in the text already.
	if thrown := e.Details.Exception; thrown != nil {
		lead := "Uncaught "
		if strings.HasPrefix(text, "Uncaught (in promise)") {
			lead = "Uncaught (in promise) "
		}
		text = lead + thrown.String()
	}
	return LogEntry{Type: "error", Text: text, Timestamp: int64(e.Timestamp), Location: e.Details.location()}
}

// browserLogEvent is what Chromium itself says about a page, such as a script that failed to load.
type browserLogEvent struct {
	Entry struct {
		callFrame
		Source    string  `json:"source"`
		Level     string  `json:"level"`
		Text      string  `json:"text"`
		Timestamp float64 `json:"timestamp"`
	} `json:"entry"`
}

func (e browserLogEvent) entry() LogEntry {
	entry := LogEntry{Type: e.Entry.Level, Text: e.Entry.Text, Timestamp: int64(e.Entry.Timestamp), Location: e.Entry.location()}
	if e.Entry.Source == "network" {
		entry.Text += " " + entry.Location.URL
	}
	if entry.Type == "verbose" {
		entry.Type = "debug"
	}
	return entry
}

func (s *Session) logFrom(from *surface.Surface, entry LogEntry) {
	entry.Source, entry.WindowID = renderer, from.WindowID()
	s.locked(func() {
		if strings.HasPrefix(entry.Text, floodNote) {
			var lines, errors uint32
			_, _ = fmt.Sscanf(entry.Text, floodNote+"%d (%d errors)", &lines, &errors) // Anything else counts as none.
			s.logs.overflowed += int(lines)
			s.effects.omit("error", int(errors))
		}
		s.log(entry)
	})
}

// releaseLogged lets the app collect the objects that it has logged, which DevTools
// would keep for as long as their page lives. The caller holds the lock.
func (r *run) releaseLogged() {
	for id := range r.logging {
		r.link.CDP.Session(id).Send("Runtime.releaseObjectGroup", map[string]string{"objectGroup": "console"})
	}
	clear(r.logging)
}
