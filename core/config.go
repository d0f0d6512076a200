package core

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/go-hclog"

	"github.com/electron-stagewright/stagewright-go/core/internal/dispatch"
	"github.com/electron-stagewright/stagewright-go/core/internal/tools"
)

// DefaultOperationTimeout bounds each call unless the Config says otherwise.
const DefaultOperationTimeout = 2 * time.Minute

// NoTimeout, as Config.OperationTimeout, lets calls take any time.
const NoTimeout time.Duration = -1

// EvalPolicy says in which processes callers and plugins may run JavaScript.
type EvalPolicy = dispatch.EvalPolicy

// Config sets a server up. The zero value is the safe default. Relative folders resolve from the working directory.
type Config struct {
	AllowEval EvalPolicy
	// ToolProfile is essential, testing, debug or full, the default.
	ToolProfile string
	// AppRoot confines the paths that callers may name.
	AppRoot string
	// ScreenshotDir is where screenshots go by default.
	ScreenshotDir string
	// Headless runs apps on a private display even when there is a real one. Linux only.
	Headless bool
	// Demo makes the embedded demo app the default of electron_launch.
	Demo bool
	// RevealPasswords lets reads return the values of password fields.
	RevealPasswords bool
	// OperationTimeout bounds each call. Zero means DefaultOperationTimeout.
	OperationTimeout time.Duration
	// Dialect is electron-driver or laststance, to serve that server's tools in place of ours.
	Dialect string
	// Ports are the loopback ports on which laststance's dialect looks for apps, in place of its usual ones.
	Ports []int
	// Plugins are loaded only when named here.
	Plugins Plugins
	// Log is silent when nil. Arguments, configs and code are never logged.
	Log hclog.Logger
}

// Check fails for a config that no server can start with.
func (c Config) Check() error {
	_, err := c.settled()
	return err
}

// settled returns the config with its defaults filled in and its folders absolute.
func (c Config) settled() (Config, error) {
	if c.ToolProfile == "" {
		c.ToolProfile = tools.FullProfile
	}
	if !slices.Contains(tools.Profiles(), c.ToolProfile) {
		return c, fmt.Errorf("the tool profile %q is none of %s", c.ToolProfile, strings.Join(tools.Profiles(), ", "))
	}
	if c.Demo && c.AppRoot != "" {
		return c, fmt.Errorf("--demo cannot go with --app-root: the demo app lies outside %s", c.AppRoot)
	}
	if err := c.checkDialect(); err != nil {
		return c, err
	}
	if c.OperationTimeout == 0 {
		c.OperationTimeout = DefaultOperationTimeout
	}
	if c.Log == nil {
		c.Log = hclog.NewNullLogger()
	}
	for _, dir := range []*string{&c.AppRoot, &c.ScreenshotDir} {
		if *dir == "" {
			continue
		}
		var err error
		if *dir, err = filepath.Abs(*dir); err != nil {
			return c, err
		}
	}
	return c, nil
}
