package seeing

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/electron-stagewright/stagewright-go/e2e/harness"
)

// bundled is a page that runs one of the fixtures that npm run fixtures builds.
func bundled(t *testing.T, name string) string {
	t.Helper()
	path := harness.Fixture("built/" + name)
	if _, err := os.Stat(path + ".js"); err != nil {
		t.Fatalf("run npm run fixtures: %v", err)
	}
	return `<link rel=stylesheet href="file:///` + path + `.css"><div id=root></div><script src="file:///` + path + `.js"></script>`
}

func TestFormsOfComponentLibraries(t *testing.T) {
	s := newStage(t)
	for _, library := range []string{"react", "vue", "shoelace"} {
		s.scene(library, bundled(t, library+"-form"), func(s stage) {
			s.OK("electron_expect_count", A{"role": "button", "name_exact": "Sign up", "equals": 1, "timeoutMs": 30000})
			name, terms, submit := s.ref("Name"), s.ref("Accept terms"), s.ref("Sign up")
			s.OK("electron_expect_state", A{"ref": submit, "state": A{"disabled": true}})
			s.OK("electron_type", A{"ref": name, "text": "Zoë"})
			s.OK("electron_keyboard_type", A{"selector": `role=textbox[name="Notes"]`, "text": "hi"})
			if library == "shoelace" {
				s.OK("electron_click", A{"selector": `role=combobox[name="Plan"]`})
				s.OK("electron_click", A{"selector": `role=option[name="Team"]`})
				s.OK("electron_wait_for_selector", A{"selector": "role=listbox", "state": "hidden"})
			} else {
				s.OK("electron_select_option", A{"ref": s.ref("Plan"), "values": []string{"team"}})
			}
			s.OK("electron_check", A{"ref": terms})
			s.OK("electron_expect_value", A{"ref": name, "equals": "Zoë"})
			s.OK("electron_expect_state", A{"ref": terms, "state": A{"checked": true}})
			s.OK("electron_click", A{"ref": submit})
			s.SawOnly("Zoë hi team true")
			s.OK("electron_expect_text", A{"selector": "role=status", "equals": "Welcome, Zoë"})
		})
	}
}

// components keep their ElementInternals where no script can reach them.
const components = `<x-tick>Early</x-tick><x-tick>Second</x-tick><x-shut></x-shut><button>Plain</button><script>
	const secrets = new WeakMap()
	customElements.define('x-tick', class extends HTMLElement {
		constructor() {
			super()
			secrets.set(this, Object.assign(this.attachInternals(), {role: 'checkbox', ariaChecked: 'false'}))
			this.onclick = () => { secrets.get(this).ariaChecked = 'true'; saw(this.textContent) }
		}
	})
	customElements.define('x-shut', class extends HTMLElement {
		#internals = Object.assign(this.attachInternals(), {role: 'button', ariaLabel: 'Close'})
		constructor() { super(); this.attachShadow({mode: 'closed'}).append('x') }
		lock() { this.#internals.ariaDisabled = 'true' }
	})</script>`

func TestElementInternalsOfAnAttachedApp(t *testing.T) {
	app := harness.ByHand(t, harness.Electron(t), "--remote-debugging-port=0", harness.Fixture("seeing/stage.js"))
	s := stage{harness.Start(t), &harness.App{Witness: app.Witness}, app.After("site "), t}
	s.OK("electron_attach", A{"port": app.Port()})
	s.scene("are read until it is left", components, func(s stage) {
		s.run(`window.original = HTMLElement.prototype.attachInternals`)
		s.OK("electron_check", A{"selector": `role=checkbox[name="Second"]`})
		s.SawOnly("Second")
		locked := s.Go("electron_expect_state", A{"selector": "x-shut", "state": A{"disabled": true}, "timeoutMs": 30000})
		s.run(`document.querySelector('x-shut').lock(); document.body.insertAdjacentHTML('beforeend', '<x-tick>Late</x-tick>')`)
		locked.Reply().OK()
		s.wantLines(s.text(), `
[#] checkbox "Early" unchecked
[#] checkbox "Second" checked
[#] button "Close" text="x" disabled
[#] button "Plain"
[#] checkbox "Late" unchecked`)
		s.OK("electron_detach", nil)
		s.run(`saw(original == HTMLElement.prototype.attachInternals ? 'restored' : 'wrapped')`)
		s.SawOnly("Second", "restored")
	})
}

// standardRoles are the ARIA roles of what Chromium gives a role of its own making.
var standardRoles = map[string]string{"DisclosureTriangle": "button", "Date": "textbox", "DateTime": "textbox", "InputTime": "textbox", "ColorWell": "textbox"}

var controlRoles = strings.Fields("button link checkbox radio slider spinbutton searchbox textbox combobox listbox option switch menuitem menuitemcheckbox menuitemradio tab treeitem")

func TestRolesAndNamesAgreeWithChromium(t *testing.T) {
	s := newStage(t)
	native, err := os.ReadFile(harness.Fixture("seeing/controls.html"))
	if err != nil {
		t.Fatal(err)
	}
	controls, differing := 0, 0
	for name, html := range map[string]string{
		"native": string(native), "components": components, "mui": bundled(t, "mui-gallery"), "shoelace": bundled(t, "shoelace-form"), "vue": bundled(t, "vue-form"), "react": bundled(t, "react-form"),
	} {
		s.scene(name, html, func(s stage) {
			all, wrong := s.compareWithChromium()
			controls, differing = controls+all, differing+wrong
		})
	}
	t.Logf("%d of %d controls differ", differing, controls)
	if controls < 150 || differing*100 > controls {
		t.Error("at least 99% of at least 150 controls must agree")
	}
}

// compareWithChromium counts the page's controls, and those whose role or name is not Chromium's.
func (s stage) compareWithChromium() (controls, differing int) {
	s.OK("electron_expect_count", A{"role": "button", "min": 1, "timeoutMs": 30000})
	ours := map[int]harness.Reply{}
	for _, match := range s.OK("electron_find", A{"interactive": true, "limit": 1000}).List("matches") {
		ours[match.Int("ref")] = match
	}
	// Refs are written to the DOM after the reply, and before the next call runs.
	s.OK("electron_exists", A{"selector": "body"})
	for _, node := range s.accessibilityTree() {
		if standard, own := standardRoles[node.Role]; own {
			node.Role = standard
		}
		if !slices.Contains(controlRoles, node.Role) {
			continue
		}
		controls++
		if match := ours[node.Ref]; match.Str("role") != node.Role || match.Str("name") != strings.Join(strings.Fields(strings.ReplaceAll(node.Name, "\u200b", "")), " ") {
			differing++
			s.t.Logf("Chromium has %s %q, we have %s %q", node.Role, node.Name, match.Str("role"), match.Str("name"))
		}
	}
	return controls, differing
}

type accessibleNode struct {
	Ref        int
	Role, Name string
}

func (s stage) accessibilityTree() (nodes []accessibleNode) {
	s.t.Helper()
	if err := json.Unmarshal(s.direct("/accessibility", ""), &nodes); err != nil {
		s.t.Fatal(err)
	}
	return nodes
}
