package tracefile

import (
	"cmp"
	"context"
	"slices"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

const (
	largestKept = 10
	// Tool names come from callers and files, so their number and length need bounds.
	maxTools     = 300
	maxToolChars = 80
	otherTools   = "(other)"
)

// Tally adds up what calls cost, in memory that does not grow with their number.
// A nested call costs nothing: the agent reads only the reply of the call around it.
type Tally struct {
	Tokens  int
	Largest []CallCost
	tools   map[string]*ToolCost
}

// ToolCost is what all calls of one tool cost.
type ToolCost struct {
	Tool   string `json:"tool"`
	Calls  int    `json:"calls"`
	Tokens int    `json:"estimated_tokens"`
}

// CallCost is what one call cost.
type CallCost struct {
	Tool      string `json:"tool"`
	Tokens    int    `json:"estimated_tokens"`
	StartedAt int64  `json:"started_at"`
	OK        bool   `json:"ok"`
	Seq       int    `json:"seq"`
}

// Summarise adds up the trace at path.
func Summarise(ctx context.Context, path string) (Info, *Tally, error) {
	tally := &Tally{}
	info, err := ReadFile(ctx, path, func(_ Header, call *Call) error {
		tally.Add(call)
		return nil
	})
	return info, tally, err
}

// Add counts a call.
func (t *Tally) Add(call *Call) {
	if call.Parent != 0 {
		return
	}
	t.Tokens += call.Tokens
	name, _ := tool.Cut(call.Tool, maxToolChars)

	at := len(t.Largest)
	for at > 0 && t.Largest[at-1].Tokens < call.Tokens {
		at--
	}
	if at < largestKept {
		t.Largest = slices.Insert(t.Largest[:min(len(t.Largest), largestKept-1)], at, CallCost{name, call.Tokens, call.StartedAt, call.OK, call.Seq})
	}

	if len(t.tools) >= maxTools && t.tools[name] == nil {
		name = otherTools
	}
	cost := t.tools[name]
	if cost == nil {
		if t.tools == nil {
			t.tools = map[string]*ToolCost{}
		}
		cost = &ToolCost{Tool: name}
		t.tools[name] = cost
	}
	cost.Calls++
	cost.Tokens += call.Tokens
}

// ByTool lists the tools, dearest first.
func (t *Tally) ByTool() (costs []ToolCost) {
	for _, cost := range t.tools {
		costs = append(costs, *cost)
	}
	slices.SortFunc(costs, func(a, b ToolCost) int { return cmp.Or(cmp.Compare(b.Tokens, a.Tokens), cmp.Compare(a.Tool, b.Tool)) })
	return costs
}
