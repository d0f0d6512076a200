package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/pflag"

	"github.com/electron-stagewright/stagewright-go/core/internal/demo"
)

func (p Program) demo(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	// The server reads the flags too, but only after Electron has been fetched.
	if _, err := NewFlags(p.Base).Config(args, io.Discard); errors.Is(err, pflag.ErrHelp) {
		fmt.Fprint(stdout, help)
		return 0
	} else if err != nil {
		return fatal(stderr, err)
	}
	if err := demo.Run(ctx, args, stdout, stderr); err != nil {
		return fatal(stderr, err)
	}
	return 0
}
