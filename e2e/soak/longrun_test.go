package soak

import (
	"os"
	"runtime"
	"testing"

	"github.com/shirou/gopsutil/v4/process"

	"github.com/electron-stagewright/stagewright-go/core"
	"github.com/electron-stagewright/stagewright-go/e2e/harness"
)

// These tests embed the server, so that they can count its goroutines and read its heap.
func TestMain(m *testing.M) {
	core.RunHelper()
	os.Exit(m.Run())
}

type usage struct{ heap, goroutines, descriptors int }

func measure(t *testing.T) usage {
	runtime.GC()
	runtime.GC() // The second empties the pools.
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	descriptors, err := (&process.Process{Pid: int32(os.Getpid())}).NumFDs()
	if err != nil {
		t.Fatal(err)
	}
	return usage{int(memory.HeapAlloc), runtime.NumGoroutine(), int(descriptors)}
}

// staysFlat runs round until it is warm, and then checks that many more leave nothing behind.
func staysFlat(t *testing.T, warmUp, rounds int, round func()) {
	for range warmUp {
		round()
	}
	before := measure(t)
	for range rounds {
		round()
	}
	defer func() { t.Logf("before %+v, after %+v", before, measure(t)) }()
	harness.Eventually(t, "usage is back where it was", func() bool {
		after := measure(t)
		return after.heap < before.heap+1<<20 && after.goroutines <= before.goroutines && after.descriptors <= before.descriptors
	})
}

func embedded(t *testing.T) func(tool string, args A) {
	harness.Electron(t)
	server, err := core.New(t.Context(), core.Config{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	return func(tool string, args A) {
		t.Helper()
		if reply, err := server.Call(t.Context(), tool, args); err != nil {
			t.Fatalf("%s: %s", tool, reply.JSON)
		}
	}
}

func TestLaunchesAndStopsLeaveNothingBehind(t *testing.T) {
	call := embedded(t)
	staysFlat(t, 1, scaled(6, 200), func() {
		call("electron_launch", A{"main": harness.Fixture("soak/inbox.js")})
		call("electron_snapshot", nil)
		call("electron_stop", nil)
	})
}

func TestCallsInOneSessionLeaveNothingBehind(t *testing.T) {
	call := embedded(t)
	call("electron_launch", A{"main": harness.Fixture("soak/inbox.js")})
	staysFlat(t, 20, scaled(1000, 20_000)/5, func() {
		call("electron_menu", A{"path": []string{"Do", "Clone"}})
		call("electron_snapshot", A{"since": "last"})
		call("electron_click", A{"selector": "button >> nth=2"})
		call("electron_expect_count", A{"selector": "li", "equals": 6})
		call("electron_get_text", A{"selector": "li"})
	})
}
