package pluginhost_test

import (
	"bytes"
	"context"
	"image/png"

	sdk "github.com/electron-stagewright/stagewright-go/plugin-sdk"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// appArgs lets a test make each of the SDK's requests about a session.
type appArgs struct {
	sdk.InSession
	What    string    `json:"what" required:"true"`
	Surface string    `json:"surface"`
	World   sdk.World `json:"world"`
	// Script is the text of a fixture, read by the test.
	Script sdk.Script `json:"script"`
	Fn     string     `json:"fn"`
	Args   sdk.Raw    `json:"args"`
}

func (p *probe) appTools() []tool.Tool {
	return []tool.Tool{tool.New("app", "Reach into the app.", tool.Command, func(ctx context.Context, a appArgs) (object, error) {
		s, err := a.Session(ctx)
		if err != nil {
			return nil, err
		}
		result, err := p.reach(ctx, s.On(a.Surface), a)
		return object{"result": result}, err
	})}
}

func (p *probe) onEvent(_ context.Context, event sdk.Event) {
	if event.Name == "noise" {
		p.noise.Add(1)
	} else {
		p.hear(event)
	}
}

func (p *probe) reach(ctx context.Context, s sdk.Session, a appArgs) (result any, err error) {
	key := s.ID + string(a.World)
	stored, _ := p.hooks.Load(key)
	hook, _ := stored.(*sdk.Installed)
	switch a.What {
	case "session":
		return s.Session, nil
	case "surfaces":
		return s.Surfaces(ctx)
	case "screenshot":
		image, err := s.Screenshot(ctx, sdk.Screenshot{})
		if err != nil {
			return nil, err
		}
		size, err := png.DecodeConfig(bytes.NewReader(image))
		return []int{size.Width, size.Height}, err
	case "run":
		err = s.Run(ctx, a.World, a.Script, a.Fn, a.Args, &result)
	case "request":
		err = s.Request(ctx, a.Fn, a.Args, &result)
	case "install":
		hook, err = s.Install(ctx, sdk.Hook{World: a.World, Script: a.Script, Args: a.Args, OnEvent: p.onEvent})
		p.hooks.Store(key, hook)
	case "call":
		err = hook.On(a.Surface).Call(ctx, a.Fn, a.Args, &result)
	case "broadcast":
		err = hook.Broadcast(ctx, a.Fn, a.Args, &result)
	case "update":
		err = hook.Update(ctx, a.Args)
	case "flush":
		return hook.Flush(ctx)
	case "remove":
		err = hook.Remove(ctx)
	}
	return result, err
}
