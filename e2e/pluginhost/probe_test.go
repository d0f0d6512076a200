package pluginhost_test

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	sdk "github.com/electron-stagewright/stagewright-go/plugin-sdk"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// The test binary doubles as a third-party plugin: run as probe-FAULT, it is
// the plugin "probe" with that fault.
func TestMain(m *testing.M) {
	if fault, isProbe := strings.CutPrefix(filepath.Base(os.Args[0]), "probe-"); isProbe {
		sdk.Serve(withFault(newProbe(), fault))
	}
	os.Exit(m.Run())
}

func probePath(t *testing.T, fault string) string {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "probe-"+fault)
	if err := os.Symlink(self, path); err != nil {
		t.Fatal(err)
	}
	return path
}

func withFault(p sdk.Plugin, fault string) sdk.Plugin {
	switch fault {
	case "exits":
		fmt.Fprintln(os.Stderr, "no licence found")
		os.Exit(3)
	case "panics":
		panic("a bug at start")
	case "hangs":
		time.Sleep(time.Hour)
	case "spins":
		p.Setup = func(context.Context) error { spin(); return nil }
	case "refuses":
		p.Setup = func(context.Context) error { return fmt.Errorf("the database is locked") }
	case "prints":
		fmt.Println("starting up")
	case "misnamed":
		p.Name = "Probe"
	case "future":
		p.CoreVersionRange = ">=9"
	case "refers":
		p.Tools[0].Input = func() codec.Raw {
			return codec.Raw(`{"type":"object","properties":{"a":{"$ref":"file://` + filepath.Dir(os.Args[0]) + `/other.json"}}}`)
		}
	case "modest":
		p.Name, p.Needs, p.Observe, p.Guard = "modest", sdk.Needs{}, nil, nil
	case "unguarded":
		p.Guard = nil
	}
	return p
}

func spin() {
	for turns := new(atomic.Int64); ; {
		turns.Add(1)
	}
}

type probeConfig struct {
	Greeting string   `json:"greeting" default:"hello"`
	Token    string   `json:"token"`
	Limits   []uint16 `json:"limits"`
	// Diary is a file in which the probe writes what it lived through.
	Diary string `json:"diary"`
}

type probe struct {
	config probeConfig
	hooks  sync.Map
	noise  atomic.Int64

	mu     sync.Mutex
	heard  []any
	refuse string
}

type object = map[string]any

var blocked = tool.Code{Name: "BLOCKED", HTTP: 429, Retryable: true, Hint: "Lift the block."}

func newProbe() sdk.Plugin {
	p := &probe{}
	return sdk.Plugin{
		Name: "probe", Version: "1.2.3", CoreVersionRange: ">=0.5 <1",
		Config: sdk.ConfigInto(&p.config, "greeting", "limits"),
		Codes:  []tool.Code{blocked},
		Needs: sdk.Needs{
			Dispatch: true, Eval: []tool.EvalTarget{tool.Renderer, tool.Main},
			Capabilities: []sdk.Capability{sdk.Surfaces, sdk.Network, sdk.NativeUI},
		},
		Tools: append([]tool.Tool{
			tool.New("do", "Behave, or misbehave.", tool.Command, p.do),
			tool.New("heard", "List what was observed and emitted.", tool.Query, p.takeHeard),
			tool.New("relay", "Call another tool.", tool.Command, relay),
			tool.New("hidden", "Needs eval.", tool.Query, p.takeHeard).NeedsEval(tool.Main),
		}, p.appTools()...),
		Observe: func(_ context.Context, call sdk.Call) {
			if p.blocking() == "observer" {
				spin()
			}
			if call.Tool != "probe_heard" {
				p.hear(call)
			}
		},
		Guard:        p.guard,
		SessionEnded: func(_ context.Context, end sdk.SessionEnd) { p.write("session " + end.Reason) },
		Teardown:     func(context.Context) error { p.write("teardown"); return nil },
	}
}

func (p *probe) write(line string) {
	if file, err := os.OpenFile(p.config.Diary, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600); err == nil {
		defer file.Close()
		fmt.Fprintln(file, line)
	}
}

func (p *probe) hear(what any) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.heard = append(p.heard, what)
}

func (p *probe) blocking() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.refuse
}

func (p *probe) takeHeard(context.Context, struct{}) (object, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	heard := p.heard
	p.heard = nil
	return object{"heard": heard}, nil
}

func (p *probe) guard(_ context.Context, call sdk.Call) error {
	switch p.blocking() {
	case call.Tool:
		return blocked.Errorf("%s is blocked.", call.Tool).With("tool", call.Tool)
	case "by exiting":
		os.Exit(4)
	case "by spinning":
		spin()
	}
	return nil
}

func (p *probe) do(ctx context.Context, a struct {
	What string `json:"what" required:"true"`
	With string `json:"with"`
},
) (object, error) {
	switch a.What {
	case "exit":
		fmt.Fprintln(os.Stderr, "giving up")
		os.Exit(7)
	case "panic":
		panic("a bug in a call")
	case "spin":
		p.write("spinning")
		spin()
	case "wait":
		p.write("waiting")
		for ctx.Err() == nil {
			tool.Progress(ctx, float64(time.Now().UnixMilli()), 0, "still waiting")
			time.Sleep(10 * time.Millisecond)
		}
		p.write("released")
	case "flood":
		for n := 0; ctx.Err() == nil; n++ {
			tool.Progress(ctx, float64(n), 0, strings.Repeat("flood ", 200))
			if n%100 == 0 {
				fmt.Fprintln(os.Stderr, "flood", n)
			}
			if n == 200_000 {
				p.write("flooding")
			}
		}
	case "print":
		fmt.Print(strings.Repeat("noise on stdout\n", 200_000))
	case "look":
		input, err := io.ReadAll(os.Stdin)
		return object{"stdin": string(input), "env": os.Environ()}, err
	case "fail":
		return nil, tool.Code{Name: a.With}.Errorf("It went wrong.")
	case "block":
		p.mu.Lock()
		defer p.mu.Unlock()
		p.refuse = a.With
	case "count":
		return object{"events": p.noise.Load()}, nil
	case "unwatch":
		return object{}, sdk.Watch(ctx, sdk.Watching{})
	}
	return object{"greeting": p.config.Greeting, "length": len(a.With)}, nil
}

func relay(ctx context.Context, a struct {
	Tool     string  `json:"tool" required:"true"`
	Args     sdk.Raw `json:"args"`
	Validate bool    `json:"validate"`
},
) (object, error) {
	if a.Validate {
		return object{}, sdk.Validate(ctx, a.Tool, a.Args)
	}
	envelope, err := sdk.Dispatch(ctx, a.Tool, a.Args)
	return object{"envelope": envelope}, err
}
