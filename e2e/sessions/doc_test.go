// Package sessions tests sessions on real apps: which window a call goes to, the order of actions,
// logs, restarts, and what a call says when the app crashes, hangs or floods.
package sessions

import (
	"testing"

	"github.com/electron-stagewright/stagewright-go/e2e/harness"
)

type A = harness.A

func click(s *harness.Server, selector string) harness.Reply {
	return s.OK("electron_click", A{"selector": selector})
}

// listed waits until a list tool counts so many, and returns its reply.
func listed(t *testing.T, s *harness.Server, tool string, count int) (reply harness.Reply) {
	t.Helper()
	harness.Eventually(t, tool+" to reach its count", func() bool {
		reply = s.OK(tool, nil)
		return reply.Int("count") == count
	})
	return reply
}
