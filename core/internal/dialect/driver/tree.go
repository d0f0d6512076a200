package driver

import (
	"context"
	"regexp"
	"strings"
	"sync"

	"github.com/electron-stagewright/stagewright-go/core/internal/dialect/relay"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
)

type treeArgs struct {
	InterestingOnly bool   `json:"interestingOnly" default:"true" doc:"Leave out what has neither a name nor a use."`
	Root            string `json:"root" doc:"A selector."`
}

// node is in the shape of Playwright's accessibility tree.
type node struct {
	Role     string         `json:"role"`
	Name     string         `json:"name"`
	Details  map[string]any `json:",inline"`
	Children []*node        `json:"children,omitempty"`

	indent  int
	control bool
}

// accessibilityTree nests the lines of a text snapshot, which alone tells what lies within what.
func (d *driver) accessibilityTree(ctx context.Context, a treeArgs) (A, error) {
	var reply struct {
		Text      string `json:"snapshot_text"`
		Truncated bool   `json:"truncated"`
	}
	if err := d.app.First(ctx, "snapshot", A{"selector": a.Root, "format": "text", "maxEntries": relay.MostElements}, &reply); err != nil {
		return nil, err
	}
	header, lines, _ := strings.Cut(reply.Text, "\n")
	root := &node{Role: "WebArea", Name: parseLine(header).Name, indent: -1}
	around := []*node{root}
	for line := range strings.Lines(lines) {
		n := parseLine(line)
		for around[len(around)-1].indent >= n.indent {
			around = around[:len(around)-1]
		}
		if n.Role == "" || n.Details["hidden"] != nil || (a.InterestingOnly && !n.control && n.Name == "") {
			continue
		}
		parent := around[len(around)-1]
		parent.Children, around = append(parent.Children, n), append(around, n)
	}
	if reply.Truncated {
		return A{"snapshot": root, "truncated": true}, nil
	}
	return A{"snapshot": root}, nil
}

const quotedPattern = `"(?:[^"\\]|\\.)*"`

var (
	lineStart = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^( *)~?(?:\[(?:(\d+)|-)\] )?(\S+) (` + quotedPattern + `)(.*)`)
	})
	lineDetail = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(` ([\w-]+)(?:=(` + quotedPattern + `))?`) })
)

// parseLine reads a line such as `  [3] checkbox "Gift" desc="Wrapped" unchecked`.
func parseLine(line string) *node {
	parts := lineStart().FindStringSubmatch(line)
	if parts == nil {
		return &node{}
	}
	n := &node{Role: parts[3], Details: A{}, indent: len(parts[1]), control: parts[2] != ""}
	_ = codec.Unmarshal([]byte(parts[4]), &n.Name) // The core wrote it as JSON.
	for _, detail := range lineDetail().FindAllStringSubmatch(parts[5], -1) {
		switch word, value := detail[1], detail[2]; {
		case value == `""`:
		case word == "desc":
			n.Details["description"] = codec.Raw(value)
		case value != "":
			n.Details[word] = codec.Raw(value)
		case word == "unchecked":
			n.Details["checked"] = false
		case word == "collapsed":
			n.Details["expanded"] = false
		default:
			n.Details[word] = true
		}
	}
	return n
}
