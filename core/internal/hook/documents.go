package hook

import (
	"context"
	"fmt"
	"strconv"
	"sync"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/electron-stagewright/stagewright-go/core/internal/devtools"
	"github.com/electron-stagewright/stagewright-go/core/internal/surface"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/protocol"
)

// documentHook is a module in every document of an app.
type documentHook struct {
	tree  *surface.Tree
	key   string
	stops []func()

	// mu is taken on the connection's reader, so nothing waits while holding it.
	mu      sync.Mutex
	spec    Spec
	version int
	removed bool
	targets map[target.SessionID]*hooked
}

// hooked is a DevTools target that runs the module at the start of its documents.
type hooked struct {
	surface *surface.Surface
	cdp     *devtools.Session
	// stage brings the module and start, which follows it, the arguments: a change of those resends little.
	stage, start *devtools.Pending
}

// InstallInDocuments leaves a module in every present and future document.
func InstallInDocuments(ctx context.Context, tree *surface.Tree, spec Spec) (Hook, error) {
	h := &documentHook{tree: tree, key: newKey(), spec: spec, targets: map[target.SessionID]*hooked{}}
	h.stops = append(h.stops, tree.Browser().Conn().Listen(h.hear), tree.OnTarget(h.prepare))
	if _, err := h.withScripts(ctx, h.ensure()+".outcome"); err != nil {
		h.Remove(ctx)
		return nil, err
	}
	return h, nil
}

// ensure is an expression for the document's instance of the hook, which it installs if need be.
func (h *documentHook) ensure() string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.ensureLocked()
}

func (h *documentHook) ensureLocked() string {
	return loaderCall("ensure", h.spec.Source, quoted(h.key), strconv.Itoa(h.version), literal(h.spec.Args))
}

func (h *documentHook) worldName() string {
	if h.spec.World == protocol.IsolatedWorld {
		return surface.WorldName
	}
	return ""
}

func (h *documentHook) binding() string { return h.key + "_emit" }

func (h *documentHook) prepare(s *surface.Surface, cdp *devtools.Session) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for id, t := range h.targets {
		if t.surface.Closed() {
			delete(h.targets, id)
		}
	}
	if !h.removed {
		t := &hooked{surface: s, cdp: cdp}
		h.targets[cdp.ID()] = t
		h.bind(t)
		t.stage = h.addScript(t, loaderCall("stage", h.spec.Source, quoted(h.key)))
		t.start = h.addStart(t)
	}
}

func (h *documentHook) bind(t *hooked) {
	if h.spec.Events != nil {
		t.cdp.Send(runtime.CommandAddBinding, runtime.AddBindingParams{Name: h.binding(), ExecutionContextName: h.worldName()})
	}
}

func (h *documentHook) addStart(t *hooked) *devtools.Pending {
	return h.addScript(t, fmt.Sprintf("globalThis.%s_start?.(%d,%s)", h.key, h.version, literal(h.spec.Args)))
}

func (h *documentHook) addScript(t *hooked, source string) *devtools.Pending {
	return t.cdp.Start(page.CommandAddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: source, WorldName: h.worldName()})
}

// removeScript needs the script's id, which a window gives only once it has loaded something.
func (t *hooked) removeScript(script *devtools.Pending) {
	remove := func() {
		var id page.RemoveScriptToEvaluateOnNewDocumentParams
		if script.Wait(context.Background(), &id) == nil {
			t.cdp.Send(page.CommandRemoveScriptToEvaluateOnNewDocument, id)
		}
	}
	select {
	case <-script.Done():
		remove()
	default:
		go remove() // It ends with the target at the latest.
	}
}

func (h *documentHook) awaitScripts(ctx context.Context) error {
	var scripts []*devtools.Pending
	h.mu.Lock()
	for _, t := range h.targets {
		if !t.surface.Blank() && !t.surface.Crashed() && !t.surface.Closed() {
			scripts = append(scripts, t.start)
		}
	}
	h.mu.Unlock()
	for _, script := range scripts {
		if err := script.Wait(ctx, nil); err != nil && !surface.IsGone(err) {
			return err
		}
	}
	return nil
}

func (h *documentHook) hear(event devtools.Event) {
	switch event.Method {
	case "Runtime.executionContextCreated":
		h.welcome(event)
	case "Runtime.bindingCalled":
		h.relay(event)
	}
}

