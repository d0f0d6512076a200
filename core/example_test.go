package core_test

import (
	"context"
	"fmt"
	"log"

	"github.com/electron-stagewright/stagewright-go/core"
	sdk "github.com/electron-stagewright/stagewright-go/plugin-sdk"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// A program embeds the server with a plugin of its own, and calls tools without MCP.
func Example() {
	var config struct {
		Greeting string `json:"greeting" default:"Hello"`
	}
	type who struct {
		Name string `json:"name" required:"true"`
	}
	greeter := sdk.Plugin{
		Name: "greeter", Version: "1.0.0", Config: sdk.ConfigInto(&config),
		Tools: []tool.Tool{tool.New("greet", "Greet somebody.", tool.Query, func(_ context.Context, a who) (map[string]string, error) {
			return map[string]string{"text": config.Greeting + ", " + a.Name}, nil
		})},
		Teardown: func(context.Context) error { fmt.Println("torn down"); return nil },
	}

	ctx := context.Background()
	server, err := core.New(ctx, core.Config{Plugins: core.Plugins{
		Values:  []sdk.Plugin{greeter},
		Configs: map[string]any{"greeter": map[string]string{"greeting": "Ahoy"}},
	}})
	if err != nil {
		log.Fatal(err)
	}
	defer server.Close()

	reply, _ := server.Call(ctx, "greeter_greet", who{Name: "Electron"})
	fmt.Println(string(reply.Fields()))

	_, err = server.Call(ctx, "electron_snapshot", nil)
	fmt.Println(tool.NotRunning.Matches(err))
	// Output:
	// {"text":"Ahoy, Electron","ok":true}
	// true
	// torn down
}
