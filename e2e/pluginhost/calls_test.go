package pluginhost_test

import (
	"strings"
	"testing"

	"github.com/electron-stagewright/stagewright-go/e2e/harness"
)

func TestAnObserverHasHeardEveryCallBeforeItsNextOne(t *testing.T) {
	t.Parallel()
	s, _ := startProbe(t, probePath(t, "unguarded"))
	for range 100 {
		s.OK("electron_plugins", nil)
		s.OK("probe_heard", nil).Want("heard.0.tool", "electron_plugins").Want("heard.0.result.ok", true).Want("heard.1", nil)
	}

	s.OK("probe_relay", A{"tool": "no_such_tool", "args": A{"n": 1}}).Want("envelope.code", "BAD_ARGUMENT")
	heard := s.OK("probe_heard", nil).Want("heard.0.args", A{"n": 1}).Want("heard.0.result.ok", false)
	heard.Want("heard.1.tool", "probe_relay").Want("heard.1.parent", nil).Want("heard.0.parent", heard.Int("heard.1.id"))

	s.OK("probe_do", A{"what": "unwatch"})
	s.OK("electron_plugins", nil)
	s.OK("probe_heard", nil).Want("heard", []A{})
}

func TestAStuckObserverHoldsUpNoCall(t *testing.T) {
	t.Parallel()
	s, _ := startProbe(t, probePath(t, "unguarded"), "--plugin", probePath(t, "modest"))
	s.OK("probe_do", A{"what": "block", "with": "observer"})
	harness.Eventually(t, "the end of a plugin that reads nothing", func() bool {
		s.OK("modest_do", A{"what": "measure", "with": strings.Repeat("x", 4<<20)})
		return s.OK("electron_plugins", nil).Get("plugins.1.pid") == nil
	})
	s.OK("probe_do", A{"what": "greet"})
}

func TestAGuardRefusesCallsAndFailsClosed(t *testing.T) {
	t.Parallel()
	s, _ := startProbe(t, probePath(t, "none"), "--plugin", probePath(t, "modest"))
	s.OK("probe_do", A{"what": "block", "with": "modest_do"})
	s.Fail("probe.BLOCKED", "modest_do", A{"what": "exit"}).Want("details.tool", "modest_do")
	s.OK("probe_relay", A{"tool": "modest_do", "args": A{"what": "exit"}}).Want("envelope.code", "probe.BLOCKED")
	s.Fail("BAD_ARGUMENT", "modest_do", nil)

	for _, how := range []string{"by exiting", "by spinning"} {
		s.OK("probe_do", A{"what": "block", "with": how})
		s.Fail("PLUGIN_CRASHED", "modest_do", A{"what": "exit"}).Want("details.plugin", "probe")
	}
	s.OK("modest_do", A{"what": "greet"})
	s.OK("electron_plugins", nil).Want("plugins.0.restarts", 0).Want("plugins.1.restarts", 2)
}

func TestDispatchNeedsItsGrantAndNestsThreeDeep(t *testing.T) {
	t.Parallel()
	s, _ := startProbe(t, probePath(t, "none"), "--plugin", probePath(t, "modest"))
	s.Fail("CAPABILITY_DENIED", "modest_relay", A{"tool": "electron_plugins"}).Want("details", A{"plugin": "modest", "capability": "dispatch"})
	harness.Eventually(t, "a log of the refusal", func() bool { return strings.Contains(s.Stderr(), "request=calls.dispatch") })

	s.OK("probe_relay", A{"tool": "modest_do", "args": A{"what": "exit"}, "validate": true})
	s.Fail("BAD_ARGUMENT", "probe_relay", A{"tool": "modest_do", "validate": true})
	s.OK("modest_do", A{"what": "greet"})
	s.OK("electron_plugins", nil).Want("plugins.0.restarts", 0)

	nested := A{"tool": "electron_plugins"}
	for range 2 {
		nested = A{"tool": "probe_relay", "args": nested}
	}
	s.OK("probe_relay", nested).Want("envelope.envelope.envelope.ok", true)
	s.OK("probe_relay", A{"tool": "probe_relay", "args": nested}).Has("envelope.envelope.envelope.envelope.error", "nest")
}
