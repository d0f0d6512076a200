package spec

import (
	"slices"
	"strings"

	"github.com/electron-stagewright/stagewright-go/plugins/trace/internal/scribe"
	"github.com/electron-stagewright/stagewright-go/plugins/trace/internal/tree"
)

// IsLaunch reports whether a tool starts an app: the core's, or that of electron-driver's dialect.
func IsLaunch(tool string) bool { return tool == "electron_launch" || tool == "start_app" }

// IsOwn reports whether a tool is the trace plugin's, which is neither recorded nor replayed.
func IsOwn(tool string) bool { return strings.HasPrefix(tool, "trace_") }

// Filter chooses calls by the name of their tool.
type Filter struct{ Include, Exclude []string }

// Skips returns why a tool's calls are left out, or "".
func (f Filter) Skips(tool string) string {
	switch {
	case IsOwn(tool):
		return "self_tool"
	case slices.Contains(f.Exclude, tool):
		return "excluded"
	case len(f.Include) > 0 && !slices.Contains(f.Include, tool):
		return "not_included"
	}
	return ""
}

// Keep says of each step whether it runs. One that captures a session runs if a kept step names it.
func (f Filter) Keep(steps []Step) []bool {
	keep, named := make([]bool, len(steps)), map[string]bool{}
	for i, step := range slices.Backward(steps) {
		if keep[i] = f.Skips(step.Tool) == "" || (step.CaptureSession != "" && named[step.CaptureSession]); keep[i] {
			tree.ParseObject(step.Args).MapText(func(_, text string) string {
				session, _, _ := strings.Cut(text, "-")
				named[text], named[session] = true, true
				return text
			})
		}
	}
	return keep
}

// Aliases maps one name of each session to another.
type Aliases map[string]string

// Apply renames the sessions in args, also where one starts the id of a window or a surface.
func (a Aliases) Apply(args tree.Object) tree.Object {
	return args.MapText(func(_, text string) string {
		if to, found := a[text]; found {
			return to
		}
		for from, to := range a {
			if rest, found := strings.CutPrefix(text, from+"-"); found {
				return to + "-" + rest
			}
		}
		return text
	})
}

// EachCall passes a call's arguments through change or, for a batch, those of each step.
// Steps of the trace plugin's own leave the batch.
func EachCall(tool string, args tree.Object, change func(tool string, args tree.Object) tree.Object) tree.Object {
	steps := scribe.StepsOf(args)
	if tool != scribe.Batch || steps == nil {
		return change(tool, args)
	}
	kept := []tree.Value{}
	for _, item := range steps {
		if step, _ := item.(tree.Object); !IsOwn(step.Text("tool")) {
			kept = append(kept, step.With("args", EachCall(step.Text("tool"), step.Object("args"), change)))
		}
	}
	return args.With("steps", kept)
}

// Launches returns the arguments of each launch that a call makes.
func Launches(tool string, args tree.Object) (launches []tree.Object) {
	EachCall(tool, args, func(tool string, args tree.Object) tree.Object {
		if IsLaunch(tool) {
			launches = append(launches, args)
		}
		return args
	})
	return launches
}

// Launches reports whether the step starts an app.
func (s Step) Launches() bool { return len(Launches(s.Tool, tree.ParseObject(s.Args))) > 0 }
