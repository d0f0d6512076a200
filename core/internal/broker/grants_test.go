package broker

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/go-hclog"

	"github.com/electron-stagewright/stagewright-go/core/internal/dispatch"
	"github.com/electron-stagewright/stagewright-go/core/internal/page"
	"github.com/electron-stagewright/stagewright-go/core/internal/session"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/protocol"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

const fixedScript = "exports.fixed = () => 1"

// Each grant is one fact about the manifest, the flags or the plugin's origin.
var everyGrant = []string{
	"observe", "guard", "dispatch", "declares main", "declares renderer", "flag main", "flag renderer", "own program", "lists script",
	"supportsMainEval", "supportsRendererEval", "canIntercept", "canAccessStorage", "canControlClock", "canAccessNativeUI", "supportsSurfaceTargeting",
}

// refused makes one request of a server with no session, which is as far as a granted request gets.
func refused(t *testing.T, grants []string, method, body string) bool {
	t.Helper()
	var log strings.Builder
	services := Services{
		Dispatcher: dispatch.New(dispatch.Options{}), Sessions: session.NewManager(page.Options{}), Log: hclog.New(&hclog.LoggerOptions{Output: &log}),
		Server: protocol.Server{MainEval: slices.Contains(grants, "flag main"), RendererEval: slices.Contains(grants, "flag renderer")},
	}
	plugin := Plugin{OwnProgram: slices.Contains(grants, "own program"), Watch: func(protocol.Watching) {}}
	m := &plugin.Manifest
	for _, grant := range grants {
		m.Calls = append(m.Calls, protocol.Power(grant))
		m.Requirements.TransportCapabilities = append(m.Requirements.TransportCapabilities, protocol.Capability(grant))
		if target, isEval := strings.CutPrefix(grant, "declares "); isEval {
			m.Requirements.EvalTargets = append(m.Requirements.EvalTargets, tool.EvalTarget(target))
		}
		if grant == "lists script" {
			m.Scripts = []string{protocol.Digest(fixedScript)}
		}
	}
	_, err := New(services, plugin).Request(t.Context(), method, codec.Raw(body))
	denied := tool.CapabilityDenied.Matches(err)
	if !denied && err != nil && !tool.NotRunning.Matches(err) && method != "calls.validate" {
		t.Errorf("%s %s with %q: %v", method, body, grants, err)
	}
	if denied != strings.Contains(log.String(), "request="+method) {
		t.Errorf("%s with %q: refused is %v, and the log has %q", method, grants, denied, log.String())
	}
	return denied
}

type need struct {
	method, body string
	grants       []string
}

func except(grants []string, dropped ...string) []string {
	return slices.DeleteFunc(slices.Clone(grants), func(grant string) bool { return slices.Contains(dropped, grant) })
}

func script(world string) string {
	return fmt.Sprintf(`{"params":{"world":%q,"source":%q}}`, world, fixedScript)
}

func needs() []need {
	all := []need{
		{"watch", `{"observe":true}`, []string{"observe"}},
		{"watch", `{"guard":true}`, []string{"guard"}},
		{"calls.dispatch", `{}`, []string{"dispatch"}},
		{"calls.validate", `{}`, []string{"dispatch"}},
		{"hook.install", `{"params":{"builtin":"canControlClock"}}`, []string{"canControlClock"}},
	}
	for world, target := range map[string]string{"main": "main", "page": "renderer", "isolated": "renderer"} {
		for _, method := range []string{"script.run", "hook.install"} {
			all = append(all, need{method, script(world), []string{"declares " + target, "flag " + target}})
		}
	}
	capabilities := map[string]string{"network": "canIntercept", "storage": "canAccessStorage", "native": "canAccessNativeUI", "surfaces": "supportsSurfaceTargeting"}
	for method := range handlers() {
		if prefix, _, _ := strings.Cut(method, "."); capabilities[prefix] != "" {
			all = append(all, need{method, `{}`, []string{capabilities[prefix]}})
		}
	}
	return all
}

func TestEveryRequestNeedsEachOfItsGrantsAndNoOther(t *testing.T) {
	thirdParty := except(everyGrant, "own program")
	for _, n := range needs() {
		if refused(t, n.grants, n.method, n.body) {
			t.Errorf("%s %s was refused with %q", n.method, n.body, n.grants)
		}
		for _, missing := range n.grants {
			if !refused(t, except(thirdParty, missing), n.method, n.body) {
				t.Errorf("%s %s was granted without %q", n.method, n.body, missing)
			}
		}
		if !refused(t, []string{"own program", "lists script", "flag main", "flag renderer"}, n.method, n.body) {
			t.Errorf("%s %s was granted to the server's own plugin, which had declared nothing", n.method, n.body)
		}
	}
}

func TestNoRequestEscapesTheTable(t *testing.T) {
	left := maps.Clone(handlers())
	for _, n := range needs() {
		delete(left, n.method)
	}
	for method := range left {
		// The others say which session is meant, or use what an earlier grant installed.
		_, err := New(Services{Sessions: session.NewManager(page.Options{})}, Plugin{}).Request(t.Context(), method, codec.Raw(`{}`))
		harmless := method == "hook.remove" || tool.NotRunning.Matches(err)
		if !harmless || (!strings.HasPrefix(method, "hook.") && method != "session.get" && method != "session.appPath") {
			t.Errorf("%s has no row in the table of grants", method)
		}
	}
}

func TestOnlyTheServersOwnFixedScriptsRunWithoutTheFlag(t *testing.T) {
	for world, capability := range map[string]string{"main": "supportsMainEval", "page": "supportsRendererEval", "isolated": "supportsRendererEval"} {
		grants := []string{"own program", "lists script", capability}
		for _, method := range []string{"script.run", "hook.install"} {
			if refused(t, grants, method, script(world)) {
				t.Errorf("%s: a fixed script was refused in %s", method, world)
			}
			if !refused(t, grants, method, strings.Replace(script(world), "=> 1", "=> 2", 1)) {
				t.Errorf("%s: another script ran in %s", method, world)
			}
			if !refused(t, append(grants, "declares main", "declares renderer"), method, script(world)) {
				t.Errorf("%s: a plugin that declares eval ran without the flag in %s", method, world)
			}
			for _, missing := range grants {
				if !refused(t, except(everyGrant, missing, "declares main", "declares renderer"), method, script(world)) {
					t.Errorf("%s: a script ran in %s without %q", method, world, missing)
				}
			}
		}
	}
}
