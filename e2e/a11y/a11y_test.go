// Package a11y_test audits real pages with the real axe-core.
package a11y_test

import (
	"slices"
	"testing"

	"github.com/electron-stagewright/stagewright-go/e2e/harness"
)

type A = harness.A

func wantRules(t *testing.T, audit harness.Reply, want ...string) {
	t.Helper()
	var got []string
	for _, violation := range audit.List("violations") {
		got = append(got, violation.Str("id"))
	}
	if !slices.Equal(got, want) {
		t.Errorf("the violations are %v, want %v", got, want)
	}
}

func TestAnAuditUnderAStrictPolicy(t *testing.T) {
	s := harness.Start(t, "--plugin", "a11y")
	app := s.Launch("page.js", A{"env": A{"PAGE": harness.Fixture("a11y/page.html")}})

	audit := s.OK("a11y_audit", nil).Want("engine.cache_hit", false).Want("summary.violations", 4).Lacks("", "<button")
	wantRules(t, audit, "button-name", "heading-order", "image-alt", "label")
	audit.Want("violations.0.impact", "critical").Want("violations.0.nodeCount", 3).
		Want("violations.0.nodes.0.targets", [][]string{{"#first"}}).Want("violations.3.nodes.0.targets", [][]string{{"#widget", "input"}})
	s.OK("electron_click", A{"ref": audit.Int("violations.0.nodes.0.ref")})
	s.OK("electron_type", A{"ref": audit.Int("violations.3.nodes.0.ref"), "text": "hello"})
	s.OK("electron_click", A{"selector": "#inspect"})
	app.SawOnly("first clicked", "typed hello", "axe is mine new globals 0")

	both := []harness.Pending{s.Go("a11y_audit", A{"scope": "#gallery"}), s.Go("a11y_audit", A{"scope": "#clean"})}
	wantRules(t, both[0].Reply().OK().Want("engine.cache_hit", true).Want("engine.transferred_bytes", 0), "image-alt")
	wantRules(t, both[1].Reply().OK())
	wantRules(t, s.OK("a11y_audit", A{"include": []string{"#gallery", "input"}}), "image-alt", "label")
	wantRules(t, s.OK("a11y_audit", A{"exclude": []string{"section", "#absent"}}), "heading-order", "label")
	wantRules(t, s.OK("a11y_audit", A{"impactMin": "serious"}), "button-name", "image-alt", "label")
	wantRules(t, s.OK("a11y_audit", A{"tags": []string{"best-practice"}}), "heading-order")
	wantRules(t, s.OK("a11y_audit", A{"rules": []string{"label"}}), "label")
	capped := s.OK("a11y_audit", A{"maxViolations": 1, "maxNodesPerViolation": 2}).
		Want("summary.violations", 4).Want("summary.violations_truncated", true).
		Want("violations.0.nodeCount", 3).Want("violations.0.nodesTruncated", true).Want("violations.0.nodes.2", nil).
		Want("violations.0.nodes.0.ref", audit.Int("violations.0.nodes.0.ref"))
	wantRules(t, capped, "button-name")

	s.Fail("BAD_ARGUMENT", "a11y_audit", A{"scope": "main", "include": []string{"main"}})
	s.Fail("BAD_ARGUMENT", "a11y_audit", A{"tags": []string{"wcag2a"}, "rules": []string{"label"}})
	s.Fail("a11y.INVALID_SELECTOR", "a11y_audit", A{"exclude": []string{"p["}}).Want("details", A{"field": "exclude", "selector": "p["})
	s.Fail("a11y.SCOPE_NOT_FOUND", "a11y_audit", A{"include": []string{"main", "#absent"}}).Want("details", A{"field": "include", "selector": "#absent"})
	s.Fail("a11y.ENGINE_FAILED", "a11y_audit", A{"rules": []string{"lable"}}).Has("error", "lable")
	s.Fail("a11y.ENGINE_FAILED", "a11y_audit", A{"tags": []string{"wcag2a", "wcag2aaaa"}}).Has("error", "wcag2aaaa")

	s.OK("electron_window", A{"action": "reload"})
	s.OK("electron_wait_for_selector", A{"selector": "input"})
	s.OK("a11y_audit", nil).Want("engine.cache_hit", false).Want("summary.violations", 4)
}

func TestAFrameIsAuditedAsItsOwnSurface(t *testing.T) {
	s := harness.Start(t, "--plugin", "a11y")
	app := s.Page(`<iframe title="Inner" srcdoc="<button onclick='parent.saw(1)'></button>" onload="saw('loaded')"></iframe>`)
	app.Saw("loaded")
	only := A{"rules": []string{"button-name"}}
	wantRules(t, s.OK("a11y_audit", only))

	frame := s.OK("electron_surfaces_list", nil).Str("surfaces.1.id")
	s.OK("electron_switch_surface", A{"surfaceId": frame})
	audit := s.OK("a11y_audit", only).Want("surface_id", frame)
	s.OK("electron_click", A{"ref": audit.Int("violations.0.nodes.0.ref")})
	app.Saw("1")
}
