package production

import (
	"fmt"
	"strings"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

type status string

const (
	passed     status = "pass"
	failed     status = "fail"
	unknowable status = "unknown"
)

// verdict is what one check found.
type verdict struct {
	Status      status   `json:"status" enum:"pass,fail,unknown"`
	Detail      string   `json:"detail"`
	Evidence    string   `json:"evidence,omitzero"`
	NextActions []string `json:"next_actions,omitempty"`
}

func pass(detail string) verdict { return verdict{Status: passed, Detail: detail} }

func fail(format string, args ...any) verdict {
	return verdict{Status: failed, Detail: fmt.Sprintf(format, args...)}
}

// unknown is for a check that could not be made. It is never a pass.
func unknown(format string, args ...any) verdict {
	return verdict{Status: unknowable, Detail: fmt.Sprintf(format, args...)}
}

func (v verdict) showing(evidence string) verdict {
	v.Evidence = evidence
	return v
}

func (v verdict) next(actions ...string) verdict {
	v.NextActions = actions
	return v
}

// cut bounds text that comes from the artifact.
func cut(text string) string {
	if head, wasCut := tool.Cut(text, 120); wasCut {
		return head + "…"
	}
	return text
}

func firstFew(items []string) string {
	const few = 8
	var shown []string
	for _, item := range items[:min(few, len(items))] {
		shown = append(shown, cut(item))
	}
	if len(items) > few {
		return fmt.Sprintf("%s (+%d more)", strings.Join(shown, ", "), len(items)-few)
	}
	return strings.Join(shown, ", ")
}
