package connect

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// portNote is the file in which Chromium names its debugging port. It outlasts the process that wrote it.
type portNote struct {
	port int
	// path is that of the browser's WebSocket, and is random.
	path string
	// own says that one of Electron's helpers named the profile. The app may have started other browsers too.
	own bool
}

// portNotes reads the notes in an app's profiles, whose place its helper processes are told.
func (e *electron) portNotes(family []int) (notes []portNote) {
	read := map[string]bool{"": true}
	for _, member := range family {
		line := commandLineOf(member)
		dir := switchIn(line, "user-data-dir")
		if read[dir] {
			continue
		}
		own := strings.Contains(line, " --type=") && executableOf(member) == e.executable
		read[dir] = own
		text, _ := os.ReadFile(filepath.Join(dir, "DevToolsActivePort"))
		if lines := strings.Fields(string(text)); len(lines) == 2 {
			port, _ := strconv.Atoi(lines[0])
			notes = append(notes, portNote{port, lines[1], own})
		}
	}
	return notes
}

// assign names the app behind each port that answered, and adds the other apps. The system's table of
// sockets takes ten times as long to read as all the rest, so it only settles what the notes leave open.
func assign(targets []Running, apps []*electron, notes map[*electron][]portNote) []Running {
	rest := slices.Clone(apps)
	for at := range targets {
		target := &targets[at]
		repeats := func(note portNote) bool {
			return note.own && strings.HasSuffix(*target.TargetID, ":"+strconv.Itoa(note.port)+note.path)
		}
		// Several apps have the same note when they share a profile.
		writers := slices.DeleteFunc(slices.Clone(rest), func(app *electron) bool { return !slices.ContainsFunc(notes[app], repeats) })
		if len(writers) == 1 {
			target.name(writers[0])
			rest = slices.DeleteFunc(rest, func(app *electron) bool { return app == writers[0] })
		}
	}
	for _, app := range rest {
		var listening []int
		if len(notes[app]) > 0 || app.givenPort() != 0 || slices.ContainsFunc(targets, func(t Running) bool { return t.PID == nil }) {
			listening = portsOf(app.pid)
		}
		at := slices.IndexFunc(targets, func(t Running) bool { return t.PID == nil && slices.Contains(listening, *t.Port) })
		if at < 0 {
			at, targets = len(targets), append(targets, app.announced(notes[app], listening))
		}
		targets[at].name(app)
	}
	return targets
}

func (r *Running) name(app *electron) {
	r.PID, r.Name = &app.pid, strings.TrimSuffix(filepath.Base(app.executable), ".exe")
	r.Command, _ = tool.Cut(app.commandLine, maxCommand)
	r.AppName = cmp.Or(r.AppName, new(r.Name))
}

// announced finds the debugging port among an app's ports without sending anything to its other servers.
func (e *electron) announced(notes []portNote, listening []int) Running {
	for _, note := range notes {
		if slices.Contains(listening, note.port) {
			address := local(loopback, note.port)
			address.Path = note.path
			return Running{TargetID: new(address.String()), Port: &note.port}
		}
	}
	if port := e.givenPort(); slices.Contains(listening, port) {
		return Running{Port: &port}
	}
	return Running{}
}

func (e *electron) givenPort() int {
	given, _, _ := strings.Cut(switchIn(e.commandLine, "remote-debugging-port"), " ")
	port, _ := strconv.Atoi(given)
	return port
}
