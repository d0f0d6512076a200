package spec

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/secret"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
	"github.com/electron-stagewright/stagewright-go/plugins/trace/internal/placeholder"
	"github.com/electron-stagewright/stagewright-go/plugins/trace/internal/redact"
	"github.com/electron-stagewright/stagewright-go/plugins/trace/internal/scribe"
	"github.com/electron-stagewright/stagewright-go/plugins/trace/internal/tracefile"
	"github.com/electron-stagewright/stagewright-go/plugins/trace/internal/tree"
)

// Promotion asks for a spec of a trace.
type Promotion struct {
	Trace string
	// Dir is the folder that the spec is for.
	Dir        string
	Filter     Filter
	Redactions []string
	// AssertReads makes each read expect the value that it gave.
	AssertReads bool
}

// Promoted is a new spec.
type Promoted struct {
	File  []byte
	Steps int
	// Env lists the environment variables that a run needs.
	Env []string
	// Warnings say what keeps the spec from being a lasting test.
	Warnings []string
}

// Promote makes a spec of the outermost calls of a trace.
func Promote(ctx context.Context, p Promotion) (Promoted, error) {
	s := Spec{
		Format: format, Version: version, Normalizers: normalizers(),
		Redactions: []string{"args.password", "args.token", "args.authorization", "args.headers.authorization", "args.headers.cookie"},
	}
	for _, rule := range p.Redactions {
		if !slices.Contains(s.Redactions, rule) {
			s.Redactions = append(s.Redactions, rule)
		}
	}
	tooLarge := &tracefile.InvalidError{Cause: fmt.Sprintf("its spec would be larger than %d bytes; leave calls out with exclude", MaxBytes)}
	sessions, size, ruled := Aliases{}, 0, &redact.Redactor{}
	var steps []Step
	var launchFailed, launched, missedApp bool
	info, err := scribe.Outermost(ctx, p.Trace, func(call *tracefile.Call) error {
		result := tree.ParseObject(call.Result)
		launchFailed = launchFailed || (!call.OK && len(Launches(call.Tool, tree.ParseObject(call.Args))) > 0)
		launched = launched || (call.OK && scribe.SessionOf(result) != "")
		missedApp = missedApp || call.Code == tool.NotRunning.Name
		args := sessions.Apply(EachCall(call.Tool, scribe.Template(call), func(tool string, args tree.Object) tree.Object {
			if IsLaunch(tool) && args.Text("profile") == "app" {
				args = args.Without("profile") // A test never runs on the user's own data.
			}
			return hideByRules(ruled, s.Redactions, args)
		}))
		step := Step{Tool: call.Tool, Args: tree.Encode(args), Expect: s.expectation(call, result, p.AssertReads)}
		if id := scribe.SessionOf(result); id != "" && sessions[id] == "" && id != args.Text("sessionId") {
			step.CaptureSession = fmt.Sprintf("$stagewright.session.%d", len(sessions)+1)
			sessions[id] = step.CaptureSession
		}
		if p.Filter.Skips(step.Tool) != "" && step.CaptureSession == "" {
			return nil
		}
		if size += len(step.Args) + len(step.Tool) + len(`{"tool":"","args":,"expect":{"ok":true}}`); size > MaxBytes {
			return tooLarge
		}
		steps = append(steps, step)
		return nil
	})
	if err != nil {
		return Promoted{}, err
	}
	if launchFailed && missedApp && !launched {
		return Promoted{}, &tracefile.InvalidError{Cause: "its app never started, so its spec would pass only while the app is broken; fix the launch and record again"}
	}
	for i, keep := range p.Filter.Keep(steps) {
		if keep {
			s.Steps = append(s.Steps, steps[i])
		}
	}

	promoted := Promoted{Steps: len(s.Steps), Warnings: s.weaknesses(info)}
	promoted.Warnings = append(promoted.Warnings, s.relocate(p.Dir)...)
	promoted.Env = s.Variables()
	if promoted.File, err = codec.MarshalIndent(s); err == nil && len(promoted.File) > MaxBytes {
		err = tooLarge
	}
	return promoted, err
}

