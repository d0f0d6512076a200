package pluginhost

import (
	"bytes"
	"strings"
	"sync"

	"github.com/hashicorp/go-hclog"
	"golang.org/x/time/rate"
)

const (
	// maxLine leaves room for the certificate in a handshake on Windows.
	maxLine = 4096
	// The log takes a burst of a plugin's lines, and then one a second.
	logBurst  = 200
	lastLines = 12
)

// output takes what a plugin prints. None of it reaches the server's stdout.
type output struct {
	log   hclog.Logger
	limit *rate.Limiter

	mu sync.Mutex
	// cause is the line with which the Go runtime opened a crash report.
	cause string
	last  []string
}

func newOutput(log hclog.Logger) *output {
	return &output{log: log, limit: rate.NewLimiter(1, logBurst)}
}

func (o *output) add(line string) {
	if line == "" {
		return
	}
	if o.limit.Allow() {
		o.log.Info("plugin output", "line", line)
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	if strings.HasPrefix(line, "panic: ") || strings.HasPrefix(line, "fatal error: ") {
		o.cause = line
	}
	o.last = append(o.last[max(0, len(o.last)-lastLines+1):], line)
}

// explanation is what the plugin last said, which is usually why it ended.
func (o *output) explanation() string {
	const most = 1000
	o.mu.Lock()
	defer o.mu.Unlock()
	text := o.cause
	if text == "" {
		text = strings.Join(o.last, "\n")
	}
	return strings.ToValidUTF8(text[max(0, len(text)-most):], "")
}

// lineWriter hands on each line written to it, cut to maxLine.
type lineWriter struct {
	each    func(string)
	partial []byte
}

func (w *lineWriter) Write(data []byte) (int, error) {
	for piece := range bytes.Lines(data) {
		w.partial = append(w.partial, piece[:min(len(piece), maxLine-len(w.partial))]...)
		if piece[len(piece)-1] == '\n' {
			w.flush()
		}
	}
	return len(data), nil
}

func (w *lineWriter) flush() {
	w.each(strings.TrimRight(string(w.partial), "\r\n"))
	w.partial = w.partial[:0]
}
