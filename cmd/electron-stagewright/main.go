// Command electron-stagewright is an MCP server that launches, reads, drives and tests Electron apps.
// It joins the core and the first-party plugins, neither of which imports the other.
package main

import (
	"os"

	"github.com/electron-stagewright/stagewright-go/core/cli"
)

func main() {
	program := cli.Program{Commands: map[string]cli.Command{}}
	os.Exit(program.Main())
}
