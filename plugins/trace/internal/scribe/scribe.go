// Package scribe turns the calls that a server reports into the calls of a trace: secrets
// go, refs gain selectors, and a batch takes over what was learnt about its steps.
//
// It imports only the SDK and its siblings.
package scribe

import (
	"bytes"
	"slices"
	"strings"

	sdk "github.com/electron-stagewright/stagewright-go/plugin-sdk"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugins/trace/internal/redact"
	"github.com/electron-stagewright/stagewright-go/plugins/trace/internal/tracefile"
	"github.com/electron-stagewright/stagewright-go/plugins/trace/internal/tree"
)

// Batch is the tool whose arguments are other calls.
const Batch = "electron_batch"

// maxChildren is more than a batch has. A replay's calls, which no recorded call claims, stop there.
const maxChildren = 64

// notes is what the server learnt about a call's target.
type notes struct {
	Password  *bool             `json:"password"`
	Selectors map[string]string `json:"selectors"`
}

// Scribe writes up the calls of one recording, in the order in which they finish. It is for one goroutine.
type Scribe struct {
	redactor redact.Redactor
	refs     refs
	// children holds nested calls until the call around them finishes.
	children map[uint64][]written
}

// written is a call with its secrets taken out.
type written struct {
	tool   string
	field  redact.Field
	typed  redact.Typed
	args   tree.Object
	replay tree.Object
	// selector is what took the place of a ref in replay.
	selector string
	result   tree.Object
}

// New returns a scribe that also redacts the arguments with these names.
func New(keys []string) *Scribe {
	return &Scribe{redactor: redact.Redactor{Keys: keys}, children: map[uint64][]written{}}
}

// Forget drops what is held for a call that is not recorded.
func (s *Scribe) Forget(id uint64) { delete(s.children, id) }

// Write returns an observed call as a trace holds it.
func (s *Scribe) Write(observed sdk.Call) tracefile.Call {
	result := tree.ParseObject(observed.Result)
	var reply struct {
		Tokens int `json:"estimated_tokens"`
	}
	_ = codec.Unmarshal(tree.Encode(result.Get("_meta")), &reply) // A reply without it costs nothing.
	call := tracefile.Call{
		Tool: observed.Tool, OK: result.Get("ok") == true, Parent: observed.Parent, Args: observed.Args, Tokens: reply.Tokens,
		StartedAt: observed.StartedAt, FinishedAt: observed.FinishedAt, ElapsedMs: float64(observed.FinishedAt - observed.StartedAt),
	}
	if !call.OK {
		call.Code = result.Text("code")
	}
	children := s.children[observed.ID]
	s.Forget(observed.ID)
	if len(children) > 0 {
		call.ID = observed.ID
	}
	var learnt notes
	_ = codec.Unmarshal(observed.Notes, &learnt) // Most calls have none.

	done := s.rewrite(&call, result, learnt, children)
	if call.Parent != 0 && len(s.children[call.Parent]) < maxChildren {
		s.children[call.Parent] = append(s.children[call.Parent], done)
	}
	return call
}

// rewrite replaces the arguments and the result of call.
func (s *Scribe) rewrite(call *tracefile.Call, result tree.Object, learnt notes, children []written) written {
	args := tree.ParseObject(call.Args)
	s.refs.learn(SessionOf(result), learnt.Selectors)
	var done written
	if call.Tool == Batch {
		done = s.batch(args, result, children)
	} else {
		done = s.single(redact.Call{Tool: call.Tool, Args: args, OK: call.OK, Code: call.Code, Field: learnt.field()}, result, children)
	}
	call.Args, call.Result = tree.Encode(done.args), tree.Encode(done.result)
	if replay := tree.Encode(done.replay); !bytes.Equal(replay, call.Args) {
		call.ReplayArgs = replay
	}
	return done
}

func (n notes) field() redact.Field {
	switch {
	case n.Password == nil:
		return redact.Unknown
	case *n.Password:
		return redact.Password
	}
	return redact.Ordinary
}

