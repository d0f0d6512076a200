package main

// growthRows show that time grows no faster than the page does.
func growthRows(b *bench) {
	const small, factor = 400, 10
	all := b.seats("shapes", ourServer())
	defer all.close()
	for _, shape := range []struct{ name, title string }{
		{"form", "Fields side by side in one parent"},
		{"options", "Options in two lists"},
		{"links", "Links in one article"},
		{"described", "Buttons that share a long description"},
		{"details", "Closed `<details>`"},
		{"skipped", "Rows under `content-visibility`"},
		{"slotted", "Rows in the slot of a closed shadow root"},
		{"components", "Rows with a shadow root each"},
	} {
		r := row{section: "Ten times the page", title: shape.title, unit: "times as long", atMost: 1.5 * factor, least: 3}
		b.race(r, all.trials(func(s *seat) float64 {
			return s.ready().survey(shape.name, small*factor) / s.survey(shape.name, small)
		})...)
	}
}

// survey draws a page anew, and times the three calls that look at all of it.
func (s *seat) survey(shape string, size int) (total float64) {
	marker := "Marker " + s.newText()
	s.app.ask("draw", shape, size, marker)
	for _, job := range []string{"text", "find"} {
		total += took(says(s.perform(job, ""), marker))
	}
	return total + took(says(s.perform("anywhere", marker), `"matched":true`))
}
