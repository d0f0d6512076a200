// Package laststance is the dialect of @laststance/electron-mcp-server: it finds running apps
// by their debugging ports, and replies in plain text.
//
// It imports relay, what relay does, connect, hook, broker (for cookies) and the SDK.
package laststance

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/electron-stagewright/stagewright-go/core/internal/dialect/relay"
	"github.com/electron-stagewright/stagewright-go/core/internal/dispatch"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// A is the arguments of a core tool, or JSON of loose shape.
type A = relay.A

const executed = "✅ Command executed: "

type server struct {
	core relay.Core
	apps *apps
}

// New returns the dialect's table.
func New(core relay.Core) relay.Table {
	s := &server{core, newApps(core)}
	return relay.Table{
		Instructions: "These tools drive Electron apps that run with --remote-debugging-port=9222. targetId, or else windowTitle, picks a window; the first visible match of a selector wins.",
		Rows:         slices.Concat(s.windowRows(), s.readRows(), s.structureRows(), s.actionRows(), s.formRows(), s.waitRows(), s.pageRows(), s.evalRows()),
		Word:         word,
		Unknown:      func(name string) codec.Raw { return relay.Encode("Unknown tool: " + name) },
	}
}

// said is the result of every tool.
type said struct {
	Content string `json:"content"`
}

// window is embedded in the arguments of a tool that works on one.
type window struct {
	TargetID    string `json:"targetId" doc:"An id from list_electron_windows."`
	WindowTitle string `json:"windowTitle" doc:"Part of a title, in any letter case."`
}

func (w window) which() window { return w }

// onWindow declares a tool that works on the window that its arguments name.
func onWindow[Args interface{ which() window }](s *server, name string, kind tool.Kind, native, doc string, run func(context.Context, relay.App, Args) (string, error)) relay.Row {
	if call, remark, _ := strings.Cut(native, "-- "); strings.HasPrefix(call, "electron_") {
		native = strings.TrimSuffix(call+" window=$windowTitle -- "+remark, "-- ")
	}
	return relay.NewRow("electron_"+name, kind, native, doc, func(ctx context.Context, a Args) (said, error) {
		app, err := s.apps.aim(ctx, a.which())
		if err != nil {
			return said{}, err
		}
		text, err := run(ctx, app, a)
		return said{text}, err
	})
}

// ownWords marks a failure whose message is the whole reply.
const ownWords = "verbatim"

// fails is a failure that the original reports in these words, often as if it were a success.
func fails(code tool.Code, format string, args ...any) error {
	return code.Errorf(format, args...).With(ownWords, true)
}

// missing rewords the failure of a call whose element is absent.
func missing(err error, format string, args ...any) error {
	if relay.Missed(err) {
		return fails(tool.SelectorNoMatch, format, args...)
	}
	return err
}

func notFound(err error, selector string) error {
	return missing(err, executed+"Element not found: %s", selector)
}

func word(name string, reply dispatch.Reply) codec.Raw {
	var fields struct {
		said  `json:",inline"`
		Error string    `json:"error"`
		Cut   codec.Raw `json:"reply_cut"`
	}
	_ = codec.Unmarshal(reply.JSON, &fields) // It is an envelope.
	text := fields.Content
	if reply.Err != nil {
		if text = fields.Error; reply.Err.Details[ownWords] == nil {
			text = fmt.Sprintf("Error executing %s: %s", name, text)
			if reply.Err.Code == tool.BadArgument {
				text = strings.Join(append([]string{text}, reply.Err.NextActions...), " ")
			}
		}
	}
	if fields.Cut != nil {
		text += "\n[Cut to fit a reply. Ask for a smaller part.]"
	}
	return relay.Encode(text + surprises(reply.Effects))
}

// surprises lists the effects that a caller would not guess from a success: exceptions and dialogs.
func surprises(effects []any) string {
	var text strings.Builder
	for _, effect := range effects[:min(len(effects), 10)] {
		var about struct {
			Kind string `json:"kind"`
		}
		if encoded := relay.Encode(effect); codec.Unmarshal(encoded, &about) == nil && (about.Kind == "error" || about.Kind == "dialog") {
			text.WriteString("\nEffect: " + relay.Head(string(encoded), 500))
		}
	}
	return text.String()
}

func indented(value any) string {
	encoded, _ := codec.MarshalIndent(value) // It is built from JSON and plain types.
	return strings.TrimSpace(string(encoded))
}