// hideByRules puts placeholders where the rules point, unless recording already has.
func hideByRules(r *redact.Redactor, rules []string, args tree.Object) tree.Object {
	hidden, _ := applyRules(rules, "args", args, func(path []string, old tree.Value) tree.Value {
		if len(placeholder.Variables(string(tree.Encode(old)))) > 0 {
			return old
		}
		name := strings.Join(path, " ")
		r.Keys = []string{name}
		return r.Template("", tree.Object{{Name: name, Value: old}}, nil).Get(name)
	}).(tree.Object)
	return hidden
}

// expectation keeps the outcome of a call, with the code of a failure.
func (s *Spec) expectation(call *tracefile.Call, result tree.Object, assertReads bool) Expect {
	expect, pinned := Expect{OK: new(call.OK)}, tree.Object{}
	if call.Code != "" {
		pinned = pinned.With("code", call.Code)
	}
	if name := answerOf(call.Tool); assertReads && call.OK && result.Has(name) && result.Get("truncated") != true {
		answer, _ := s.comparable(s.normalise(tree.Object{{Name: name, Value: result.Get(name)}})).(tree.Object)
		if !strings.Contains(string(tree.Encode(answer)), secret.Redacted) {
			pinned = answer.MapText(func(_, text string) string { return placeholder.Escape(text) })
		}
	}
	if len(pinned) > 0 {
		expect.Result = &Matcher{Mode: "subset", Value: tree.Encode(pinned)}
	}
	return expect
}

// answerOf names the field in which a read gives its answer.
func answerOf(tool string) string {
	switch tool {
	case "electron_get_text":
		return "text"
	case "electron_get_value", "electron_get_attribute":
		return "value"
	case "electron_exists":
		return "exists"
	case "electron_find", "electron_elements_list":
		return "count"
	case "electron_eval_main", "electron_eval_renderer", "ipc_invoke":
		return "result"
	}
	return ""
}

func (s *Spec) weaknesses(info tracefile.Info) (warnings []string) {
	var withRefs, failing []string
	checks := false
	for i, step := range s.Steps {
		args := tree.ParseObject(step.Args)
		if *step.Expect.OK && scribe.HasRef(args) && len(withRefs) < 20 {
			withRefs = append(withRefs, fmt.Sprint(i+1))
		}
		if !*step.Expect.OK {
			if len(failing) < 20 {
				failing = append(failing, fmt.Sprintf("%d (%s)", i+1, step.Tool))
			}
			continue
		}
		EachCall(step.Tool, args, func(tool string, args tree.Object) tree.Object {
			checks = checks || step.Expect.Result != nil || slices.ContainsFunc([]string{"expect", "assert", "wait_for"}, func(word string) bool {
				return strings.Contains(tool, word)
			})
			return args
		})
	}
	warn := func(when bool, text string) {
		if when {
			warnings = append(warnings, text)
		}
	}
	warn(info.Overflowed, "The trace overflowed, so the spec lacks its last calls.")
	warn(!info.Complete, "The recording was not stopped, so the spec may lack its last calls.")
	warn(!slices.ContainsFunc(s.Steps, Step.Launches), "No step launches the app; add one before running the spec.")
	warn(!checks, "No step checks what the app shows; record an electron_expect_* call, or pass assertReads.")
	warn(failing != nil, "These steps failed, and the spec expects them to fail again; delete those that were mistakes: "+strings.Join(failing, ", ")+".")
	warn(withRefs != nil, "These steps keep a ref, for which the trace has no selector: "+strings.Join(withRefs, ", ")+".")
	return warnings
}

// Variables lists the environment variables that the spec reads.
func (s *Spec) Variables() []string {
	names := map[string]bool{}
	s.mapText(func(_, text string) string {
		for _, name := range placeholder.Variables(text) {
			names[name] = true
		}
		return text
	})
	return slices.Sorted(maps.Keys(names))
}

// mapText changes every string in which placeholders count.
func (s *Spec) mapText(change func(name, text string) string) {
	for i, step := range s.Steps {
		s.Steps[i].Args = tree.Encode(tree.ParseObject(step.Args).MapText(change))
		if m := step.Expect.Result; m != nil && m.Value.Kind() == '{' {
			m.Value = tree.Encode(tree.ParseObject(m.Value).MapText(change))
		}
	}
}
