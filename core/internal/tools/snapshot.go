package tools

import (
	"context"

	"github.com/electron-stagewright/stagewright-go/core/internal/page"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

type snapshotArgs struct {
	page.SnapshotOptions `json:",inline"`
	aim                  `json:",inline"`
}

type findArgs struct {
	page.Filter `json:",inline"`
	Limit       int `json:"limit" min:"1"`
	aim         `json:",inline"`
}

// listed is the start of a list of matches.
type listed[T any] struct {
	Matches []T `json:"matches"`
	Count   int `json:"count"`
	// Omitted counts the matches that are left out.
	Omitted int    `json:"truncated"`
	Hint    string `json:"truncation_hint,omitzero"`
}

// listOf keeps limit matches, or without one as many as a reply has room for.
func listOf[T any](matches []T, count, limit int) listed[T] {
	var hint string
	if limit == 0 {
		if limit = page.Fit(matches); limit < count {
			hint = "Narrow the search, or give a limit."
		}
	}
	matches = matches[:min(limit, len(matches))]
	return listed[T]{matches, count, count - len(matches), hint}
}

type findResult struct {
	SurfaceID          string `json:"surface_id"`
	listed[page.Match] `json:",inline"`
	Reloaded           bool     `json:"renderer_reloaded"`
	Unread             []string `json:"unread,omitzero"`
}

func snapshotTools(k *Kit) []tool.Tool {
	return []tool.Tool{
		readBare(k, "electron_snapshot", "See the window: controls with refs, and visible text, frames and views included. A ref or selector narrows it.",
			func(ctx context.Context, p *page.Page, a snapshotArgs) (page.Snapshot, error) {
				return p.Snapshot(ctx, a.SnapshotOptions)
			}),
		readBare(k, "electron_find", "Get refs of controls by role, name (any case) or state. Far smaller than a snapshot.",
			func(ctx context.Context, p *page.Page, a findArgs) (findResult, error) {
				matches, unread, err := p.Search(ctx, a.Filter)
				return findResult{p.Surface().ID(), listOf(matches, len(matches), a.Limit), p.Reloaded(), unread}, err
			}),
	}
}
