package harness

import (
	"fmt"
	"os"
	"strings"
)

// PeakMegabytes is the most memory that the server has held, as Linux counts it.
func (s *Server) PeakMegabytes() int {
	s.t.Helper()
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.Cmd.Process.Pid))
	_, line, _ := strings.Cut(string(status), "VmHWM:")
	var kilobytes int
	if _, scanErr := fmt.Sscan(line, &kilobytes); err != nil || scanErr != nil {
		s.t.Fatalf("cannot read the server's memory: %v, %v", err, scanErr)
	}
	return kilobytes / 1024
}
