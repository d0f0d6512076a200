package session

import (
	"context"
	"os/exec"
	"runtime"
	"strings"

	"github.com/electron-stagewright/stagewright-go/core/internal/surface"
)

// Window describes a window to the caller.
type Window struct {
	ID      string `json:"id"`
	Index   int    `json:"index"`
	Title   string `json:"title"`
	URL     string `json:"url,omitzero"`
	Visible bool   `json:"visible"`
	// Focused marks the window that calls go to.
	Focused bool `json:"focused"`
}

// Windows describes the app's windows, oldest first. Sync makes their titles current.
func (s *Session) Windows() []Window {
	selected, windows := s.Selected(), []Window{}
	for i, w := range s.Tree().Windows() {
		face := w.Face()
		windows = append(windows, Window{
			ID: w.WindowID(), Index: i, Title: shorten(face.Title(), maxEffectText), URL: shorten(face.URL(), maxEffectText),
			Visible: w.Placement().Shown, Focused: selected != nil && selected.Root() == w,
		})
	}
	return windows
}

// SurfaceInfo describes a surface to the caller.
type SurfaceInfo struct {
	ID           string       `json:"id"`
	Kind         surface.Kind `json:"kind"`
	ParentID     string       `json:"parentId,omitzero"`
	Title        string       `json:"title,omitzero"`
	URL          string       `json:"url,omitzero"`
	Active       bool         `json:"active"`
	Capabilities struct {
		Snapshot     bool `json:"snapshot"`
		Interaction  bool `json:"interaction"`
		RendererEval bool `json:"rendererEval"`
	} `json:"capabilities"`
	// OriginRelation says how a frame's origin stands to its parent's.
	OriginRelation string `json:"originRelation,omitzero"`
}

// Describe describes one surface.
func (s *Session) Describe(at *surface.Surface) SurfaceInfo {
	info := SurfaceInfo{ID: at.ID(), Kind: at.Kind(), Title: shorten(at.Title(), maxEffectText), URL: shorten(at.URL(), maxEffectText), Active: at == s.Selected()}
	usable := !at.Face().Blank()
	info.Capabilities.Snapshot, info.Capabilities.Interaction, info.Capabilities.RendererEval = usable, usable, usable
	if parent := at.Parent(); parent != nil {
		info.ParentID = parent.ID()
		if info.Kind == surface.Frame {
			info.OriginRelation = originRelation(at.Origin(), parent.Origin())
		}
	}
	return info
}

func originRelation(frame, parent string) string {
	opaque := func(origin string) bool { return origin == "" || origin == "null" || strings.HasSuffix(origin, "://") }
	switch {
	case opaque(frame) || opaque(parent):
		return "opaque"
	case frame == parent:
		return "same-origin"
	}
	return "cross-origin"
}

// Status is what the server knows about a session without asking the app.
type Status struct {
	SessionID     string         `json:"session_id"`
	Transport     string         `json:"transport"`
	PID           int            `json:"pid,omitzero"`
	RendererReady bool           `json:"renderer_ready"`
	ActiveSurface *ActiveSurface `json:"active_surface,omitzero"`
	Exited        bool           `json:"exited,omitzero"`
	// Dialog is the policy for page dialogs, unless it is the default.
	Dialog *ArmedPolicy `json:"dialog,omitzero"`
	// HeldDialogs wait for electron_dialog_answer.
	HeldDialogs []*Dialog `json:"held_dialogs,omitempty"`
	LastError   *Failure  `json:"last_error,omitzero"`
}

// ActiveSurface is the surface that calls go to.
type ActiveSurface struct {
	ID    string       `json:"id"`
	Kind  surface.Kind `json:"kind"`
	Title string       `json:"title,omitzero"`
}

// ArmedPolicy is a Policy without its prompt text, which may be secret.
type ArmedPolicy struct {
	Armed   bool              `json:"armed"`
	Action  string            `json:"action"`
	PerType map[string]string `json:"per_type,omitempty"`
	OneShot bool              `json:"one_shot,omitzero"`
}

// Status never waits for the app.
func (s *Session) Status() Status {
	status := Status{SessionID: s.id, Transport: s.Transport(), PID: s.Link().PID, Exited: !s.Live(), HeldDialogs: s.Held()}
	if at := s.Selected(); at != nil {
		status.RendererReady = !at.Crashed()
		status.ActiveSurface = &ActiveSurface{ID: at.ID(), Kind: at.Kind(), Title: shorten(at.Title(), maxTitle)}
	}
	if p := s.Policy(); p.Action != Dismiss || len(p.PerType) > 0 || p.OneShot {
		status.Dialog = &ArmedPolicy{Armed: true, Action: p.Action, PerType: p.PerType, OneShot: p.OneShot}
	}
	s.locked(func() { status.LastError = s.lastError })
	return status
}

// Info is what the app says about itself. What cannot be read is nil.
type Info struct {
	Versions struct {
		Electron *string `json:"electron"`
		Node     *string `json:"node"`
		Chrome   *string `json:"chrome"`
		V8       *string `json:"v8"`
	} `json:"versions"`
	App struct {
		Name         *string `json:"name"`
		Version      *string `json:"version"`
		Path         *string `json:"path"`
		ExePath      *string `json:"exe_path"`
		UserDataPath *string `json:"user_data_path"`
		Packaged     *bool   `json:"packaged"`
	} `json:"app"`
}

// Info asks the main process, or without one reads what the browser's version tells.
func (s *Session) Info(ctx context.Context) (info Info, err error) {
	err = s.Main(ctx, 0, func(ctx context.Context) error {
		if agent := s.Link().Agent; agent != nil {
			return agent.Call(ctx, "app.info", nil, &info)
		}
		var version struct {
			Product   string `json:"product"`
			UserAgent string `json:"userAgent"`
			V8        string `json:"jsVersion"`
		}
		if err := s.Tree().Browser().Call(ctx, "Browser.getVersion", nil, &version); err != nil {
			return err
		}
		info.Versions.V8 = &version.V8
		for word := range strings.FieldsSeq(version.Product + " " + version.UserAgent) {
			switch name, number, _ := strings.Cut(word, "/"); {
			case name == "Chrome" && info.Versions.Chrome == nil:
				info.Versions.Chrome = &number
			case name == "Electron":
				info.Versions.Electron = &number
			}
		}
		return nil
	})
	return info, err
}

// Signature says whether the app's code is signed: signed, unsigned, unknown or unsupported.
type Signature struct {
	Status string `json:"status"`
	Detail string `json:"detail,omitzero"`
}

// Signature asks macOS about a packaged app.
func (info Info) Signature(ctx context.Context) Signature {
	if app := info.App; app.Packaged == nil || !*app.Packaged || app.ExePath == nil {
		return Signature{Status: "unknown", Detail: "The app is not known to be packaged."}
	}
	if runtime.GOOS != "darwin" {
		return Signature{Status: "unsupported", Detail: "Only macOS is asked. The production plugin checks any package."}
	}
	if said, err := exec.CommandContext(ctx, "/usr/bin/codesign", "--verify", "--", *info.App.ExePath).CombinedOutput(); err != nil {
		return Signature{Status: "unsigned", Detail: shorten(strings.TrimSpace(string(said)), maxTitle)}
	}
	return Signature{Status: "signed"}
}
