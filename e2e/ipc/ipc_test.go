package ipc

import (
	"testing"

	"github.com/electron-stagewright/stagewright-go/e2e/harness"
)

type A = harness.A

const bank = "ipc/bank.js"

func click(s *harness.Server, id string) { s.OK("electron_click", A{"selector": "#" + id}) }

func TestCapturingShowsEveryDirectionAndChangesNothing(t *testing.T) {
	s := harness.Start(t, "--plugin", "ipc", "--allow-eval=main", "--plugin-config", `ipc={"redact":["pin"]}`)
	app := s.Launch(bank)
	s.Fail("ipc.NOT_CAPTURING", "ipc_captured", nil).Want("details", A{"sessionId": app.ID, "capturing": []string{}})
	start := A{"channels": []string{"balance", "transfer", "own", "ping", "pong"}, "captureSend": true, "captureSendToRenderer": true}
	s.OK("ipc_capture_start", start).Want("capturing", true)
	s.Fail("ipc.ALREADY_CAPTURING", "ipc_capture_start", start).Want("details.capturing", []string{app.ID})

	for _, step := range [][2]string{{"balance", "got 120"}, {"transfer", "refused transfer"}, {"own", `got "of this window"`}, {"ping", "ping 1"}} {
		click(s, step[0])
		app.Saw(step[1])
	}
	s.OK("ipc_captured", nil).Want("count", 5).
		Want("events.0.args", []A{{"id": 7, "pin": "[redacted]", "tags": []string{"a"}}}).Want("events.0.type", "invoke").
		Want("events.1.ok", false).Want("events.1.error", "insufficient funds").
		Want("events.2.channel", "own").Want("events.3.type", "send").
		Want("events.4.type", "send-to-renderer").Want("events.4.webContentsId", 1)
	s.OK("ipc_captured", A{"channel": "ping"}).Want("count", 1)

	// What the app removes during a capture is gone, and stays gone after it.
	click(s, "rewire")
	app.Saw("rewired")
	s.OK("ipc_capture_stop", nil).Want("events", 5)
	app.Forget()
	click(s, "ping")
	click(s, "balance")
	app.SawOnly("refused balance")
}

func TestStubsAnswerInPlaceOfHandlersUntilTheCaptureStops(t *testing.T) {
	s := harness.Start(t, "--plugin", "ipc", "--allow-eval=main")
	app := s.Launch(bank)
	s.OK("ipc_invoke", A{"channel": "framed"}).Want("result", "of this frame")
	s.OK("ipc_capture_start", A{"channels": []string{"balance", "rates", "framed"}})
	s.OK("ipc_stub", A{"channel": "framed", "response": 2})
	s.Fail("ipc.CHANNEL_NOT_ALLOWED", "ipc_stub", A{"channel": "transfer", "response": 1})
	s.OK("ipc_stub", A{"channel": "balance", "response": nil})
	s.OK("ipc_stub", A{"channel": "rates", "response": A{"eur": "1.1"}})
	click(s, "balance")
	click(s, "rates")
	click(s, "framed")
	app.SawOnly("got null", `got {"eur":"1.1"}`, "got 2")

	click(s, "rewire")
	app.Saw("rewired")
	s.OK("ipc_capture_stop", nil)
	click(s, "rates")
	app.Saw(`got "real rates"`)
}

func TestInvokeComesFromTheSelectedWindow(t *testing.T) {
	s := harness.Start(t, "--plugin", "ipc", "--allow-eval=main", "--plugin-config", `ipc={"invokeAllow":["balance","transfer","audit","gone","statement"],"maxEvents":10}`)
	app := s.Launch(bank)
	s.OK("ipc_invoke", A{"channel": "balance", "args": []A{{"id": 3}}}).Want("result", 120)
	app.SawOnly("balance of 3 for Bank")
	s.Fail("ipc.INVOKE_FAILED", "ipc_invoke", A{"channel": "transfer"}).Has("error", "insufficient funds")
	s.Fail("ipc.INVOKE_FAILED", "ipc_invoke", A{"channel": "gone"}).Has("error", "no handler", "balance")
	s.Fail("ipc.INVOKE_FAILED", "ipc_invoke", A{"channel": "audit", "timeoutMs": 50}).Has("error", "50 ms")
	s.Fail("ipc.CHANNEL_NOT_ALLOWED", "ipc_invoke", A{"channel": "own"})

	s.OK("ipc_capture_start", A{"channels": []string{"scan"}, "captureSendToRenderer": true})
	s.OK("ipc_invoke", A{"channel": "statement"}).Want("result", A{
		"totals": A{"eur": "100000000000000000000"}, "scan": A{"__type": "Buffer", "byteLength": 200_000_000},
		"error": A{"__type": "TypeError", "value": "TypeError: late"},
	})
	s.OK("ipc_captured", nil).Want("events.0.args", "[too large]")
	s.OK("ipc_capture_stop", nil)

	s.OK("ipc_capture_start", A{"channels": []string{"*"}, "captureSend": true})
	click(s, "flood")
	app.Saw("flooded")
	s.OK("ipc_captured", nil).Want("count", 10).Want("overflowed", 41)
}

func TestWithoutEvalTheToolsSayWhatTheyNeed(t *testing.T) {
	harness.Start(t, "--plugin", "ipc").Fail("ipc.EVAL_REQUIRED", "ipc_invoke", A{"channel": "balance"})
}
