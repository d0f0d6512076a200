package main

// The targets of the rows that aim by something else than an id.
const (
	byText = "text=Add order"
	byRole = `role=button[name="Add order"]`
	byRow  = `tr:has-text("Order 7") >> nth=0 >> button`
)

// largeRows are the calls whose work grows with the page, though their targets or answers do not.
func largeRows(b *bench) {
	for _, p := range pages()[1:3] {
		if !b.only.pages.has(p.name) {
			continue
		}
		all := b.seats(p.address, contenders()[:3]...)
		race := func(name string, j job) {
			if b.only.rows.has(name) {
				b.raceJob(row{section: "Calls that search a large page", title: j.title, page: p.title, times: 1}, j, all)
			}
		}
		race("targets", job{name: "by-text", title: "Click by `text=`", sample: sampleClick})
		race("targets", job{name: "by-role", title: "Click by `role=`", sample: sampleClick})
		race("targets", job{name: "by-row", title: "Hover in a row, by `:has-text()`", sample: sampleHover})
		race("whole-page", job{name: "all-text", title: "Read all the text", sample: sampleRead})
		race("whole-page", job{name: "anywhere", title: "Expect a text anywhere", sample: sampleAnywhere})
		race("redrawn", job{name: "read", title: "Read a text, after the table is drawn anew", sample: after("timeRender", sampleRead)})
		race("redrawn", job{name: "text", title: "Text snapshot, after the table is drawn anew", sample: after("timeRender", sampleRead)})
		race("shadow", job{name: "read", title: "Read a text, beside a shadow root", sample: after("addShadowRoot", sampleRead)})
		all.close()
	}
}

// after has the app do something before each sample.
func after(change string, sample func(*seat, string) float64) func(*seat, string) float64 {
	return func(s *seat, job string) float64 {
		s.app.ask(change)
		return sample(s, job)
	}
}

func sampleHover(s *seat, job string) float64 {
	s.perform("click", "") // It takes the mouse away.
	s.app.confirm("", "hoveredRow")
	result := s.perform(job, "")
	s.app.confirm("Order 7", "hoveredRow")
	return took(result)
}

func sampleAnywhere(s *seat, job string) float64 {
	text := s.newText()
	s.app.ask("mark", text)
	return took(says(s.perform(job, "Marker "+text), `"matched":true`))
}
