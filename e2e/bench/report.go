package main

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

const (
	docsPage    = "docs/performance.md"
	docsChart   = "docs/performance.svg"
	beginMarker = "<!-- begin figures: make bench rewrites them -->\n"
	endMarker   = "<!-- end figures -->"
)

func figure(value float64) string {
	switch size := math.Abs(value); {
	case size >= 100 || value == math.Trunc(value):
		return strconv.FormatFloat(value, 'f', 0, 64)
	case size >= 1:
		return strconv.FormatFloat(value, 'f', 1, 64)
	}
	return strconv.FormatFloat(value, 'f', 2, 64)
}

func (c cell) String() string {
	switch {
	case c.timedOut():
		return fmt.Sprintf("over %.0f s", callLimit.Seconds())
	case !c.measured():
		return "failed"
	case len(c.samples) == 1:
		return figure(c.median())
	}
	return fmt.Sprintf("%s (%s)", figure(c.median()), figure(c.p95()))
}

func (r row) label() string {
	label := r.title
	if r.page != "" {
		label += ": " + r.page
	}
	if r.unit != "" {
		label += ", " + r.unit
	}
	return label
}

func (r row) goal() string {
	var goals []string
	if r.atMost > 0 {
		goals = append(goals, fmt.Sprint("≤ ", r.atMost))
	}
	if r.times > 0 {
		goals = append(goals, strings.TrimSpace(fmt.Sprint(r.times, "× ", r.versus)))
	}
	return strings.Join(goals, " or ")
}

// lead is the ratio, rounded down so that a missed goal never reads as reached.
func (r result) lead() string {
	ratio, known := r.ratio()
	if !known {
		return ""
	}
	if ratio >= 10 {
		return fmt.Sprint(math.Floor(ratio), "×")
	}
	if ratio < 1.2 {
		return fmt.Sprintf("%.2f×", math.Floor(ratio*100)/100)
	}
	return fmt.Sprintf("%.1f×", math.Floor(ratio*10)/10)
}

// line is a result for the terminal, with the cause of each failure.
func (r result) line() string {
	var cells, causes []string
	for _, c := range r.cells {
		cells = append(cells, fmt.Sprintf("%s %s n=%d", c.server, c, len(c.samples)))
		if c.err != nil {
			causes = append(causes, fmt.Sprintf("\n    %s: %s", c.server, strings.Join(strings.Fields(c.err.Error()), " ")))
		}
	}
	return fmt.Sprintf("%-48s %6s %-6s [%s] %s%s", r.label(), r.lead(), r.verdict(), r.goal(), strings.Join(cells, " | "), strings.Join(causes, ""))
}

// tables has one table for each section, with a row's pages together.
func tables(results []result) string {
	first := func(same func(result) bool) int { return slices.IndexFunc(results, same) }
	var out strings.Builder
	for i, r := range results {
		if first(func(o result) bool { return o.section == r.section }) != i {
			continue
		}
		section := slices.DeleteFunc(slices.Clone(results), func(o result) bool { return o.section != r.section })
		slices.SortStableFunc(section, func(a, b result) int {
			return cmp.Compare(first(func(o result) bool { return o.title == a.title }), first(func(o result) bool { return o.title == b.title }))
		})
		fmt.Fprintf(&out, "\n### %s\n\n%s", r.section, table(section))
	}
	return out.String()
}

func table(results []result) string {
	var servers []string
	for _, r := range results {
		for _, c := range r.cells {
			if !slices.Contains(servers, c.server) {
				servers = append(servers, c.server)
			}
		}
	}
	var out strings.Builder
	fmt.Fprintf(&out, "| | %s | Times better | Goal |\n|---|%s---:|---|\n", strings.Join(servers, " | "), strings.Repeat("---:|", len(servers)))
	for _, r := range results {
		columns := []string{r.label()}
		for _, server := range servers {
			text := ""
			if c, ran := r.cellOf(server); ran {
				text = c.String()
			}
			columns = append(columns, text)
		}
		goal := r.goal()
		switch r.verdict() {
		case "missed":
			goal += ", **missed**"
		case "bound":
			goal += ", *below the floor*"
		case "":
			goal = ""
		}
		fmt.Fprintf(&out, "| %s |\n", strings.Join(append(columns, r.lead(), goal), " | "))
	}
	return out.String()
}

func hardware() string {
	field := func(file, label string) string {
		content, _ := os.ReadFile(file)
		_, rest, _ := strings.Cut(string(content), label)
		line, _, _ := strings.Cut(rest, "\n")
		return strings.Trim(line, "\t :\"")
	}
	var kilobytes float64
	_, _ = fmt.Sscan(field("/proc/meminfo", "MemTotal"), &kilobytes)
	electron := field(filepath.Join(os.Getenv("ELECTRON_OVERRIDE_DIST_PATH"), "version"), "")
	return fmt.Sprintf("%d cores of %s with %.0f GiB, %s, Electron %s on Xvfb with no GPU",
		runtime.NumCPU(), field("/proc/cpuinfo", "model name"), kilobytes/(1<<20), field("/etc/os-release", "PRETTY_NAME="), electron)
}

// figures is what stands between the markers.
func figures(results []result) string {
	verdicts := map[string]int{}
	for _, r := range results {
		verdicts[r.verdict()]++
	}
	return fmt.Sprintf("\nMeasured by `make bench` on %s.\nOf %d goals, %d are met, %d ask for less time than the floor, and %d others are missed.\n\n![How many times faster than the best peer, by call and page](%s)\n%s\n",
		hardware(), verdicts["met"]+verdicts["bound"]+verdicts["missed"], verdicts["met"], verdicts["bound"], verdicts["missed"], filepath.Base(docsChart), tables(results))
}

func between(page, content string) (string, error) {
	before, rest, begun := strings.Cut(page, beginMarker)
	_, after, ended := strings.Cut(rest, endMarker)
	if !begun || !ended {
		return "", fmt.Errorf("%s has lost the markers around its figures", docsPage)
	}
	return before + beginMarker + content + endMarker + after, nil
}

func publish(results []result) error {
	return attempt(func() {
		page := must(between(string(must(os.ReadFile(docsPage))), figures(results)))
		check(os.WriteFile(docsChart, []byte(chart(results)), 0o644))
		check(os.WriteFile(docsPage, []byte(page), 0o644))
		fmt.Println("Wrote", docsPage, "and", docsChart)
	})
}
