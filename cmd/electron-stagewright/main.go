// Command electron-stagewright is an MCP server that launches, reads, drives and tests Electron apps.
// It joins the core and the first-party plugins, neither of which imports the other.
package main

import (
	"os"

	"github.com/electron-stagewright/stagewright-go/core/cli"
	"github.com/electron-stagewright/stagewright-go/plugins"
	"github.com/electron-stagewright/stagewright-go/plugins/production"
)

func main() {
	program := cli.Program{Commands: map[string]cli.Command{
		"production": production.Command,
	}}
	program.Base.Plugins.Builtin = plugins.All()
	program.Commands["replay"] = replay(program.Base)
	os.Exit(program.Main())
}
