package launch

import (
	"context"
	"errors"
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
		answered := a.link.CDP.Session("").Start("Browser.getVersion", nil).Done()
		select {
		case url := <-inspector:
			go a.loadAgent(url, agent, answered)
			return
		case <-answered:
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

// loadAgent fails the start if the browser answers, which it does after the app's first line, with no agent in it.
func (a *instance) loadAgent(url string, agent *mainagent.Agent, answered <-chan struct{}) {
	ctx, cancel := context.WithCancel(a.life)
	defer cancel()
	go func() {
		select {
		case <-answered:
			cancel()
		case <-ctx.Done():
		}
	}()
	err := mainagent.Inspector{URL: url}.LoadAtFirstLine(ctx, a.run.space.core)
	if agent.Loaded() {
		return
	}
	if err == nil && closed(answered) {
		err = errors.New("this version of Electron starts an app in a way that the server does not know")
	}
	if err != nil {
		a.startup.note(mainagent.Notice{Trouble: &mainagent.Trouble{Kind: "agent", Message: err.Error(), Fatal: true}})
	}
}
