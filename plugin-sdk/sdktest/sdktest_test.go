package sdktest_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	sdk "github.com/electron-stagewright/stagewright-go/plugin-sdk"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/sdktest"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

type diary struct {
	Entries []string `json:"entries"`
}

// keeper writes down whatever reaches it. It takes no lock: the SDK's ordering is what is tested.
func keeper() sdk.Plugin {
	var config struct {
		Prefix string `json:"prefix" default:"saw "`
	}
	var kept diary
	keep := func(text string) { kept.Entries = append(kept.Entries, config.Prefix+text) }
	closed := tool.Code{Name: "CLOSED", HTTP: 409, Hint: "Come back later."}
	return sdk.Plugin{
		Name: "keeper", Version: "1.0.0", Config: sdk.ConfigInto(&config), Codes: []tool.Code{closed},
		Tools: []tool.Tool{
			tool.New("read", "Read the diary.", tool.Query, func(context.Context, struct{}) (diary, error) { return kept, nil }),
			tool.New("listen", "Listen to the app.", tool.Command, func(ctx context.Context, a sdk.InSession) (struct{}, error) {
				s, err := a.Session(ctx)
				if err == nil {
					_, err = s.Install(ctx, sdk.Hook{World: sdk.MainProcess, OnEvent: func(_ context.Context, e sdk.Event) { keep(e.Name) }})
				}
				return struct{}{}, err
			}),
		},
		Observe:      func(_ context.Context, call sdk.Call) { keep(call.Tool) },
		Guard:        func(_ context.Context, call sdk.Call) error { return closed.Errorf("no %s", call.Tool) },
		SessionEnded: func(_ context.Context, end sdk.SessionEnd) { keep(end.Reason) },
	}
}

func TestAPluginIsDrivenWithoutAServer(t *testing.T) {
	host := sdktest.Start(t, keeper(), nil)
	if err := host.Call("keeper_listen", nil, nil); err == nil || !strings.Contains(err.Error(), "hook.install") {
		t.Fatalf("a request with no answer gave %v", err)
	}
	host.Answer("hook.install", func(sdk.Raw) (any, error) { return struct{}{}, nil })
	if err := host.Call("keeper_listen", nil, nil); err != nil {
		t.Fatal(err)
	}
	host.Observe(sdk.Call{Tool: "electron_click"})
	host.Emit(sdk.Event{Hook: 1, Name: "an event of the failed hook"})
	host.Emit(sdk.Event{Hook: 2, Name: "ping"})
	host.EndSession(sdktest.SessionID)
	host.Emit(sdk.Event{Hook: 2, Name: "an event after the end"})

	var got diary
	if err := host.Call("keeper_read", nil, &got); err != nil {
		t.Fatal(err)
	}
	if want := []string{"saw electron_click", "saw ping", "saw stop"}; !slices.Equal(got.Entries, want) {
		t.Errorf("got %q, want %q", got.Entries, want)
	}
	if err := host.Guard(sdk.Call{Tool: "electron_key"}); tool.AsError(err).Name != "keeper.CLOSED" {
		t.Errorf("the guard gave %v", err)
	}
	if err := host.Call("keeper_read", map[string]int{"page": 2}, nil); !tool.BadArgument.Matches(err) {
		t.Errorf("an unknown argument gave %v", err)
	}
}
