package session

import (
	"strings"
	"time"

	"github.com/electron-stagewright/stagewright-go/core/internal/devtools"
	"github.com/electron-stagewright/stagewright-go/core/internal/surface"
)

type bindingEvent struct {
	Name    string `json:"name"`
	Payload string `json:"payload"`
}

func decoded[E any](event devtools.Event, take func(E)) {
	var params E
	if event.Decode(&params) == nil {
		take(params)
	}
}

type frameEvent struct {
	FrameID     string `json:"frameId"`
	Disposition string `json:"disposition"`
	URL         string `json:"url"`
	Type        string `json:"navigationType"`
}

type navigatedEvent struct {
	Frame struct {
		ID          string `json:"id"`
		Unreachable string `json:"unreachableUrl"`
	} `json:"frame"`
}

// hearPage takes an event of a renderer. It runs on the connection's reader.
func (s *Session) hearPage(r *run, event devtools.Event) {
	from := r.tree.BySession(event.SessionID)
	if from == nil {
		return
	}
	switch event.Method {
	case "Runtime.consoleAPICalled":
		decoded(event, func(e consoleEvent) { s.logFrom(from, e.entry()) })
		s.locked(func() { r.logging[event.SessionID] = true })
	case "Runtime.exceptionThrown":
		decoded(event, func(e exceptionEvent) { s.logFrom(from, e.entry()) })
		s.locked(func() { r.logging[event.SessionID] = true })
	case "Log.entryAdded":
		decoded(event, func(e browserLogEvent) {
			if e.Entry.Source != "worker" { // Workers are heard directly.
				s.logFrom(from, e.entry())
			}
		})
	case "Runtime.bindingCalled":
		decoded(event, func(e bindingEvent) {
			if e.Name == outsideBinding {
				s.hearOutside(r, e.Payload)
			}
		})
	case "Page.frameNavigated":
		decoded(event, func(e navigatedEvent) {
			if e.Frame.ID == from.FrameID() {
				s.locked(func() { delete(r.loading, from) })
			}
			if e.Frame.Unreachable != "" {
				s.logFrom(from, LogEntry{Type: "error", Text: "The page could not be loaded: " + e.Frame.Unreachable})
			}
		})
	case "Inspector.targetCrashed":
		s.logFrom(from, LogEntry{Type: "error", Text: "The renderer crashed."})
	case "Page.javascriptDialogOpening":
		decoded(event, func(e pageDialogEvent) { s.answerOverCDP(r, from, e) })
	case "Page.javascriptDialogClosed":
		s.locked(func() { delete(r.shown, from.Root()) })
	case "Page.fileChooserOpened":
		decoded(event, func(e chooserEvent) { s.holdChooser(r, from, e) })
	case "Page.frameRequestedNavigation":
		decoded(event, func(e frameEvent) {
			if e.FrameID == from.FrameID() && e.Disposition == "currentTab" && from.Kind() != surface.Frame {
				s.locked(func() { r.leaving[from] = true })
			}
		})
	case "Page.frameStartedNavigating":
		decoded(event, func(e frameEvent) {
			if e.FrameID == from.FrameID() && !strings.HasSuffix(e.Type, "ameDocument") { // sameDocument or historySameDocument
				s.locked(func() { r.loading[from] = navigation{shorten(e.URL, maxTitle), time.Now()} })
			}
		})
	case "Page.frameStoppedLoading":
		decoded(event, func(e frameEvent) {
			if e.FrameID == from.FrameID() {
				s.update(func() {
					delete(r.leaving, from)
					delete(r.loading, from)
				})
			}
		})
	}
}

type outsideEvent struct {
	URL   string `json:"url"`
	Text  string `json:"text"`
	Path  string `json:"path"`
	State string `json:"state"`
}

// hearAgent takes an event of the main process. It runs on the agent's reader.
func (s *Session) hearAgent(r *run, event devtools.Event) {
	switch event.Method {
	case "main.log":
		decoded(event, s.hearMainLog)
	case "dialog.opened":
		decoded(event, func(e dialogEvent) { s.holdAsync(r, e) })
	case "dialog.closed":
		decoded(event, func(e dialogEvent) { s.withdraw(r, func(h *heldDialog) bool { return h.event.ID == e.ID }) })
	case "dialog.shown":
		decoded(event, func(e dialogEvent) { s.report(Effect{Kind: "dialog", Dialog: e.describe()}) })
	case "dialog.beforeunload":
		decoded(event, func(e beforeUnloadEvent) { s.noteBeforeUnload(r, e) })
	case "menu.opened":
		decoded(event, func(menu Menu) {
			s.update(func() {
				r.popup = true
				s.effects.add(Effect{Kind: "menu", Items: menu.Labels()})
			})
		})
	case "menu.closed":
		s.update(func() { r.popup = false })
	case "download.started":
		s.locked(func() { r.awaited++ })
	case "download.done":
		decoded(event, func(e outsideEvent) {
			s.update(func() {
				r.awaited = max(0, r.awaited-1)
				s.effects.add(Effect{Kind: "download", URL: shorten(e.URL, maxTitle), Path: e.Path, State: e.State})
			})
		})
	case "outside.opened":
		decoded(event, func(e outsideEvent) { s.report(Effect{Kind: "external", URL: e.URL}) })
	case "outside.copied":
		decoded(event, func(e outsideEvent) { s.reportCopy(r, e.Text) })
	case "focus.lost":
		s.locked(func() { r.attended = attention{} })
	case "console.read":
		r.readsConsole.Store(true)
	case "dialog.print":
		s.report(printEffect())
	default:
		r.tree.Hear(event)
	}
}
