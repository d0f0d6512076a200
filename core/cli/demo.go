package cli

import (
	"context"
	"io"

	"github.com/electron-stagewright/stagewright-go/core/internal/demo"
)

func runDemo(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	if err := demo.Run(ctx, args, stdout, stderr); err != nil {
		return fatal(stderr, err)
	}
	return 0
}
