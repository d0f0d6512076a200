package cli

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

const maxPorts = 64

// ports reads a list such as 9222,9300-9305.
func (f *Flags) ports(list string) error {
	for item := range strings.SplitSeq(list, ",") {
		from, to, isRange := strings.Cut(strings.TrimSpace(item), "-")
		if !isRange {
			to = from
		}
		first, firstErr := strconv.ParseUint(from, 10, 16)
		last, lastErr := strconv.ParseUint(to, 10, 16)
		if cmp.Or(firstErr, lastErr) != nil || first == 0 || last < first {
			return fmt.Errorf("%q is neither a port nor a range such as 9222-9225", item)
		}
		for port := first; port <= last; port++ {
			if f.config.Ports = append(f.config.Ports, int(port)); len(f.config.Ports) > maxPorts {
				return fmt.Errorf("it takes at most %d ports", maxPorts)
			}
		}
	}
	return nil
}
