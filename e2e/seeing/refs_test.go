package seeing

import (
	"fmt"
	"net/url"
	"strings"
	"testing"
)

const people = `<ul id=list></ul><script>
	const item = ([name, status]) => '<li><b>' + name + '</b> <i>' + status + '</i> <button onclick="saw(this.parentNode.firstChild.textContent)">Drop</button></li>'
	window.render = (...rows) => list.innerHTML = rows.map(item).join('')
	render(['Ada', 'away'], ['Ben', 'away'])</script>`

func TestRefs(t *testing.T) {
	s := newStage(t)
	s.recycling()

	s.scene("a cloned or forged attribute misleads nobody", `<p id=first><button onclick="saw(this.textContent)">Archive March</button></p>`, func(s stage) {
		ref := s.ref("Archive March")
		s.OK("electron_get_attribute", A{"ref": ref, "name": "data-sw-ref"}).Want("value", fmt.Sprint(ref))
		s.run(`const copy = first.cloneNode(true); copy.firstChild.textContent = 'Archive April'; document.body.prepend(copy)`)
		echoed := s.OK("electron_click", A{"ref": ref}).Str("target")
		s.OK("electron_click", A{"selector": echoed})
		s.SawOnly("Archive March", "Archive March")
		s.OK("electron_get_state", A{"selector": "text=April"}).Want("ref", nil)
	})

	s.scene("a recycled node is refused", `<button id=one onclick="saw(this.textContent)">Pay Ada</button>`+people, func(s stage) {
		text := s.text()
		pay, dropAda := s.refAfter(text, "\n"), s.refAfter(text, `"Ada away"`)
		s.run(`one.textContent = 'Pay Ben'; list.firstChild.firstChild.textContent = 'Cy'`)
		s.Fail("REF_NOT_FOUND", "electron_click", A{"ref": pay}).Has("error", `now reads button "Pay Ben"`)
		s.Fail("REF_NOT_FOUND", "electron_click", A{"ref": dropAda}).Has("error", "Ada", "Cy")
		// A later snapshot does not make the old number right again, and a read still follows the node.
		s.text()
		s.Fail("REF_NOT_FOUND", "electron_click", A{"ref": pay})
		s.OK("electron_get_text", A{"ref": pay}).Want("text", "Pay Ben")
		s.OK("electron_click", A{"ref": s.ref("Pay Ben")})
		s.SawOnly("Pay Ben")
	})

	s.scene("a list that shifts its data through its nodes", `<div id=list></div><script>
		const names = ['File 1', 'File 2']
		list.innerHTML = names.map(name => '<div><span>' + name + '</span><button>Trash</button></div>').join('')
		list.onclick = ({target}) => {
			saw(names.splice([...list.children].indexOf(target.parentNode), 1))
			list.lastChild.remove()
			names.forEach((name, at) => list.children[at].firstChild.textContent = name)
		}</script>`, func(s stage) {
		ref := s.refAfter(s.text(), "File 1")
		s.OK("electron_click", A{"ref": ref})
		s.Fail("REF_NOT_FOUND", "electron_click", A{"ref": ref}).Has("error", "File 2")
		s.SawOnly("File 1")
		// The only row of a list is drawn anew, for other data.
		s.run(`list.innerHTML = '<div><span>Photos</span><button>Trash</button></div>'`)
		ref = s.ref("Trash")
		s.run(`list.innerHTML = list.innerHTML`)
		s.OK("electron_exists", A{"ref": ref}).Want("exists", true)
		s.run(`list.innerHTML = list.innerHTML.replace('Photos', 'Taxes')`)
		s.Fail("SELECTOR_NO_MATCH", "electron_click", A{"ref": ref})
	})

	s.scene("rows that are named by a field, or start with a status", `<table>
		<tr><td><input id=who value=Ada><td><button onclick="saw(who.value)">Drop</button><tr><td><input value=Ben><td><button>Drop</button></table>
		<table><tr id=job><td>Open<td>Fix login<td>Ada<td><button>Close</button><tr><td>Done<td>Add logo<td>Ben<td><button>Close</button></table>`, func(s stage) {
		found := s.OK("electron_find", A{"role": "button"}).Want("matches.0.row", "Ada")
		drop, closeJob := A{"ref": found.Int("matches.0.ref")}, A{"ref": found.Int("matches.2.ref")}
		s.OK("electron_type", A{"selector": "#who", "text": "Ada L"})
		s.OK("electron_click", drop)
		s.run(`who.value = 'Ben'; job.cells[1].textContent = 'Drop tables'; job.cells[2].textContent = 'Cy'`)
		s.Fail("REF_NOT_FOUND", "electron_click", drop)
		s.Fail("REF_NOT_FOUND", "electron_click", closeJob)
		s.SawOnly("Ada L")
	})

	s.scene("an action may change its own target", `<button onclick="saw(this.textContent); this.textContent = this.textContent == 'Play' ? 'Pause' : 'Play'">Play</button>
		<ul><li>Apples: <b>1</b> <button onclick="saw(++this.previousElementSibling.textContent)">More</button><li>Pears: <b>1</b> <button>More</button></ul>
		<ol><li><span>Figs: 1</span> <button onclick="saw(this.previousElementSibling.textContent += 0)">Tenfold</button><li><span>Plums: 1</span></ol>`, func(s stage) {
		text := s.text()
		play, more, tenfold := s.refAfter(text, "\n"), s.refAfter(text, "Apples"), s.refAfter(text, "Figs")
		for _, ref := range []int{play, play, play, more, more, tenfold, tenfold, play} {
			s.OK("electron_click", A{"ref": ref})
		}
		s.SawOnly("Play", "Pause", "Play", "2", "3", "Figs: 10", "Figs: 100", "Pause")
	})

	s.scene("a ref survives a re-render of its row", people, func(s stage) {
		text := s.text()
		ada, ben := s.refAfter(text, "Ada"), s.refAfter(text, "Ben")
		s.run(`render(['Cy', 'away'], ['Ben', 'here'], ['Ada', 'away'])`)
		s.OK("electron_click", A{"ref": ada})
		s.OK("electron_click", A{"ref": ben})
		s.run(`render(['Ben', 'here'], ['Ben', 'here'])`)
		s.Fail("SELECTOR_NO_MATCH", "electron_click", A{"ref": ben}).Want("similar_refs.0.name", "Drop")
		s.OK("electron_exists", A{"ref": ada}).Want("exists", false)
		s.OK("electron_wait_for_selector", A{"ref": ada, "state": "detached"})
		s.text()
		s.Fail("REF_NOT_FOUND", "electron_exists", A{"ref": ada})
		s.Fail("REF_NOT_FOUND", "electron_click", A{"ref": 999999}).Has("error", "never")
		s.SawOnly("Ada", "Ben")
	})

	s.scene("the OK of one dialog is not that of the next", `<div id=place></div><script>
		window.ask = question => place.innerHTML = '<div role=dialog><p>' + question + '</p><button>OK</button></div>'
		ask('Save the draft?')</script>`, func(s stage) {
		ref := s.ref("OK")
		s.run(`ask('Erase everything?')`)
		s.Fail("SELECTOR_NO_MATCH", "electron_click", A{"ref": ref})
	})

	s.scene("an action never chooses among visible matches", people+`<button hidden class=only>Keep</button><button class=only onclick="saw('kept')">Keep</button>`, func(s stage) {
		reply := s.Fail("AMBIGUOUS_TARGET", "electron_click", A{"selector": "text=Drop"}).Has("similar_refs.0.row", "Ada").Has("similar_refs.1.row", "Ben")
		s.OK("electron_click", A{"ref": reply.Int("similar_refs.1.ref")})
		s.OK("electron_click", A{"selector": ".only"})
		s.SawOnly("Ben", "kept")
		s.OK("electron_get_text", A{"selector": "li b"}).Want("text", "Ada").Want("match_count", 2)
	})

	s.scene("shadow roots, open and closed", `<div id=a></div><div id=b></div><x-card><button onclick="saw('Slotted')">Slotted</button></x-card><div id=late></div><script>
		const button = name => '<button class=' + name + ' onclick="saw(this.textContent)">' + name + '</button>'
		window.shut = (host, html) => Object.assign(host.attachShadow({mode: 'closed'}), {innerHTML: html})
		a.attachShadow({mode: 'open'}).innerHTML = button('Open')
		shut(shut(b, button('Shut') + '<p></p>').lastChild, button('Nested'))
		shut(document.querySelector('x-card'), '<h2>Card</h2><slot></slot>')</script>`, func(s stage) {
		s.OK("electron_get_state", A{"selector": "#b .Nested"}).Want("state.shadow_closed", true)
		s.wantLines(s.text(), `
[#] button "Open"
[#] button "Shut" shadow-closed
[#] button "Nested" shadow-closed
[-] heading "Card" shadow-closed
[#] button "Slotted"`)
		s.run(`shut(late, '<button onclick="saw(this.textContent)">Late</button>')`)
		names := []string{"Open", "Shut", "Nested", "Slotted", "Late"}
		for _, name := range names {
			ref := s.ref(name)
			s.OK("electron_exists", A{"ref": ref}).Want("exists", true)
			s.OK("electron_get_text", A{"ref": ref}).Want("text", name)
			s.OK("electron_click", A{"ref": ref})
		}
		s.SawOnly(names...)
	})

	s.scene("what comes later and tells nobody", `<p id=wait>Loading</p><div id=room style="height:40px"></div><p id=plain>Plain</p><div id=host></div>
		<div>`+strings.Repeat("<i>.</i>", 2000)+`</div><script>
		host.attachShadow({mode: 'open'}).innerHTML = '<p>Inner</p>'
		window.hear = () => saw('heard')</script>`, func(s stage) {
		s.text()
		s.run(`for (const each of [wait, room]) each.attachShadow({mode: 'closed'}).innerHTML = '<button>Into ' + each.id + '</button>'`)
		s.ref("Into wait")
		s.run(`plain.addEventListener('click', hear); host.shadowRoot.firstChild.addEventListener('click', hear)`)
		s.ref("Into room")
		s.OK("electron_click", A{"ref": s.ref("Plain")})
		s.OK("electron_click", A{"ref": s.ref("Inner")})
		s.OK("electron_click", A{"selector": `role=generic[name="Plain"]`})
		s.SawOnly("heard", "heard", "heard")
		s.run(`plain.removeEventListener('click', hear)`)
		s.OK("electron_find", A{"name_exact": "Plain"}).Want("count", 0)
	})

	s.scene("a read by id counts a new shadow root", `<p id=twin></p><div id=host></div>`, func(s stage) {
		s.OK("electron_exists", A{"selector": "#twin"}).Want("match_count", nil)
		s.run(`host.attachShadow({mode: 'open'}).innerHTML = '<p id=twin>'`)
		s.OK("electron_exists", A{"selector": "#twin"}).Want("match_count", 2)
		s.run(`host.remove(); document.body.appendChild(document.createElement('p')).attachShadow({mode: 'open'}).innerHTML = '<b id=twin></b><i id=twin>'`)
		s.OK("electron_exists", A{"selector": "#twin"}).Want("match_count", 3)
	})

	other := "$SITE/?html=" + url.QueryEscape(`<button onclick="saw('Cross')">Cross</button><input aria-label=Code>`)
	guest := "$SITE/?html=" + url.QueryEscape(`<title>Guest</title><button onclick="saw('Guest')">Guest</button>`)
	s.scene("frames, webviews and views make one tree", `<button>Top</button>
		<iframe title=Payment height=50 srcdoc="<button onclick=&quot;top.saw('Same')&quot;>Same</button>"></iframe>
		<iframe height=50 src="`+other+`"></iframe><iframe hidden srcdoc="<button>Unseen</button>"></iframe>
		<webview style="height:60px" src="`+guest+`"></webview><p>End</p>`, func(s stage) {
		s.direct("/add-view", `<title>Panel</title><button onclick="saw('View')">View</button>`)
		s.OK("electron_expect_count", A{"role": "button", "visible": true, "equals": 5, "timeoutMs": 30000})
		s.wantLines(s.text(), `
[#] button "Top"
frame "Payment"
  [#] button "Same"
frame ""
  [#] button "Cross"
  [#] textbox "Code" value=""
webview "Guest"
  [#] button "Guest"
text "End"
view "Panel"
  [#] button "View"`)
		for _, name := range []string{"Same", "Cross", "Guest", "View"} {
			ref := s.ref(name)
			s.OK("electron_expect_text", A{"ref": ref, "equals": name})
			s.OK("electron_click", A{"ref": ref})
			s.Saw(name)
		}
		for name, want := range map[string]string{
			"Same": `iframe[title="Payment"] >> role=button[name="Same"]`, "Cross": `iframe >> nth=1 >> role=button[name="Cross"]`,
			"Guest": `webview >> nth=0 >> role=button[name="Guest"]`, "View": `view="Panel" >> role=button[name="View"]`,
		} {
			s.OK("electron_get_state", A{"ref": s.ref(name)}).Want("selector", want).Want("surface_id", nil)
			s.OK("electron_expect_count", A{"selector": want, "equals": 1})
			s.Forget()
			s.OK("electron_click", A{"selector": want})
			s.SawOnly(name)
		}
		s.OK("electron_expect_text", A{"selector": "view=0 >> button", "equals": "View"})
		s.OK("electron_exists", A{"selector": `view="Other" >> button`}).Want("exists", false)
		same, view := s.ref("Same"), s.ref("View")
		s.run(`document.querySelector('iframe').style.opacity = 0`)
		s.after(`document.querySelector('iframe').style.opacity = 1`, "electron_expect_visible", A{"ref": same})
		s.after(`document.body.insertAdjacentHTML('beforeend', '<iframe id=late srcdoc=Late></iframe>')`, "electron_expect_text", A{"selector": "#late >> body", "equals": "Late"})
		code := s.ref("Code")
		s.OK("electron_type", A{"ref": code, "text": "42"})
		s.OK("electron_focused_element", nil).Want("focused.ref", code)
		s.direct("/hide-view", "")
		s.OK("electron_expect_state", A{"ref": view, "state": A{"visible": false}})
		s.Fail("EXPECTATION_FAILED", "electron_expect_text", A{"ref": view, "equals": "View", "timeoutMs": 0})
		s.run(`document.querySelectorAll('iframe')[1].remove()`)
		if diff := s.text(A{"since": "last"}); !strings.Contains(diff, `- view "Panel"`) || !strings.Contains(diff, `] textbox "Code"`) {
			s.t.Errorf("the diff lacks the view and the frame that went:\n%s", diff)
		}
		s.Fail("REF_NOT_FOUND", "electron_get_value", A{"ref": code})
	})

	stuck := "$SITE/?html=" + url.QueryEscape(`<button>Inner</button><script>onmessage = () => {
		saw('stuck'); const request = new XMLHttpRequest(); request.open('GET', '/never', false); request.send() }</script>`)
	s.scene("a stuck frame is named, and hides nothing else", `<button>Outer</button><iframe src="`+stuck+`"></iframe>`, func(s stage) {
		s.run(`frames[0].postMessage('', '*')`)
		s.Saw("stuck")
		count := s.Go("electron_expect_count", A{"name_exact": "Inner", "equals": 0, "timeoutMs": 0})
		s.OK("electron_snapshot", A{"format": "text"}).Has("snapshot_text", "Outer", "not read").Has("unread.0", "does not answer")
		count.Reply().Fail("EXPECTATION_FAILED").Has("error", "not known")
	})
}