// single writes up any call but a batch. One that has children, as a dialect's has, passed its text on to the last.
func (s *Scribe) single(call redact.Call, result tree.Object, children []written) written {
	var last written
	if len(children) > 0 {
		last = children[len(children)-1]
	}
	if redact.Enters(last.tool) {
		call.Field, call.Passed = last.field, last.typed
	}
	typed := s.redactor.Typed(call)
	if len(typed) > 0 {
		result = redact.Echoes(result)
	}
	template := s.redactor.Template(call.Tool, call.Args, typed)
	done := written{tool: call.Tool, field: call.Field, typed: typed, args: redact.Mask(template), replay: template}
	switch {
	case last.selector != "" && template.Has("ref"): // A dialect numbers its refs in its own way.
		done.replay = template.Without("selector").Replace("ref", tree.Member{Name: "selector", Value: last.selector})
	case len(children) == 0 && strings.HasPrefix(call.Tool, "electron_"):
		done.replay = s.refs.replace(SessionOf(result), template, func(selector string) string {
			return s.redactor.Template("", tree.Object{{Name: "selector", Value: selector}}, nil).Text("selector")
		})
		if HasRef(template) && !HasRef(done.replay) {
			done.selector = done.replay.Text("selector")
		}
	}
	done.result, _ = s.redactor.Result(result).(tree.Object)
	return done
}

// batch puts a batch together from its steps, which were written up as they finished.
func (s *Scribe) batch(args, result tree.Object, children []written) written {
	steps := StepsOf(args)
	if steps == nil {
		return s.single(redact.Call{Tool: Batch, Args: args, Code: result.Text("code")}, result, nil)
	}
	details := result.Object("details")
	replies := slices.Concat(result.List("results"), details.List("results"))
	shown, replay := make([]tree.Value, len(steps)), make([]tree.Value, len(steps))
	for i, item := range steps {
		step, _ := item.(tree.Object)
		var done written
		if len(children) > 0 && children[0].tool == step.Text("tool") {
			done, children = children[0], children[1:]
		} else { // It never ran, or ran before the recording began.
			call := redact.Call{Tool: step.Text("tool"), Args: objectOf(step.Get("args"))}
			done = s.single(call, nil, nil)
		}
		shown[i] = tree.Object{{Name: "tool", Value: done.tool}, {Name: "args", Value: done.args}}
		replay[i] = tree.Object{{Name: "tool", Value: done.tool}, {Name: "args", Value: done.replay}}
		if len(done.typed) == 0 {
			continue
		}
		if i < len(replies) {
			replies[i] = redact.Echoes(objectOf(replies[i]))
		}
		if done.result.Get("ok") == false { // The batch's failure is this step's.
			result = redact.Echoes(result)
			details = result.Object("details")
		}
	}
	if result.Has("results") {
		result = result.With("results", replies)
	} else if details.Has("results") {
		result = result.With("details", details.With("results", replies))
	}
	rest := s.redactor.Template(Batch, args.Without("steps"), nil)
	done := written{tool: Batch, args: redact.Mask(rest).With("steps", shown), replay: rest.With("steps", replay)}
	done.result, _ = s.redactor.Result(result).(tree.Object)
	return done
}

// StepsOf returns the steps of a batch. Some hosts send a list as JSON text.
func StepsOf(args tree.Object) []tree.Value {
	steps, _ := decoded(args.Get("steps")).([]tree.Value)
	return steps
}

func objectOf(value tree.Value) tree.Object {
	object, _ := decoded(value).(tree.Object)
	return object
}

func decoded(value tree.Value) tree.Value {
	if text, isText := value.(string); isText {
		value, _ = tree.Parse([]byte(text))
	}
	return value
}

// SessionOf returns the session that a reply speaks of, or "".
func SessionOf(result tree.Object) string {
	for _, id := range []string{result.Object("_meta").Text("session_id"), result.Text("session_id")} {
		if id != "" {
			return id
		}
	}
	for _, step := range slices.Concat(result.List("results"), result.Object("details").List("results")) {
		if reply, isReply := step.(tree.Object); isReply && SessionOf(reply) != "" {
			return SessionOf(reply)
		}
	}
	return ""
}
