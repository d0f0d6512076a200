package main

import (
	"encoding/xml"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
)

func TestARowIsJudgedAgainstTheBestPeerThatWorked(t *testing.T) {
	cells := []cell{
		{server: ours, samples: []float64{9, 1, 2}},
		{server: stagewright, samples: []float64{30, 40}},
		{server: driver, samples: []float64{9.98}},
		{server: playwright, samples: []float64{1}, err: errors.New("the app saw no click")},
		{server: agentBrowser, err: errTooSlow},
	}
	click := row{section: everyday, title: "Click", page: "10 rows", times: 5}
	named := row{section: everyday, title: "Memory", unit: "MB", times: 5, versus: stagewright}
	least := func(ms float64) []cell {
		return append(slices.Clone(cells), cell{server: floor, samples: []float64{ms}})
	}
	results := []result{{click, least(1.9)}, {named, cells}, {row{section: everyday, title: "Fill", times: 6}, least(1.9)}, {click, least(2.5)}}
	for _, want := range []string{
		"| Click: 10 rows | 2 (9) | 35 (40) | 10.0 | failed | over 12 s | 1.9 | 4.9× | 5×, **missed** |",
		"| 4.9× | 6×, *below the floor* |",
		"| 17× | 5× stagewright |",
		"Of 4 goals, 1 are met, 1 ask for less time than the floor, and 2 others are missed.",
	} {
		if got := figures(results); !strings.Contains(got, want) {
			t.Errorf("the figures lack %q:\n%s", want, got)
		}
	}
	if svg := chart(results); xml.Unmarshal([]byte(svg), new(struct{})) != nil || !strings.Contains(svg, ">4.9×<") {
		t.Errorf("the chart is malformed or lacks the ratio:\n%s", svg)
	}
}

func TestServersTakeTurnsAndOurFailureFailsTheRun(t *testing.T) {
	b := &bench{ctx: t.Context(), patience: 1}
	var order []string
	take := func(server string) trial {
		return trial{server, func() float64 {
			if order = append(order, server); len(order) == 5 {
				fail("the app saw no click")
			}
			return 1
		}}
	}
	b.race(row{title: "Click", times: 5, least: 3}, take(ours), take(driver))
	if got, want := strings.Join(order[:5], " "), "ours electron-driver electron-driver ours ours"; got != want {
		t.Errorf("the turns were %q, want %q", got, want)
	}
	if len(b.faults) != 1 || b.results[0].verdict() != "missed" {
		t.Errorf("faults %v, verdict %q", b.faults, b.results[0].verdict())
	}
}

func TestThePageHasItsMarkers(t *testing.T) {
	page, err := os.ReadFile("../../" + docsPage)
	if err != nil {
		t.Fatal(err)
	}
	rewritten, err := between(string(page), "new figures\n")
	if err != nil || !strings.Contains(rewritten, beginMarker+"new figures\n"+endMarker) || !strings.Contains(rewritten, "## Method") {
		t.Errorf("%v:\n%s", err, rewritten)
	}
}
