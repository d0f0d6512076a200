package main

import "slices"

const largeCalls = "More calls on a large page"

// The targets of the rows that aim by something else than an id.
const (
	byText = "text=Add order"
	byRole = `role=button[name="Add order"]`
	byRow  = `tr:has-text("Order 7") >> nth=0 >> button`
)

// largeRows are further calls on the large tables. Most search the page, though their answers are small.
func largeRows(b *bench) {
	for _, p := range pages()[1:3] {
		if !b.only.pages.has(p.name) {
			continue
		}
		all := b.seats(p.address, append(contenders()[:3], floorServer())...)
		race := func(name string, j job) {
			if b.only.rows.has(name) {
				r := row{section: largeCalls, title: j.title, page: p.title, times: 1}
				if j.name == "read" {
					r.least = 5 // What comes before it would use up the time.
				}
				b.raceJob(r, j, all)
			}
		}
		race("targets", job{name: "by-text", title: "Click by `text=`", sample: sampleClick})
		race("targets", job{name: "by-role", title: "Click by `role=`", sample: sampleClick})
		race("targets", job{name: "by-row", title: "Hover in a row, by `:has-text()`", sample: sampleHover})
		race("whole-page", job{name: "all-text", title: "Read all the text", sample: sampleRead})
		race("whole-page", job{name: "anywhere", title: "Expect a text anywhere", sample: sampleAnywhere})
		race("wheel", job{name: "wheel", title: "Turn the wheel", sample: sampleWheel})
		race("redrawn", job{name: "read", title: "Read a text, after the table is drawn anew", sample: after("timeRender", sampleRead)})
		race("redrawn", job{name: "text", title: "Text snapshot, after the table is drawn anew", sample: after("timeRender", sampleRead)})
		if b.only.rows.has("in-row") {
			twins := slices.DeleteFunc(slices.Clone(all), func(s *seat) bool { return s.name == driver || s.name == floor })
			b.tell(story{section: largeCalls, page: p.title, times: 1, steps: rowSteps}, twins)
		}
		// Last, since the root stays.
		race("shadow", job{name: "read", title: "Read a text, beside a shadow root", sample: after("addShadowRoot", sampleRead)})
		all.close()
	}
}

const wheelTurn = 100

func sampleWheel(s *seat, job string) float64 {
	s.app.ask("rewind")
	result := s.perform(job, "")
	s.app.confirm(wheelTurn, "scrolled")
	s.app.ask("rewind")
	return took(result)
}

// rowSteps aim at a control that has no id, or count many.
func rowSteps(string) []step {
	const button, box = "tr:nth-child(8) button", "tr:nth-child(8) [type=checkbox]"
	return []step{
		{tool: "electron_get_state", args: on(button), reply: `"enabled":true`},
		{tool: "electron_expect_state", args: on(box, "state", A{"checked": false}), reply: `"matched":true`},
		{tool: "electron_exists", args: on("#absent"), reply: `"exists":false`},
		{tool: "electron_elements_list", args: on("button", "limit", 50), reply: "Remove"},
		{tool: "electron_expect_count", args: on("button", "min", 1000), reply: `"matched":true`},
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
	return took(s.perform(job, "Marker "+text)) // It fails unless the text is there.
}
