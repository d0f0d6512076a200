package page

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/electron-stagewright/stagewright-go/core/internal/devtools"
	"github.com/electron-stagewright/stagewright-go/core/internal/surface"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
)

// choreLimit ends work that belongs to a document rather than to a call, should the document never answer.
const choreLimit = 10 * time.Minute

// document is one document of a surface, with our script in it.
type document struct {
	memory  *Memory
	surface *surface.Surface
	world   surface.World
	cdp     *devtools.Session

	// internals is set when the script first needs ElementInternals, and closed when it can ask for them.
	internals atomic.Pointer[chan struct{}]

	loading  sync.Mutex
	nextPart part
	loads    []*devtools.Pending

	// These are guarded by memory.mu.
	spans  []span // ordered by id
	lastID int
	probes probes
	trees  map[int64]tree            // by backend node id
	owners map[*surface.Surface]bool // children whose owner element the script has been given
}

// document returns the current document of a surface.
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
		d.probes.habits = map[string]bool{}
		m.documents[world.Document] = d
	}
	m.mu.Unlock()
	d.load(readPart)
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

// collect waits for an evaluation. A promise in a document that goes away is never answered.
func collect[V any](ctx context.Context, d *document, pending *devtools.Pending) (reply devtools.Evaluation[V], err error) {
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
	d.loading.Lock()
	loads := d.loads
	d.loading.Unlock()
	for _, sent := range loads { // A part that failed to load is the true cause.
		var load devtools.Evaluation[codec.Raw]
		if sent.Wait(ctx, &load) == nil && load.Thrown != nil {
			reply.Thrown = load.Thrown
			break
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
