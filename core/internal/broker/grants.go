package broker

import (
	"fmt"
	"slices"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/protocol"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

func (b *Broker) denied(capability any, format string, args ...any) *tool.Error {
	name := b.plugin.Manifest.Name
	return tool.CapabilityDenied.Errorf("The plugin %s %s.", name, fmt.Sprintf(format, args...)).
		With("plugin", name).With("capability", capability)
}

func (b *Broker) grantPower(power protocol.Power) error {
	if !slices.Contains(b.plugin.Manifest.Calls, power) {
		return b.denied(power, "did not declare that it would %s calls", power)
	}
	return nil
}

func (b *Broker) grantCapability(capability protocol.Capability) error {
	if !b.declares(capability) {
		return b.denied(capability, "did not declare the capability %s", capability)
	}
	return nil
}

func (b *Broker) declares(capability protocol.Capability) bool {
	return slices.Contains(b.plugin.Manifest.Requirements.TransportCapabilities, capability)
}

// grantEval is for whatever makes the app run code of the plugin's choosing.
func (b *Broker) grantEval(target tool.EvalTarget) error {
	if !slices.Contains(b.plugin.Manifest.Requirements.EvalTargets, target) {
		return b.denied("eval:"+target, "did not declare %s eval", target)
	}
	return b.allowEval(target)
}

func (b *Broker) allowEval(target tool.EvalTarget) error {
	if server := b.services.Server; (target == tool.Main && !server.MainEval) || (target == tool.Renderer && !server.RendererEval) {
		return b.denied("eval:"+target, "needs %s eval, which this server does not allow", target).
			Next(fmt.Sprintf("Restart the server with --allow-eval=%s.", target))
	}
	return nil
}

// grantScript is grantEval, except that the server's own program may run the
// scripts that it was built with. A plugin that declares eval is held to that.
func (b *Broker) grantScript(world protocol.World, source string) error {
	if !slices.Contains([]protocol.World{protocol.MainProcess, protocol.PageWorld, protocol.IsolatedWorld}, world) {
		return tool.BadArgument.Errorf("A script runs in the world main, page or isolated, not %.40q.", world)
	}
	m, target := b.plugin.Manifest, world.Target()
	if !b.plugin.OwnProgram || slices.Contains(m.Requirements.EvalTargets, target) || !b.declares(scriptsIn(world)) {
		return b.grantEval(target)
	}
	if !slices.Contains(m.Scripts, protocol.Digest(source)) {
		return b.denied("eval:"+target, "may run only the fixed scripts that its manifest lists")
	}
	return nil
}

// scriptsIn is the capability of a session that can run scripts in a world.
func scriptsIn(world protocol.World) protocol.Capability {
	if world == protocol.MainProcess {
		return protocol.MainScripts
	}
	return protocol.RendererScripts
}
