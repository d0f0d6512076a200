package session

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
