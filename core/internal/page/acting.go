package page

import (
	"context"

	"github.com/electron-stagewright/stagewright-go/core/internal/devtools"
	"github.com/electron-stagewright/stagewright-go/core/internal/surface"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
)

// Hands is where a session's last input left the mouse and the keyboard.
type Hands struct {
	// Keyboard is the contents that was last clicked or typed into.
	Keyboard *surface.Surface
	// Mouse is the contents that the mouse is over, and At is where.
	Mouse *surface.Surface
	At    surface.Point
	// Abandoned has, by contents, the last event of the last call that gave up. It is replaced, never changed.
	Abandoned map[*surface.Surface]*devtools.Pending

	listening *Reports
}

// Hands returns what SetHands last stored.
func (p *Page) Hands() Hands {
	if hands := p.memory.hands.Load(); hands != nil {
		return *hands
	}
	return Hands{}
}

// SetHands stores where input has left the mouse and the keyboard.
func (p *Page) SetHands(hands Hands) { p.memory.hands.Store(&hands) }

// NotePassword tells a recorder that keys went, or may have gone, to a password field.
func NotePassword(ctx context.Context) {
	if take, ok := ctx.Value(notesKey{}).(func(Note)); ok {
		take(Note{Password: true})
	}
}

// Document is the current document of a surface, with no element. Its world has what plugins may call.
func (p *Page) Document(ctx context.Context, s *surface.Surface) (Found, error) {
	d, err := p.memory.document(ctx, s)
	if err == nil {
		d.load(refsPart)
	}
	return Found{Surface: s, document: d}, err
}

// Related is another element of the same document, which the script has pinned.
func (f Found) Related(pin int) Found {
	f.pin = pin
	return f
}

// Gone reports whether the target's document is known to have been replaced or closed.
func (f Found) Gone() bool { return f.document.gone() }

// Tell runs api[fn](args) in the target's document, and does not wait.
func (f Found) Tell(fn string, args any) { f.document.tell(request{Fn: fn, Args: args}) }

// Started is a call of the script that has been sent.
type Started struct {
	document *document
	pending  *devtools.Pending
}

// Start is Call without the wait, so that other commands can share its round trip. Its arguments
// must be of a kind that JSON can always encode.
func (f Found) Start(fn string, args any) Started {
	pending, _ := f.document.start(request{Fn: fn, Args: args}) // Only encoding can fail.
	return Started{f.document, pending}
}

// Wait decodes the result, or fails with [surface.ErrDocumentGone].
func (s Started) Wait(ctx context.Context, result any) error {
	reply, err := collect[string](ctx, s.document, s.pending)
	if err != nil {
		return err
	}
	answer, err := s.document.parse(reply.Result.Value)
	if err != nil {
		return err
	}
	return codec.Unmarshal([]byte(answer.body), result)
}
