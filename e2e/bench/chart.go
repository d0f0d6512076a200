package main

import (
	"fmt"
	"html"
	"math"
	"slices"
	"strings"
)

// chart draws the everyday calls as a grid of bars, a column for each page. A bar is the ratio to
// the best peer on a logarithmic scale, so it starts at parity and points left if we are slower.
func chart(results []result) string {
	const left, top, column, line, decade = 230, 76, 136, 28, 44
	width, height := left+column*len(pages()), top+line*len(jobs())+16
	var svg strings.Builder
	text := func(x, y int, attributes, content string) {
		fmt.Fprintf(&svg, "<text x=\"%d\" y=\"%d\" %s>%s</text>\n", x, y, attributes, html.EscapeString(content))
	}
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" width="%[1]d" font-family="sans-serif" font-size="12" fill="#23222b">`+"\n", width, height)
	fmt.Fprintf(&svg, "<rect width=\"%d\" height=\"%d\" rx=\"8\" fill=\"#fff\"/>\n", width, height)
	text(16, 26, `font-size="15" font-weight="bold"`, "Times faster than the best peer")
	text(16, 44, `fill="#62606e"`, "Medians, on a logarithmic scale. A tick marks the goal. A bar that falls short is orange, or grey if a bare relay to Electron does too.")
	for y, j := range jobs() {
		text(16, top+y*line+15, "", j.title)
	}
	for x, p := range pages() {
		axis := left + x*column + 10
		text(axis, top-8, `font-weight="bold"`, p.title)
		fmt.Fprintf(&svg, "<path d=\"M%d %dv%d\" stroke=\"#c9c6d4\"/>\n", axis, top, line*len(jobs())-6)
		for y, j := range jobs() {
			i := slices.IndexFunc(results, func(r result) bool { return r.section == everyday && r.title == j.title && r.page == p.title })
			if i < 0 {
				continue
			}
			r, y := results[i], top+y*line
			ratio, known := r.ratio()
			if !known {
				text(axis+6, y+15, `fill="#62606e"`, "no ratio")
				continue
			}
			length := func(ratio float64) int { return int(decade * min(max(math.Log10(ratio), -0.4), 2)) }
			bar, colour := length(ratio), "#5b4bdb"
			switch r.verdict() {
			case "missed":
				colour = "#e59a1c"
			case "bound":
				colour = "#9b98a8"
			}
			fmt.Fprintf(&svg, "<path d=\"M%d %dh%d\" stroke=\"%s\" stroke-width=\"14\"/>\n", axis, y+11, bar, colour)
			fmt.Fprintf(&svg, "<path d=\"M%d %dv20\" stroke=\"#23222b\"/>\n", axis+length(r.times), y+1)
			text(axis+max(bar, length(r.times))+5, y+15, "", r.lead())
		}
	}
	return svg.String() + "</svg>\n"
}
