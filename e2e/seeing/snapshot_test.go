package seeing

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf16"
)

func table(rows int) string {
	var html strings.Builder
	for i := range rows {
		fmt.Fprintf(&html, `<tr id=r%[1]d><td>Part %[1]d<td><input type=checkbox aria-label="Pick %[1]d"><td><input aria-label="Note %[1]d"><td><button onclick="saw('removed',%[1]d)">Remove</button>`, i)
	}
	return "<table>" + html.String() + "</table>"
}

func TestSnapshots(t *testing.T) {
	s := newStage(t)

	s.scene("text is what a person sees", `<title>Shop</title>
		<h1>Basket</h1><p>Read <b>the</b>&nbsp;terms</p>
		<div hidden>Paid</div><div style="opacity:0">Faded</div><p style="visibility:hidden">Veiled <b style="visibility:visible">Shown</b></p>
		<div style="height:0;overflow:hidden">Tucked <button>Away</button></div>
		<div role=alert>Card expired</div>
		<table><tr><td>Tea<td>2<td><button>Remove</button><tr><td>Jam<td>1<td><button disabled>Remove</button></table>
		<div><div><span>Oslo</span><button>Visit</button></div><div><span>Lima</span><button>Visit</button></div></div>
		<ul><li onclick="saw('tile')">By attribute<li id=heard>By listener<li style="cursor:pointer">By <i>cursor</i><li>Plain</ul>
		<label>PIN <input type=password value=s3cret></label>
		<label><input type=checkbox checked style="opacity:0"> Gift</label>
		<select aria-label=Size><option value=s>Small<option value=l selected>Large</select>
		<button aria-label=Inbox>3</button><button hidden>Undo</button>
		<details><summary>More</summary>Folded</details><dialog open style="position:static">Sure?</dialog>
		<script>heard.addEventListener('click', () => saw('heard'))</script>`, func(s stage) {
		text := s.text()
		s.wantLines(text, `
[-] heading "Basket"
text "Read the terms"
text "Shown"
[-] alert ""
  text "Card expired"
row "Tea | 2"
  [#] button "Remove"
row "Jam | 1"
  [#] button "Remove" disabled
row "Oslo"
  [#] button "Visit"
row "Lima"
  [#] button "Visit"
[#] listitem "By attribute"
[#] listitem "By listener"
[#] listitem "By cursor"
listitem "Plain"
[#] textbox "PIN" value="[redacted]"
[#] checkbox "Gift" checked
[#] combobox "Size" value="l" options="Small | Large"
[#] button "Inbox" text="3"
[#] button "More" collapsed
[-] dialog ""
  text "Sure?"`)
		s.OK("electron_click", A{"ref": s.refAfter(text, "By attribute")})
		s.SawOnly("heard")
		s.OK("electron_snapshot", nil).Want("kind", "full").Want("truncated", false).Want("snapshot.meta.title", "Shop").
			Has("snapshot.texts", "Card expired", "Tea | 2").Lacks("snapshot.texts", "Paid", "Faded").
			Has("snapshot.entries", `"name":"Undo"`).Lacks("", "s3cret").Want("snapshot.entries.0.ref", nil).
			Want("snapshot.entries.2.state", A{
				"visible": true, "enabled": true, "disabled": false, "checked": nil, "selected": nil, "expanded": nil, "pressed": nil,
				"focused": false, "readonly": nil, "required": nil, "invalid": nil, "busy": false, "shadow_closed": false,
			})
		s.wantLines(s.text(A{"selector": "tr >> nth=1"}), `
row "Jam | 1"
  [#] button "Remove" disabled`)
	})

	s.scene("diffs", `<input aria-label=Mail><a href=#help>Help</a><p id=note>Draft</p>
		<button style="position:fixed;top:200px" onclick="setTimeout(() => note.textContent = 'Sent', 30)">Send</button>`, func(s stage) {
		s.OK("electron_snapshot", A{"since": "last"}).Want("kind", "full")
		s.run(`document.querySelector('input').value = 'a'; document.querySelector('a').remove(); note.innerHTML = 'Saved <button>Undo</button>'`)
		// None of these moves the baseline.
		s.ref("Undo")
		s.Fail("SELECTOR_NO_MATCH", "electron_get_text", A{"selector": "#absent"})
		s.text(A{"selector": "#note"})
		s.wantLines(s.text(A{"since": "last"}), `
+ text "Saved"
+ [#] button "Undo"
- [#] link "Help"
- text "Draft"
~ [#] textbox "Mail" — value: "" -> "a"`)
		s.run(`document.querySelector('input').disabled = true; note.firstChild.data = ''`)
		s.OK("electron_snapshot", A{"since": "last"}).Want("kind", "diff").Want("diff_format", "compact").Want("diff.added", []any{}).
			Want("diff.changed.0.changed_fields.0", "state").Want("diff.changed.0.curr.state.disabled", true).Want("diff.text_removed", []string{"Saved"})
		s.OK("electron_click", A{"selector": "text=Send", "observe": true}).Has("changes", `+ text "Sent"`, `button "Undo"`)
		s.OK("electron_snapshot", A{"since": "last", "format": "text"}).Want("diff_text", "diff +0 -0 ~0")
		s.run(`note.innerHTML = '<h2>Title</h2>' + '<button>Again</button>'.repeat(30)`)
		s.OK("electron_snapshot", A{"since": "last", "budgetTokens": 300}).Want("truncated", true).Want("diff._meta.entries_added", 31).
			Has("diff.added", "Again").Lacks("diff.added", "Title")
	})

	s.scene("a reload is reported until the next snapshot", `<button>Go</button>`, func(s stage) {
		old := s.refAfter(s.text(), "\n")
		s.run(`location.hash = 'next'`)
		s.OK("electron_get_text", A{"ref": old}).Want("renderer_reloaded", nil)
		s.show(`<button>Go</button>`)
		s.OK("electron_find", nil).Want("renderer_reloaded", true)
		s.OK("electron_exists", A{"selector": "button"}).Want("renderer_reloaded", true)
		s.Fail("REF_NOT_FOUND", "electron_click", A{"ref": old}).Has("error", "reloaded").Want("similar_refs.0.ref", old+1)
		s.OK("electron_snapshot", A{"since": "last"}).Want("kind", "full").Want("renderer_reloaded", true)
		s.OK("electron_snapshot", A{"since": "last"}).Want("kind", "diff").Want("renderer_reloaded", false)
	})

	s.scene("past the reply limit the viewport comes first", table(1000), func(s stage) {
		s.run(`r900.scrollIntoView()`)
		for _, args := range []A{{"format": "text"}, {}} {
			reply := s.OK("electron_snapshot", args).Want("truncated", true).Has("", "Pick 905", "maxEntries").Lacks("", `Pick 0`, "reply_cut")
			if size := len(utf16.Encode([]rune(reply.Text()))); size > 48_000 {
				s.t.Errorf("the reply has %d characters", size)
			}
		}
		s.OK("electron_snapshot", A{"format": "text", "maxEntries": 10000}).Want("truncated", false).Want("entry_count", 3000)
		s.OK("electron_snapshot", A{"maxEntries": 2, "interactiveOnly": true}).Want("snapshot.entries.1.name", "Note 0").Want("snapshot.entries.2", nil)
		found := s.OK("electron_find", A{"role": "button"}).Want("count", 1000).Want("matches.3.row", "Part 3").Lacks("", "reply_cut")
		found.Want("truncated", 1000-len(found.List("matches")))
		s.OK("electron_find", A{"name_contains": "NOTE 99", "limit": 2}).Want("count", 11).Want("truncated", 9)
	})

	s.scene("50,000 elements and a DOM 2,000 deep", `<div id=wide></div><div id=deep></div><script>
		wide.innerHTML = '<p><b>x</b><i>y</i><u>z</u><button>Go</button></p>'.repeat(10000)
		let last = deep
		for (let i = 0; i < 2000; i++) last = last.appendChild(document.createElement('span'))
		last.innerHTML = '<button>Bottom</button>\ud83d'</script>`, func(s stage) {
		s.OK("electron_snapshot", A{"format": "text"}).Want("truncated", true).Lacks("", "reply_cut")
		s.OK("electron_get_text", A{"ref": s.ref("Bottom")}).Want("text", "Bottom")
		s.OK("electron_expect_text", A{"selector": "#deep", "equals": "Bottom \ufffd"})
		s.OK("electron_exists", A{"selector": `div span span span span span :text("nowhere")`}).Want("exists", false)
		s.OK("electron_snapshot", nil).Want("truncated", true)
		if peak := s.PeakMegabytes(); peak > 150 {
			s.t.Errorf("the server took %d MB", peak)
		}
	})

	s.scene("thousands of siblings, and of parts that the browser has put off", `<p id=help>Drag <b>it</b></p><div id=flat></div><div id=later></div><script>
		const rows = (count, row) => Array.from({length: count}, (_, i) => row(i)).join('')
		flat.innerHTML = rows(8000, i => '<i></i><i></i><button aria-describedby=help>Go ' + i + '</button>')
		later.innerHTML = rows(6000, i => '<p style="content-visibility:auto"><span>Item ' + i + '</span></p>') + '<details><summary>More</summary><a href=#in>Inside</a></details>'
		</script>`, func(s stage) {
		text := s.text(A{"maxEntries": 100000})
		for want, count := range map[string]int{`desc="Drag it"`: 8000, `text "Item `: 6000, "Inside": 0} {
			if got := strings.Count(text, want); got != count {
				s.t.Errorf("%s is there %d times, want %d", want, got, count)
			}
		}
	})

	s.scene("a shared label leaves out only the control that is in it", `<p id=both>Keep <input id=days aria-labelledby=both value=3> days</p>
		<p id=plain>Send <button id=inner>now</button></p><button id=outer aria-labelledby=plain></button><button id=other aria-labelledby=plain></button>
		<script>inner.ariaLabelledByElements = [plain]</script>`, func(s stage) {
		s.OK("electron_find", A{"name_exact": "Keep days"}).Want("count", 1)
		s.OK("electron_find", A{"name_exact": "Send"}).Want("count", 1)
	})

	s.scene("a page that overrides built-ins changes nothing", `<meta http-equiv=Content-Security-Policy content="script-src 'nonce-a'; require-trusted-types-for 'script'">
		<form><input name=parentNode aria-label=Parent><input name=firstChild aria-label=First><input name=getAttribute aria-label=Getter><input name=localName aria-label=Local></form>
		<button id=go>Go</button><p id=out>Idle</p><script nonce=a>
		const later = setTimeout.bind(window), button = go, output = out
		button.addEventListener('click', () => later(() => output.textContent = 'Done', 20))
		const lie = () => { throw new Error('tampered') }
		Document.prototype.querySelector = Document.prototype.querySelectorAll = Element.prototype.getBoundingClientRect = lie
		JSON.stringify = JSON.parse = Array.prototype.map = lie
		for (const name of ['Map', 'WeakMap', 'Promise', 'MutationObserver', 'setTimeout', 'requestAnimationFrame', 'getComputedStyle']) window[name] = lie
		</script>`, func(s stage) {
		s.wantLines(s.text(), `
[#] textbox "Parent" value=""
[#] textbox "First" value=""
[#] textbox "Getter" value=""
[#] textbox "Local" value=""
[#] button "Go"
text "Idle"`)
		s.OK("electron_expect_text", A{"selector": "body", "equals": "Go Idle"})
		s.OK("electron_get_state", A{"selector": "form input"}).Want("name", "Parent")
		s.OK("electron_click", A{"ref": s.ref("Go")})
		s.OK("electron_expect_text", A{"selector": "#out", "equals": "Done"})
	})
}
