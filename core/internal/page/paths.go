package page

import "context"

// RefsAt returns the ref of the element at each path of CSS selectors, or 0 where there is none.
func (p *Page) RefsAt(ctx context.Context, paths [][]string) ([]int, error) {
	d, err := p.memory.document(ctx, p.surface)
	if err != nil {
		return nil, err
	}
	var refs []int
	if err := (Found{document: d}).Call(ctx, "idsAt", paths, &refs); err != nil {
		return nil, err
	}
	for i, id := range refs {
		refs[i] = d.ref(id)
	}
	return refs, nil
}
