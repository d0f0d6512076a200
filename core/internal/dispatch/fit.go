package dispatch

import (
	"cmp"
	"maps"
	"slices"
	"sort"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

const (
	// roomForFields leaves space for ok and _meta.
	roomForFields = tool.MaxReplyChars - 250
	// roomForNotice is kept free for saying what was cut.
	roomForNotice = 1500
	// leastShare is the smallest size worth cutting each member of a list to. Below it, the list loses its tail.
	leastShare = 600
)

// fit is the last resort for a reply that its tool left too long. It keeps the reply's
// structure, shortens the longest strings and lists, and says which.
func (c *Call) fit(body []byte) []byte {
	if chars(body) <= roomForFields || c.asksForMore() {
		return body
	}
	var s shrinker
	body = s.shrink(body, roomForFields-roomForNotice, "")
	notice, _ := encodeObject(map[string]any{"reply_cut": map[string]any{
		"fields": s.cut,
		"hint":   "The reply was cut to 48,000 characters. Ask for less with a filter, a narrower target or fewer steps, or lift the cut with limit, maxEntries or maxChars where the tool takes one.",
	}})
	return join(body, notice)
}

func (c *Call) asksForMore() bool {
	var args map[string]codec.Raw
	if c.Err != nil || codec.Unmarshal(c.Args, &args) != nil {
		return false
	}
	return slices.ContainsFunc([]string{"maxEntries", "limit", "maxChars"}, func(name string) bool {
		return len(args[name]) > 0 && string(args[name]) != "null" && string(args[name]) != `""`
	})
}

// chars counts as a JavaScript host does.
func chars(data []byte) (n int) {
	for _, char := range string(data) {
		n += utf16.RuneLen(char)
	}
	return n
}

type shrinker struct{ cut []string }

func (s *shrinker) note(path string) {
	if len(s.cut) < 10 {
		path, _ = tool.Cut(strings.TrimPrefix(path, "."), 80)
		s.cut = append(s.cut, cmp.Or(path, "(root)"))
	}
}

// shrink returns raw in at most room bytes. Raw is valid JSON, so decoding and encoding it cannot fail.
func (s *shrinker) shrink(raw codec.Raw, room int, path string) codec.Raw {
	const maxNesting = 32
	if len(raw) <= room {
		return raw
	}
	var shorter any
	switch kind := raw.Kind(); {
	case kind == '"':
		var text string
		_ = codec.Unmarshal(raw, &text)
		quoted := func(n int) codec.Raw {
			head, _ := tool.Cut(text, n)
			return codec.AppendQuote(nil, head+"…")
		}
		s.note(path)
		return quoted(sort.Search(room, func(n int) bool { return len(quoted(n+1)) > room }))
	case kind == '[' && strings.Count(path, ".") < maxNesting:
		var items []codec.Raw
		_ = codec.Unmarshal(raw, &items)
		shorter = s.share(items, room, path, func(int) int { return len(",") }, strconv.Itoa)
	case kind == '{' && strings.Count(path, ".") < maxNesting:
		var members map[string]codec.Raw
		_ = codec.Unmarshal(raw, &members)
		names := slices.Sorted(maps.Keys(members))
		values := make([]codec.Raw, len(names))
		for i, name := range names {
			values[i] = members[name]
		}
		overhead := func(i int) int { return len(codec.AppendQuote(nil, names[i])) + len(":,") }
		clear(members)
		for i, value := range s.share(values, room, path, overhead, func(i int) string { return names[i] }) {
			members[names[i]] = value
		}
		shorter = members
	default:
		s.note(path)
	}
	raw, _ = codec.Marshal(shorter)
	return raw
}

// share divides room among values: short ones stay whole and long ones get equal parts of the rest.
func (s *shrinker) share(values []codec.Raw, room int, path string, overhead func(int) int, name func(int) string) []codec.Raw {
	sizeAt := func(most int) int {
		size := len("[]")
		for i, value := range values {
			size += overhead(i) + min(len(value), most)
		}
		return size
	}
	most := max(sort.Search(room, func(most int) bool { return sizeAt(most+1) > room }), min(leastShare, room/2))
	room -= len("[]")
	for i, value := range values {
		if room -= overhead(i) + min(len(value), most); room < 0 {
			s.note(path)
			return values[:i]
		}
		values[i] = s.shrink(value, most, path+"."+name(i))
	}
	return values
}
