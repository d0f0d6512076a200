//go:build !linux

package doctor

import "context"

func checkLibraries(context.Context, string, bool) Check {
	return found("libraries", Skip, "Electron needs no further libraries on this system.")
}

func checkSandbox(context.Context, string) Check {
	return found("sandbox", Skip, "Chromium's sandbox needs no setting up on this system.")
}

func checkDisplay(bool) Check { return found("display", Skip, "Apps use the desktop on this system.") }
