package page

import (
	"bytes"
	"context"
	"strconv"
	"strings"
	"sync"

	"github.com/electron-stagewright/stagewright-go/core/internal/devtools"
	"github.com/electron-stagewright/stagewright-go/core/internal/surface"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
)

// Reports are what the script says unasked about one attempt of an action. A question that followed
// the input would wait for a frame to be drawn or, after a click that navigates, for the next page.
type Reports struct {
	document *document
	stop     func()

	mu     sync.Mutex
	byKind map[string]*report
}

type report struct {
	came chan struct{}
	body string
}

// Reporter names the function in the script's world that takes a report: an id, a kind and JSON, with spaces between.
func (p *Page) Reporter() string { return p.memory.global + "Report" }

// Listen gathers the reports that the target's document makes under an id. Actions take turns,
// so it ends the session's previous Listen.
func (p *Page) Listen(in Found, id int64) *Reports {
	r, hands := &Reports{document: in.document, byKind: map[string]*report{}}, p.Hands()
	name, prefix := p.Reporter(), strconv.FormatInt(id, 10)+" "
	if hands.listening != nil {
		hands.listening.stop()
	}
	if hands.listening == nil || hands.listening.document != r.document {
		r.document.cdp.Send("Runtime.addBinding", map[string]string{"name": name, "executionContextName": surface.WorldName})
	}
	r.stop = r.document.cdp.Listen(func(event devtools.Event) {
		var call struct {
			Payload string `json:"payload"`
		}
		if event.Method != "Runtime.bindingCalled" || !bytes.Contains(event.Params, []byte(name)) || event.Decode(&call) != nil {
			return
		}
		if rest, ours := strings.CutPrefix(call.Payload, prefix); ours {
			kind, body, _ := strings.Cut(rest, " ")
			if slot := r.slot(kind); !r.Has(kind) {
				slot.body = body
				close(slot.came)
			}
		}
	})
	hands.listening = r
	p.SetHands(hands)
	return r
}

func (r *Reports) slot(kind string) *report {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.byKind[kind] == nil {
		r.byKind[kind] = &report{came: make(chan struct{})}
	}
	return r.byKind[kind]
}

// Came is closed when the first report of a kind has come.
func (r *Reports) Came(kind string) <-chan struct{} { return r.slot(kind).came }

// Has reports whether one has.
func (r *Reports) Has(kind string) bool {
	select {
	case <-r.Came(kind):
		return true
	default:
		return false
	}
}

// Wait decodes the first report of a kind, or fails with [surface.ErrDocumentGone].
func (r *Reports) Wait(ctx context.Context, kind string, result any) (err error) {
	d := r.document
	select {
	case <-r.Came(kind):
	case <-ctx.Done():
		err = context.Cause(ctx)
	case <-d.cdp.Conn().Done():
		err = d.cdp.Conn().Err()
	case <-d.world.Gone:
		err = d.whyGone()
	}
	if !r.Has(kind) {
		return err
	}
	return codec.Unmarshal([]byte(r.slot(kind).body), result)
}
