package connect

import (
	"cmp"
	"context"
	"slices"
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
	notes := map[*electron][]portNote{}
	var looking sync.WaitGroup
	looking.Go(func() {
		apps = runningApps()
		tree := sync.OnceValue(proctable.ReadTree)
		for _, app := range apps {
			notes[app] = app.portNotes(tree().Family(app.pid))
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

	found.Targets = assign(slices.DeleteFunc(answers, func(answer Running) bool { return answer.Port == nil }), apps, notes)
	found.Count = len(found.Targets)
	found.Scanned.Host, found.Scanned.Ports, found.Scanned.ElapsedMs = host, ports, time.Since(began).Milliseconds()
	return found, nil
}
