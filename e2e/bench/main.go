// Command bench times our server beside its peers: in one run, on the same Electron and the same
// apps, taking turns, as an MCP client on stdio sees them. After each timed call the app itself is
// asked what happened. A whole run rewrites the figures in docs/performance.md.
//
//	make bench
//	make bench ARGS='-rows click,find -pages 1000 -servers ours'
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/electron-stagewright/stagewright-go/e2e/peers"
)

// suite is a group of rows that share their set-up.
type suite struct {
	rows string // the names that -rows takes
	run  func(*bench)
}

func suites() []suite {
	return []suite{
		{"start list-size plugins-start", startRows},
		{"launch", launchRows},
		{"read click fill keys expect text json diff find screenshot memory", pageRows},
		{"targets whole-page wheel redrawn shadow in-row", largeRows},
		{"growth", growthRows},
		{"task why editors", taskRows},
		{"dialects", dialectRows},
		{"packaged attach inject sessions stop restart hidden", entryRows},
		{"presence capture plugin-call observer recording", overheadRows},
		{"doctor validate replay long-trace api", commandRows},
		{"tools machine ipc network storage native trace visual a11y clock plugins-memory", storyRows},
	}
}

// bench is one run.
type bench struct {
	ctx  context.Context
	set  *peers.Set
	only struct{ rows, pages, servers choice }
	// patience scales the time that each row may take, and so its number of samples.
	patience float64
	results  []result
	// faults are failures of our server or of the set-up. A peer's failure is only a result.
	faults []error
}

// choice is a flag's list of names. An empty one admits all.
type choice []string

func (c choice) has(names ...string) bool {
	return len(c) == 0 || slices.ContainsFunc(names, func(name string) bool { return slices.Contains(c, name) })
}

func choiceFlag(c *choice, name string, known []string) {
	flag.Func(name, "some of, with commas: "+strings.Join(known, " "), func(list string) error {
		*c = strings.Split(list, ",")
		for _, item := range *c {
			if !slices.Contains(known, item) {
				return fmt.Errorf("there is no %q", item)
			}
		}
		return nil
	})
}

func main() {
	if slices.Equal(os.Args[1:], []string{relayCommand}) {
		serveRelay()
		return
	}
	b := &bench{}
	var rows, pageNames []string
	for _, s := range suites() {
		rows = append(rows, strings.Fields(s.rows)...)
	}
	for _, p := range pages() {
		pageNames = append(pageNames, p.name)
	}
	choiceFlag(&b.only.rows, "rows", rows)
	choiceFlag(&b.only.pages, "pages", pageNames)
	choiceFlag(&b.only.servers, "servers", []string{ours, stagewright, driver, playwright, agentBrowser, laststance, floor})
	flag.Float64Var(&b.patience, "patience", 1, "multiplies the time that each row may spend on samples")
	flag.Parse()
	peers.Main(b.run)
}

func (b *bench) run(ctx context.Context, set *peers.Set) error {
	b.ctx, b.set = ctx, set
	start := time.Now()
	for _, s := range suites() {
		if !b.only.rows.has(strings.Fields(s.rows)...) {
			continue
		}
		if err := attempt(func() { s.run(b) }); err != nil {
			b.faults = append(b.faults, fmt.Errorf("%s: %w", s.rows, err))
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		fmt.Fprintf(os.Stderr, "(%.0f s)\n", time.Since(start).Seconds())
	}
	if len(b.only.rows)+len(b.only.pages)+len(b.only.servers) == 0 {
		b.faults = append(b.faults, publish(b.results))
	}
	return errors.Join(b.faults...)
}
