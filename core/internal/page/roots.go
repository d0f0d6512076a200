package page

import (
	"context"

	"github.com/electron-stagewright/stagewright-go/core/internal/devtools"
)

// deepestClosedRoot is how many closed shadow roots within one another a single call opens.
const deepestClosedRoot = 10

// probes are a document's looks for closed shadow roots. They are guarded by memory.mu.
type probes struct {
	// done is closed when the latest, and so every one, has ended.
	done chan struct{}
	// opened counts the roots that the script has been given.
	opened int
	// habits holds the functions whose latest answer asked for a probe. An empty box makes every answer ask.
	habits map[string]bool
}

// probe has the elements that the script suspects looked into. The script names each only once, so
// the work belongs to the document, ends with it, and outlasts a call that is cancelled.
func (d *document) probe() {
	done := make(chan struct{})
	group, release := d.group()
	d.memory.mu.Lock()
	earlier, described := d.probes.done, d.describe("hostsToProbe", group)
	d.probes.done = done
	d.memory.mu.Unlock()
	go func() {
		defer close(done)
		defer release()
		ctx, cancel := context.WithTimeout(context.Background(), choreLimit)
		defer cancel()
		opened := d.openRoots(ctx, described, group)
		if earlier != nil {
			<-earlier
		}
		d.memory.mu.Lock()
		defer d.memory.mu.Unlock()
		d.probes.opened += opened
	}()
}

// openRoots hands the script the closed roots of the described elements. It fails only for a node or
// a document that has gone meanwhile.
func (d *document) openRoots(ctx context.Context, described *devtools.Pending, group string) (opened int) {
	hosts, _ := d.nodes(ctx, described)
	var resolving []*devtools.Pending
	for _, host := range hosts {
		if root := host.Value.ShadowRoot; root != nil && root.Value.Mode == "closed" {
			resolving = append(resolving, d.resolve(root.Value.BackendNodeID, d.world, group))
		}
	}
	for _, pending := range resolving {
		if d.handOver(ctx, pending, "") == nil {
			opened++
		}
	}
	return opened
}

// expectProbe says how many roots are open, and whether a function's answer is likely to ask for a probe.
func (d *document) expectProbe(fn string) (opened int, likely bool) {
	d.memory.mu.Lock()
	defer d.memory.mu.Unlock()
	return d.probes.opened, d.probes.habits[fn]
}

func (d *document) noteHabit(fn string, asked bool) {
	d.memory.mu.Lock()
	defer d.memory.mu.Unlock()
	d.probes.habits[fn] = asked
}

// awaitProbes waits for the probes under way, and says how many roots are open.
func (d *document) awaitProbes(ctx context.Context) (opened int, err error) {
	d.memory.mu.Lock()
	done := d.probes.done
	d.memory.mu.Unlock()
	if done != nil {
		select {
		case <-done:
		case <-ctx.Done():
			return 0, context.Cause(ctx)
		}
	}
	d.memory.mu.Lock()
	defer d.memory.mu.Unlock()
	return d.probes.opened, nil
}
