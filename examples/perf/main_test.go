package main

import (
	"fmt"
	"testing"

	sdk "github.com/electron-stagewright/stagewright-go/plugin-sdk"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/protocol"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/sdktest"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

func TestTheLongestTasksAreKept(t *testing.T) {
	host := sdktest.Start(t, newPlugin(), map[string]int{"maxTasks": 2})
	host.Answer("hook.install", func(sdk.Raw) (any, error) { return struct{}{}, nil })
	host.Answer("hook.flush", func(sdk.Raw) (any, error) { return protocol.Flushed{}, nil })

	if err := host.Call("perf_long_tasks", nil, nil); tool.AsError(err).Name != "perf.NOT_CAPTURING" {
		t.Fatalf("before perf_watch: %v", err)
	}
	if err := host.Call("perf_watch", nil, nil); err != nil {
		t.Fatal(err)
	}
	for _, ms := range []int{60, 300, 90} {
		host.Emit(sdk.Event{Hook: 1, Name: "task", Data: fmt.Appendf(nil, `{"duration_ms":%d}`, ms)})
	}
	var got tasks
	if err := host.Call("perf_long_tasks", nil, &got); err != nil {
		t.Fatal(err)
	}
	if got.Count != 3 || got.TotalMs != 450 || len(got.Longest) != 2 || got.Longest[1].DurationMs != 90 {
		t.Errorf("got %+v", got)
	}
}
