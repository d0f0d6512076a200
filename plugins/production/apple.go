package production

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"
)

// Only Apple's own tools can say what macOS will accept, so these three checks run them.

func checkCodeSigning(ctx context.Context, a *artifact) verdict {
	result, err := a.run(ctx, "codesign", "--verify", "--deep", "--strict")
	if err != nil {
		return notRun(err)
	}
	if !result.ok {
		return fail("codesign rejects the bundle.").showing(result.line("")).
			next("Sign the app with a Developer ID certificate, and change nothing in it afterwards.")
	}
	details, _ := a.run(ctx, "codesign", "-dvvv") // Evidence only: the verdict stands without it.
	return pass("codesign accepts the bundle.").showing(details.line("Authority="))
}

func checkNotarization(ctx context.Context, a *artifact) verdict {
	result, err := a.run(ctx, "xcrun", "stapler", "validate")
	if err != nil {
		return notRun(err)
	}
	if result.ok {
		assessment, _ := a.assess(ctx) // Evidence only: the verdict stands without it.
		return pass("A notarization ticket is stapled to the bundle.").showing(assessment.line("source="))
	}
	for _, sign := range []string{"unable to find utility", "invalid active developer path", "no developer tools"} {
		if strings.Contains(strings.ToLower(result.output), sign) {
			return unknown("stapler is not installed.").showing(result.line("")).next("Run xcode-select --install.")
		}
	}
	// stapler opens with a "Processing:" line, whatever the outcome.
	result.output = strings.TrimPrefix(result.output, "Processing: "+a.path)
	return fail("No valid notarization ticket is stapled to the bundle.").showing(result.line("")).
		next("Submit the app with xcrun notarytool, then run xcrun stapler staple on it.")
}

func checkGatekeeper(ctx context.Context, a *artifact) verdict {
	result, err := a.assess(ctx)
	if err != nil {
		return notRun(err)
	}
	if !result.ok {
		return fail("Gatekeeper would refuse to open the app.").showing(result.line("")).
			next("Sign the app with a Developer ID certificate and notarize it.")
	}
	return pass("Gatekeeper accepts the app.")
}

func notRun(err error) verdict {
	return unknown("Not checked: %v.", err).next("Run this check on macOS; raise commandTimeoutMs if the command was too slow.")
}

type commandResult struct {
	ok     bool
	output string
}

// line returns the first line of output that starts with prefix and is not blank.
func (r commandResult) line(prefix string) string {
	for line := range strings.Lines(r.output) {
		if line = strings.TrimSpace(line); line != "" && strings.HasPrefix(line, prefix) {
			return line
		}
	}
	return ""
}

func (a *artifact) assess(ctx context.Context) (commandResult, error) {
	return a.run(ctx, "spctl", "--assess", "--type", "execute", "--verbose")
}

// run runs a command on the artifact. An error means that it gave no verdict of its own.
func (a *artifact) run(ctx context.Context, name string, args ...string) (commandResult, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Duration(a.config.CommandTimeoutMs)*time.Millisecond)
	defer cancel()
	// The path is absolute, so it cannot be taken for an option.
	command := exec.CommandContext(ctx, name, append(args, a.path)...)
	command.WaitDelay = 200 * time.Millisecond // A child of the command may hold its output open.
	output, err := command.CombinedOutput()
	switch state := command.ProcessState; {
	case errors.Is(err, exec.ErrNotFound):
		return commandResult{}, fmt.Errorf("%s is not installed", name)
	case err != nil && ctx.Err() != nil:
		return commandResult{}, fmt.Errorf("%s did not finish within %d ms", name, a.config.CommandTimeoutMs)
	case state == nil || !state.Exited():
		return commandResult{}, fmt.Errorf("%s: %w", name, err)
	default:
		return commandResult{ok: state.Success(), output: string(output)}, nil
	}
}
