package sessions

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/electron-stagewright/stagewright-go/e2e/harness"
)

// peakMegabytes is the most memory that the server has held, as Linux counts it.
func peakMegabytes(t *testing.T, s *harness.Server) int {
	t.Helper()
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.Cmd.Process.Pid))
	_, line, _ := strings.Cut(string(status), "VmHWM:")
	var kilobytes int
	if _, scanErr := fmt.Sscan(line, &kilobytes); err != nil || scanErr != nil {
		t.Fatalf("cannot read the server's memory: %v, %v", err, scanErr)
	}
	return kilobytes / 1024
}
