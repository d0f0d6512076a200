package page

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
)

func randomView(random *rand.Rand, size int) *view {
	words := []string{"Save", `a "quoted" \ word`, "line\nbreak", "😀😀", "é", strings.Repeat("long ", 40)}
	v := &view{}
	firstInView := random.IntN(size + 1)
	for at, ref := range random.Perm(2 * size)[:size] {
		l := line{kind: textLine, role: "text", name: words[random.IntN(len(words))], seen: true, depth: random.IntN(3)}
		if random.IntN(3) > 0 {
			l.kind, l.role, l.ref, l.flags, l.value = entryLine, "textbox", ref+1, "10----000000", words[random.IntN(2)]
		}
		l.inView = at >= firstInView && at < firstInView+3
		v.lines = append(v.lines, l)
	}
	return v
}

func contents(lines []line) (all []string) {
	for _, l := range lines {
		all = append(all, string(l.appendDetails(l.appendLabel(nil))))
	}
	slices.Sort(all)
	return all
}

func TestADiffLeadsFromOneWalkToTheNext(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		before, now := randomView(random, random.IntN(20)), randomView(random, random.IntN(20))
		lines := contents(before.lines)
		for _, c := range compare(before, now, true) {
			if c.before != nil {
				at := slices.Index(lines, contents([]line{*c.before})[0])
				lines = slices.Delete(lines, at, at+1)
			}
			if c.now != nil {
				lines = append(lines, contents([]line{*c.now})...)
			}
		}
		if slices.Sort(lines); !slices.Equal(lines, contents(now.lines)) {
			t.Fatalf("the diff leads to %q, want %q", lines, contents(now.lines))
		}
		if changes := compare(now, now, true); len(changes) > 0 {
			t.Fatalf("a walk differs from itself in %d lines", len(changes))
		}
	}
}

func TestATextSnapshotKeepsItsRoomAndTheViewport(t *testing.T) {
	const room, frame = 2000, 100 // The header and the notice of a cut are not charged.
	random := rand.New(rand.NewPCG(3, 4))
	for range 100 {
		v := randomView(random, 1+random.IntN(200))
		text, _, omitted := v.text(SnapshotOptions{}, room, nil)
		if size := Length(string(codec.AppendQuote(nil, text))); size > room+frame {
			t.Fatalf("%d characters in a room of %d", size, room)
		}
		if shown := strings.Count(text, "\n") - min(omitted, 1); shown+omitted != len(v.lines) {
			t.Fatalf("%d lines shown and %d omitted of %d:\n%s", shown, omitted, len(v.lines), text)
		}
		for _, l := range v.lines {
			if l.inView && !strings.Contains(text, string(l.appendTree(nil, l.depth, false))) {
				t.Fatalf("%q is in the viewport and not in:\n%s", l.appendTree(nil, l.depth, false), text)
			}
		}
	}
}
