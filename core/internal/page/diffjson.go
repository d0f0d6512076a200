package page

// Diff is the JSON form of what changed between two snapshots.
type Diff struct {
	Added []any `json:"added"`
	// Removed and Changed hold whole entries in the full format.
	Removed     []any    `json:"removed"`
	Changed     []any    `json:"changed"`
	TextAdded   []string `json:"text_added"`
	TextRemoved []string `json:"text_removed"`
	// RefMap has the ref of each control that was there before, by fingerprint, as far as there is room.
	RefMap map[string]int `json:"ref_map"`
	Meta   struct {
		Added     int `json:"entries_added"`
		Removed   int `json:"entries_removed"`
		Changed   int `json:"entries_changed"`
		Tokens    int `json:"estimated_tokens"`
		Truncated int `json:"truncated_entries,omitzero"`
		// RefMapCut says that the reply had no room for all of ref_map. The refs hold all the same.
		RefMapCut bool `json:"ref_map_truncated,omitzero"`
	} `json:"_meta"`
}

// changedFields holds those fields of an entry that changed.
type changedFields struct {
	State *State  `json:"state,omitzero"`
	Value *string `json:"value,omitzero"`
	Box   *Box    `json:"bbox,omitzero"`
	Name  *string `json:"name,omitzero"`
}

// diffItem is a removed or changed entry.
type diffItem struct {
	Fingerprint string `json:"fingerprint"`
	*Brief      `json:",inline"`
	Fields      []string `json:"changed_fields,omitzero"`
	Prev        any      `json:"prev,omitzero"`
	Curr        any      `json:"curr,omitzero"`
}

func (c change) item(full bool) any {
	l := c.line()
	switch {
	case l.kind != entryLine:
		return l.name
	case c.sort() == added, c.sort() == removed && full:
		return l.entry()
	case c.sort() == removed:
		return diffItem{Fingerprint: l.fingerprint(), Brief: new(l.brief())}
	}
	item := diffItem{Fingerprint: l.fingerprint()}
	var prev, curr changedFields
	if c.before.flags != l.flags {
		item.Fields, prev.State, curr.State = append(item.Fields, "state"), new(c.before.flags.state()), new(l.flags.state())
	}
	if c.before.value != l.value {
		item.Fields, prev.Value, curr.Value = append(item.Fields, "value"), &c.before.value, &l.value
	}
	if c.before.box != l.box {
		item.Fields, prev.Box, curr.Box = append(item.Fields, "bbox"), &c.before.box, &l.box
	}
	if c.before.name != l.name {
		item.Fields, prev.Name, curr.Name = append(item.Fields, "name"), &c.before.name, &l.name
	}
	if full {
		item.Prev, item.Curr = c.before.entry(), l.entry()
	} else {
		item.Brief, item.Prev, item.Curr = new(l.brief()), prev, curr
	}
	return item
}

// diffJSON fits the lists into room, and the whole into limit.
func diffJSON(changes []change, now *view, full bool, room, limit int) *Diff {
	d := &Diff{RefMap: map[string]int{}}
	kept, _ := trim(changes, room, func(c change) int { return encodedLength(c.item(full)) })
	lists := [...]*[]any{added: &d.Added, changed: &d.Changed, removed: &d.Removed}
	texts := [...]*[]string{added: &d.TextAdded, removed: &d.TextRemoved}
	used := 0
	for _, c := range kept {
		item := c.item(full)
		used += encodedLength(item)
		if text, ok := item.(string); ok {
			*texts[c.sort()] = append(*texts[c.sort()], text)
		} else {
			*lists[c.sort()] = append(*lists[c.sort()], item)
		}
	}
	counts := [...]*int{added: &d.Meta.Added, changed: &d.Meta.Changed, removed: &d.Meta.Removed}
	isNew := map[int]bool{}
	for _, c := range changes {
		if l := c.line(); l.kind == entryLine {
			*counts[c.sort()]++
			isNew[l.ref] = c.sort() == added
		}
	}
	d.Meta.Tokens, d.Meta.Truncated = (used+3)/4, len(changes)-len(kept)
	for i := range now.lines {
		l := &now.lines[i]
		if l.ref == 0 || isNew[l.ref] {
			continue
		}
		if fingerprint := l.fingerprint(); d.RefMap[fingerprint] == 0 {
			if used += len(`"01234567":1234567,`); used > limit {
				d.Meta.RefMapCut = true
				break
			}
			d.RefMap[fingerprint] = l.ref
		}
	}
	return d
}
