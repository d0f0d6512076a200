package provision

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"time"
)

// Step does slow work while showing its label, a dot each second, and how it ended.
func Step(progress io.Writer, label string, work func() error) error {
	fmt.Fprint(progress, label, " ")
	start := time.Now()
	done := make(chan error, 1)
	go func() { done <- work() }()
	tick := time.NewTicker(time.Second)
	defer tick.Stop()
	for {
		select {
		case <-tick.C:
			fmt.Fprint(progress, ".")
		case err := <-done:
			outcome := "done"
			if err != nil {
				outcome = "failed"
			}
			fmt.Fprintf(progress, " %s (%.1f s)\n", outcome, time.Since(start).Seconds())
			return err
		}
	}
}

// run returns a program's output. If the program fails, the error has the end of what it said.
func run(ctx context.Context, dir, program string, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Stderr, cmd.WaitDelay = dir, &stderr, time.Second
	out, err := cmd.Output()
	if err != nil {
		lines := strings.Split(strings.TrimSpace(stderr.String()), "\n")
		return nil, fmt.Errorf("%s %s: %w\n  %s", program, args[0], err, strings.Join(lines[max(0, len(lines)-12):], "\n  "))
	}
	return out, nil
}
