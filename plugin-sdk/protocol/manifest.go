package protocol

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// Capability is something that a session's transport may offer, named as in
// the session's `capabilities`.
type Capability string

// The capabilities that a plugin can declare.
const (
	MainScripts     Capability = "supportsMainEval"
	RendererScripts Capability = "supportsRendererEval"
	Network         Capability = "canIntercept"
	Storage         Capability = "canAccessStorage"
	Clock           Capability = "canControlClock"
	NativeUI        Capability = "canAccessNativeUI"
	Surfaces        Capability = "supportsSurfaceTargeting"
)

// Power is something that a plugin may do with the server's tool calls.
type Power string

// The powers that a plugin can declare.
const (
	Observe  Power = "observe"
	Guard    Power = "guard"
	Dispatch Power = "dispatch"
)

// Manifest is what a plugin says about itself; see schemas/manifest.schema.json.
type Manifest struct {
	Name             string       `json:"name"`
	Version          string       `json:"version"`
	CoreVersionRange string       `json:"coreVersionRange,omitzero"`
	Tools            []Tool       `json:"tools,omitempty"`
	ErrorCodes       []tool.Code  `json:"errorCodes,omitempty"`
	ConfigSchema     codec.Raw    `json:"configSchema,omitzero"`
	SafeFields       []string     `json:"safeFields,omitempty"`
	Requirements     Requirements `json:"requirements,omitzero"`
	Calls            []Power      `json:"calls,omitempty"`
	// Scripts holds the Digest of each fixed script.
	Scripts []string `json:"scripts,omitempty"`
}

// Requirements is what a plugin may ask of sessions.
type Requirements struct {
	EvalTargets           []tool.EvalTarget `json:"evalTargets,omitempty"`
	TransportCapabilities []Capability      `json:"transportCapabilities,omitempty"`
}

// Tool is a tool in a manifest, named without the plugin's prefix.
type Tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Kind        tool.Kind       `json:"kind"`
	EvalTarget  tool.EvalTarget `json:"evalTarget,omitzero"`
	InputSchema codec.Raw       `json:"inputSchema"`
}

// Digest identifies a script in a manifest: its SHA-256, in hex.
func Digest(source string) string {
	sum := sha256.Sum256([]byte(source))
	return hex.EncodeToString(sum[:])
}

// Unsupported is the failure of a request for a capability that the session lacks.
func Unsupported(transport string, capability Capability) *tool.Error {
	return tool.TransportUnsupported.Errorf("This session (transport %s) lacks %s.", transport, capability).
		With("transport", transport).With("capability", capability).
		Next("Start the app with electron_launch, or attach with its pid, to reach its main process too.")
}

// ToolName is the name under which one of the plugin's tools is published.
func (m Manifest) ToolName(name string) string { return m.Name + "_" + name }

// CodeName is the name under which one of the plugin's codes is published.
func (m Manifest) CodeName(name string) string { return m.Name + "." + name }

// Published returns a failure of the plugin's as callers see it. The status,
// retryability and hint are those that were declared for its code.
func (m Manifest) Published(failure *tool.Error) *tool.Error {
	published := *failure
	named := func(code tool.Code) bool { return code.Name == failure.Name }
	core := tool.Codes()
	if i := slices.IndexFunc(m.ErrorCodes, named); i >= 0 {
		published.Code = m.ErrorCodes[i]
		published.Name = m.CodeName(failure.Name)
	} else if i := slices.IndexFunc(core, named); i >= 0 {
		published.Code = core[i]
	} else {
		published.Code = tool.InternalError
		published.Message = fmt.Sprintf("%s (its code, %q, is not in the plugin's manifest)", failure.Message, failure.Name)
	}
	if published.Code == tool.InternalError {
		published.Hint = fmt.Sprintf("This happened in the plugin %s: please report it to its author, with the call.", m.Name)
	}
	return &published
}
