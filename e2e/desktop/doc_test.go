// Package desktop tests native dialogs, menus, window control and effects on a real app.
package desktop

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/electron-stagewright/stagewright-go/e2e/harness"
)

type A = harness.A

func click(s *harness.Server, selector string) harness.Reply {
	return s.OK("electron_click", A{"selector": selector})
}

// file makes a file in dir and returns its path.
func file(t *testing.T, dir, name string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte("text"), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}
