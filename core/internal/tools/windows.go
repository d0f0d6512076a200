package tools

import (
	"context"
	"slices"

	"github.com/electron-stagewright/stagewright-go/core/internal/dispatch"
	"github.com/electron-stagewright/stagewright-go/core/internal/session"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// Switching is an action so that it keeps its place between the actions before and after it.
func windowTools(k *Kit) []tool.Tool {
	return []tool.Tool{
		onSession(k, "electron_windows_list", "List the app's windows. focused marks the one that calls go to.", tool.Query, listWindows),
		onSession(k, "electron_switch_window", "Send later calls to a window, by id, exact title or index.", tool.Action, switchWindow),
		onSession(k, "electron_surfaces_list", "List windows with their views, webviews and frames.", tool.Query, listSurfaces),
		onSession(k, "electron_switch_surface", "Send later calls to one view, webview or frame. Refs work without this.", tool.Action, switchSurface),
	}
}

type windowList struct {
	Windows  []session.Window `json:"windows"`
	ActiveID string           `json:"active_window_id,omitzero"`
	Count    int              `json:"count"`
}

func listWindows(ctx context.Context, s *session.Session, _ inSession) (windowList, error) {
	if err := s.Sync(ctx); err != nil {
		return windowList{}, err
	}
	list := windowList{Windows: s.Windows()}
	if list.Count = len(list.Windows); s.Selected() != nil {
		list.ActiveID = s.Selected().WindowID()
	}
	return list, nil
}

type switchWindowArgs struct {
	TargetID    string `json:"targetId"`
	WindowTitle string `json:"windowTitle"`
	Index       *int   `json:"index" min:"0"`
	inSession
}

func (a switchWindowArgs) matches(w session.Window) bool {
	switch {
	case a.TargetID != "":
		return w.ID == a.TargetID
	case a.WindowTitle != "":
		return w.Title == a.WindowTitle
	case a.Index != nil:
		return w.Index == *a.Index
	}
	return w.Focused
}

// findWindow finds a window by its id, its exact title or its index, in that order, or else the selected one.
func findWindow(ctx context.Context, s *session.Session, a switchWindowArgs) (session.Window, error) {
	if err := s.Sync(ctx); err != nil {
		return session.Window{}, err
	}
	if a.TargetID == "" && a.WindowTitle != "" {
		s.AwaitTitle(ctx, a.WindowTitle)
	}
	windows := s.Windows()
	at := slices.IndexFunc(windows, a.matches)
	switch {
	case at < 0:
		return session.Window{}, tool.RefNotFound.Errorf("No such window is open.").With("window_count", len(windows)).With("windows", windows).Next("electron_windows_list")
	case slices.ContainsFunc(windows[at+1:], a.matches):
		return session.Window{}, tool.AmbiguousTarget.Errorf("Several windows have this title. Name one by its id or index.").With("windows", windows)
	}
	return windows[at], nil
}

type activeWindow struct {
	Active   session.Window `json:"active"`
	ActiveID string         `json:"active_window_id"`
}

func switchWindow(ctx context.Context, s *session.Session, a switchWindowArgs) (result activeWindow, err error) {
	err = s.Serially(ctx, dispatch.From(ctx).Queued, func() error {
		window, err := findWindow(ctx, s, a)
		if err != nil {
			return err
		}
		root, err := s.ByID(window.ID)
		if err == nil {
			s.Select(root)
			window.Focused = true
			result = activeWindow{window, window.ID}
		}
		return err
	})
	return result, err
}

type surfaceList struct {
	Surfaces []session.SurfaceInfo `json:"surfaces"`
	ActiveID string                `json:"active_surface_id,omitzero"`
	Count    int                   `json:"count"`
}

func listSurfaces(ctx context.Context, s *session.Session, _ inSession) (list surfaceList, err error) {
	if err := s.Sync(ctx); err != nil {
		return list, err
	}
	for _, at := range s.Tree().All() {
		info := s.Describe(at)
		if list.Surfaces = append(list.Surfaces, info); info.Active {
			list.ActiveID = info.ID
		}
	}
	list.Count = len(list.Surfaces)
	return list, nil
}

type switchSurfaceArgs struct {
	SurfaceID string `json:"surfaceId" required:"true" min:"1"`
	inSession
}

type activeSurface struct {
	Active   session.SurfaceInfo `json:"active"`
	ActiveID string              `json:"active_surface_id"`
}

func switchSurface(ctx context.Context, s *session.Session, a switchSurfaceArgs) (result activeSurface, err error) {
	err = s.Serially(ctx, dispatch.From(ctx).Queued, func() error {
		if err := s.Err(); err != nil {
			return err
		}
		at, err := s.ByID(a.SurfaceID)
		if err != nil {
			return err
		}
		if at.Face().Blank() {
			return tool.SurfaceUnsupported.Errorf("%s has not loaded a page.", at.ID())
		}
		s.Select(at)
		result = activeSurface{s.Describe(at.Face()), at.Face().ID()}
		return nil
	})
	return result, err
}
