package page

import (
	"cmp"
	"fmt"
	"slices"
)

// change is a line that was added (before is nil), removed (now is nil) or changed.
type change struct{ before, now *line }

// identity pairs the lines of two walks: controls by ref, the others by what they say.
type identity struct {
	ref                  int
	kind                 lineKind
	role, name, ancestry string
}

func (l *line) identity() identity {
	if l.ref != 0 {
		return identity{ref: l.ref}
	}
	return identity{kind: l.kind, role: l.role, name: l.name, ancestry: l.ancestry}
}

// compare lists what differs between two walks. With seenOnly, a line that became hidden counts as
// removed and one that appeared as added, as a person would say.
func compare(before, now *view, seenOnly bool) []change {
	counts := func(l *line) bool { return l.seen || !seenOnly && l.kind == entryLine }
	var changes []change
	pair := func(old, l *line) {
		if l.kind == entryLine && (old.flags != l.flags || old.value != l.value || old.box != l.box || old.name != l.name || seenOnly && old.shows != l.shows) {
			changes = append(changes, change{old, l})
		}
	}
	// Most of a page stays in place, and needs no index.
	inPlace := func(at int) bool {
		if at >= len(before.lines) || at >= len(now.lines) {
			return false
		}
		old, l := &before.lines[at], &now.lines[at]
		return counts(old) && counts(l) && old.identity() == l.identity()
	}
	paired, stayed := make([]bool, len(before.lines)), make([]bool, len(now.lines))
	waiting := map[identity][]int{}
	for at := range before.lines {
		if old := &before.lines[at]; inPlace(at) {
			paired[at], stayed[at] = true, true
		} else if counts(old) {
			waiting[old.identity()] = append(waiting[old.identity()], at)
		}
	}
	for at := range now.lines {
		if l := &now.lines[at]; stayed[at] {
			pair(&before.lines[at], l)
		} else if queue := waiting[l.identity()]; counts(l) && len(queue) > 0 {
			paired[queue[0]], waiting[l.identity()] = true, queue[1:]
			pair(&before.lines[queue[0]], l)
		} else if counts(l) {
			changes = append(changes, change{now: l})
		}
	}
	for at := range before.lines {
		if old := &before.lines[at]; !paired[at] && counts(old) {
			changes = append(changes, change{before: old})
		}
	}
	return changes
}

const (
	added = iota
	changed
	removed
)

func (c change) sort() int {
	switch {
	case c.before == nil:
		return added
	case c.now == nil:
		return removed
	}
	return changed
}

func (c change) line() *line { return cmp.Or(c.now, c.before) }

func (c change) onlyMoved() bool {
	return c.sort() == changed && c.before.flags == c.now.flags && c.before.value == c.now.value &&
		c.before.name == c.now.name && c.before.shows == c.now.shows
}

// trim drops changes until the rest fit: first mere moves, then what is neither a control nor
// text; within those, the removed, the changed and then the added, from the end.
func trim(changes []change, room int, size func(change) int) (kept []change, counts [3]int) {
	rank := func(c change) int {
		switch l := c.line(); {
		case c.onlyMoved() && l.ref != 0:
			return 6
		case c.onlyMoved():
			return 7
		case l.kind == entryLine && l.ref == 0:
			return 3 + c.sort()
		}
		return c.sort()
	}
	order := make([]int, len(changes))
	for i, c := range changes {
		order[i] = i
		counts[c.sort()]++
	}
	slices.SortStableFunc(order, func(a, b int) int { return rank(changes[a]) - rank(changes[b]) })
	for i, at := range order {
		if room -= size(changes[at]); room < 0 {
			order = order[:i]
			break
		}
	}
	slices.Sort(order)
	for _, at := range order {
		kept = append(kept, changes[at])
	}
	return kept, counts
}

func diffText(changes []change, room int) (text string, omitted int) {
	var scratch []byte
	kept, counts := trim(changes, room, func(c change) int {
		scratch = c.appendText(scratch[:0])
		return escapedLength(scratch)
	})
	out := fmt.Appendf(nil, "diff +%d -%d ~%d", counts[added], counts[removed], counts[changed])
	if omitted = len(changes) - len(kept); omitted > 0 {
		out = fmt.Appendf(out, " (truncated %d)", omitted)
	}
	for _, sort := range []int{added, removed, changed} {
		for _, c := range kept {
			if c.sort() == sort {
				out = c.appendText(out)
			}
		}
	}
	return string(out), omitted
}

func (c change) appendText(out []byte) []byte {
	switch c.sort() {
	case added:
		return c.now.appendDetails(c.now.appendLabel(append(out, "\n+ "...)))
	case removed:
		return c.before.appendLabel(append(out, "\n- "...))
	}
	out = c.now.appendLabel(append(out, "\n~ "...))
	separator := " — "
	next := func(text string) {
		out, separator = append(append(out, separator...), text...), ", "
	}
	words := map[byte]string{'0': "false", '1': "true", '-': "null"}
	for flag := range min(len(c.before.flags), len(c.now.flags)) {
		if was, is := c.before.flags[flag], c.now.flags[flag]; was != is {
			next(flagNames[flag] + ": " + words[was] + " -> " + words[is])
		}
	}
	for _, field := range [][3]string{{"value", c.before.value, c.now.value}, {"name", c.before.name, c.now.name}, {"text", c.before.shows, c.now.shows}} {
		if field[1] != field[2] {
			next(field[0] + ": ")
			out = appendQuoted(append(appendQuoted(out, field[1], longestLabel), " -> "...), field[2], longestLabel)
		}
	}
	if c.before.box != c.now.box {
		next("moved/resized")
	}
	return out
}
