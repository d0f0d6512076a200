package page

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/electron-stagewright/stagewright-go/core/internal/devtools"
	"github.com/electron-stagewright/stagewright-go/core/internal/surface"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
)

//go:embed js/*.js
var scriptFiles embed.FS

var joinedScript struct {
	once sync.Once
	text string
}

// script is an expression: the files of js/ in one scope, api.js first, giving what api.js exposes.
func script() string {
	joinedScript.once.Do(func() {
		const first = "js/api.js"
		names, _ := fs.Glob(scriptFiles, "js/*.js") // Embedded files cannot fail to be read.
		var text strings.Builder
		text.WriteString("(() => {'use strict';\n")
		for _, name := range append([]string{first}, slices.DeleteFunc(names, func(name string) bool { return name == first })...) {
			source, _ := scriptFiles.ReadFile(name)
			text.WriteString(inASCII(bare(string(source))))
		}
		joinedScript.text = text.String() + "return expose();})()"
	})
	return joinedScript.text
}

// bare drops indentation and the comments that begin a line, which are over a third of what each new
// document would be sent. Lines keep their numbers.
func bare(source string) string {
	var code strings.Builder
	inComment := false
	for line := range strings.Lines(source) {
		line = strings.TrimSpace(line)
		if inComment || strings.HasPrefix(line, "/*") {
			var closed bool
			_, line, closed = strings.Cut(line, "*/")
			inComment = !closed
		}
		if !strings.HasPrefix(line, "//") {
			code.WriteString(line)
		}
		code.WriteByte('\n')
	}
	return code.String()
}

// inASCII escapes all other characters. One of them would have V8 hold the whole script in two bytes each.
func inASCII(source string) string {
	code := make([]byte, 0, len(source))
	for _, r := range source {
		if r < utf8.RuneSelf {
			code = utf8.AppendRune(code, r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			code = fmt.Appendf(code, `\u%04x`, unit)
		}
	}
	return string(code)
}

// document is one document of a surface, with our script in it.
type document struct {
	memory  *Memory
	surface *surface.Surface
	world   surface.World
	cdp     *devtools.Session

	installed sync.Once
	install   *devtools.Pending

	// These are guarded by memory.mu.
	spans  []span // ordered by id
	lastID int
	trees  map[int64]tree            // by backend node id
	owners map[*surface.Surface]bool // children whose owner element the script has been given
}

// document returns the current document of a surface. The script is sent ahead of the first call,
// in the same round trip.
func (m *Memory) document(ctx context.Context, s *surface.Surface) (*document, error) {
	world, err := s.World(ctx)
	if err != nil {
		return nil, err
	}
	m.mu.Lock()
	d := m.documents[world.Document]
	if d == nil {
		m.forgetGone()
		d = &document{memory: m, surface: s, world: world, cdp: s.CDP(), trees: map[int64]tree{}, owners: map[*surface.Surface]bool{}}
		m.documents[world.Document] = d
	}
	m.mu.Unlock()
	d.installed.Do(func() {
		d.install = d.cdp.Start("Runtime.evaluate", d.expression("void (globalThis."+m.global+" = "+script()+")"))
	})
	return d, nil
}

func (d *document) gone() bool {
	select {
	case <-d.world.Gone:
		return true
	default:
		return false
	}
}

type evaluateParams struct {
	Expression      string    `json:"expression"`
	UniqueContextID string    `json:"uniqueContextId"`
	AwaitPromise    bool      `json:"awaitPromise,omitzero"`
	Timeout         int64     `json:"timeout,omitzero"`
	Silent          bool      `json:"silent"`
	ObjectGroup     string    `json:"objectGroup,omitzero"`
	Serialization   codec.Raw `json:"serializationOptions,omitzero"`
}

func (d *document) expression(source string) evaluateParams {
	return evaluateParams{Expression: source, UniqueContextID: d.world.UniqueID, Silent: true}
}

// invocation calls one of the functions that the script exposes.
func (d *document) invocation(function string, argument any) (evaluateParams, error) {
	encoded, err := codec.Marshal(argument)
	return d.expression(d.memory.global + "." + function + "(" + string(encoded) + ")"), err
}

// evaluation is the reply to Runtime.evaluate or Runtime.callFunctionOn.
type evaluation[V any] struct {
	Result struct {
		Value    V         `json:"value"`
		ObjectID string    `json:"objectId"`
		Deep     codec.Raw `json:"deepSerializedValue"`
	} `json:"result"`
	Thrown *struct {
		Exception struct {
			Description string `json:"description"`
		} `json:"exception"`
	} `json:"exceptionDetails"`
}

// collect waits for an evaluation. A promise in a document that goes away is never answered.
func collect[V any](ctx context.Context, d *document, pending *devtools.Pending) (reply evaluation[V], err error) {
	select {
	case <-pending.Done():
	case <-ctx.Done():
	case <-d.cdp.Conn().Done():
	case <-d.world.Gone:
		select {
		case <-pending.Done():
		default:
			return reply, d.whyGone()
		}
	}
	if err := pending.Wait(ctx, &reply); err != nil {
		if ctx.Err() == nil && d.gone() {
			return reply, d.whyGone()
		}
		return reply, surface.Explain(err)
	}
	if reply.Thrown == nil {
		return reply, nil
	}
	if pending != d.install {
		if _, err := collect[codec.Raw](ctx, d, d.install); err != nil {
			return reply, err
		}
	}
	return reply, fmt.Errorf("the page script failed: %s", reply.Thrown.Exception.Description)
}

func (d *document) whyGone() error {
	switch {
	case d.surface.Closed():
		return surface.ErrClosed
	case d.surface.Crashed():
		return surface.ErrCrashed
	}
	return surface.ErrDocumentGone
}
