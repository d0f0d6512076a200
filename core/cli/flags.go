package cli

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/spf13/pflag"

	"github.com/electron-stagewright/stagewright-go/core"
)

// Flags are the server's flags. A subcommand that starts a server adds its own to them.
type Flags struct {
	*pflag.FlagSet
	config core.Config
}

// NewFlags returns flags that add to base.
func NewFlags(base core.Config) *Flags {
	f := &Flags{FlagSet: pflag.NewFlagSet(name, pflag.ContinueOnError), config: base}
	f.SetOutput(io.Discard)
	c := &f.config
	f.Func("allow-eval", "", f.allowEval)
	f.Lookup("allow-eval").NoOptDefVal = "all"
	f.Once("app-root", store(&c.AppRoot))
	f.Once("screenshot-dir", store(&c.ScreenshotDir))
	f.Once("tool-profile", store(&c.ToolProfile))
	f.Once("operation-timeout-ms", f.operationTimeout)
	f.Once("dialect", store(&c.Dialect))
	f.Once("ports", f.ports)
	f.Repeated("plugin", f.plugin)
	f.Repeated("plugin-config", f.pluginConfig)
	f.BoolVar(&c.Headless, "headless", c.Headless, "")
	f.BoolVar(&c.Demo, "demo", c.Demo, "")
	f.BoolVar(&c.RevealPasswords, "reveal-passwords", c.RevealPasswords, "")
	return f
}

// Repeated adds a flag that takes a value, any number of times.
func (f *Flags) Repeated(flag string, set func(value string) error) {
	f.Func(flag, "", func(value string) error {
		if value == "" || strings.HasPrefix(value, "--") {
			return errors.New("it needs a value")
		}
		return set(value)
	})
}

// Once adds a flag that takes a value, at most once.
func (f *Flags) Once(flag string, set func(value string) error) {
	f.Repeated(flag, func(value string) error {
		if f.Changed(flag) {
			return errors.New("it may be given only once")
		}
		return set(value)
	})
}

// Config parses a command line that has nothing but flags.
func (f *Flags) Config(args []string, stderr io.Writer) (core.Config, error) {
	config, err := f.ConfigWithArgs(args, stderr)
	if err == nil && f.NArg() > 0 {
		err = fmt.Errorf("unexpected argument %q", f.Arg(0))
	}
	return config, err
}

// ConfigWithArgs parses a command line, and leaves what is not a flag in Args.
// The config logs to stderr. For --help the error is [pflag.ErrHelp].
func (f *Flags) ConfigWithArgs(args []string, stderr io.Writer) (core.Config, error) {
	if err := f.Parse(args); err != nil {
		// The library's message quotes the value, which for a plugin's config may be secret.
		if bad, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
			err = fmt.Errorf("--%s: %w", bad.GetFlag().Name, bad.Unwrap())
		}
		return f.config, err
	}
	if f.config.Log == nil {
		f.config.Log = hclog.New(&hclog.LoggerOptions{Name: name, Output: stderr})
	}
	if limit := f.config.OperationTimeout; limit > 0 && limit <= time.Minute {
		f.config.Log.Warn("--operation-timeout-ms is within the 60000 ms that a wait may take, and can cut one short")
	}
	return f.config, nil
}

func store(field *string) func(string) error {
	return func(value string) error {
		*field = value
		return nil
	}
}

func (f *Flags) allowEval(list string) error {
	var policy core.EvalPolicy
	for target := range strings.SplitSeq(list, ",") {
		switch strings.TrimSpace(target) {
		case "main":
			policy.Main = true
		case "renderer":
			policy.Renderer = true
		case "all":
			policy = core.EvalPolicy{Main: true, Renderer: true}
		default:
			return fmt.Errorf("%q is none of main, renderer and all", target)
		}
	}
	f.config.AllowEval = policy
	return nil
}

func (f *Flags) operationTimeout(value string) error {
	ms, err := strconv.ParseUint(value, 10, 32)
	if err != nil {
		return fmt.Errorf("%q is not a whole number of milliseconds", value)
	}
	f.config.OperationTimeout = time.Duration(ms) * time.Millisecond
	if ms == 0 {
		f.config.OperationTimeout = core.NoTimeout
	}
	return nil
}
