package laststance

import (
	"cmp"
	"context"
	"fmt"
	"regexp"

	"github.com/electron-stagewright/stagewright-go/core/internal/dialect/relay"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

type briefly struct {
	window
	TimeoutMs int64 `json:"timeoutMs" above:"0" max:"60000" default:"5000"`
}

type awaitSelectorArgs struct {
	briefly
	Selector string `json:"selector" required:"true" min:"1"`
}

type awaitTextArgs struct {
	briefly
	Text string `json:"text" required:"true" min:"1"`
}

type navigationArgs struct {
	window
	Expected  string `json:"expectedUrlSubstring" doc:"Default: any other URL than the present one."`
	TimeoutMs int64  `json:"timeoutMs" above:"0" max:"120000" default:"10000"`
}

type loadArgs struct {
	window
	State     string `json:"state" enum:"load,domcontentloaded,networkidle" default:"load"`
	TimeoutMs int64  `json:"timeoutMs" above:"0" max:"120000" default:"30000"`
}

func (s *server) waitRows() []relay.Row {
	return []relay.Row{
		onWindow(s, "wait_for_selector", tool.Query, "electron_wait_for_selector selector state=attached timeoutMs", "Wait until an element is in the page.",
			func(ctx context.Context, app relay.App, a awaitSelectorArgs) (string, error) {
				ms, err := app.Until(ctx, "wait_for_selector", A{"selector": a.Selector, "state": "attached"}, "timeoutMs", a.TimeoutMs, nil)
				return waited("Found: "+a.Selector, ms, err, "selector not found within %dms: %s", a.TimeoutMs, a.Selector)
			}),
		onWindow(s, "wait_for_text", tool.Query, "electron_expect_text selector=body contains=$text timeoutMs", "Wait until the page shows a text.",
			func(ctx context.Context, app relay.App, a awaitTextArgs) (string, error) {
				ms, err := app.Until(ctx, "expect_text", A{"selector": "body", "contains": a.Text}, "timeoutMs", a.TimeoutMs, nil)
				return waited("Found: text appeared", ms, err, "text not found within %dms: %s", a.TimeoutMs, a.Text)
			}),
		onWindow(s, "wait_for_navigation", tool.Query, "electron_expect_url contains=$expectedUrlSubstring timeoutMs", "Wait until the URL changes, or holds a text.", awaitNavigation),
		onWindow(s, "wait_for_load_state", tool.Query, "electron_wait_for_state load=$state timeoutMs", "Wait until the page has loaded.",
			func(ctx context.Context, app relay.App, a loadArgs) (string, error) {
				ms, err := app.Until(ctx, "wait_for_state", A{"load": a.State}, "timeoutMs", a.TimeoutMs, nil)
				return waited("Load state reached: "+a.State, ms, err, "load state %s not reached within %dms", a.State, a.TimeoutMs)
			}),
	}
}

// waited words the end of a wait: its outcome, or what did not happen in time.
func waited(outcome string, ms int64, err error, timeout string, args ...any) (string, error) {
	if relay.TimedOut(err) {
		return "", fails(tool.WaitTimeout, executed+"Timeout: "+timeout, args...)
	}
	return done(fmt.Sprintf("%s (waited %dms)", outcome, ms), err)
}

func awaitNavigation(ctx context.Context, app relay.App, a navigationArgs) (string, error) {
	start, err := app.URL(ctx)
	if err != nil {
		return "", err
	}
	args, unmet := A{"contains": a.Expected}, "did not come to hold "+a.Expected
	if a.Expected == "" {
		// A pattern has at most 1000 characters, so a long URL is known by its length and its end.
		const known = 400
		same := regexp.QuoteMeta(start)
		if runes := []rune(start); len(runes) > known {
			same = fmt.Sprintf(".{%d}%s", len(runes)-known, regexp.QuoteMeta(string(runes[len(runes)-known:])))
		}
		args, unmet = A{"matches": "^(?!" + same + "$)"}, "did not change"
	}
	var now struct {
		URL string `json:"actual"`
	}
	ms, err := app.Until(ctx, "expect_url", args, "timeoutMs", a.TimeoutMs, &now)
	if relay.TimedOut(err) {
		now.URL, _ = tool.AsError(err).Details["actual"].(string)
	}
	return waited("Navigated to: "+now.URL, ms, err, "URL %s within %dms (current: %s)", unmet, a.TimeoutMs, cmp.Or(now.URL, start))
}
