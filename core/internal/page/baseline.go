package page

import "context"

// baselines are what diffs of one surface start from. A look at a subtree leaves the page's alone.
type baselines struct {
	whole *view
	part  *view
	// partOf is the target that part was taken of.
	partOf string
	// document is the one of the latest snapshot.
	document uint64
}

// rebase makes a walk the baseline of its scope. It returns the one before, if that was of the same
// document, and whether the page has reloaded since the latest snapshot.
func (p *Page) rebase(t Target, v *view) (before *view, reloaded bool) {
	current := p.currentDocument()
	p.memory.mu.Lock()
	defer p.memory.mu.Unlock()
	b := p.memory.baselines[p.surface]
	if b == nil {
		b = &baselines{}
		p.memory.baselines[p.surface] = b
	}
	if !t.Given() {
		before, b.whole, current = b.whole, v, v.document
	} else {
		if b.partOf == t.String() {
			before = b.part
		}
		b.part, b.partOf = v, t.String()
	}
	reloaded, b.document = b.document != 0 && b.document != current, current
	if before != nil && before.document != v.document {
		return nil, true
	}
	return before, reloaded
}

func (p *Page) currentDocument() uint64 {
	ended, cancel := context.WithCancel(context.Background())
	cancel() // Between two documents there is none, and no need to wait.
	world, _ := p.surface.World(ended)
	return world.Document
}

// Reloaded reports whether the surface shows another document than at its latest snapshot.
func (p *Page) Reloaded() bool {
	current := p.currentDocument()
	p.memory.mu.Lock()
	defer p.memory.mu.Unlock()
	b := p.memory.baselines[p.surface]
	return b != nil && b.document != 0 && b.document != current
}

// nameOf is the name that a baseline has for a ref, or "".
func (m *Memory) nameOf(ref int) string {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, b := range m.baselines {
		for _, v := range []*view{b.whole, b.part} {
			for i := 0; ref != 0 && v != nil && i < len(v.lines); i++ {
				if v.lines[i].ref == ref {
					return v.lines[i].name
				}
			}
		}
	}
	return ""
}
