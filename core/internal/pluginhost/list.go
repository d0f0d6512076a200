package pluginhost

import (
	"context"
	"slices"
	"strings"

	"github.com/electron-stagewright/stagewright-go/core/internal/dispatch"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/manifest"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/protocol"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

type listing struct {
	Plugins []listedPlugin `json:"plugins"`
}

type listedPlugin struct {
	Name            string                `json:"name"`
	Version         string                `json:"version"`
	State           string                `json:"state"`
	Tools           codec.Raw             `json:"tools"`
	ErrorCodes      []string              `json:"errorCodes"`
	Requirements    protocol.Requirements `json:"requirements,omitzero"`
	EffectiveConfig map[string]codec.Raw  `json:"effectiveConfig,omitzero"`
	// PID is absent while the plugin is dead, and for one that runs within the server.
	PID      int   `json:"pid,omitzero"`
	Restarts int64 `json:"restarts"`
}

type listedTool struct {
	Name           string         `json:"name"`
	State          string         `json:"state"`
	DisabledReason disabledReason `json:"disabledReason,omitzero"`
}

type disabledReason struct {
	Kind   string          `json:"kind"`
	Target tool.EvalTarget `json:"target"`
}

func (h *Host) listTool() tool.Tool {
	return tool.New("electron_plugins", "List the loaded plugins: their tools and why any is disabled, their codes, needs and config.", tool.Query,
		func(context.Context, struct{}) (listing, error) {
			var all listing
			for _, p := range h.plugins {
				all.Plugins = append(all.Plugins, p.listed())
			}
			slices.SortFunc(all.Plugins, func(a, b listedPlugin) int { return strings.Compare(a.Name, b.Name) })
			return all, nil
		})
}

func (p *plugin) listed() listedPlugin {
	entry := p.fixedEntry()
	entry.Restarts = p.restarts.Load()
	if l := p.life.Load(); l.alive() {
		entry.PID = l.pid
	}
	return entry
}

// describe gives the part of a plugin's entry that no restart changes.
func (p *plugin) describe() listedPlugin {
	m := p.manifest
	entry := listedPlugin{
		Name: m.Name, Version: m.Version, State: "enabled",
		Requirements: protocol.Requirements{
			EvalTargets:           slices.Sorted(slices.Values(m.Requirements.EvalTargets)),
			TransportCapabilities: slices.Sorted(slices.Values(m.Requirements.TransportCapabilities)),
		},
		EffectiveConfig: manifest.Disclosed(m, p.config),
	}
	var tools []listedTool
	policy := dispatch.EvalPolicy{Main: p.services.Server.MainEval, Renderer: p.services.Server.RendererEval}
	for _, t := range m.Tools {
		listed := listedTool{Name: m.ToolName(t.Name), State: "enabled"}
		if !policy.Allows(t.EvalTarget) {
			listed.State, listed.DisabledReason = "disabled", disabledReason{"eval_policy_disabled", t.EvalTarget}
		}
		tools = append(tools, listed)
	}
	slices.SortFunc(tools, func(a, b listedTool) int { return strings.Compare(a.Name, b.Name) })
	entry.Tools, _ = codec.Marshal(tools) // It is plain data.
	for _, code := range m.ErrorCodes {
		entry.ErrorCodes = append(entry.ErrorCodes, m.CodeName(code.Name))
	}
	slices.Sort(entry.ErrorCodes)
	return entry
}
