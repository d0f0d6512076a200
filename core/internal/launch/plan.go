package launch

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/confine"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/fuses"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// Options says what to launch.
type Options struct {
	Main             string            `json:"main" doc:"Absolute entry script or app folder."`
	ExecutablePath   string            `json:"executablePath" doc:"A packaged app, or the Electron for main."`
	Runtime          string            `json:"runtime" enum:"project"`
	Script           string            `json:"script" doc:"package.json script to run in cwd, such as dev."`
	Cwd              string            `json:"cwd"`
	Args             []string          `json:"args"`
	Env              map[string]string `json:"env"`
	Profile          string            `json:"profile" doc:"isolated (default), fresh, app (the real one) or a folder."`
	CredentialStore  string            `json:"credentialStore" enum:"testing,system"`
	InstrumentNative bool              `json:"instrumentNative"`
}

// plan is a launch that has passed every check.
type plan struct {
	Options
	electron string
	source   string // explicit, project or default
	packaged bool
	// inspectOff marks a packaged app whose main process cannot be reached.
	inspectOff bool
	headless   bool
}

// plan refuses what cannot be launched, before anything is started: first arguments that conflict,
// then paths that are relative or missing, then what leaves the app root, then fuses.
func (c Config) plan(o Options) (plan, error) {
	if cmp.Or(o.Main, o.ExecutablePath, o.Runtime, o.Script) == "" && c.DefaultMain != nil {
		var err error
		if o.Main, err = c.DefaultMain(); err != nil {
			return plan{}, tool.LaunchFailed.Errorf("The default app is not available: %v.", err)
		}
	}
	p := plan{Options: o, packaged: o.Main == "" && o.Script == "", headless: c.Headless}
	p.Profile = cmp.Or(p.Profile, isolated)
	if p.Script != "" {
		p.Cwd = cmp.Or(p.Cwd, string(c.Root))
	}
	for _, step := range []func(confine.Root) error{
		p.checkConflicts, p.checkEnv, p.checkPaths, p.checkRoot, p.checkEntry, p.chooseElectron, p.checkFuses,
	} {
		if err := step(c.Root); err != nil {
			return plan{}, err
		}
	}
	return p, nil
}

func (p *plan) checkConflicts(root confine.Root) error {
	refuse := func(message string) error { return tool.BadArgument.Errorf("%s", message) }
	switch {
	case p.Runtime != "" && p.packaged:
		return refuse(`runtime "project" needs main or script.`)
	case p.packaged && p.ExecutablePath == "":
		return refuse("Nothing to launch: give main, executablePath or script.")
	case p.Main != "" && p.Script != "":
		return refuse("Give main or script, not both.")
	case p.Script != "" && p.Cwd == "":
		return refuse("script needs cwd, the folder of its package.json.")
	case p.InstrumentNative && p.packaged:
		return refuse("instrumentNative needs main or script.")
	case p.CredentialStore != "" && !p.packaged:
		return refuse("credentialStore is only for a packaged app, launched by executablePath alone.")
	case p.Runtime == "" || p.ExecutablePath != "":
		return nil
	case root == "":
		return refuse(`runtime "project" needs a server started with --app-root.`)
	}
	var err error
	if p.electron, err = Installed(string(root)); err != nil {
		return tool.BadArgument.Errorf("The app root has no Electron to run: %v.", err).With("app_root", string(root)).Next(InstallHint(err))
	}
	p.source = "project"
	return nil
}

type namedPath struct{ argument, path string }

func (p *plan) paths() []namedPath {
	all := []namedPath{{"main", p.Main}, {"executablePath", p.ExecutablePath}, {"cwd", p.Cwd}}
	if !slices.Contains([]string{isolated, fresh, appsOwn}, p.Profile) {
		all = append(all, namedPath{"profile", p.Profile})
	}
	return slices.DeleteFunc(all, func(each namedPath) bool { return each.path == "" })
}

