package session

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/electron-stagewright/stagewright-go/core/internal/surface"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// Menu is an application or context menu.
type Menu struct {
	Items []MenuItem `json:"items"`
}

// MenuItem is one item. Its label is as displayed, without the & of an access key.
type MenuItem struct {
	Label       string     `json:"label"`
	Type        string     `json:"type"`
	Role        string     `json:"role,omitzero"`
	Accelerator string     `json:"accelerator,omitzero"`
	Enabled     bool       `json:"enabled"`
	Visible     bool       `json:"visible"`
	Checked     *bool      `json:"checked,omitzero"`
	Submenu     []MenuItem `json:"submenu,omitzero"`
	ID          string     `json:"id,omitzero"`
	Sublabel    string     `json:"sublabel,omitzero"`
	ToolTip     string     `json:"toolTip,omitzero"`
	// Written is the label as the app wrote it.
	Written string `json:"written,omitzero"`
	// Idle marks a plain item to which the app gave nothing to do.
	Idle bool `json:"idle,omitzero"`
}

func (item MenuItem) shown() bool { return item.Visible && item.Type != "separator" }

// Labels are those that the menu's top level shows.
func (m Menu) Labels() []string {
	labels := []string{}
	for _, item := range m.Items {
		if item.shown() {
			labels = append(labels, item.Label)
		}
	}
	return labels
}

// String lists the menu as a person would see it, one item a line.
func (m Menu) String() string {
	var lines []string
	for _, item := range m.Items {
		if !item.shown() {
			continue
		}
		line := item.Label
		if item.Accelerator != "" {
			line += " (" + strings.Replace(item.Accelerator, "CommandOrControl", "CmdOrCtrl", 1) + ")"
		}
		if item.Checked != nil {
			line += map[bool]string{true: " [checked]", false: " [unchecked]"}[*item.Checked]
		}
		if !item.Enabled {
			line += " [disabled]"
		}
		if inner := (Menu{item.Submenu}).String(); inner != "" {
			line += strings.ReplaceAll("\n"+inner, "\n", "\n  ")
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

// Resolve follows a path of labels or roles. It returns the items on the way and their indexes.
func (m Menu) Resolve(path []string) (items []MenuItem, indexes []int, err error) {
	for depth, name := range path {
		at := m.find(name)
		if at < 0 {
			where := "The menu"
			if depth > 0 {
				where = strings.Join(path[:depth], " > ")
			}
			return nil, nil, tool.MenuItemNotFound.Errorf("%s has no item %q.", where, shorten(name, maxTitle)).With("available", m.Labels())
		}
		items, indexes, m = append(items, m.Items[at]), append(indexes, at), Menu{m.Items[at].Submenu}
	}
	return items, indexes, nil
}

// find prefers a shown item: apps often keep a hidden twin for a second accelerator.
func (m Menu) find(name string) int {
	for _, hiddenToo := range []bool{false, true} {
		labels := make([]string, len(m.Items))
		for i, item := range m.Items {
			if item.shown() || hiddenToo {
				labels[i] = item.Label
			}
		}
		if at := matchLabel(labels, name); at >= 0 && name != "" {
			return at
		}
	}
	return slices.IndexFunc(m.Items, func(item MenuItem) bool { return item.Role != "" && strings.EqualFold(item.Role, name) })
}

// MenuAt says which menu is meant: the held context menu, or the menu bar of a surface's window.
type MenuAt struct {
	Context bool
	// Surface may be nil for the application menu of an app with no window.
	Surface *surface.Surface
}

func (at MenuAt) params() map[string]any {
	params := map[string]any{"from": "application", "window": 0, "contents": 0}
	if at.Context {
		params["from"] = "context"
	}
	if at.Surface != nil {
		place := at.Surface.Placement()
		params["window"], params["contents"] = place.WindowID, place.ContentsID
	}
	return params
}

// AwaitPopup waits until the app has opened a context menu.
func (s *Session) AwaitPopup(ctx context.Context, timeout time.Duration) error {
	r := s.current()
	if _, err := r.agent("canAccessNativeUI"); err != nil {
		return err
	}
	if !s.options.HoldNativeUI {
		return tool.TransportUnsupported.Errorf(`This session leaves context menus to a person. Only a launch without nativeUI:"real" holds them.`).
			With("transport", s.Transport()).With("capability", "canAccessNativeUI")
	}
	if !s.within(ctx, timeout, func() bool { return r.popup }) {
		return tool.WaitTimeout.Errorf("The app opened no context menu within %d ms.", timeout.Milliseconds()).Next(`electron_click with button:"right"`)
	}
	return nil
}

// ReadMenu describes a menu. Call it, like ClickMenu, within Do or Main.
func (s *Session) ReadMenu(ctx context.Context, at MenuAt) (menu Menu, err error) {
	agent, err := s.current().agent("canAccessNativeUI")
	if err == nil {
		err = agent.Call(ctx, "menu.read", at.params(), &menu)
	}
	return menu, err
}

// ClickMenu clicks the item at a path, if a person could, and returns it as it was before.
func (s *Session) ClickMenu(ctx context.Context, at MenuAt, menu Menu, path []string) (MenuItem, error) {
	items, indexes, err := menu.Resolve(path)
	if err != nil {
		return MenuItem{}, err
	}
	for _, item := range items {
		if !item.Visible {
			return item, tool.ElementDisabled.Errorf("The menu item %q is hidden.", item.Label)
		}
		if !item.Enabled {
			return item, tool.ElementDisabled.Errorf("The menu item %q is disabled.", item.Label)
		}
	}
	item, params := items[len(items)-1], at.params()
	params["indexes"], params["label"] = indexes, item.Label
	var reply struct {
		Clicked    bool `json:"clicked"`
		SystemOnly bool `json:"systemOnly"`
	}
	if ctx.Err() != nil {
		return item, context.Cause(ctx)
	}
	params["expires"] = time.Now().Add(gatherTime).UnixMilli()
	click := s.Link().Agent.Session().Start("menu.click", params)
	if err = click.Wait(ctx, &reply); ctx.Err() != nil {
		// The reply leaves before the item runs, but may be overtaken by the dialog that the item opens.
		late, cancel := context.WithTimeout(context.WithoutCancel(ctx), gatherTime)
		defer cancel()
		err = click.Wait(late, &reply)
	}
	switch {
	case reply.SystemOnly:
		return item, tool.TransportUnsupported.Errorf("macOS itself runs the role %q, and only for a person.", item.Role).
			With("transport", s.Transport()).With("capability", "canAccessNativeUI")
	case err == nil && !reply.Clicked:
		return item, tool.MenuItemNotFound.Errorf("The menu changed, or the app was busy, before %q could be clicked.", item.Label).Next("electron_menu")
	}
	return item, err
}
