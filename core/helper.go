package core

import "github.com/electron-stagewright/stagewright-go/core/internal/launch"

// RunHelper must be the first call in the main function (or TestMain) of a program that embeds the server.
// The server runs the program again as the Electron that dev servers start;
// in that process RunHelper does the work and exits. Otherwise it returns at once.
func RunHelper() { launch.RunHelper() }
