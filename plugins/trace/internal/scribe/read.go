package scribe

import (
	"context"
	"regexp"
	"strings"
	"sync"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/secret"
	"github.com/electron-stagewright/stagewright-go/plugins/trace/internal/placeholder"
	"github.com/electron-stagewright/stagewright-go/plugins/trace/internal/tracefile"
	"github.com/electron-stagewright/stagewright-go/plugins/trace/internal/tree"
)

// Read passes on the calls of a trace. One that another program wrote has no notes and holds
// its secrets, so it is written up now, with what its snapshots say about each ref.
func Read(ctx context.Context, path string, visit func(*tracefile.Call) error) (tracefile.Info, error) {
	s, seen := New(nil), controls{}
	return tracefile.ReadFile(ctx, path, func(header tracefile.Header, call *tracefile.Call) error {
		if !header.Redacted {
			result := tree.ParseObject(call.Result)
			seen.learn(result)
			s.rewrite(call, result, seen.notes(tree.ParseObject(call.Args)), nil)
		}
		return visit(call)
	})
}

// Outermost is [Read] for the calls that no other recorded call made. It checks the whole trace first.
func Outermost(ctx context.Context, path string, visit func(*tracefile.Call) error) (tracefile.Info, error) {
	parents := map[uint64]bool{}
	first, err := tracefile.ReadFile(ctx, path, func(_ tracefile.Header, call *tracefile.Call) error {
		if call.ID != 0 {
			parents[call.ID] = true
		}
		return nil
	})
	if err != nil {
		return first, err
	}
	_, err = Read(ctx, path, func(call *tracefile.Call) error {
		// A live recording grows while it is replayed.
		if parents[call.Parent] || call.Seq > first.Calls {
			return nil
		}
		return visit(call)
	})
	return first, err
}

// Template returns the arguments with which a call runs again.
func Template(call *tracefile.Call) tree.Object {
	if call.ReplayArgs != nil {
		return tree.ParseObject(call.ReplayArgs)
	}
	return tree.ParseObject(call.Args).MapText(func(_, text string) string { return placeholder.Escape(text) })
}

type control struct{ role, name string }

// controls is what the latest snapshot, and the searches since, showed for each ref.
type controls map[string]control

var snapshotLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^(?:~|\+ |~ )?\[(\d+)\] (\w+) ("(?:[^"\\]|\\.)*")`)
})

func (c controls) learn(result tree.Object) {
	if result.Text("kind") == "full" || len(c) > maxRefs {
		clear(c)
	}
	for _, list := range [][]tree.Value{result.Object("snapshot").List("entries"), result.Object("diff").List("added"), result.List("matches")} {
		for _, item := range list {
			entry, _ := item.(tree.Object)
			if number, hasRef := entry.Get("ref").(tree.Number); hasRef {
				c[string(number)] = control{entry.Text("role"), entry.Text("name")}
			}
		}
	}
	for _, line := range snapshotLine().FindAllStringSubmatch(result.Text("snapshot_text")+result.Text("diff_text"), -1) {
		var name string
		if codec.Unmarshal([]byte(line[3]), &name) == nil && !strings.HasSuffix(name, " chars)") {
			c[line[1]] = control{line[2], name}
		}
	}
}

// notes guesses what the server would have noted: a field is a password field if it is called one.
func (c controls) notes(args tree.Object) notes {
	target := refIn(args, "ref", "selector")
	password := secret.Name(c[target].name) || secret.Name(args.Text("selector"))
	learnt := notes{Password: &password, Selectors: map[string]string{}}
	for _, number := range []string{target, refIn(args, "targetRef", "targetSelector")} {
		learnt.Selectors[number] = c.selector(number)
	}
	return learnt
}

// selector names a control by its role and name, unless another has both too.
func (c controls) selector(number string) string {
	wanted := c[number]
	if wanted.name == "" {
		return ""
	}
	for other, found := range c {
		if found == wanted && other != number {
			return ""
		}
	}
	return "role=" + wanted.role + "[name=" + string(codec.AppendQuote(nil, wanted.name)) + "]"
}
