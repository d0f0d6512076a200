package launch

import (
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/confine"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// matches compares a name with patterns that may begin or end with a star.
func matches(name string, patterns ...string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		before, after, open := strings.Cut(pattern, "*")
		return name == pattern || open && strings.HasPrefix(name, before) && strings.HasSuffix(name, after)
	})
}

// checkEnv refuses variables that load code into the app.
func (p *plan) checkEnv(root confine.Root) error {
	loadsCode := []string{"ELECTRON_RUN_AS_NODE", "NODE_OPTIONS", "NODE_REPL_EXTERNAL_MODULE", "LD_*", "DYLD_*", "STAGEWRIGHT_*"}
	if root != "" {
		loadsCode = append(loadsCode, "PATH", "NODE_PATH", "GTK_MODULES", "GTK3_MODULES", "GTK_PATH", "GTK_IM_MODULE_FILE",
			"GIO_EXTRA_MODULES", "GIO_MODULE_DIR", "GCONV_PATH", "GDK_PIXBUF_MODULE_FILE", "CHROME_DEVEL_SANDBOX",
			"VK_*", "LIBGL_DRIVERS_PATH", "BASH_ENV", "BASH_FUNC_*")
	}
	if root != "" && p.Script != "" {
		// These choose the shell or the configuration that the package manager uses, or what the dev server gives to Electron.
		loadsCode = append(loadsCode, "NPM_CONFIG_*", "PNPM_*", "YARN_*", "COREPACK_*", "BUN_*", "XDG_CONFIG_HOME", "HOME",
			"USERPROFILE", "PREFIX", "COMSPEC", "ELECTRON_ENTRY", "ELECTRON_CLI_ARGS", "ESBUILD_BINARY_PATH")
	}
	var denied []string
	for _, key := range slices.Sorted(maps.Keys(p.Env)) {
		if key == "" || strings.ContainsAny(key, "=\x00") || matches(strings.ToUpper(key), loadsCode...) {
			denied = append(denied, key)
		}
	}
	if denied == nil {
		return nil
	}
	return tool.BadArgument.Errorf("env may not set %q: that could load code other than the app's.", denied).
		With("denied_env_keys", denied).Next("Set it in the server's own environment, which apps inherit.")
}

// checkRoot refuses paths outside --app-root, and arguments with which Electron would run code from there or write to it.
func (p *plan) checkRoot(root confine.Root) error {
	if root == "" {
		return nil
	}
	if p.Profile == appsOwn {
		return tool.BadArgument.Errorf("The app's real profile is outside the app root %s.", root).
			With("app_root", string(root)).With("profile", p.Profile).Next("Leave profile out, or name a folder inside the app root.")
	}
	named := p.paths()
	if p.Script != "" {
		named = append(named, namedPath{"script", filepath.Join(p.Cwd, "package.json")})
	}
	for key, value := range p.Env {
		if matches(strings.ToUpper(key), "ELECTRON_LOG_FILE", "CHROME_LOG_FILE", "SSLKEYLOGFILE", "NODE_V8_COVERAGE", "NODE_REDIRECT_WARNINGS") {
			named = append(named, namedPath{"env", value})
		}
	}
	for _, each := range named {
		if err := root.Check(each.argument, each.path); err != nil {
			return err
		}
	}
	return p.checkArgs(root)
}

func (p *plan) checkArgs(root confine.Root) error {
	// A bare Electron takes its first plain argument for the app.
	executable, _ := executableOf(p.ExecutablePath)
	takesApp := p.packaged && !holdsApp(executable)
	for _, arg := range p.Args {
		name, value := parseSwitch(arg)
		var err error
		switch {
		case matches(name, "r", "require", "i", "interactive", "repl", "app", "inspect*", "debug-brk", "debug-port", "js-flags",
			"*-cmd-prefix", "*-launcher", "browser-subprocess-path", "load-extension", "remote-debugging-*"):
			err = tool.BadArgument.Errorf("Under --app-root, args may not hold %s: it runs code other than the app's.", arg).
				With("app_root", string(root)).With("denied_arg", arg)
		case matches(name, "user-data-dir", "disk-cache-dir", "crash-dumps-dir", "diagnostic-dir", "log-file", "log-net-log",
			"ssl-key-log-file", "trace-startup-file", "trace-to-file-name"):
			err = root.Check("args", value)
		case takesApp && !strings.HasPrefix(arg, "-"):
			takesApp, err = false, root.Check("args", arg)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// parseSwitch reads an argument as Chromium and Node do. The name is empty for one that is no switch.
func parseSwitch(arg string) (name, value string) {
	arg = strings.TrimSpace(arg)
	prefixes := "-"
	if runtime.GOOS == "windows" {
		prefixes = "-/"
	}
	bare := strings.TrimLeft(arg, prefixes)
	if bare == arg {
		return "", ""
	}
	name, value, _ = strings.Cut(bare, "=")
	return strings.ReplaceAll(strings.ToLower(name), "_", "-"), value
}

// userDataDir finds the --user-data-dir that Chromium would take: the last one before any "--".
func userDataDir(args []string) (dir string) {
	for _, arg := range args {
		if arg == "--" {
			break
		}
		if value, found := strings.CutPrefix(arg, "--user-data-dir="); found {
			dir = value
		}
	}
	return dir
}
