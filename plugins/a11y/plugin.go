// Package a11y audits a page with axe-core, which it runs in the isolated world:
// the page's globals stay untouched, and its Content-Security-Policy does not apply.
//
// It imports only the SDK and libraries.
package a11y

import (
	"context"
	_ "embed"
	"slices"
	"time"

	sdk "github.com/electron-stagewright/stagewright-go/plugin-sdk"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

var (
	unsupported     = tool.Code{Name: "UNSUPPORTED", HTTP: 409, Hint: "Use a session that reaches the app's pages, such as one from electron_launch."}
	invalidSelector = tool.Code{Name: "INVALID_SELECTOR", HTTP: 400, Hint: "Correct the selector."}
	scopeNotFound   = tool.Code{Name: "SCOPE_NOT_FOUND", HTTP: 404, Hint: "Wait for the element, or select the surface that holds it."}
	engineFailed    = tool.Code{Name: "ENGINE_FAILED", HTTP: 500, Retryable: true, Hint: "Check the rule ids and tags, and that axe-core 4 is available."}
)

const supplyEngine = `Run "npm install --save-dev axe-core" in the app's project, or start the server with --plugin-config 'a11y={"axePath":"/path/to/axe.min.js"}'.`

// patience is how long axe-core may keep a large page busy.
const patience = time.Minute

//go:embed js/audit.page.js
var auditScript sdk.Script

type config struct {
	AxePath string `json:"axePath" min:"1" doc:"axe.min.js, or the axe-core package's folder."`
}

type plugin struct{ config config }

// New returns the plugin.
func New() sdk.Plugin {
	p := &plugin{}
	return sdk.Plugin{
		Name:        "a11y",
		Version:     "0.2.0",
		Codes:       []tool.Code{unsupported, invalidSelector, scopeNotFound, engineFailed},
		Unsupported: unsupported,
		Config:      sdk.ConfigInto(&p.config, "axePath"),
		Needs:       sdk.Needs{Capabilities: []sdk.Capability{sdk.RendererScripts, sdk.Surfaces}, Scripts: []sdk.Script{auditScript}},
		Tools: []tool.Tool{
			tool.New("audit", "Find accessibility faults in the selected surface with axe-core. Each node has a ref for the other tools.", tool.Query, p.audit),
		},
	}
}

type auditArgs struct {
	sdk.InSession
	Scope                string   `json:"scope,omitzero" min:"1" max:"512" doc:"Selector of the one part to audit."`
	Include              []string `json:"include" max:"20" doc:"Selectors of several parts, in place of scope."`
	Exclude              []string `json:"exclude" max:"20"`
	Tags                 []string `json:"tags" min:"1" max:"50" doc:"Only rules with these tags, such as wcag2aa."`
	Rules                []string `json:"rules" min:"1" max:"50" doc:"Only these rule ids, in place of tags."`
	ImpactMin            string   `json:"impactMin,omitzero" enum:"minor,moderate,serious,critical"`
	MaxViolations        int      `json:"maxViolations" min:"1" max:"200" default:"50"`
	MaxNodesPerViolation int      `json:"maxNodesPerViolation" min:"1" max:"20" default:"5"`
}

func (a auditArgs) check() error {
	switch {
	case a.Scope != "" && len(a.Include) > 0:
		return tool.BadArgument.Errorf("Give scope or include, not both.")
	case len(a.Tags) > 0 && len(a.Rules) > 0:
		return tool.BadArgument.Errorf("Give tags or rules, not both.")
	case slices.ContainsFunc(slices.Concat(a.Include, a.Exclude, a.Tags, a.Rules), func(item string) bool { return item == "" || len(item) > 512 }):
		return tool.BadArgument.Errorf("Each item of include, exclude, tags and rules must have 1 to 512 characters.")
	}
	return nil
}

// request is what the page script is given. Engine is sent only to a document that asks for it.
type request struct {
	auditArgs
	Engine string `json:"engine,omitzero"`
}

// answer is what it returns: a refusal, a call for the engine, or findings.
type answer struct {
	Invalid     *badSelector `json:"invalid"`
	Unmatched   *badSelector `json:"unmatched"`
	Failure     string       `json:"failure"`
	NeedsEngine bool         `json:"needsEngine"`
	Version     string       `json:"version"`
	findings
}

type badSelector struct {
	Field    string `json:"field"`
	Selector string `json:"selector"`
}

func (b badSelector) refuse(code tool.Code, problem string) error {
	return code.Errorf("The selector %q in %s %s.", b.Selector, b.Field, problem).With("field", b.Field).With("selector", b.Selector)
}

func (p *plugin) audit(ctx context.Context, a auditArgs) (report, error) {
	if err := a.check(); err != nil {
		return report{}, err
	}
	session, err := a.Session(ctx, sdk.RendererScripts, sdk.Surfaces)
	if err != nil {
		return report{}, err
	}
	session = session.On(session.Selected.ID).Patient(patience)
	ask := request{auditArgs: a}
	found, err := run(ctx, session, ask)
	if err == nil && found.NeedsEngine {
		var appPath string
		if appPath, err = session.AppPath(ctx); err != nil {
			return report{}, err
		}
		if ask.Engine, err = engineSource(ctx, p.config.AxePath, appPath); err != nil {
			return report{}, engineFailed.Errorf("axe-core is not available: %v.", err).Next(supplyEngine)
		}
		found, err = run(ctx, session, ask)
	}
	if err != nil {
		return report{}, err
	}
	if err := found.addRefs(ctx, session); err != nil {
		return report{}, err
	}
	return report{
		SessionID: session.ID, SurfaceID: session.Selected.ID,
		Engine:   engineFacts{Version: found.Version, CacheHit: ask.Engine == "", TransferredBytes: len(ask.Engine)},
		findings: found.findings, Limitation: limitation,
	}, nil
}

func run(ctx context.Context, session sdk.Session, ask request) (found answer, err error) {
	switch err := session.Run(ctx, sdk.IsolatedWorld, auditScript, "audit", ask, &found); {
	case err != nil:
		return found, err
	case found.Invalid != nil:
		return found, found.Invalid.refuse(invalidSelector, "is not valid")
	case found.Unmatched != nil:
		return found, found.Unmatched.refuse(scopeNotFound, "matches nothing")
	case found.Failure != "":
		return found, engineFailed.Errorf("axe-core failed: %s", found.Failure)
	}
	return found, nil
}
