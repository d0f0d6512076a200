// Package tracefile reads and writes traces: JSON Lines with a header, a line
// for each call and a footer. schemas/trace.schema.json describes the lines.
//
// It imports only the SDK and its sibling outfile.
package tracefile

import "github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"

const (
	format  = "stagewright-trace"
	version = 2

	// MaxFileBytes and MaxLineBytes bind the reader and the writer alike, so every trace that is written can be read.
	MaxFileBytes = 1 << 30
	MaxLineBytes = 32 << 20
)

// Header is the first line.
type Header struct {
	Kind          string  `json:"kind"`
	Format        string  `json:"format"`
	Version       int     `json:"version"`
	StartedAt     int64   `json:"started_at"`
	CoreVersion   string  `json:"core_version"`
	Budget        int     `json:"budget,omitzero"`
	WarnThreshold float64 `json:"warn_threshold,omitzero"`
	// Redacted says that secrets were taken out while recording. Traces by other writers are redacted when read.
	Redacted bool `json:"redacted,omitzero"`
}

// Call is one finished call.
type Call struct {
	Kind       string    `json:"kind"`
	Seq        int       `json:"seq"`
	Tool       string    `json:"tool"`
	OK         bool      `json:"ok"`
	Code       string    `json:"code,omitzero"`
	StartedAt  int64     `json:"started_at"`
	FinishedAt int64     `json:"finished_at"`
	ElapsedMs  float64   `json:"elapsed_ms"`
	Tokens     int       `json:"estimated_tokens"`
	Args       codec.Raw `json:"args,omitzero"`
	Result     codec.Raw `json:"result,omitzero"`
	// ID is set on a call that made others, which come before it and name it as their Parent.
	ID     uint64 `json:"id,omitzero"`
	Parent uint64 `json:"parent,omitzero"`
	// ReplayArgs are Args with selectors for refs and placeholders for secrets, where that changes anything.
	ReplayArgs codec.Raw `json:"replay_args,omitzero"`
	// Screenshot is a JPEG of the window after the call. Absent, the last one still holds; empty, none does.
	Screenshot []byte `json:"screenshot,omitzero"`
}

// Footer is the last line of a recording that was stopped.
type Footer struct {
	Kind       string `json:"kind"`
	Complete   bool   `json:"complete"`
	Calls      int    `json:"calls"`
	Overflowed bool   `json:"overflowed"`
	Spent      *int   `json:"spent,omitzero"`
	// Dropped counts the calls that overflowed.
	Dropped int `json:"dropped,omitzero"`
}

// Info is what a trace says besides its calls.
type Info struct {
	Header
	Calls, Dropped int
	// Complete is false for a recording that was never stopped.
	Complete, Overflowed bool
	// Spent is the tokens of all calls that the agent made, overflowed ones too.
	Spent int
}

// Budget is how much of a token allowance is used.
type Budget struct {
	Tokens        int     `json:"budget_tokens"`
	Spent         int     `json:"spent"`
	Remaining     int     `json:"remaining"`
	Over          bool    `json:"over_budget"`
	Near          bool    `json:"near_budget"`
	WarnThreshold float64 `json:"warn_threshold"`
}

// DefaultWarnThreshold is the share of a budget from which it counts as near.
const DefaultWarnThreshold = 0.8

// Standing returns the state of the budget, or nil when there is none.
func (i Info) Standing() *Budget {
	if i.Budget <= 0 {
		return nil
	}
	budget := &Budget{Tokens: i.Budget, Spent: i.Spent, Remaining: max(0, i.Budget-i.Spent), WarnThreshold: i.WarnThreshold}
	if budget.WarnThreshold <= 0 {
		budget.WarnThreshold = DefaultWarnThreshold
	}
	budget.Over = i.Spent > i.Budget
	budget.Near = !budget.Over && float64(i.Spent)/float64(i.Budget) >= budget.WarnThreshold
	return budget
}
