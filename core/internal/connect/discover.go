package connect

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/electron-stagewright/stagewright-go/core/internal/proctable"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// maxCommand leaves room for the app's own path, which comes after Electron's and the switches.
const maxCommand = 2000

// Search says which ports to probe, besides reading the process table.
type Search struct {
	Ports     []int  `json:"ports" max:"64"`
	Host      string `json:"host" enum:"127.0.0.1,localhost,::1"`
	TimeoutMs int    `json:"timeoutMs" min:"1" max:"5000"`
}

// Running is an app that was found. One with a port can be attached to, and one with a pid injected into.
type Running struct {
	TargetID *string `json:"targetId"` // the browser's WebSocket URL
	Port     *int    `json:"port"`
	AppName  *string `json:"appName"`
	PID      *int    `json:"pid"`
	Name     string  `json:"name,omitzero"`
	Command  string  `json:"command,omitzero"`
}

// Found is the outcome of a search.
type Found struct {
	Targets []Running `json:"targets"`
	Count   int       `json:"count"`
	Scanned struct {
		Host      string `json:"host"`
		Ports     []int  `json:"ports"`
		ElapsedMs int64  `json:"elapsed_ms"`
	} `json:"scanned"`
}

// Discover lists this user's Electron apps, and what answers on the given ports. Only those ports are contacted.
func Discover(ctx context.Context, search Search) (Found, error) {
	began := time.Now()
	var found Found
	host, ports := cmp.Or(search.Host, loopback), slices.Compact(slices.Sorted(slices.Values(search.Ports)))
	if len(ports) == 0 {
		ports = []int{9222, 9223, 9224, 9225}
	}
	if ports[0] < 1 || ports[len(ports)-1] > 65535 {
		return found, tool.BadArgument.Errorf("ports must be between 1 and 65535.")
	}

	answers := make([]Running, len(ports))
	var apps []*electron
	listeningOf := map[*electron][]int{}
	var looking sync.WaitGroup
	looking.Go(func() {
		apps = runningApps()
		for _, app := range apps {
			listeningOf[app] = portsOf(app.pid)
		}
	})
	for at, port := range ports {
		looking.Go(func() {
			ctx, cancel := context.WithTimeout(ctx, time.Duration(cmp.Or(search.TimeoutMs, 300))*time.Millisecond)
			defer cancel()
			if browser, err := askBrowser(ctx, local(host, port)); err == nil {
				answers[at] = Running{TargetID: &browser.URL, Port: &port, AppName: &browser.Browser}
			}
		})
	}
	looking.Wait()

	found.Targets = slices.DeleteFunc(answers, func(answer Running) bool { return answer.Port == nil })
	for _, app := range apps {
		listening := listeningOf[app]
		at := slices.IndexFunc(found.Targets, func(t Running) bool { return t.PID == nil && slices.Contains(listening, *t.Port) })
		if at < 0 {
			at, found.Targets = len(found.Targets), append(found.Targets, app.announced(listening))
		}
		target := &found.Targets[at]
		target.PID, target.Name = &app.pid, strings.TrimSuffix(filepath.Base(app.executable), ".exe")
		target.Command, _ = tool.Cut(app.commandLine, maxCommand)
		target.AppName = cmp.Or(target.AppName, new(target.Name))
	}
	found.Count = len(found.Targets)
	found.Scanned.Host, found.Scanned.Ports, found.Scanned.ElapsedMs = host, ports, time.Since(began).Milliseconds()
	return found, nil
}

// announced finds the debugging port among an app's ports without sending anything to its other servers.
// Chromium writes it to a file in the profile, whose place the helper processes are told.
func (e *electron) announced(listening []int) Running {
	if len(listening) == 0 {
		return Running{}
	}
	for _, member := range proctable.Family(e.pid) {
		dir := switchIn(commandLineOf(member), "user-data-dir")
		note, err := os.ReadFile(filepath.Join(dir, "DevToolsActivePort"))
		lines := strings.Fields(string(note))
		if dir == "" || err != nil || len(lines) != 2 {
			continue
		}
		if port, _ := strconv.Atoi(lines[0]); slices.Contains(listening, port) {
			address := local(loopback, port)
			address.Path = lines[1]
			return Running{TargetID: new(address.String()), Port: &port}
		}
	}
	given, _, _ := strings.Cut(switchIn(e.commandLine, "remote-debugging-port"), " ")
	if port, _ := strconv.Atoi(given); slices.Contains(listening, port) {
		return Running{Port: &port}
	}
	return Running{}
}
