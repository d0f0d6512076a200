package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/pflag"

	"github.com/electron-stagewright/stagewright-go/core"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
)

// doctor takes the server's flags, so that a host's configuration can be checked as it stands.
func (p Program) doctor(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	flags := NewFlags(p.Base)
	asJSON := flags.Bool("json", false, "")
	config, err := flags.Config(args, stderr)
	if errors.Is(err, pflag.ErrHelp) {
		fmt.Fprint(stdout, help)
		return 0
	} else if err != nil {
		return fatal(stderr, err)
	}
	report := core.Doctor(ctx, config)
	if *asJSON {
		line, err := codec.Marshal(struct {
			OK             bool `json:"ok"`
			core.Diagnosis `json:",inline"`
		}{report.OK(), report})
		if err != nil {
			return fatal(stderr, err)
		}
		fmt.Fprintf(stdout, "%s\n", line)
	} else {
		for _, check := range report.Checks {
			if check.Hint != "" {
				check.Message += " Hint: " + check.Hint
			}
			fmt.Fprintf(stdout, "[%s] %s: %s\n", check.Status, check.ID, check.Message)
		}
	}
	if !report.OK() {
		return 1
	}
	return 0
}
