package tools

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/electron-stagewright/stagewright-go/core/internal/page"
	"github.com/electron-stagewright/stagewright-go/core/internal/session"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/schema"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

func desktopTools(k *Kit) []tool.Tool {
	return []tool.Tool{
		onSession(k, "electron_dialog_answer", "Wait for a native open, save or message dialog (they are held, never shown) and answer it with paths, a button or cancel.", tool.Command, k.answerDialog),
		tool.New("electron_menu", "Click a native menu item by its path of labels, or list the menu. from:context is the menu that a right click opened.", tool.Action, k.menu),
		tool.New("electron_window", "Resize, move, zoom, reload or close a window, or change its state. Sizes are the content's.", tool.Action, k.window),
	}
}

// button is a label or an index.
type button struct {
	label string
	index *int
}

func (button) Schema() *schema.Schema {
	return &schema.Schema{AnyOf: []*schema.Schema{{Type: "string"}, {Type: "integer"}}}
}

func (b *button) UnmarshalJSON(data []byte) error {
	if codec.Raw(data).Kind() == '"' {
		return codec.Unmarshal(data, &b.label)
	}
	return codec.Unmarshal(data, &b.index)
}

type answerArgs struct {
	Paths     []string `json:"paths" max:"1000"`
	Button    button   `json:"button" doc:"Label or index."`
	Cancel    bool     `json:"cancel"`
	Checkbox  *bool    `json:"checkbox"`
	TimeoutMs *int     `json:"timeoutMs" min:"0"`
	inSession
}

type answered struct {
	// Answered is the type of the dialog, and Message its text or title.
	Answered string `json:"answered"`
	Message  string `json:"message,omitzero"`
}

func (k *Kit) answerDialog(ctx context.Context, s *session.Session, a answerArgs) (answered, error) {
	ways := 0
	for _, given := range []bool{len(a.Paths) > 0, a.Button != button{}, a.Cancel} {
		if given {
			ways++
		}
	}
	if ways != 1 {
		return answered{}, tool.BadArgument.Errorf("Give exactly one of paths, button and cancel:true.")
	}
	for _, path := range a.Paths {
		if !filepath.IsAbs(path) {
			return answered{}, tool.AbsolutePathRequired.Errorf("%q is not an absolute path.", path)
		}
		if err := k.Root.Check("paths", path); err != nil {
			return answered{}, err
		}
	}
	answer := session.Answer{Paths: a.Paths, Label: a.Button.label, Index: a.Button.index, Checkbox: a.Checkbox}
	dialog, err := s.AnswerDialog(ctx, answer, millis(a.TimeoutMs, session.DefaultTimeout, maxWait))
	if err != nil {
		return answered{}, err
	}
	return answered{dialog.Type, dialog.Message}, nil
}

type menuArgs struct {
	Path []string `json:"path" max:"20" doc:"Such as [\"File\",\"Save\"]."`
	From string   `json:"from" enum:"application,context"`
	acting
}

type menuResult struct {
	// Menu is the listing, for no path or a path to a submenu.
	Menu    *string `json:"menu,omitzero"`
	Clicked string  `json:"clicked,omitzero"`
}

func (k *Kit) menu(ctx context.Context, a menuArgs) (result menuResult, err error) {
	v := a.visit()
	v.Outside, v.KeepsMenu = true, a.From == "context" || len(a.Path) == 0
	if len(a.Path) == 0 { // Listing is harmless, even under a dialog.
		v.Mode = session.Read
	}
	v.Windowless = true
	return act(ctx, k, a, v, func(ctx context.Context, p *page.Page, a menuArgs) (menuResult, error) {
		s, at := session.From(ctx), session.MenuAt{Context: a.From == "context", Surface: p.Surface()}
		if at.Context {
			if err := s.AwaitPopup(ctx, a.timeout()); err != nil {
				return result, err
			}
		}
		menu, err := s.ReadMenu(ctx, at)
		if err != nil {
			return result, err
		}
		items, _, err := menu.Resolve(a.Path)
		switch {
		case err != nil:
			return result, err
		case len(items) == 0:
			return menuResult{Menu: new(menu.String())}, nil
		case items[len(items)-1].Submenu != nil:
			return menuResult{Menu: new(session.Menu{Items: items[len(items)-1].Submenu}.String())}, nil
		}
		labels := make([]string, len(items))
		for i, item := range items {
			labels[i] = item.Label
		}
		_, err = s.ClickMenu(ctx, at, menu, a.Path)
		return menuResult{Clicked: strings.Join(labels, " > ")}, err
	})
}

type windowArgs struct {
	session.WindowChange
	acting
}

func (k *Kit) window(ctx context.Context, a windowArgs) (session.WindowState, error) {
	if err := a.Check(); err != nil {
		return session.WindowState{}, err
	}
	v := a.visit()
	v.Outside = true
	return act(ctx, k, a, v, func(ctx context.Context, p *page.Page, a windowArgs) (session.WindowState, error) {
		return session.From(ctx).ChangeWindow(ctx, p.Surface(), a.WindowChange, a.timeout())
	})
}
