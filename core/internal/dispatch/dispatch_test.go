package dispatch

import (
	"context"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

type echo struct {
	Value codec.Raw `json:"value,omitzero"`
	Limit int       `json:"limit,omitzero"`
}

func with(t *testing.T, options Options, kind tool.Kind, run func(context.Context, echo) (echo, error)) *Dispatcher {
	d := New(options)
	if err := d.Add(tool.New("t", "", kind, run)); err != nil {
		t.Fatal(err)
	}
	return d
}

func same(_ context.Context, a echo) (echo, error) { return a, nil }

type app struct{ effects []any }

func (*app) ID() string { return "s1" }

func (a *app) TakeEffects() (taken []any) {
	taken, a.effects = a.effects, nil
	return taken
}

func TestEffectsRideOnTheFirstReplyThatIsRead(t *testing.T) {
	session := &app{effects: []any{"boom"}}
	d := with(t, Options{}, tool.Query, func(ctx context.Context, a echo) (echo, error) {
		From(ctx).Use(session)
		return a, nil
	})
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	d.Call(cancelled, "t", nil)
	for _, want := range []string{`{"effects":["boom"],"ok":true,"_meta":{"estimated_tokens":8,`, `{"ok":true,"_meta":{"estimated_tokens":3,`} {
		if got := string(d.Call(t.Context(), "t", nil).JSON); !strings.HasPrefix(got, want) || !strings.HasSuffix(got, `"session_id":"s1"}}`) {
			t.Errorf("got %s, want %s…", got, want)
		}
	}
}

func TestAGuardRefusesAndAnObserverSeesIt(t *testing.T) {
	ran, seen := 0, []bool{}
	d := with(t, Options{}, tool.Query, func(context.Context, echo) (echo, error) { ran++; return echo{}, nil })
	d.Observe(func(call *Call) { seen = append(seen, call.Reply.OK) })
	remove := d.Guard(func(context.Context, *Call) error { return tool.CapabilityDenied.Errorf("no") })
	d.Call(t.Context(), "t", nil)
	remove()
	d.Call(t.Context(), "t", nil)
	if ran != 1 || !slices.Equal(seen, []bool{false, true}) {
		t.Errorf("ran %d times, saw %v", ran, seen)
	}
}

func TestCallsNestThreeDeep(t *testing.T) {
	var d *Dispatcher
	levels := 0
	d = with(t, Options{}, tool.Query, func(ctx context.Context, _ echo) (echo, error) {
		levels++
		return echo{}, d.Call(ctx, "t", nil).Err
	})
	if reply := d.Call(t.Context(), "t", nil); levels != 4 || !tool.BadArgument.Matches(reply.Err) {
		t.Errorf("%d levels: %s", levels, reply.JSON)
	}
}

func TestTheServersLimitStopsTheWork(t *testing.T) {
	d := with(t, Options{Timeout: time.Millisecond}, tool.Query, func(ctx context.Context, _ echo) (echo, error) {
		<-ctx.Done()
		return echo{}, ctx.Err()
	})
	if reply := d.Call(t.Context(), "t", nil); !tool.OperationTimeout.Matches(reply.Err) || reply.Err.Details["timeout_ms"] != int64(1) {
		t.Errorf("got %s", reply.JSON)
	}
}

func TestActionsStartInOrderOfArrival(t *testing.T) {
	var started []int
	d := with(t, Options{}, tool.Action, func(ctx context.Context, a echo) (echo, error) {
		started = append(started, a.Limit)
		From(ctx).Queued()
		return a, nil
	})
	var calls []func()
	for i := range 200 {
		ctx, args := d.Arrive(t.Context(), "t"), `{"limit":`+strconv.Itoa(i)+`}`
		if i%10 == 0 {
			args = `{"refused":true}`
		}
		calls = append(calls, func() { d.Call(ctx, "t", codec.Raw(args)) })
	}
	var running sync.WaitGroup
	for _, call := range slices.Backward(calls) {
		running.Go(call)
	}
	running.Wait()
	if len(started) != 180 || !slices.IsSorted(started) {
		t.Errorf("started %v", started)
	}
}

func randomValue(r *rand.Rand, size int) any {
	width := []int{1, 3, 40, 3000}[r.IntN(4)]
	switch kind := r.IntN(3); {
	case kind == 0 || size < width*8:
		return strings.Repeat([]string{"a", "😀", "\"\n", "é"}[r.IntN(4)], size)
	case kind == 1:
		list := make([]any, width)
		for i := range list {
			list[i] = randomValue(r, size/width)
		}
		return list
	}
	object := map[string]any{}
	for i := range width {
		object["k"+strconv.Itoa(i)] = randomValue(r, size/width)
	}
	return object
}

func TestNoReplyOutgrowsTheLimitUnlessAsked(t *testing.T) {
	d, random := with(t, Options{}, tool.Query, same), rand.New(rand.NewPCG(1, 2))
	for range 25 {
		value := randomValue(random, 60_000)
		args, _ := codec.Marshal(map[string]any{"value": value})
		got := d.Call(t.Context(), "t", args).JSON
		if size := chars(got); size > tool.MaxReplyChars || size < tool.MaxReplyChars/4 || !got.IsValid() || !strings.Contains(string(got), `"reply_cut"`) {
			t.Fatalf("%d characters: %.200s … %s", size, got, got[max(0, len(got)-600):])
		}
		args, _ = codec.Marshal(map[string]any{"value": value, "limit": 1})
		if got := d.Call(t.Context(), "t", args).JSON; len(got) < len(args) {
			t.Fatalf("a reply with a limit was cut to %d bytes", len(got))
		}
	}
}
