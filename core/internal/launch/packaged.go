package launch

import (
	"context"
	"strings"

	"github.com/electron-stagewright/stagewright-go/core/internal/link"
	"github.com/electron-stagewright/stagewright-go/core/internal/mainagent"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/fuses"
)

// overhear yields the address that Node's inspector prints, and keeps its chatter out of the app's output.
// Until there is one, the output is also all that tells of a throw at load.
func (a *instance) overhear() <-chan string {
	address := make(chan string, 1)
	inspected, threw := false, false // Only the reader of stderr uses these.
	a.link.Output.Intercept = func(line link.Line) bool {
		if line.Stream != "stderr" {
			return false
		}
		if threw && !inspected {
			a.startup.note(mainagent.Notice{Trouble: &mainagent.Trouble{Kind: "exception", Message: line.Text, Fatal: true}})
		}
		threw = strings.HasSuffix(line.Text, "mUncaught Exception:") // It follows a colour code.
		url, found := strings.CutPrefix(line.Text, "Debugger listening on ")
		if found && strings.HasPrefix(url, "ws://127.0.0.1:") {
			inspected = true
			select {
			case address <- url:
			default:
			}
			return true
		}
		return matches(line.Text, "Debugger attached.", "Debugger ending on *", "For help, see: https://nodejs.org/*",
			"Waiting for the debugger to disconnect...")
	}
	return address
}

// reachMain loads the agent into a packaged app, which ignores --require, through its inspector.
// If the browser answers before an inspector has appeared, the app has none.
func (a *instance) reachMain(ctx context.Context, inspector <-chan string) {
	agent := a.link.Agent
	if !a.run.plan.inspectOff {
		select {
		case url := <-inspector:
			go func() {
				if err := (mainagent.Inspector{URL: url}).LoadAtFirstLine(a.life, a.run.space.core); err != nil {
					a.startup.note(mainagent.Notice{Trouble: &mainagent.Trouble{Kind: "agent", Message: err.Error(), Fatal: true}})
				}
			}()
			return
		case <-a.link.CDP.Session("").Start("Browser.getVersion", nil).Done():
		case <-a.exited:
		case <-ctx.Done():
		}
	}
	agent.Close()
	a.link.Agent = nil
	a.link.NoAgent = "The app's " + fuses.Inspect + " fuse is off, so its main process cannot be reached."
	if !a.run.plan.inspectOff {
		a.link.NoAgent = "The app ignored --inspect-brk, so its main process cannot be reached. Its " + fuses.Inspect + " fuse is probably off."
	}
}