func (p *plan) checkPaths(confine.Root) error {
	for _, each := range p.paths() {
		info, err := os.Stat(each.path)
		var failure *tool.Error
		switch isProfile := each.argument == "profile"; {
		case !filepath.IsAbs(each.path) && isProfile:
			failure = tool.AbsolutePathRequired.Errorf("profile must be isolated, fresh, app or an absolute path, not %q.", each.path)
		case !filepath.IsAbs(each.path):
			failure = tool.AbsolutePathRequired.Errorf("%s must be an absolute path, not %q.", each.argument, each.path)
		case err != nil && !isProfile:
			failure = tool.FileNotFound.Errorf("%s cannot be found: %v.", each.argument, err)
		case err == nil && !info.IsDir() && (isProfile || each.argument == "cwd"):
			failure = tool.BadArgument.Errorf("%s must be a folder, and %s is a file.", each.argument, each.path)
		default:
			continue
		}
		return failure.With(each.argument, each.path)
	}
	return nil
}

// checkEntry catches what Electron or the package manager would report less clearly.
func (p *plan) checkEntry(confine.Root) error {
	if p.packaged {
		for _, arg := range p.Args {
			name, _ := parseSwitch(arg)
			if slices.Contains([]string{"remote-debugging-port", "remote-debugging-address", "remote-debugging-pipe",
				"inspect", "inspect-brk", "inspect-port"}, name) {
				return tool.BadArgument.Errorf("The server manages debugging in a packaged app: remove %s from args.", arg).
					With("managed_switch", "--"+name)
			}
		}
	}
	if p.Script != "" {
		return checkScript(p.Cwd, p.Script)
	}
	if info, err := os.Stat(p.Main); err == nil && info.IsDir() &&
		!exists(p.Main, "package.json") && !exists(p.Main, "index.js") {
		return tool.FileNotFound.Errorf("The folder %s has no package.json.", p.Main).With("main", p.Main).
			Next("Give the app's folder, or its entry script.")
	}
	return nil
}

func (p *plan) chooseElectron(root confine.Root) (err error) {
	switch {
	case p.ExecutablePath != "":
		p.source = "explicit"
		if p.electron, err = executableOf(p.ExecutablePath); err != nil {
			return tool.BadArgument.Errorf("executablePath is not a program: %v.", err).With("executablePath", p.ExecutablePath)
		}
		if err := root.Check("executablePath", p.electron); err != nil {
			return err
		}
		if !p.packaged && holdsApp(p.electron) {
			return tool.BadArgument.Errorf("%s is a packaged app: it would run its own code instead.", p.ExecutablePath).
				With("executablePath", p.ExecutablePath).Next("Launch it by executablePath alone, or leave executablePath out.")
		}
	case p.source == "project":
		return root.Check("executablePath", p.electron)
	default:
		p.source = "default"
		cwd, _ := os.Getwd()
		if p.electron, err = FindElectron(p.Main, p.Cwd, string(root), cwd); err != nil {
			code := tool.TransportUnsupported
			code.Hint = "Get Electron, and launch again." // The usual hint is about a session.
			return code.Errorf("There is no Electron to run the app: %v.", err).
				With("transport", "pipe").With("capability", "canLaunch").Next(InstallHint(err))
		}
	}
	return nil
}

func (p *plan) checkFuses(confine.Root) error {
	if p.source == "default" {
		return nil
	}
	wire, err := fuses.Read(p.electron)
	// A wrapper script or an AppImage shows no fuses; the start tells.
	if p.inspectOff = err == nil && wire.Off(fuses.Inspect); !p.inspectOff || p.packaged {
		return nil
	}
	return tool.FusesBlockLaunch.Errorf("%s has its %s fuse off, so it is not built for development.", p.electron, fuses.Inspect).
		With("executable_path", p.electron).With("required_channel", "--inspect=0").
		With("fuses", map[string]any{
			"version": wire.Version, "run_as_node": wire.State(fuses.RunAsNode),
			"node_cli_inspect_arguments": wire.State(fuses.Inspect), "blocks_playwright_launch": true,
		})
}

// credentialFlags keep a packaged app away from the user's keychain, whose prompts would block it.
func (p *plan) credentialFlags() []string {
	if !p.packaged || p.CredentialStore == "system" {
		return nil
	}
	return map[string][]string{"darwin": {"--use-mock-keychain"}, "linux": {"--password-store=basic"}}[runtime.GOOS]
}

func exists(path ...string) bool {
	_, err := os.Stat(filepath.Join(path...))
	return err == nil
}
