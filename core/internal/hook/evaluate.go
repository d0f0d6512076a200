package hook

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/chromedp/cdproto/runtime"

	"github.com/electron-stagewright/stagewright-go/core/internal/devtools"
	"github.com/electron-stagewright/stagewright-go/core/internal/surface"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/protocol"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// documentTime is how long a surface may be between two documents.
const documentTime = 5 * time.Second

// RunInDocument evaluates a module in a surface's document and calls one of its exports.
func RunInDocument(ctx context.Context, on *surface.Surface, world protocol.World, source, fn string, args codec.Raw) (codec.Raw, error) {
	w, err := awaitWorld(ctx, on, world)
	if err != nil {
		return nil, err
	}
	return start(on, w, running(source, fn, args)).result(ctx)
}

// running is an expression that evaluates a module and calls one of its exports.
func running(source, fn string, args codec.Raw) string {
	return fmt.Sprintf("%s(%s,%s)", loaderCall("runner", source), quoted(fn), literal(args))
}

// loaderCall is an expression that calls an export of js/document.page.js with a module and JSON values.
func loaderCall(export, source string, values ...string) string {
	return fmt.Sprintf("(exports=>{%s%s\nreturn exports})({}).%s(function(exports,module){%s\n},%s)",
		invokeScript, documentScript, export, source, strings.Join(values, ","))
}

func quoted(text string) string { return string(codec.AppendQuote(nil, text)) }

// literal writes JSON as JavaScript, which spares it a page's own JSON.parse.
// The two differ only over the key __proto__.
func literal(value codec.Raw) string {
	if bytes.Contains(value, []byte("__proto__")) {
		return "JSON.parse(" + quoted(string(value)) + ")"
	}
	return string(orNull(value))
}

type evaluateParams struct {
	Expression    string `json:"expression"`
	Context       string `json:"uniqueContextId"`
	AwaitPromise  bool   `json:"awaitPromise"`
	ReturnByValue bool   `json:"returnByValue"`
}

// evaluation is an expression that has been sent to a document.
type evaluation struct {
	pending *devtools.Pending
	on      *surface.Surface
	world   surface.World
}

func worldOf(ctx context.Context, on *surface.Surface, world protocol.World) (surface.World, error) {
	if world == protocol.PageWorld {
		return on.MainWorld(ctx)
	}
	return on.World(ctx)
}

// presentWorld is worldOf without the wait for a document to come.
func presentWorld(on *surface.Surface, world protocol.World) (surface.World, bool) {
	over, cancel := context.WithCancel(context.Background())
	cancel()
	w, err := worldOf(over, on, world)
	return w, err == nil
}

// awaitWorld is worldOf with a limit on the wait.
func awaitWorld(ctx context.Context, on *surface.Surface, world protocol.World) (surface.World, error) {
	if w, present := presentWorld(on, world); present {
		return w, context.Cause(ctx)
	}
	waiting, cancel := context.WithTimeout(ctx, documentTime)
	defer cancel()
	w, err := worldOf(waiting, on, world)
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		err = tool.SurfaceUnsupported.Errorf("%s has no document in which a script can run.", on.ID())
	}
	return w, cmp.Or(err, context.Cause(ctx))
}

func start(on *surface.Surface, w surface.World, expression string) evaluation {
	return evaluation{on.CDP().Start(runtime.CommandEvaluate, evaluateParams{expression, w.UniqueID, true, true}), on, w}
}

func (e evaluation) result(ctx context.Context) (codec.Raw, error) {
	given, err := e.remote(ctx)
	if err != nil {
		return nil, err
	}
	return given.Value.result()
}

func (e evaluation) remote(ctx context.Context) (none devtools.Remote[outcome], err error) {
	select {
	case <-e.pending.Done():
	case <-ctx.Done():
	case <-e.on.CDP().Conn().Done():
	case <-e.world.Gone: // A promise that is pending when its document goes is never answered.
		var cancel context.CancelCauseFunc
		ctx, cancel = context.WithCancelCause(ctx)
		cancel(surface.ErrDocumentGone)
	}
	var reply devtools.Evaluation[outcome]
	err = surface.Explain(e.pending.Wait(ctx, &reply))
	if refusal, ok := errors.AsType[*devtools.Error](err); ok && !surface.IsGone(err) {
		return none, tool.EvalRuntimeError.Errorf("The script's result is not JSON: %s", refusal.Message)
	}
	if err == nil && reply.Thrown != nil {
		err = tool.EvalSyntaxError.Errorf("The script cannot be evaluated: %.500s", reply.Thrown.Exception.Description)
	}
	return reply.Result, err
}
