package session

import (
	"context"
	"slices"
	"strconv"
	"testing"

	"github.com/electron-stagewright/stagewright-go/core/internal/link"
	"github.com/electron-stagewright/stagewright-go/core/internal/page"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

func TestConsoleArgumentsReadAsInAConsole(t *testing.T) {
	for want, args := range map[string]string{
		"3 of 4% done":   `[{"type":"string","value":"%c%d of %s done"},{"type":"string","value":"color:red"},{"type":"number","value":3,"description":"3"},{"type":"string","value":"4%"}]`,
		"100%":           `[{"type":"string","value":"100%"}]`,
		"%z null":        `[{"type":"string","value":"%z"},{"type":"object","subtype":"null","value":null}]`,
		"undefined true": `[{"type":"undefined"},{"type":"boolean","value":true}]`,
		"[1, …] {a: b}":  `[{"type":"object","subtype":"array","preview":{"overflow":true,"properties":[{"name":"0","value":"1"}]}},{"type":"object","preview":{"properties":[{"name":"a","value":"b"}]}}]`,
	} {
		var values []remoteValue
		if err := codec.Unmarshal([]byte(args), &values); err != nil {
			t.Fatal(err)
		}
		if got := formatConsole(values); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAMainProcessErrorIsLoggedOnceWhicheverChannelIsFirst(t *testing.T) {
	for agentAt := range 3 {
		s := NewManager(page.Options{}).newSession(Options{})
		steps := []func(){
			func() { s.hearOutput(link.Line{Stream: "stderr", Text: "Error: no"}) },
			func() { s.hearOutput(link.Line{Stream: "stderr", Text: "    at main.js"}) },
		}
		steps = slices.Insert(steps, agentAt, func() { s.hearMainLog(mainLog{Type: "error", Text: "Error: no\n    at main.js", Echoed: true}) })
		for _, step := range steps {
			step()
		}
		if logs, _ := s.Logs(); len(logs) != 1 || logs[0].Text != "Error: no\n    at main.js" || len(s.TakeEffects()) != 1 {
			t.Errorf("with the agent in place %d: %+v", agentAt, logs)
		}
	}
}

func TestAFloodOfTheMainProcessIsCountedOnceWhicheverChannelIsAhead(t *testing.T) {
	const lines = 5 * MaxLogs
	for first := range 2 {
		s := NewManager(page.Options{}).newSession(Options{})
		channels := []func(string){
			func(text string) { s.hearOutput(link.Line{Stream: "stderr", Text: text}) },
			func(text string) { s.hearMainLog(mainLog{Type: "error", Text: text, Echoed: true}) },
		}
		for i := range 2 * lines {
			channels[(first+i/lines)%2](strconv.Itoa(i % lines))
		}
		if logs, lost := s.Logs(); len(logs)+lost != lines || slices.ContainsFunc(logs, func(e LogEntry) bool { return e.raw }) {
			t.Errorf("with channel %d ahead, %d lines were kept and %d lost of %d", first, len(logs), lost, lines)
		}
	}
}

func TestEffectsAreCountedPastTheirLimitButAHeldDialogIsKept(t *testing.T) {
	var list effects
	for i := range 50 {
		list.add(Effect{Kind: "error", Text: "again"})
		list.add(Effect{Kind: "dialog", Dialog: &Dialog{Message: strconv.Itoa(i)}})
	}
	list.add(Effect{Kind: "dialog", Dialog: &Dialog{Held: true}})
	if len(list) != 1+maxEffects+2 || list[0].Count != 50 || list[maxEffects+1].Omitted != 50-maxEffects || !list[len(list)-1].Held {
		encoded, _ := codec.Marshal(list)
		t.Errorf("got %s", encoded)
	}
}

func TestLabelsMatchAsDisplayedButNeverByGuess(t *testing.T) {
	labels := []string{"&Save", "Save As…", "Open", "Open…", "2"}
	for wanted, want := range map[string]int{"save": 0, "Save As...": 1, "Open": 2, "Open…": 3, "open": -1, "Sav": -1, "…": -1} {
		if got := matchLabel(labels, wanted); got != want {
			t.Errorf("%q matches %d, want %d", wanted, got, want)
		}
	}
	for label, want := range map[string]int{"2": 4, "1": 1} {
		answer := Answer{Label: label}
		if err := answer.fitButton(labels); err != nil || *answer.Index != want {
			t.Errorf("button %q is %d, want %d: %v", label, *answer.Index, want, err)
		}
	}
}

func TestACancelledActionGivesUpOnlyItsOwnPlace(t *testing.T) {
	var q queue
	leaveFirst, _ := q.enter(t.Context(), nil)
	cancelled, cancel := context.WithCancel(t.Context())
	if _, err := q.enter(cancelled, cancel); err == nil {
		t.Fatal("a cancelled action got its turn")
	}
	left := false
	leave, err := q.enter(t.Context(), func() {
		go func() {
			left = true
			leaveFirst()
		}()
	})
	if err != nil || !left {
		t.Fatalf("the third action did not wait for the first: %v", err)
	}
	leave()
}

func TestSessionsThatAreStartingCountTowardsTheLimits(t *testing.T) {
	m := NewManager(page.Options{})
	for i := range MaxSessions {
		if _, err := m.reserve(true); (err == nil) != (i == 0) {
			t.Fatalf("starting alone beside %d others: %v", i, err)
		} else if i > 0 {
			if _, err := m.reserve(false); err != nil {
				t.Fatal(err)
			}
		}
	}
	if _, err := m.reserve(false); !tool.AlreadyRunning.Matches(err) {
		t.Errorf("one session too many: %v", err)
	}
}
