package seeing

import "strings"

// grid is a table whose rows each end in a Drop button. The cells of the first have the ids a, b and c.
func grid(rows ...string) string {
	html := "<table>"
	for at, row := range rows {
		html += "<tr>"
		for i, cell := range strings.Split(row, "|") {
			id := ""
			if at == 0 {
				id = " id=" + string(rune('a'+i))
			}
			html += "<td" + id + ">" + cell + "</td>"
		}
		html += "<td><button>Drop</button>"
	}
	return html + "</table>"
}

// recycling changes pages under the ref of their first Drop button. First, `act` is clicked.
func (s stage) recycling() {
	const witness = `<script>addEventListener('click', ({target}) => target.textContent == 'Drop' && saw('dropped'))</script>`
	const lone = `<div><span id=a>Photos</span> <span><button>Drop</button></span></div>`
	const fields = `<p><label>Name <input id=a value=Ada></label><button>Drop</button><p><label>Name <input value=Ben></label><button>Drop</button>`
	for _, c := range []struct {
		name, html, act, change string
		same                    bool
	}{
		{name: "another subject on the same day", html: grid("Mon|Dentist", "Tue|Taxes"), change: `b.textContent = 'Gym'`},
		{name: "subjects that move down", html: grid("Mon|Dentist", "Tue|Taxes"), change: `b.parentNode.nextSibling.cells[1].textContent = 'Dentist'; b.textContent = 'Gym'`},
		{name: "one cell of three", html: grid("Open|Fix login|Ada", "Done|Add logo|Ben"), change: `b.textContent = 'Drop tables'`},
		{name: "a number that names", html: grid("Mon|Invoice 12", "Tue|Invoice 13"), change: `b.textContent = 'Invoice 19'`},
		{name: "a bare number", html: grid("Ada|1042", "Ben|1043"), change: `b.textContent = '1043'`},
		{name: "numbers that change places", html: grid("Ada|1|2", "Ben|3|4"), change: `b.textContent = '2'; c.textContent = '1'`},
		{name: "a price", html: grid("Coffee|$3.50", "Tea|$2.00"), change: `b.textContent = '$4.20'`},
		{name: "a date", html: grid("Ada|1/2/2027", "Ben|3/2/2027"), change: `b.textContent = '4/2/2027'`},
		{name: "a number before a verb", html: grid("Ada|Order 12 is late", "Ben|None"), change: `b.textContent = 'Order 13 is late'`},
		{name: "an amount on a page that has turned", html: grid("Ada|3 min ago", "Ben|Never"), change: `b.textContent = '9 min ago'; a.parentNode.nextSibling.cells[0].textContent = 'Cy'`},
		{name: "a bare number in a row with a key", html: strings.Replace(grid("Tea|2", "Jam|1"), "<tr>", "<tr data-id=tea>", 1), change: `b.textContent = '3'`, same: true},
		{name: "a number that moves up after an action", html: grid(`Ada|1042|<button id=act onclick="b.textContent=1043; a.parentNode.nextSibling.remove()">Pay</button>`, "Ada|1043|<button>Pay</button>", "Ben|7|"), act: "#act"},
		{name: "a number that an action in the row counts", html: grid(`Tea|2|4.00<button id=act onclick="b.textContent=3; c.firstChild.data='6.00'">More</button>`, "Jam|1|"), act: "#act", same: true},
		{name: "the same, rendered anew", html: grid(`Tea|2|<button id=act onclick="b.textContent=3; this.closest('tbody').innerHTML += ''">More</button>`, "Jam|1|"), act: "#act", same: true},
		{name: "a lone number", html: strings.Replace(lone, "Photos", "1042", 1), change: `a.textContent = '1043'`},
		{name: "a player's clock", html: strings.Replace(lone, "Photos", "0:41 / 3:10", 1), change: `a.textContent = '0:42 / 3:10'`, same: true},
		{name: "a status that the next row had", html: grid("Ada|away", "Ben|away"), change: `b.textContent = 'here'`, same: true},
		{name: "a status that another row has", html: grid("Ada|away", "Ben|here"), change: `b.textContent = 'here'`, same: true},
		{name: "amounts", html: grid("Ada|Sent 3 min ago|1 file", "Ben|Never|None"), change: `b.textContent = 'Sent 4 min ago'; c.textContent = '2 files'`, same: true},
		{name: "what an action in the row did", html: grid(`Ada|open|<button id=act onclick="b.textContent='done'">Finish</button>`, "Ben|late|"), act: "#act", same: true},
		{name: "a lone row", html: lone, change: `a.textContent = 'Taxes'`},
		{name: "a lone row that becomes a list", html: lone, change: `const copy = a.parentNode.cloneNode(true); a.textContent = 'Taxes'; a.parentNode.after(copy)`},
		{name: "a status bar", html: `<div><span id=a class=status>Ready</span> <button>Drop</button></div>`, change: `a.textContent = 'Edited'`, same: true},
		{name: "a counter beside it", html: `<div><b id=a>Count 1</b><button id=act onclick="a.textContent='Count 2'">Add</button><button>Drop</button></div>`, act: "#act", same: true},
		{name: "rows that are no elements", html: `<div style="display:grid;grid-template-columns:1fr 1fr"><b id=a>Ada</b><button>Drop</button><b>Ben</b><button>Drop</button><b>Cy</b><button>Drop</button></div>`, change: `a.textContent = 'Ben'`},
		{name: "a dialog with another question", html: `<dialog open><h2>Confirm</h2><p id=a>Drop File 1?</p><button>Drop</button></dialog>`, change: `a.textContent = 'Drop File 2?'`},
		{name: "labelled fields", html: fields, change: `a.value = 'Ben'`},
		{name: "a title that is a button", html: grid("<button>Notes</button>|PDF", "<button>Taxes</button>|PDF"), change: `a.firstChild.textContent = 'Taxes'`},
	} {
		s.scene(c.name, c.html+witness, func(s stage) {
			drop := A{"ref": s.OK("electron_find", A{"name_exact": "Drop"}).Int("matches.0.ref")}
			if c.act != "" {
				s.OK("electron_click", A{"selector": c.act})
			}
			s.run(c.change)
			if c.same {
				s.OK("electron_click", drop)
			} else {
				s.Fail("REF_NOT_FOUND", "electron_click", drop).Has("error", "now reads")
				s.OK("electron_click", A{"ref": s.OK("electron_find", A{"name_exact": "Drop"}).Int("matches.0.ref")})
			}
			s.SawOnly("dropped")
		})
	}

	s.scene("a change before the input is not the action's doing", `<button id=pay disabled onclick="saw(this.textContent)">Pay Ada</button>`, func(s stage) {
		ref := s.ref("Pay Ada")
		s.Fail("ELEMENT_DISABLED", "electron_click", A{"ref": ref, "timeoutMs": 0})
		waiting := s.Go("electron_click", A{"ref": ref, "timeoutMs": 30000})
		s.OK("electron_exists", A{"ref": ref})
		s.run(`pay.textContent = 'Pay Ben'; pay.disabled = false`)
		waiting.Reply().Fail("REF_NOT_FOUND")
		s.OK("electron_click", A{"selector": "#pay"})
		s.SawOnly("Pay Ben")
	})

	s.scene("a click that moves the list up is not repeated", `<div id=list><button>Pay Ada</button><button>Pay Ben</button></div><script>
		list.onclick = ({target}) => { saw(target.textContent); target.textContent = list.lastChild.textContent; list.lastChild.remove() }</script>`, func(s stage) {
		ref := A{"ref": s.ref("Pay Ada")}
		s.OK("electron_click", ref)
		s.Fail("REF_NOT_FOUND", "electron_click", ref)
		s.SawOnly("Pay Ada")
	})

	s.scene("a row that is recycled as the input arrives", grid("Ada", "Ben")+`<script>
		addEventListener('pointermove', () => a.textContent = 'Cy')
		addEventListener('click', ({target}) => saw(target.closest('tr').cells[0].textContent))</script>`, func(s stage) {
		click := s.Go("electron_click", A{"selector": `tr:has-text("Ada") >> button`, "timeoutMs": 30000})
		s.OK("electron_expect_text", A{"selector": "#a", "equals": "Cy", "timeoutMs": 30000})
		s.run(`a.parentNode.nextSibling.cells[0].textContent = 'Ada'`)
		click.Reply().OK()
		s.SawOnly("Ada")
	})
}
