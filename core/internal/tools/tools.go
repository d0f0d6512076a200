// Package tools declares the core's tools, one file per family. Each is a thin call
// into session, page, input or capture. Only core imports it.
package tools

import (
	"slices"

	"github.com/hashicorp/go-hclog"

	"github.com/electron-stagewright/stagewright-go/core/internal/connect"
	"github.com/electron-stagewright/stagewright-go/core/internal/dispatch"
	"github.com/electron-stagewright/stagewright-go/core/internal/doctor"
	"github.com/electron-stagewright/stagewright-go/core/internal/launch"
	"github.com/electron-stagewright/stagewright-go/core/internal/session"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/confine"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// Kit is what tools work with.
type Kit struct {
	Dispatcher *dispatch.Dispatcher

	Sessions  *session.Manager
	Launcher  *launch.Launcher
	Connector *connect.Connector

	// Root is --app-root.
	Root confine.Root

	Log hclog.Logger

	Doctor doctor.Config

	// Version is the server's.
	Version string

	// ScreenshotDir is absolute, or empty.
	ScreenshotDir string
}

// All declares every core tool.
func All(k *Kit) []tool.Tool {
	return slices.Concat(
		lifecycleTools(k),
		windowTools(k),
		mouseTools(k),
		keyboardTools(k),
		formTools(k),
		screenshotTools(k),
		logTools(k),
		desktopTools(k),
		snapshotTools(k),
		readTools(k),
		waitTools(k),
		expectTools(k),
		evalTools(k),
		batchTools(k),
		machineTools(k),
	)
}
