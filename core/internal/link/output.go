package link

import (
	"bytes"
	"regexp"
	"strings"
	"sync"
)

const (
	maxLine = 16 << 10 // The rest of a longer line is dropped.
	maxTail = 4 << 10
	backlog = 200
)

// Line is one line that a process printed.
type Line struct {
	Stream string // stdout or stderr
	Text   string
}

// Output turns a process's streams into lines, in bounded memory. The zero value is ready.
type Output struct {
	// Intercept may claim a line, which then is not the app's.
	Intercept func(Line) bool
	// Plain drops terminal escapes, which build tools print even into a pipe.
	Plain bool

	mu       sync.Mutex
	listener func(Line)
	recent   map[string][]string // by stream
	unheard  []Line
}

// Listen sets the listener, and first gives it the latest lines that nobody heard.
func (o *Output) Listen(listener func(Line)) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, line := range o.unheard {
		listener(line)
	}
	o.listener, o.unheard = listener, nil
}

// Tail returns the end of one stream.
func (o *Output) Tail(stream string) string {
	o.mu.Lock()
	defer o.mu.Unlock()
	text := strings.TrimSpace(strings.Join(o.recent[stream], "\n"))
	if len(text) > maxTail {
		text = "…" + strings.ToValidUTF8(text[len(text)-maxTail:], "")
	}
	return text
}

// Add takes one whole line.
func (o *Output) Add(line Line) {
	if isBusNoise(line.Text) || o.Intercept != nil && o.Intercept(line) {
		return
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.recent == nil {
		o.recent = map[string][]string{}
	}
	o.recent[line.Stream] = keepLatest(o.recent[line.Stream], line.Text)
	if o.listener == nil {
		o.unheard = keepLatest(o.unheard, line)
	} else {
		o.listener(line)
	}
}

// isBusNoise recognises the dozen lines that Chromium prints on any Linux without D-Bus. They would crowd the app's own out.
func isBusNoise(text string) bool {
	return strings.HasPrefix(text, "[") && (strings.Contains(text, "] Failed to connect to the bus: ") ||
		strings.Contains(text, "] Failed to call method: org.freedesktop.DBus."))
}

func keepLatest[T any](list []T, item T) []T {
	return append(list[max(0, len(list)+1-backlog):], item)
}

// Writer returns the writer for one stream.
func (o *Output) Writer(stream string) *LineWriter { return &LineWriter{output: o, stream: stream} }

// LineWriter cuts one stream into lines.
type LineWriter struct {
	output  *Output
	stream  string
	partial []byte
	cut     bool
}

func (w *LineWriter) Write(data []byte) (int, error) {
	for piece := range bytes.Lines(data) {
		text, whole := bytes.CutSuffix(piece, []byte("\n"))
		room := maxLine - len(w.partial)
		w.cut = w.cut || len(text) > room
		w.partial = append(w.partial, text[:min(len(text), room)]...)
		if whole {
			w.Flush()
		}
	}
	return len(data), nil
}

var terminalEscape = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\x1b\[[0-?]*[ -/]*[@-~]`) })

// Flush gives out a last line that has no line break.
func (w *LineWriter) Flush() {
	text := strings.ToValidUTF8(strings.TrimSuffix(string(w.partial), "\r"), "\uFFFD")
	if w.output.Plain {
		text = terminalEscape().ReplaceAllString(text, "")
	}
	if w.cut {
		text += "… (line cut)"
	}
	w.partial, w.cut = w.partial[:0], false
	if text != "" {
		w.output.Add(Line{w.stream, text})
	}
}
