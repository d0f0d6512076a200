// Package storage is the plugin that reads and writes cookies, Web Storage and
// IndexedDB, in the partition of the selected surface. It imports only the SDK.
package storage

import (
	"context"
	_ "embed"
	"slices"

	sdk "github.com/electron-stagewright/stagewright-go/plugin-sdk"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/secret"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

var (
	//go:embed js/web.page.js
	webScript sdk.Script
	//go:embed js/idb.page.js
	idbScript sdk.Script
)

var (
	unsupported  = tool.Code{Name: "UNSUPPORTED", HTTP: 409, Hint: "Use a session whose capabilities include canAccessStorage."}
	evalRequired = tool.Code{Name: "EVAL_REQUIRED", HTTP: 403, Hint: "Restart the server with --allow-eval=renderer."}
	accessFailed = tool.Code{Name: "ACCESS_FAILED", HTTP: 422, Hint: "The page's storage refused; the error says why. Nothing was changed."}
	notFound     = tool.Code{Name: "NOT_FOUND", HTTP: 404, Hint: "storage_idb_schema lists the databases and their stores."}
)

type config struct {
	// RevealValues shows the values of cookies, and of Web Storage keys with secret names.
	RevealValues bool `json:"revealValues" default:"false"`
	// RedactValues masks the values of IndexedDB records.
	RedactValues bool `json:"redactValues" default:"false"`
}

// New returns the plugin.
func New() sdk.Plugin {
	c := &config{}
	tools := c.cookieTools()
	for _, t := range slices.Concat(c.webTools("local"), c.webTools("session"), c.idbTools()) {
		tools = append(tools, t.NeedsEval(tool.Renderer))
	}
	return sdk.Plugin{
		Name:        "storage",
		Version:     "0.1.4",
		Config:      sdk.ConfigInto(c, "revealValues", "redactValues"),
		Codes:       []tool.Code{unsupported, evalRequired, accessFailed, notFound},
		Unsupported: unsupported,
		Needs:       sdk.Needs{Eval: []tool.EvalTarget{tool.Renderer}, Capabilities: []sdk.Capability{sdk.Storage, sdk.RendererScripts}},
		Tools:       tools,
	}
}

// inPage calls a script in the selected surface, in a world that the page's overrides do not reach.
func inPage[R any](ctx context.Context, in sdk.InSession, script sdk.Script, fn string, args any) (result R, err error) {
	session, err := in.Session(ctx, sdk.RendererScripts)
	if err == nil {
		err = session.Run(ctx, sdk.IsolatedWorld, script, fn, args, &result)
	}
	switch {
	case tool.CapabilityDenied.Matches(err):
		err = evalRequired.Errorf("%v", err)
	case tool.EvalRuntimeError.Matches(err) && tool.AsError(err).Details["code"] == notFound.Name:
		err = notFound.Errorf("%v", tool.AsError(err).Details["message"])
	case tool.EvalRuntimeError.Matches(err):
		err = accessFailed.Errorf("%v", err)
	}
	return result, err
}

// shown masks the value of a Web Storage key with a secret name.
func (c *config) shown(key, value string) string {
	if !c.RevealValues && secret.Name(key) {
		return secret.Redacted
	}
	return value
}
