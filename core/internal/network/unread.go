package network

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A fetch ends for DevTools only when its body has been read. If the page does not read it,
// Chromium does after 50 ms, except with Cache-Control: no-store, when it never ends.
const (
	drainTime = 150 * time.Millisecond
	drainPoll = 2 * time.Millisecond
)

// mayBeUnread reports whether the page has the answer to a watched fetch that is not meant to be endless.
func (f *flight) mayBeUnread() bool {
	return len(f.watches) > 0 && f.response != nil && f.exchange.ResourceType == "fetch" &&
		!strings.Contains(f.header("content-type"), "text/event-stream")
}

// arrived reports whether all of the body has come, if its length is known.
func (f *flight) arrived() (all, known bool) {
	length, err := strconv.Atoi(f.header("content-length"))
	known = err == nil && f.header("content-encoding") == ""
	return known && f.received >= length, known
}

// stuck reports whether only the page's reading keeps a fetch from ending. A body
// of unknown length that has paused cannot be told from one that is complete.
func (f *flight) stuck() bool {
	all, known := f.arrived()
	return strings.Contains(f.header("cache-control"), "no-store") && (all || (!known && time.Since(f.answered.latest) >= drainTime))
}

func (f *flight) header(name string) string {
	return strings.ToLower(lowered(f.response.Headers)[name])
}

// awaitUnread lets the fetches that have just been answered end.
func (t *tap) awaitUnread(ctx context.Context) {
	for began := time.Now(); t.endUnread(began); {
		select {
		case <-time.After(drainPoll):
		case <-ctx.Done():
			return
		}
	}
}

// endUnread ends the fetches that would never end, and reports whether one that was answered before then still may.
func (t *tap) endUnread(then time.Time) (draining bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	var stuck []*flight
	for _, flights := range []map[string]*flight{t.flights.old, t.flights.young} {
		for _, f := range flights {
			switch {
			case !f.mayBeUnread() || f.answered.at.After(then):
			case time.Since(f.answered.latest) < drainTime && time.Since(then) < drainTime:
				draining = true
			case f.stuck():
				stuck = append(stuck, f)
			}
		}
	}
	slices.SortFunc(stuck, func(a, b *flight) int { return a.answered.at.Compare(b.answered.at) })
	for _, f := range stuck {
		t.endHop(f.answered.from, f.answered.event, f, nil, true)
	}
	return draining
}
