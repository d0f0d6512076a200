package a11y

import (
	"context"
	"slices"

	sdk "github.com/electron-stagewright/stagewright-go/plugin-sdk"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

const limitation = "Automated rules find only some faults, and only in this surface's own document. A clean audit is no proof of conformance."

type report struct {
	SessionID string      `json:"session_id"`
	SurfaceID string      `json:"surface_id"`
	Engine    engineFacts `json:"engine"`
	findings
	Limitation string `json:"limitation"`
}

type engineFacts struct {
	Version          string `json:"version"`
	CacheHit         bool   `json:"cache_hit"`
	TransferredBytes int    `json:"transferred_bytes"`
}

type findings struct {
	Summary struct {
		Violations          int  `json:"violations"`
		Incomplete          int  `json:"incomplete"`
		ViolationsTruncated bool `json:"violations_truncated"`
		IncompleteTruncated bool `json:"incomplete_truncated"`
	} `json:"summary"`
	Violations []finding `json:"violations"`
	Incomplete []finding `json:"incomplete" doc:"Rules that axe-core could not decide."`
}

type finding struct {
	ID             string  `json:"id"`
	Impact         *string `json:"impact"`
	Help           string  `json:"help"`
	HelpURL        string  `json:"helpUrl"`
	Nodes          []*node `json:"nodes"`
	NodeCount      int     `json:"nodeCount"`
	NodesTruncated bool    `json:"nodesTruncated"`
}

type node struct {
	Ref              int        `json:"ref,omitzero" doc:"Absent if the element has left the page."`
	Targets          [][]string `json:"targets" doc:"A selector path; each further step enters a shadow root."`
	TargetsTruncated bool       `json:"targetsTruncated"`
}

// addRefs gives each node its ref, while its path is whole, and then bounds the path.
func (f findings) addRefs(ctx context.Context, session sdk.Session) error {
	var nodes []*node
	var paths [][]string
	for _, rule := range slices.Concat(f.Violations, f.Incomplete) {
		for _, n := range rule.Nodes {
			nodes, paths = append(nodes, n), append(paths, slices.Concat(n.Targets...))
		}
	}
	if nodes == nil {
		return nil
	}
	refs, err := session.Refs(ctx, paths)
	if err != nil {
		return err
	}
	for i, n := range nodes {
		n.Ref = refs[i]
		n.bound()
	}
	return nil
}

func (n *node) bound() {
	const maxSteps, maxChars = 8, 512
	for i, steps := range n.Targets {
		if len(steps) > maxSteps {
			n.Targets[i], n.TargetsTruncated = steps[:maxSteps], true
		}
		for j, step := range n.Targets[i] {
			if _, long := tool.Cut(step, maxChars); long {
				head, _ := tool.Cut(step, maxChars-1)
				steps[j], n.TargetsTruncated = head+"…", true
			}
		}
	}
}
