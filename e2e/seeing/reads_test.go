package seeing

import (
	"strings"
	"testing"
)

func TestReads(t *testing.T) {
	s := newStage(t)

	s.scene("selectors", `<h2 id=title>Don't  panic</h2><ul id=list>
		<li id=milk class=a>Milk <button id=buy>Buy</button><li id=oat>Oat milk <button id=buy2 disabled>Buy</button><li id=gone hidden>Rye</ul>
		<button id=all aria-pressed=true>Buy all</button><input id=send type=submit value="a >> b"><div id=host></div>
		<script>host.attachShadow({mode: 'open'}).innerHTML = '<p id=inner><i id=leaf>Deep</i></p>'</script>`, func(s stage) {
		for selector, want := range map[string]string{
			`li`: "milk oat gone", `li:visible`: "milk oat", `li >> visible=false`: "gone", `li >> nth=-1`: "gone", `css=li.a + li, h2`: "title oat",
			`#host i`: "leaf", `#host > p`: "inner", `#list i`: "", `#host >> text=deep`: "leaf",
			`text=Don't panic`: "title", `text=buy`: "buy buy2 all", `text="Buy"`: "buy buy2", `"Buy all"`: "all", `text=/^buy a/i`: "all", `text="a >> b"`: "send",
			`li:has-text("oat") >> button`: "buy2", `li:has-text("MILK"):not(:has-text("oat")) button`: "buy", `li:has(> :text-is("Buy"):disabled)`: "oat",
			`role=button[name="Buy"]`: "buy buy2", `role=button[name="buy"s]`: "", `role=button[name*="buy"][pressed]`: "all", `role=button[disabled]`: "buy2",
			`role=heading[level=2]`: "title", `role=listitem`: "milk oat", `xpath=//li[2]`: "oat", `//li[1] >> xpath=button`: "buy", `#buy >> ..`: "milk",
		} {
			if got := s.ids(selector); got != want {
				s.t.Errorf("%s matches %q, want %q", selector, got, want)
			}
		}
		for _, selector := range []string{`li[`, `li >`, `li >> `, `#absent :nope`, `xpath=//li[`, `role=button[colour=red]`, `nth=x`, `label=Buy`, `text=/(/`} {
			s.Fail("BAD_ARGUMENT", "electron_exists", A{"selector": selector}).Has("error", "not a valid selector")
		}
		s.run(`title.textContent = 'a'.repeat(60) + '!'`)
		s.Fail("BAD_ARGUMENT", "electron_wait_for_selector", A{"selector": `h2:text(/(a+)+$/)`}).Has("error", "backtracks")
		s.after(`title.textContent = 'Total 42'`, "electron_wait_for_selector", A{"selector": `text=/^total \d+$/i`})
		s.Fail("BAD_ARGUMENT", "electron_get_text", nil)
		s.Fail("BAD_ARGUMENT", "electron_get_text", A{"ref": 1, "selector": "li"})
		s.Fail("SELECTOR_NO_MATCH", "electron_get_text", A{"selector": `text="Buy all now"`}).Want("similar_refs.0.name", "Buy all")
	})

	s.scene("text and order across styles and shadow roots", `<p id=split class=hit>Sa<style>/* no */</style><b>ve</b> <i>now</i></p><p id=road><b id=word>ΟΔΟΣ</b>Α</p>
		<div id=host><u id=slotted class=hit>light</u></div><form id=odd><input name=querySelector><input name=querySelectorAll><input name=textContent><b id=last class=hit>Plain</b></form>
		<script>host.attachShadow({mode: 'open'}).innerHTML = '<b id=inner class=hit>dark</b> and <slot></slot>'</script>`, func(s stage) {
		for selector, want := range map[string]string{
			`text=save now`: "split", `text=οδος`: "word", `text=dark and`: "host", `text=plain`: "last", `text=no *`: "",
			`.hit`: "split inner slotted last", `#host >> .hit`: "inner slotted", `#odd >> .hit`: "last", `p:has-text("Save")`: "split",
			`div:has(:text-is("dark"))`: "host", `p:has(+ p :text("οδος"))`: "split", `p:has(:text("now"), :text("οδος"))`: "split road",
		} {
			if got := s.ids(selector); got != want {
				s.t.Errorf("%s matches %q, want %q", selector, got, want)
			}
		}
		for selector, want := range map[string]string{"#split": "Save now", "#host": "dark and light", "#odd": "Plain"} {
			s.OK("electron_get_text", A{"selector": selector}).Want("text", want)
		}
		s.OK("electron_expect_text", A{"selector": "body", "equals": "Save now ΟΔΟΣΑ dark and light Plain", "timeoutMs": 0})
		s.run(`odd.setAttribute('role', 'row')`)
		s.OK("electron_find", A{"role": "textbox"}).Want("count", 3)
	})

	s.scene("one look", `<body style="margin:0;height:2000px"><p id=note style="margin:0;width:120px;height:30px;overflow:auto;color:rgb(1,2,3)" data-empty="">
		One <span hidden>two</span><style>i{}</style><b style="display:block;height:90px"></b></p>
		<button id=icon title=Close></button><input id=city class="wide dark" value=Oslo required><div id=draft contenteditable>Dear all</div><pre id=long hidden></pre>
		<script>long.textContent = '"😀'.repeat(30000)</script>`, func(s stage) {
		s.OK("electron_get_text", A{"selector": "#note"}).Want("text", "One two").Want("match_count", nil)
		s.OK("electron_get_text", A{"selector": "#icon"}).Want("text", "Close")
		s.OK("electron_get_text", A{"selector": "#long"}).Want("truncated", true).Lacks("", "\ufffd", "reply_cut")
		s.OK("electron_get_text", A{"selector": "#long", "maxChars": 90000}).Want("text", strings.Repeat(`"😀`, 30000))
		s.OK("electron_get_value", A{"selector": "#city"}).Want("value", "Oslo")
		s.OK("electron_get_value", A{"selector": "#draft"}).Want("value", "Dear all")
		s.OK("electron_get_value", A{"selector": "#note"}).Has("", `"value":null`)
		s.OK("electron_get_attribute", A{"selector": "#note", "name": "data-empty"}).Want("value", "")
		s.OK("electron_get_attribute", A{"selector": "#note", "name": "lang"}).Has("", `"value":null`)
		s.OK("electron_get_bbox", A{"selector": "#note"}).Want("bbox", A{"x": 0, "y": 0, "w": 120, "h": 30})
		s.OK("electron_get_computed_style", A{"selector": "#note", "properties": []string{"color", "nope"}}).Want("style", A{"color": "rgb(1, 2, 3)", "nope": ""})
		s.OK("electron_get_state", A{"selector": "#city"}).Want("ref", nil).Want("role", "textbox").Want("state.required", true).Want("selector", "#city")
		s.OK("electron_get_state", A{"selector": "#note"}).Want("role", "unknown")
		s.OK("electron_focused_element", nil).Has("", `"focused":null`)
		s.run(`icon.focus(); note.scrollTop = 7; scrollTo(0, 40)`)
		s.OK("electron_focused_element", nil).Want("focused.name", "Close")
		s.OK("electron_get_bbox", A{"viewport": true}).Want("scroll.y", 40).Want("viewport.devicePixelRatio", 1)
		s.OK("electron_get_bbox", A{"selector": "#note", "viewport": true}).Want("scroll.y", 7)
		s.OK("electron_elements_list", A{"selector": "input, [contenteditable]", "limit": 1, "details": true, "attributes": []string{"required", "lang"}}).
			Want("count", 2).Want("truncated", 1).Want("matches.0.tag", "input").Want("matches.0.classes", []string{"wide", "dark"}).
			Want("matches.0.value", "Oslo").Want("matches.0.attributes", A{"required": ""})
	})

	s.scene("stable selectors", `<button data-testid=save id=ok>Save</button><button id=":r1:">Say "hi"</button>
		<table><tr><td>Item 1<td><button>Edit</button><tr><td>Item 10<td><button>Edit</button></table>
		<div><div><b>Oslo</b><button>Visit</button></div><div><b>Lima</b><button>Visit</button></div></div><input><input>`, func(s stage) {
		wanted := []string{
			`[data-testid="save"]`, `role=button[name="Say \"hi\""]`,
			`tr:has(:text-is("Item 1")) >> role=button[name="Edit"]`, `tr:has(:text-is("Item 10")) >> role=button[name="Edit"]`,
			`text="Oslo" >> .. >> role=button[name="Visit"]`, `text="Lima" >> .. >> role=button[name="Visit"]`, `input >> nth=0`, `input >> nth=1`,
		}
		for i, match := range s.OK("electron_find", nil).Want("count", len(wanted)).List("matches") {
			s.OK("electron_get_state", A{"ref": match.Int("ref")}).Want("selector", wanted[i])
			s.OK("electron_get_state", A{"selector": wanted[i]}).Want("ref", match.Int("ref")).Want("match_count", nil)
		}
	})

	s.scene("passwords", passwordPage, func(s stage) {
		field := A{"selector": "#pin"}
		s.text()
		s.run(`pin.value = 's3cret2'`)
		for tool, args := range map[string]A{
			"electron_snapshot": {"since": "last"}, "electron_find": nil, "electron_get_value": field, "electron_get_text": {"selector": "body"},
			"electron_get_attribute": {"selector": "#pin", "name": "VALUE"}, "electron_expect_value": {"selector": "#pin", "equals": "s3cret2"},
			"electron_elements_list":  {"selector": "*", "details": true, "attributes": []string{"value"}},
			"electron_assert_pattern": {"selector": "#pin", "attribute": "value", "contains": "s"},
		} {
			s.OK(tool, args).Lacks("", "s3cret")
		}
		s.OK("electron_get_value", field).Want("value", "[redacted]")
		s.OK("electron_get_state", field).Want("password", true)
		s.Fail("EXPECTATION_FAILED", "electron_expect_value", A{"selector": "#pin", "equals": "s3cret3", "timeoutMs": 0}).Lacks("", "s3cret")
		s.Fail("EXPECTATION_FAILED", "electron_expect_value", A{"selector": "#pin", "equals": "[redacted]", "timeoutMs": 0})
	})
}

const passwordPage = `<label><input type=checkbox> Lock with <input id=pin type=password value=s3cret></label>`

func TestPasswordsCanBeRevealed(t *testing.T) {
	newStage(t, "--reveal-passwords").scene("by the operator", passwordPage, func(s stage) {
		s.OK("electron_get_value", A{"selector": "#pin"}).Want("value", "s3cret")
		s.OK("electron_snapshot", A{"format": "text"}).Has("snapshot_text", `value="s3cret"`)
	})
}
