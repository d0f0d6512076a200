// Package play runs recorded calls again: a trace, to see where the app now departs from it,
// or a spec, as a test. It imports only the SDK and its siblings.
package play

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/secret"
	"github.com/electron-stagewright/stagewright-go/plugins/trace/internal/placeholder"
	"github.com/electron-stagewright/stagewright-go/plugins/trace/internal/redact"
	"github.com/electron-stagewright/stagewright-go/plugins/trace/internal/scribe"
	"github.com/electron-stagewright/stagewright-go/plugins/trace/internal/spec"
	"github.com/electron-stagewright/stagewright-go/plugins/trace/internal/tree"
)

const (
	readPatience = 2 * time.Second
	pause        = 20 * time.Millisecond
)

// Caller runs a tool and returns its reply. A tool's failure is a reply; an error ends the run.
type Caller func(ctx context.Context, tool string, args codec.Raw) (codec.Raw, error)

// player fills in what a recording leaves open, and keeps the secrets that it fills in out of what is reported.
type player struct {
	call     Caller
	scope    placeholder.Scope
	sessions spec.Aliases
	redactor redact.Redactor
	// patience is how long a read is repeated.
	patience time.Duration
}

func newPlayer(call Caller, scope placeholder.Scope) *player {
	p := &player{call: call, sessions: spec.Aliases{}, patience: readPatience}
	p.scope = placeholder.Scope{Dir: scope.Dir, Env: func(name string) string {
		value := scope.Env(name)
		if value != "" {
			p.redactor.Remember(value)
		}
		return value
	}}
	return p
}

// expand fills in the placeholders of value.
func (p *player) expand(value tree.Value) (tree.Value, error) {
	var missing error
	expanded := tree.Map(value, "", func(name string, scalar tree.Value) tree.Value {
		text, isText := scalar.(string)
		if !isText {
			return scalar
		}
		text, err := p.scope.Expand(text)
		if err != nil && missing == nil {
			missing = fmt.Errorf("%q is redacted, and %w", name, err)
		}
		return text
	})
	return expanded, missing
}

// arguments returns what to send for a template. A call that is meant to succeed is never
// made with the word that stands in for a secret.
func (p *player) arguments(tool string, template tree.Object, shouldSucceed bool) (tree.Object, error) {
	var missing error
	template = spec.EachCall(tool, template, func(_ string, args tree.Object) tree.Object {
		return args.MapText(func(name, text string) string {
			if text == secret.Redacted && shouldSucceed {
				missing = fmt.Errorf("%q is redacted; write %s in its place and set that variable", name, placeholder.Env(redact.VariablePrefix+"NAME"))
			}
			return text
		})
	})
	if missing != nil {
		return nil, missing
	}
	expanded, err := p.expand(p.sessions.Apply(template))
	args, _ := expanded.(tree.Object)
	return args, err
}

// run makes a call. Later calls that name alias mean the session that it shows.
func (p *player) run(ctx context.Context, tool string, args tree.Object, alias string) (tree.Object, error) {
	raw, err := p.call(ctx, tool, tree.Encode(args))
	if err != nil {
		return nil, err
	}
	reply := tree.ParseObject(raw)
	if session := scribe.SessionOf(reply); alias != "" && session != "" && session != args.Text("sessionId") {
		p.sessions[alias] = session
	}
	return reply, ctx.Err()
}

// runUntil is run, repeated for a while if the call only reads and its reply is not yet the wanted one.
// An agent that thinks between calls gives the app time to catch up, and a replay does not.
func (p *player) runUntil(ctx context.Context, tool string, args tree.Object, alias string, wanted func(tree.Object) bool) (tree.Object, error) {
	for deadline := time.Now().Add(p.patience); ; {
		reply, err := p.run(ctx, tool, args, alias)
		if err != nil || !looksOnce(tool) || wanted(reply) || !mayChange(reply) || !time.Now().Before(deadline) {
			return reply, err
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
}

// looksOnce reports whether a tool reads the page without waiting.
func looksOnce(tool string) bool {
	name := strings.TrimPrefix(tool, "electron_") // A dialect's names have no prefix.
	return strings.HasPrefix(name, "get_") ||
		slices.Contains([]string{"exists", "find", "elements_list", "assert_pattern", "focused_element", "snapshot", "windows_list"}, name)
}

// mayChange reports whether a reply tells of the page's state, and not of a bad call or an app that is gone.
func mayChange(reply tree.Object) bool {
	return slices.Contains([]string{"", "SELECTOR_NO_MATCH", "EXPECTATION_FAILED"}, reply.Text("code"))
}

// show readies a value for a report. It is redacted first, since a cut could halve a secret.
func (p *player) show(value tree.Value, limit int) codec.Raw {
	return tree.Encode(tree.Brief(p.redactor.Result(value), limit))
}
