package session

import (
	"slices"
	"strings"
	"time"

	"github.com/electron-stagewright/stagewright-go/core/internal/link"
)

const (
	// MaxLogs is how many console entries a session keeps.
	MaxLogs = 1000
	// MaxLogText is how many characters of one entry are kept.
	MaxLogText = 20_000
)

// The processes that log and fail.
const (
	mainProcess = "main"
	renderer    = "renderer"
)

// LogEntry is one line of the app's console.
type LogEntry struct {
	Type      string    `json:"type"`
	Text      string    `json:"text"`
	Timestamp int64     `json:"timestamp"`
	Source    string    `json:"source"`
	WindowID  string    `json:"windowId,omitzero"`
	Location  *Location `json:"location,omitzero"`
	// Truncated says that Text is only the start.
	Truncated bool `json:"truncated,omitzero"`

	// raw marks a line of stderr, which the agent may yet report with its true type.
	raw bool
}

// Location is where a renderer logged from. Lines and columns count from 0.
type Location struct {
	URL    string `json:"url,omitzero"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
}

// Logs returns the console entries, oldest first, and how many older ones were lost.
func (s *Session) Logs() (entries []LogEntry, overflowed int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.logs.entries), s.logs.overflowed
}

// log records an entry. The caller holds the lock.
func (s *Session) log(entry LogEntry) {
	if short := shorten(entry.Text, MaxLogText); short != entry.Text {
		entry.Text, entry.Truncated = short, true
	}
	if entry.Timestamp == 0 {
		entry.Timestamp = time.Now().UnixMilli()
	}
	s.logs.add(entry)
	if entry.Type == "error" && !entry.raw {
		s.effects.add(Effect{Kind: "error", Source: entry.Source, Text: entry.Text})
	}
}

// hearOutput takes a line that the main process printed.
func (s *Session) hearOutput(line link.Line) {
	text := strings.TrimSpace(line.Text)
	if text == "" {
		return
	}
	entry := LogEntry{Type: "log", Text: line.Text, Source: mainProcess}
	s.mu.Lock()
	defer s.mu.Unlock()
	if line.Stream == "stderr" {
		if s.echoes.pair(fromStderr, text) {
			return
		}
		entry.Type, entry.raw = "error", true
		if isChromiumLog(text) {
			entry.Type = "debug"
		}
	}
	s.log(entry)
}

// isChromiumLog recognises "[1234:0102/030405.678901:ERROR:bus.cc:407] …", which is rarely about the app.
func isChromiumLog(line string) bool {
	head, _, closed := strings.Cut(line, "] ")
	return closed && strings.HasPrefix(head, "[") && strings.Count(head, ":") >= 3 && strings.Contains(head, "/") &&
		slices.ContainsFunc([]string{":ERROR:", ":WARNING:", ":INFO:"}, func(level string) bool { return strings.Contains(head, level) })
}

type mainLog struct {
	Type string `json:"type"`
	Text string `json:"text"`
	// Echoed says that the text also goes to stderr.
	Echoed bool `json:"echoed"`
}

// hearMainLog takes what the agent saw the main process log. The same text comes
// on stderr, line by line, a little before or after; only this form is kept.
func (s *Session) hearMainLog(heard mainLog) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if heard.Echoed {
		for line := range strings.Lines(heard.Text) {
			if key := echoKey(line); key != "" && s.echoes.pair(fromAgent, key) {
				s.logs.takeBack(func(entry *LogEntry) bool { return entry.raw && echoKey(entry.Text) == key })
			}
		}
	}
	s.log(LogEntry{Type: heard.Type, Text: heard.Text, Source: mainProcess})
}
