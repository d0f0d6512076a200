package session

import "slices"

// ring keeps the newest entries and counts those that it had to let go.
type ring[T any] struct {
	limit      int
	entries    []T
	overflowed int
}

func (r *ring[T]) add(entry T) {
	if len(r.entries) == r.limit {
		clear(r.entries[:1])
		r.entries = r.entries[1:]
		r.overflowed++
	}
	r.entries = append(r.entries, entry)
}

// takeBack removes an entry that should not have been added. If none matches, it was among those let go.
func (r *ring[T]) takeBack(match func(*T) bool) {
	for at := range r.entries {
		if match(&r.entries[at]) {
			r.entries = slices.Delete(r.entries, at, at+1)
			return
		}
	}
	r.overflowed = max(0, r.overflowed-1)
}
