package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// relayCommand makes this program the floor's server.
const relayCommand = "relay"

// relay drives one app over its DevTools pipe, on one goroutine.
type relay struct {
	app     *exec.Cmd
	out     *bufio.Writer
	in      *bufio.Reader
	session string
	// document is the page's, as a remote object, once a snapshot has needed it.
	document string
	// sent and answered count commands.
	sent, answered int
}

type relayArgs struct {
	Main, ExecutablePath, Text string
	WaitMs                     int
	Env                        map[string]string
	Paths                      []string
}

type cdpMessage struct {
	ID     int
	Method string
	Params struct {
		SessionID  string
		TargetInfo struct{ Type string }
	}
	Result json.RawMessage
}

// serveRelay answers initialize and tools/call until its input ends.
func serveRelay() {
	var r relay
	responses := json.NewEncoder(os.Stdout)
	for requests := json.NewDecoder(polledStdin()); ; {
		var request struct {
			ID     *int
			Params struct {
				Name      string
				Arguments relayArgs
			}
		}
		if requests.Decode(&request) != nil {
			return
		}
		if request.ID == nil {
			continue
		}
		var text string
		err := attempt(func() { text = r.call(request.Params.Name, request.Params.Arguments) })
		if err != nil {
			text = err.Error()
		}
		check(responses.Encode(A{"id": request.ID, "result": A{"content": []A{{"text": text}}, "isError": err != nil}}))
	}
}

func (r *relay) call(tool string, args relayArgs) string {
	switch tool {
	case "launch":
		r.launch(args)
	case "stop":
		check(r.app.Process.Kill())
		_ = r.app.Wait()
	case "evaluate":
		r.evaluate(args.Text)
	case "command":
		r.send(args.Text, A{})
	case "snapshot":
		if r.document == "" {
			r.send("Runtime.evaluate", A{"expression": "document"})
			var found struct{ Result struct{ ObjectID string } }
			check(json.Unmarshal(r.finish(), &found))
			r.document = found.Result.ObjectID
		}
		r.send("DOMDebugger.getEventListeners", A{"objectId": r.document, "depth": -1}) // Nothing else tells what takes clicks.
		r.evaluate("floor.walk()")
	case "drop":
		x, y, heard := r.aim("#bin", "drop")
		for _, kind := range []string{"dragEnter", "dragOver", "drop"} {
			if kind == "drop" {
				r.await(r.sent) // The browser drops only where the page has said that it may.
			}
			r.send("Input.dispatchDragEvent", A{"type": kind, "x": x, "y": y, "data": A{"items": []A{}, "files": args.Paths, "dragOperationsMask": 1}})
		}
		return r.conclude(heard)
	case "wheel":
		x, y, heard := r.aim("#status", "scroll")
		r.send("Input.dispatchMouseEvent", A{"type": "mouseWheel", "x": x, "y": y, "deltaX": 0, "deltaY": wheelTurn})
		return r.conclude(heard)
	case "click":
		x, y, heard := r.aim("#add", "click")
		for _, kind := range []string{"mouseMoved", "mousePressed", "mouseReleased"} {
			event := A{"type": kind, "x": x, "y": y}
			if kind != "mouseMoved" {
				event["button"], event["clickCount"] = "left", 1
			}
			r.send("Input.dispatchMouseEvent", event)
		}
		return r.conclude(heard) // The acknowledgement would wait for the page's layout too.
	case "fill":
		_, _, heard := r.aim("#field", "input")
		r.send("Input.insertText", A{"text": args.Text})
		return r.conclude(heard)
	case "keys":
		for key := range strings.SplitSeq(args.Text, "") {
			r.send("Input.dispatchKeyEvent", A{"type": "keyDown", "key": key, "text": key})
			r.send("Input.dispatchKeyEvent", A{"type": "keyUp", "key": key})
		}
		return r.conclude(r.sent)
	case "screenshot":
		time.Sleep(time.Duration(args.WaitMs) * time.Millisecond)
		r.send("Page.captureScreenshot", A{"optimizeForSpeed": true})
		var picture struct{ Data []byte }
		check(json.Unmarshal(r.finish(), &picture))
		check(os.WriteFile(args.Text, picture.Data, 0o600))
	}
	return string(r.finish())
}

// aim finds the middle of an element. The command heard is answered when the page gets the event.
func (r *relay) aim(selector, event string) (x, y float64, heard int) {
	r.evaluate(fmt.Sprintf("floor.aim(%q, %q)", selector, event))
	var aimed struct {
		Result struct{ Value struct{ X, Y float64 } }
	}
	check(json.Unmarshal(r.finish(), &aimed))
	return aimed.Result.Value.X, aimed.Result.Value.Y, r.evaluate("floor.heard")
}

// conclude ends an action with a trip to the main process, which alone can tell of a dialog or a window that it opened.
func (r *relay) conclude(last int) string {
	r.await(last)
	r.send("Browser.getVersion", A{})
	return string(r.await(r.sent))
}

func (r *relay) launch(args relayArgs) {
	flags := []string{"--no-sandbox", "--remote-debugging-pipe"}
	if args.ExecutablePath == "" {
		args.ExecutablePath, flags = filepath.Join(os.Getenv("ELECTRON_OVERRIDE_DIST_PATH"), "electron"), append(flags, args.Main)
	}
	reads, toApp, err := os.Pipe()
	check(err)
	fromApp, writes, err := os.Pipe()
	check(err)
	*r = relay{app: exec.Command(args.ExecutablePath, flags...), out: bufio.NewWriterSize(toApp, 1<<16), in: bufio.NewReaderSize(fromApp, 1<<18)}
	r.app.Env, r.app.ExtraFiles = append(os.Environ(), (&witness{env: args.Env}).environ()...), []*os.File{reads, writes}
	check(r.app.Start())
	check(reads.Close())
	check(writes.Close())
	r.send("Target.setAutoAttach", A{"autoAttach": true, "flatten": true, "waitForDebuggerOnStart": false})
	for event := r.receive(); event.Method != "Page.domContentEventFired"; event = r.receive() {
		if event.Method == "Target.attachedToTarget" && event.Params.TargetInfo.Type == "page" {
			r.session = event.Params.SessionID
			r.send("Page.enable", A{})
		}
	}
	r.evaluate(args.Text)
}

func (r *relay) evaluate(expression string) (id int) {
	r.send("Runtime.evaluate", A{"expression": expression, "returnByValue": true, "awaitPromise": true})
	return r.sent
}

// send queues a command, so that those of one step leave in one write.
func (r *relay) send(method string, params A) {
	r.sent++
	must(fmt.Fprintf(r.out, "{\"id\":%d,\"sessionId\":%q,\"method\":%q,\"params\":%s}\x00", r.sent, r.session, method, must(json.Marshal(params))))
}

func (r *relay) receive() (message cdpMessage) {
	check(r.out.Flush())
	data := must(r.in.ReadBytes(0))
	check(json.Unmarshal(data[:len(data)-1], &message))
	if message.ID != 0 {
		r.answered++
		if message.Result == nil || strings.Contains(string(message.Result), `"exceptionDetails"`) {
			fail("Electron answered %.300s", data)
		}
	}
	return message
}

func (r *relay) await(id int) json.RawMessage {
	for {
		if message := r.receive(); message.ID == id {
			return message.Result
		}
	}
}

// finish waits until every command is answered, and returns the result of the last.
func (r *relay) finish() (result json.RawMessage) {
	for r.answered < r.sent {
		if message := r.receive(); message.ID == r.sent {
			result = message.Result
		}
	}
	return result
}
