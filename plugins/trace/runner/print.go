package runner

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugins/trace/internal/play"
)

// progressEvery is how often a spec that is still running says so.
const progressEvery = 2 * time.Second

// printer writes results to stdout and progress to stderr, for jobs that run side by side.
type printer struct {
	stdout, stderr io.Writer
	json           bool
	// several makes each result name its spec.
	several bool
	total   int

	mu       sync.Mutex
	done     int
	lastNews time.Time
}

func (p *printer) step(r *report, step *play.Outcome, steps int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if time.Since(p.lastNews) >= progressEvery {
		p.lastNews = time.Now()
		fmt.Fprintf(p.stderr, "[%d/%d] %s: step %d of %d\n", p.done, p.total, printable(r.name), step.Step+1, steps)
	}
}

func (p *printer) finished(r *report) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.done++
	fmt.Fprintf(p.stderr, "[%d/%d] %s: %s in %.1f s\n", p.done, p.total, printable(r.name), verdict(r.Passed), r.elapsed.Seconds())
	if p.json {
		line, _ := codec.Marshal(r) // Its raw members were encoded here.
		fmt.Fprintf(p.stdout, "%s\n", line)
		return
	}
	headline := r.headline()
	if p.several {
		headline += " — " + r.name
	}
	fmt.Fprintln(p.stdout, printable(verdict(r.Passed)+" "+headline))
	fmt.Fprint(p.stdout, r.failures())
}

func (p *printer) totals(reports []*report) {
	if p.json || (!p.several && len(reports) > 0) {
		return
	}
	passed := 0
	for _, r := range reports {
		if r.Passed {
			passed++
		}
	}
	fmt.Fprintf(p.stdout, "%d of %d specs passed\n", passed, len(reports))
}

func verdict(passed bool) string {
	if passed {
		return "PASS"
	}
	return "FAIL"
}

func (r *report) headline() string {
	if r.Error != nil {
		return fmt.Sprintf("[%s] %s", r.Error.Code, r.Error.Message)
	}
	return fmt.Sprintf("%d matched, %d mismatched, %d skipped", r.Summary.Matched, r.Summary.Mismatched, r.Summary.Skipped)
}

// failures describes each mismatched step, with where to find it and its picture.
func (r *report) failures() string {
	var text strings.Builder
	for _, step := range r.Steps {
		if step.Matched {
			continue
		}
		line := fmt.Sprintf("step %d %s (%s): expected %s; actual %s — %s", step.Step+1, step.Tool, step.Matcher, step.Expected, step.Actual, step.Message)
		fmt.Fprintf(&text, "%s\n  at %s:%d\n", printable(line), printable(r.name), step.Line)
		if step.Screenshot != "" {
			fmt.Fprintf(&text, "  screenshot %s\n", printable(step.Screenshot))
		}
	}
	return text.String()
}

// printable keeps an app's text on its line, where neither a terminal nor a CI log takes it for a command.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}
