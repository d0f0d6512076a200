package page

import (
	"maps"
	"slices"
	"sort"

	"github.com/electron-stagewright/stagewright-go/core/internal/surface"
)

// span says that count ids of a document, from id on, are the session's refs from ref on.
// Documents count by themselves, so that none waits for another, and a late reply clashes with nothing.
type span struct {
	ID       int `json:"id"`
	Ref      int `json:"ref"`
	Count    int `json:"count"`
	document *document
}

// number gives refs to the document's ids up to last, and has them mirrored in the DOM.
func (d *document) number(last int) {
	m := d.memory
	m.mu.Lock()
	defer m.mu.Unlock()
	if last <= d.lastID {
		return
	}
	added := span{ID: d.lastID + 1, Ref: m.lastRef + 1, Count: last - d.lastID, document: d}
	d.lastID, m.lastRef = last, m.lastRef+added.Count
	d.spans, m.spans = extend(d.spans, added), extend(m.spans, added)
	d.tell(request{Fn: "mirror", Args: added})
}

func extend(spans []span, added span) []span {
	if n := len(spans); n > 0 && spans[n-1].document == added.document && spans[n-1].Ref+spans[n-1].Count == added.Ref {
		spans[n-1].Count += added.Count
		return spans
	}
	return append(spans, added)
}

// ref is the session's number for one of the document's ids, and 0 for none.
func (d *document) ref(id int) int {
	if id == 0 {
		return 0
	}
	d.memory.mu.Lock()
	defer d.memory.mu.Unlock()
	at := sort.Search(len(d.spans), func(i int) bool { return d.spans[i].ID+d.spans[i].Count > id })
	if at == len(d.spans) {
		return 0
	}
	return d.spans[at].Ref + id - d.spans[at].ID
}

// origin finds the live document that gave a ref. Without one, issued says whether the ref ever existed.
func (m *Memory) origin(ref int) (d *document, id int, issued bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	at := sort.Search(len(m.spans), func(i int) bool { return m.spans[i].Ref+m.spans[i].Count > ref })
	if at == len(m.spans) || m.spans[at].Ref > ref || m.spans[at].document.gone() {
		return nil, 0, ref > 0 && ref <= m.lastRef
	}
	found := m.spans[at]
	return found.document, found.ID + ref - found.Ref, true
}

// forgetGone keeps a long session's memory flat. The caller holds m.mu.
func (m *Memory) forgetGone() {
	maps.DeleteFunc(m.documents, func(_ uint64, d *document) bool { return d.gone() })
	m.spans = slices.DeleteFunc(m.spans, func(s span) bool { return s.document.gone() })
	maps.DeleteFunc(m.baselines, func(s *surface.Surface, _ *baselines) bool { return s.Closed() })
}
