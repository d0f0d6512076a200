package network

import (
	"context"
	"slices"
	"time"

	"github.com/chromedp/cdproto/runtime"

	"github.com/electron-stagewright/stagewright-go/core/internal/devtools"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/protocol"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

const (
	maxBodyBytes = 1 << 20
	// maxFinished is how many ended requests may wait for their bodies before the next is dropped.
	maxFinished = 4096
	// patience is how long a busy process may hold up a flush, or the body of one request.
	patience = 2 * time.Second
	// linger lets ended requests reach the plugin in batches. Waking it for each takes CPU from the app.
	linger = 100 * time.Millisecond
)

// Listener hears a watch. Its methods must not block.
type Listener interface {
	Exchange(protocol.Exchange)
	Drop(count int)
}

// Watch is a subscription to an app's finished requests.
type Watch struct {
	spec     protocol.NetworkWatch
	listener Listener
	tap      *tap
}

// Watch tells listener of each request that starts from now on and matches, when it ends.
func (all *Taps) Watch(ctx context.Context, app App, spec protocol.NetworkWatch, listener Listener) (*Watch, error) {
	if spec.MaxBodyBytes < 0 || spec.MaxBodyBytes > maxBodyBytes {
		return nil, tool.BadArgument.Errorf("maxBodyBytes may be at most %d.", maxBodyBytes)
	}
	t := all.on(app)
	w := &Watch{spec: spec, listener: listener, tap: t}
	if err := t.settle(ctx, t.change(func() { t.watches = append(slices.Clip(t.watches), w) })); err != nil {
		w.Remove(ctx)
		return nil, err
	}
	return w, nil
}

// Remove ends the watch. It does not wait for the app, whose requests go the same way with or without one.
func (w *Watch) Remove(context.Context) {
	w.tap.change(func() { w.tap.watches = without(w.tap.watches, w) })
}

// Flush returns once the listener has heard of every request that the app has
// seen end. What was captured stays readable when a process has stopped answering.
func (w *Watch) Flush(ctx context.Context) error {
	t := w.tap
	var echoes []*devtools.Pending
	t.mu.Lock()
	for _, target := range t.targets {
		if target.answers() || (target.shared != nil && !target.stopped) {
			echoes = append(echoes, target.cdp.Start(runtime.CommandEvaluate, map[string]string{"expression": "0"}))
		}
	}
	if t.Agent != nil {
		echoes = append(echoes, t.Agent.Session().Start("network.flush", nil))
	}
	t.mu.Unlock()
	waiting, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for _, echo := range echoes {
		_ = echo.Wait(waiting, nil) // Any answer means that the events before it have come.
	}
	t.awaitUnread(waiting)
	delivered := make(chan struct{})
	select {
	case t.finished <- func() { close(delivered) }:
		nudge(t.hurry)
	case <-waiting.Done():
	}
	select {
	case <-delivered:
	case <-waiting.Done():
	}
	return context.Cause(ctx)
}

func (t *tap) watching(method, url string) (watches []*Watch) {
	for _, w := range t.watches {
		if w.spec.Matches(method, url) {
			watches = append(watches, w)
		}
	}
	return watches
}

// finish queues an ended request for its watches. It is called under the lock, and describe later, without it.
func (t *tap) finish(watches []*Watch, describe func() protocol.Exchange, request, response bodyOf) {
	ended := time.Now().UnixMilli()
	report := func() {
		exchange := describe()
		exchange.Timestamp = ended
		ctx, cancel := context.WithTimeout(t.life, patience)
		defer cancel()
		for _, w := range watches {
			seen := exchange
			seen.RequestBody = w.body(ctx, exchange.RequestHeaders, request)
			seen.ResponseBody = w.body(ctx, exchange.ResponseHeaders, response)
			w.listener.Exchange(seen)
		}
	}
	select {
	case t.finished <- report:
		// A renderer drops its bodies when it navigates.
		if slices.ContainsFunc(watches, func(w *Watch) bool { return len(w.spec.BodyTypes) > 0 }) {
			nudge(t.hurry)
		}
	default:
		for _, w := range watches {
			w.listener.Drop(1)
		}
	}
}

// nudge wakes whoever waits on a channel with room for one.
func nudge(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

func (w *Watch) body(ctx context.Context, headers map[string]string, read bodyOf) *protocol.Body {
	if read == nil || !w.spec.WantsBody(headers["content-type"]) {
		return nil
	}
	body := read(ctx, w.spec.MaxBodyBytes > 0)
	if body == nil {
		return nil
	}
	return &protocol.Body{Head: body.Head[:min(len(body.Head), w.spec.MaxBodyBytes)], Size: body.Size}
}

// deliver keeps requests in the order in which they ended, though reading a body takes a round trip.
func (t *tap) deliver(ended <-chan struct{}) {
	for {
		select {
		case report := <-t.finished:
			select {
			case <-time.After(linger):
			case <-t.hurry:
			}
			for report(); len(t.finished) > 0; {
				(<-t.finished)()
			}
		case <-ended:
			return
		}
	}
}
