package mcpserver

import (
	"encoding/json"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
)

const (
	firstReport = 250 * time.Millisecond
	maxReports  = 12
)

// reporter thins a call's progress out to a few increasing notifications, none of them after its reply.
// Each gap is 1.6 times the last, so that twelve of them span the longest call.
type reporter struct {
	token codec.Raw
	send  func(line []byte)

	mu   sync.Mutex
	due  time.Time
	gap  time.Duration
	last float64
	left int
}

func newReporter(token codec.Raw, send func([]byte)) *reporter {
	return &reporter{token: token, send: send, due: time.Now().Add(firstReport), gap: firstReport, last: -1, left: maxReports}
}

func (r *reporter) report(done, total float64, message string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.left == 0 || done <= r.last || time.Now().Before(r.due) {
		return
	}
	r.left, r.last, r.due, r.gap = r.left-1, done, time.Now().Add(r.gap), r.gap*8/5
	r.send(encode(map[string]any{
		"jsonrpc": mcp.JSONRPC_VERSION,
		"method":  "notifications/progress",
		"params":  mcp.ProgressNotificationParams{ProgressToken: json.RawMessage(r.token), Progress: done, Total: total, Message: message},
	}))
}

func (r *reporter) stop() {
	if r != nil {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.left = 0
	}
}
