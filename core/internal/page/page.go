// Package page reads what an app shows: it finds elements by ref or selector, takes snapshots and
// diffs, and waits for change. The work inside the app is done by the script in js/, which runs in
// an isolated world, where nothing that the page overrides can reach it.
//
// It may import surface, devtools and the SDK.
package page

import (
	"context"
	"crypto/rand"
	"hash/maphash"
	"sync"
	"sync/atomic"

	"github.com/electron-stagewright/stagewright-go/core/internal/surface"
)

// Options are the operator's choices.
type Options struct {
	// RevealPasswords shows the values of password fields.
	RevealPasswords bool
}

// Memory is what one session remembers of its pages: refs and baselines. It is safe for concurrent use.
type Memory struct {
	options Options
	// global names the script in each world. Two servers attached to one app share its worlds.
	global  string
	seed    maphash.Seed
	watches atomic.Int64
	hands   atomic.Pointer[Hands]

	mu        sync.Mutex
	documents map[uint64]*document
	spans     []span // ordered by ref
	lastRef   int
	baselines map[*surface.Surface]*baselines
}

// NewMemory returns the memory of a new session.
func NewMemory(options Options) *Memory {
	go script() // It takes milliseconds, and is done before the app is up.
	return &Memory{
		options:   options,
		global:    "stagewright" + rand.Text()[:8],
		seed:      maphash.MakeSeed(),
		documents: map[uint64]*document{},
		baselines: map[*surface.Surface]*baselines{},
	}
}

// Page is a surface as one call sees it. Selectors are looked up in that surface; a ref leads to
// whichever surface gave it.
type Page struct {
	memory  *Memory
	surface *surface.Surface
}

// On returns the page of a surface.
func (m *Memory) On(s *surface.Surface) *Page { return &Page{m, s} }

// On returns another surface's page in the same session.
func (p *Page) On(s *surface.Surface) *Page { return p.memory.On(s) }

// Surface is the surface that the call is aimed at.
func (p *Page) Surface() *surface.Surface { return p.surface }

// Redacted stands for the value of a password field.
const Redacted = "[redacted]"

// Mask returns a field's value as a reply may show it.
func (p *Page) Mask(value string, password bool) string {
	if password && value != "" && !p.memory.options.RevealPasswords {
		return Redacted
	}
	return value
}

// Note is what a recorder must know about the target of a call.
type Note struct {
	// Password says that the target, or without one the focused element, is a password field.
	Password bool
	// Selector finds the element of Ref in another run. Both are zero unless the target was a ref.
	Ref      int
	Selector string
}

type notesKey struct{}

// WithNotes has take called for each target that is resolved under the returned context.
func WithNotes(ctx context.Context, take func(Note)) context.Context {
	return context.WithValue(ctx, notesKey{}, take)
}
