package seeing

import (
	"strings"
	"testing"

	"github.com/electron-stagewright/stagewright-go/e2e/harness"
)

// after starts a wait, shows that it does not hold yet, lets the page change, and returns the wait's reply.
func (s stage) after(change, tool string, args A) harness.Reply {
	s.t.Helper()
	args["timeoutMs"] = 30000
	pending := s.Go(tool, args)
	args["timeoutMs"] = 30
	if early := s.Call(tool, args); !early.Failed() {
		s.t.Fatalf("%s holds before the change: %s", tool, early.Text())
	}
	s.run(change)
	return pending.Reply().OK()
}

func TestWaits(t *testing.T) {
	s := newStage(t)

	s.scene("they wake on every kind of change", `<style id=sheet>#tip{display:none}</style><p id=out>Idle</p><p id=tip>Tip</p>
		<input id=field><input id=box type=checkbox><ul id=list></ul><div id=host></div>`, func(s stage) {
		s.after(`out.firstChild.data = 'Saved 3 files'`, "electron_expect_text", A{"selector": "#out", "regex": `^saved \d`, "flags": "i"}).Want("actual", "Saved 3 files")
		s.after(`field.value = 'set'`, "electron_expect_value", A{"selector": "#field", "not_equals": ""})
		s.after(`box.checked = true`, "electron_wait_for_state", A{"selector": "#box", "state": A{"checked": true, "enabled": true}}).Want("state.checked", true)
		s.after(`box.focus()`, "electron_expect_state", A{"selector": "#box", "state": A{"focused": true}})
		s.after(`sheet.sheet.deleteRule(0)`, "electron_expect_visible", A{"selector": "#tip"})
		s.after(`tip.remove()`, "electron_wait_for_selector", A{"selector": "#tip", "state": "hidden"}).Want("state", "hidden")
		s.after(`host.attachShadow({mode: 'closed'}).innerHTML = '<b>New</b>'`, "electron_wait_for_selector", A{"selector": "#host b"}).Want("state", "visible")
		s.after(`list.innerHTML = '<li>a<li>b<li hidden>c'`, "electron_expect_count", A{"selector": "li", "visible": true, "equals": 2}).Want("actual", 2)
		s.after(`list.innerHTML = '<li><button>a</button>'`, "electron_expect_count", A{"role": "button", "min": 1, "max": 3})
		s.after(`history.pushState(null, '', '#done')`, "electron_expect_url", A{"matches": "#done$"})
		s.after(`setInterval(() => out.dispatchEvent(new Event('ping')), 10)`, "electron_wait_for_event", A{"selector": "#out", "eventName": "ping"}).Want("event", "ping")
		s.after(`setInterval(() => dispatchEvent(new Event('pong')), 10)`, "electron_wait_for_event", A{"eventName": "pong"}).Want("fired", true)
	})

	s.scene("they go on across navigation", `<p id=out></p><button id=stay>Stay</button><script>out.textContent = location.search</script>`, func(s stage) {
		s.after(`location.search = 'two'`, "electron_expect_text", A{"selector": "#out", "equals": "?two"})
		s.after(`location.search = 'three'`, "electron_wait_for_selector", A{"ref": s.ref("Stay"), "state": "detached"})
		heard := s.Go("electron_wait_for_event", A{"selector": "#out", "eventName": "ping", "timeoutMs": 30000})
		s.after(`location.search = 'four'`, "electron_expect_text", A{"selector": "#out", "equals": "?four"})
		s.run(`setInterval(() => out.dispatchEvent(new Event('ping')), 10)`)
		heard.Reply().OK()
		s.OK("electron_wait_for_state", A{"load": "networkidle", "timeoutMs": 30000})
		s.OK("electron_wait_for_state", A{"load": "networkidle", "timeoutMs": 0})
	})

	s.scene("load stages", `<a id=slow href="$SITE/?html=<p id=parsed>Parsed<img src=/never>">Slow</a>`, func(s stage) {
		s.OK("electron_wait_for_state", A{"load": "load"})
		s.after(`slow.click()`, "electron_wait_for_selector", A{"selector": "#parsed"})
		s.OK("electron_wait_for_state", A{"load": "domcontentloaded"})
		s.Fail("WAIT_TIMEOUT", "electron_wait_for_state", A{"load": "load", "timeoutMs": 50}).Has("error", "interactive")
		s.after(`stop()`, "electron_wait_for_state", A{"load": "load"})
	})

	s.scene("what is absent may be yet to be parsed", `<p>Before`, func(s stage) {
		s.run(`document.open(); document.write('<p id=top>Top</p>')`)
		bySelector := s.Go("electron_expect_count", A{"selector": "button", "max": 2, "timeoutMs": 30000})
		byRole := s.Go("electron_expect_count", A{"role": "button", "max": 2, "timeoutMs": 30000})
		hidden := s.Go("electron_wait_for_selector", A{"selector": "button", "state": "hidden", "timeoutMs": 30000})
		s.OK("electron_expect_count", A{"selector": "button", "equals": 0, "timeoutMs": 30})
		s.run(`document.write('<button hidden></button><button hidden></button>'); document.close()`)
		bySelector.Reply().OK().Want("actual", 2)
		byRole.Reply().OK().Want("actual", 2)
		hidden.Reply().OK().Want("match_count", 2)
	})

	s.scene("only what is rendered counts", `<div id=hid hidden>Saved</div><div id=faded style="opacity:0"><b>Saved</b></div>
		<div id=mixed>Total:&nbsp;
		<b>4</b>2<span style="display:none">0</span><p>EUR</p></div><section style="max-height:0;overflow:hidden"><p id=tucked>Saved</section>
		<div id=toast style="position:fixed;bottom:0;transform:translateY(200%)">Saved</div><p id=far style="position:absolute;left:-9999px">Saved</p>
		<p id=spoken style="position:absolute;width:1px;height:1px;overflow:hidden">Saved</p><p id=shrunk style="scale:0">Saved</p><p id=blank title=Saved></p>
		<nav style="position:relative;height:0;overflow:hidden"><p id=placed style="position:absolute">Saved</nav>
		<nav style="height:0;overflow:hidden"><p id=loose style="position:absolute;text-transform:uppercase">Saved</nav><nav id=hung style="height:0">Saved</nav>
		<nav id=left style="position:absolute;left:0;width:99px;translate:-100%">Saved <button>Saved</button></nav>
		<nav style="overflow:hidden"><p id=right style="transform:translateX(100vw)">Saved</nav>
		<nav style="overflow:auto"><p id=beyond style="transform:translateX(100vw)">Beyond</nav>
		<nav style="scale:0"><table><tr><td>Saved</table></nav><ul><li>One<li>Two</ul>
		<input id=empty><p id=many>`+strings.Repeat("a", 40)+`!</p>`, func(s stage) {
		once := func(args A) A {
			args["timeoutMs"] = 0
			return args
		}
		s.OK("electron_expect_text", once(A{"selector": "#mixed", "equals": "Total:\u00a0 42\nEUR"})).Want("actual", "Total: 42 EUR")
		for _, selector := range []string{"#hid", "#faded", "#faded b", "#tucked", "#toast", "#far", "#spoken", "#shrunk", "#blank", "#placed", "#left", "#left button", "#right"} {
			s.Fail("EXPECTATION_FAILED", "electron_expect_text", once(A{"selector": selector, "contains": "Saved"})).
				Want("details", A{"expected": `text contains "Saved"`, "actual": ""})
			s.Fail("EXPECTATION_FAILED", "electron_expect_visible", once(A{"selector": selector})).Want("details.actual", "not visible")
			s.Fail("EXPECTATION_FAILED", "electron_expect_state", once(A{"selector": selector, "state": A{"visible": true}})).Want("details.expected", A{"visible": true})
		}
		s.Fail("EXPECTATION_FAILED", "electron_expect_text", once(A{"selector": "#absent", "not_contains": "x"})).Has("details", `"actual":null`)
		s.Fail("EXPECTATION_FAILED", "electron_expect_count", once(A{"selector": "div", "min": 5, "max": 6})).Want("details", A{"expected": "count >= 5 and <= 6", "actual": 4})
		s.OK("electron_expect_visible", once(A{"selector": "#hung"}))
		s.OK("electron_expect_visible", once(A{"selector": "#beyond"}))
		if text := s.text(); strings.Count(text, "Saved") != 2 || !strings.Contains(text, "Beyond") {
			s.t.Errorf("only #loose, #hung and #beyond can be seen, but the snapshot is:\n%s", text)
		}
		s.Fail("EXPECTATION_FAILED", "electron_expect_count", once(A{"role": "listitem", "equals": 0})).Want("details.actual", 2)
		s.Fail("BAD_ARGUMENT", "electron_expect_count", A{"role": "buton", "equals": 0})
		s.Fail("BAD_ARGUMENT", "electron_wait_for_selector", A{"selector": "role=buton", "state": "hidden"})
		for _, spelling := range []string{"Saved", "SAVED"} {
			s.OK("electron_expect_text", once(A{"selector": "#loose", "equals": spelling}))
			s.Fail("EXPECTATION_FAILED", "electron_expect_text", once(A{"selector": "#loose", "not_contains": spelling}))
		}
		s.Fail("WAIT_TIMEOUT", "electron_wait_for_state", once(A{"selector": "#mixed", "state": A{"checked": false}})).Want("details.last_state.visible", true)
		s.OK("electron_expect_value", once(A{"selector": "#empty", "equals": ""}))
		s.OK("electron_expect_text", once(A{"selector": "#mixed", "equals": "", "contains": "42", "regex": "", "flags": ""}))
		s.OK("electron_assert_pattern", A{"selector": "#mixed", "attribute": "lang", "equals": ""}).Has("", `"actual":null`)
		s.Fail("EXPECTATION_FAILED", "electron_assert_pattern", A{"selector": "#mixed", "attribute": "id", "matches_regex": "^x"}).Want("details.expected", `attribute "id" matches regex "^x"`)
		s.Fail("SELECTOR_NO_MATCH", "electron_assert_pattern", A{"selector": "#absent", "contains": "x"})
		s.Fail("SELECTOR_NO_MATCH", "electron_wait_for_event", A{"selector": "#absent", "eventName": "click"})
		s.OK("electron_wait", A{"ms": 1}).Want("waited_ms", 1)

		for _, args := range []A{{}, {"equals": "a", "contains": "b"}, {"equals": "a", "flags": "i"}, {"regex": "("}, {"regex": "(a+)+$"}, {"regex": `^(a|aa|\w)*\1$`}} {
			args["selector"] = "#many"
			s.Fail("BAD_ARGUMENT", "electron_expect_text", args)
		}
		for _, args := range []A{{"selector": "p"}, {"equals": 1}, {"selector": "p", "role": "button", "equals": 1}, {"selector": "p", "min": 2, "max": 1}} {
			s.Fail("BAD_ARGUMENT", "electron_expect_count", args)
		}
		s.Fail("BAD_ARGUMENT", "electron_wait_for_state", A{"selector": "#mixed"})
	})
}
