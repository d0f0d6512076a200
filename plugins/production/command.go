package production

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/spf13/pflag"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/fuses"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

const synopsis = `electron-stagewright production validate --app PATH [flags]

Checks a packaged app without running it. Exits with 0 if it passed, 1 if a check
failed or none could be made, and 2 for a usage or input error.
`

const (
	exitPassed = iota
	exitNotPassed
	exitBadInput
)

type invocation struct {
	app        string
	checks     []checkID
	config     config
	json, help bool
}

// document is the one line that --json prints.
type document struct {
	Format   string `json:"format"`
	Version  int    `json:"version"`
	report   `json:",inline"`
	ExitCode int      `json:"exit_code"`
	Error    *problem `json:"error,omitzero"`
}

type problem struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

// Command runs `production` with the words that follow it, and returns the exit code.
func Command(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	var call invocation
	flags := call.flags()
	out := document{Format: "electron-stagewright-production-validation", Version: 1, ExitCode: exitBadInput}
	if err := call.parse(flags, args); err != nil {
		// Parsing may have stopped before it reached --json.
		call.json = slices.Contains(args, "--json")
		out.Error = &problem{Code: "USAGE", Message: err.Error()}
	} else if call.help {
		fmt.Fprintf(stdout, "usage: %s\n%s\nChecks: %s\n", synopsis, flags.FlagUsages(), strings.Join(checkIDs(), ", "))
		return exitPassed
	} else {
		out.fill(ctx, call)
	}
	switch {
	case call.json:
		line, _ := codec.Marshal(out) // Strings, numbers and booleans always encode.
		fmt.Fprintf(stdout, "%s\n", line)
	case out.Error == nil:
		out.print(stdout)
	case out.Error.Code == "USAGE":
		fmt.Fprintf(stderr, "usage: %s\n", out.Error.Message)
	default:
		fmt.Fprintf(stderr, "ERROR [%s] %s\n", out.Error.Code, out.Error.Message)
	}
	return out.ExitCode
}

func (d *document) fill(ctx context.Context, call invocation) {
	var err error
	d.report, err = validate(ctx, call.app, call.checks, call.config)
	switch {
	case err != nil:
		d.AppPath, d.Error = call.app, &problem{Code: "VALIDATION_ERROR", Message: err.Error()}
		if refusal, ok := errors.AsType[*tool.Error](err); ok {
			d.Error.Code = refusal.Name
		}
	case d.Passed:
		d.ExitCode = exitPassed
	default:
		d.ExitCode = exitNotPassed
	}
}

func (c *invocation) flags() *pflag.FlagSet {
	flags := pflag.NewFlagSet("production", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.StringVar(&c.app, "app", "", "absolute `path` of a .app, .exe, .msi, .AppImage, .asar or unpacked folder")
	flags.Func("checks", "comma-separated `ids`; default: those that apply", c.chooseChecks)
	flags.Func("expect-fuses", "comma-separated `Name=true|false` pairs", c.expectFuses)
	flags.IntVar(&c.config.CommandTimeoutMs, "command-timeout-ms", 10000, "time allowed to each of Apple's commands")
	flags.BoolVar(&c.json, "json", false, "print one line of JSON")
	flags.BoolVarP(&c.help, "help", "h", false, "print this text")
	return flags
}

func (c *invocation) parse(flags *pflag.FlagSet, args []string) error {
	err := flags.ParseAll(args, func(flag *pflag.Flag, value string) error {
		if flag.Changed {
			return fmt.Errorf("--%s is given twice", flag.Name)
		}
		if strings.HasPrefix(value, "--") {
			return fmt.Errorf("--%s needs a value", flag.Name)
		}
		return flags.Set(flag.Name, value)
	})
	switch {
	case err != nil || c.help:
		return err
	case !slices.Equal(flags.Args(), []string{"validate"}):
		return errors.New("the command is: production validate --app PATH (see --help)")
	case c.app == "":
		return errors.New("--app is required")
	case c.config.CommandTimeoutMs < 1 || c.config.CommandTimeoutMs >= 1<<31:
		return errors.New("--command-timeout-ms must be from 1 to 2147483647")
	}
	return nil
}

func (c *invocation) chooseChecks(list string) error {
	for id := range strings.SplitSeq(list, ",") {
		if id = strings.TrimSpace(id); !slices.Contains(checkIDs(), id) {
			return fmt.Errorf("there is no check %q; the checks are %s", id, strings.Join(checkIDs(), ", "))
		}
		c.checks = append(c.checks, checkID(id))
	}
	return nil
}

func (c *invocation) expectFuses(list string) error {
	c.config.ExpectFuses = expectedFuses{}
	for pair := range strings.SplitSeq(list, ",") {
		name, value, _ := strings.Cut(strings.TrimSpace(pair), "=")
		on, err := strconv.ParseBool(value)
		if err != nil || !slices.Contains(fuses.Names(), name) {
			return fmt.Errorf("%q is not Name=true or Name=false; the fuses are %s", pair, strings.Join(fuses.Names(), ", "))
		}
		c.config.ExpectFuses[name] = on
	}
	return nil
}

func (r report) print(w io.Writer) {
	// Names come from the artifact, and must not forge a line or drive the terminal.
	line := func(format string, args ...any) {
		fmt.Fprintln(w, strings.Map(func(c rune) rune {
			if unicode.IsControl(c) {
				return ' '
			}
			return c
		}, fmt.Sprintf(format, args...)))
	}
	if r.Passed {
		line("PASS %s", r.AppPath)
	} else {
		line("FAIL %s", r.AppPath)
	}
	line("%d passed, %d failed, %d unknown", r.Summary.Pass, r.Summary.Fail, r.Summary.Unknown)
	for _, check := range r.Checks {
		line("[%s] %s: %s", strings.ToUpper(string(check.Status)), check.ID, check.Detail)
		if check.Evidence != "" {
			line("  evidence: %s", check.Evidence)
		}
		for _, action := range check.NextActions {
			line("  next: %s", action)
		}
	}
}