// welcome covers a new window's first document, which has no binding when it
// starts, and a popup that never navigates, which runs no start script.
func (h *documentHook) welcome(event devtools.Event) {
	var created struct {
		Context struct {
			UniqueID string `json:"uniqueId"`
		} `json:"context"`
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	t := h.targets[event.SessionID]
	if t == nil || event.Decode(&created) != nil {
		return
	}
	if c := created.Context; h.tree.IsWorld(t.cdp, c.UniqueID, h.spec.World == protocol.PageWorld) {
		h.bind(t)
		t.cdp.Send(runtime.CommandEvaluate, evaluateParams{Expression: "void " + h.ensureLocked(), Context: c.UniqueID})
	}
}

func (h *documentHook) relay(event devtools.Event) {
	var called runtime.EventBindingCalled
	var e emitted
	if event.Decode(&called) != nil || called.Name != h.binding() || codec.Unmarshal([]byte(called.Payload), &e) != nil {
		return
	}
	if e.Dropped > 0 {
		h.spec.Events.Drop(e.Dropped)
		return
	}
	from := h.tree.BySession(event.SessionID)
	for _, s := range h.tree.All() {
		if w, ok := presentWorld(s, h.spec.World); ok && w.ContextID == int64(called.ExecutionContextID) && s.CDP().ID() == event.SessionID {
			from = s
		}
	}
	if from != nil {
		h.spec.Events.Emit(e.Name, e.Data, from.ID())
	}
}

// everywhere evaluates an expression in all documents at once. One that goes meanwhile is left out.
func (h *documentHook) everywhere(ctx context.Context, expression string) ([]codec.Raw, error) {
	return gather(ctx, h.startEverywhere(expression, map[string]bool{}))
}

// withScripts is everywhere for a change that also needs the start scripts, with which it shares its round trip.
func (h *documentHook) withScripts(ctx context.Context, expression string) ([]codec.Raw, error) {
	reached := map[string]bool{}
	started := h.startEverywhere(expression, reached)
	if err := h.awaitScripts(ctx); err != nil {
		return nil, err
	}
	// A document born just before the scripts arrived has been reported by now.
	return gather(ctx, append(started, h.startEverywhere(expression, reached)...))
}

// startEverywhere sends an expression to the documents that are not yet in reached, and adds them to it.
func (h *documentHook) startEverywhere(expression string, reached map[string]bool) (started []evaluation) {
	for _, s := range h.tree.All() {
		if w, ok := presentWorld(s, h.spec.World); ok && !reached[w.UniqueID] {
			reached[w.UniqueID] = true
			started = append(started, start(s, w, expression))
		}
	}
	return started
}

func gather(ctx context.Context, started []evaluation) (results []codec.Raw, err error) {
	for _, e := range started {
		result, failure := e.result(ctx)
		if failure == nil {
			results = append(results, result)
		} else if err == nil && !surface.IsGone(failure) {
			err = failure
		}
	}
	return results, err
}

// calling runs no more than the call if the document has the hook, as all but a newborn one do.
func (h *documentHook) calling(fn string, args codec.Raw) string {
	return fmt.Sprintf("(globalThis.%s??%s).call(%s,%s)", h.key, h.ensure(), quoted(fn), literal(args))
}

func (h *documentHook) Call(ctx context.Context, on *surface.Surface, fn string, args codec.Raw) (codec.Raw, error) {
	w, err := awaitWorld(ctx, on, h.spec.World)
	if err != nil {
		return nil, err
	}
	return start(on, w, h.calling(fn, args)).result(ctx)
}

func (h *documentHook) Broadcast(ctx context.Context, fn string, args codec.Raw) ([]codec.Raw, error) {
	return h.everywhere(ctx, h.calling(fn, args))
}

func (h *documentHook) Update(ctx context.Context, args codec.Raw) error {
	h.replaceScripts(args)
	return h.awaitScripts(ctx)
}

func (h *documentHook) replaceScripts(args codec.Raw) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.spec.Args = args
	h.version++
	for _, t := range h.targets {
		old := t.start
		t.start = h.addStart(t)
		t.removeScript(old)
	}
}

func (h *documentHook) Flush(ctx context.Context) error {
	_, err := h.everywhere(ctx, "({})")
	return err
}

func (h *documentHook) Remove(ctx context.Context) {
	for _, stop := range h.stops {
		stop()
	}
	h.mu.Lock()
	h.removed = true
	for _, t := range h.targets {
		t.removeScript(t.start)
		t.removeScript(t.stage)
		if h.spec.Events != nil {
			t.cdp.Send(runtime.CommandRemoveBinding, runtime.RemoveBindingParams{Name: h.binding()})
		}
	}
	clear(h.targets)
	h.mu.Unlock()
	// Sent even if ctx has ended. A document that does not answer will get to it.
	_, _ = h.everywhere(ctx, fmt.Sprintf("delete globalThis.%[1]s_start,globalThis.%[1]s?.remove()", h.key))
}
