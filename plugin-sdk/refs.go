package sdk

import "context"

// Refs returns the refs, as the core's tools take them, of elements in the surface's document.
// A path is CSS selectors, each after the first inside the shadow root of the one before.
// One that leads nowhere gives 0. It needs [Surfaces].
func (s Session) Refs(ctx context.Context, paths [][]string) (refs []int, err error) {
	err = s.Request(ctx, "surfaces.refs", paths, &refs)
	return refs, err
}
