// Package acting_test checks input and screenshots by what the app saw.
package acting_test

import (
	"testing"

	"github.com/electron-stagewright/stagewright-go/e2e/harness"
)

type A = harness.A

// on aims at a selector, with further arguments as name, value pairs.
func on(selector string, pairs ...any) A {
	args := A{"selector": selector}
	for i := 0; i < len(pairs); i += 2 {
		args[pairs[i].(string)] = pairs[i+1]
	}
	return args
}

// once is on, with no waiting.
func once(selector string, pairs ...any) A { return on(selector, append(pairs, "timeoutMs", 0)...) }

func show(t *testing.T, page string) (*harness.Server, *harness.App) {
	t.Helper()
	s := harness.Start(t)
	return s, s.Launch("acting/page.js", A{"env": A{"PAGE": page}})
}

// expect checks all that the app saw since the last check.
func expect(t *testing.T, app *harness.App, lines ...string) {
	t.Helper()
	app.SawOnly(lines...)
	app.Forget()
}

// refOf waits for the control with this name, in any frame or view.
func refOf(t *testing.T, s *harness.Server, name string) (ref int) {
	t.Helper()
	harness.Eventually(t, "a control named "+name, func() bool {
		ref = s.OK("electron_find", A{"name_exact": name, "interactive": true}).Int("matches.0.ref")
		return ref != 0
	})
	return ref
}
