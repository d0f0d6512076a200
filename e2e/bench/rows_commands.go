package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/electron-stagewright/stagewright-go/core"
)

const commands = "The command line and the Go API"

func commandRows(b *bench) {
	race := func(name string, r row, output string, args ...string) {
		if b.only.rows.has(name) {
			r.section = commands
			b.race(r,
				trial{ours, func() float64 { return runToEnd(b.set.Ours(args...), output) }},
				trial{stagewright, func() float64 { return runToEnd(b.set.Stagewright(args...), output) }})
		}
	}
	race("doctor", row{title: "`doctor`", times: 1}, `"ok":true`, "doctor", "--json")
	race("validate", row{title: "`production validate`", times: 1}, `"pass":1`,
		"production", "validate", "--json", "--checks", "bundle-structure", "--app", b.bundle())
	if b.only.rows.has("replay") {
		spec := b.replaySpec()
		b.race(row{section: commands, title: "Replay a spec of 50 steps", times: 3, least: 3},
			trial{ours, func() float64 { return b.replay(spec, b.set.Ours("replay")) }},
			trial{stagewright, func() float64 { return b.replay(spec, b.set.Bin("electron-stagewright-replay")) }})
	}
	if b.only.rows.has("long-trace") {
		longTraceRows(b)
	}
	if b.only.rows.has("api") && b.only.servers.has(ours) {
		apiRows(b)
	}
}

func runToEnd(cmd *exec.Cmd, wanted string) float64 {
	var out []byte
	var err error
	elapsed := timed(func() { out, err = cmd.CombinedOutput() })
	if err != nil || !strings.Contains(string(out), wanted) {
		fail("wanted %s, got %v: %.600s", wanted, err, out)
	}
	return elapsed
}

// bundle is the least that passes for a macOS app.
func (b *bench) bundle() string {
	app := filepath.Join(b.tempDir(), "Orders.app")
	check(os.MkdirAll(filepath.Join(app, "Contents", "MacOS"), 0o755))
	check(os.WriteFile(filepath.Join(app, "Contents", "MacOS", "Orders"), nil, 0o755))
	check(os.WriteFile(filepath.Join(app, "Contents", "Info.plist"), []byte(`<plist version="1.0"><dict/></plist>`), 0o644))
	return app
}

// replaySpec ends by having the app's own count of clicks checked, since the app is gone afterwards.
func (b *bench) replaySpec() string {
	calls := append([]call{{"electron_launch", A{"main": appMain()}}}, errand(47)...)
	calls = append(calls, call{"electron_expect_text", on("#count", "equals", "9")}, call{"electron_stop", A{}})
	var steps []A
	for _, c := range calls {
		steps = append(steps, A{"tool": c.tool, "args": c.args, "expect": A{"ok": true}})
	}
	path := filepath.Join(b.tempDir(), "errand.replay.json")
	check(os.WriteFile(path, must(json.Marshal(A{"format": "stagewright-replay", "version": 1, "steps": steps})), 0o644))
	return path
}

func (b *bench) replay(spec string, runner *exec.Cmd) float64 {
	app := b.newWitness(smallPage)
	defer app.close()
	runner.Args = append(runner.Args, spec)
	runner.Env = append(runner.Env, app.environ()...)
	return runToEnd(runner, "50 matched")
}

func longTraceRows(b *bench) {
	const calls = 100_000
	path := filepath.Join(b.tempDir(), "long.jsonl")
	file := must(os.Create(path))
	defer file.Close()
	lines := bufio.NewWriter(file)
	fmt.Fprintln(lines, `{"kind":"header","format":"stagewright-trace","version":2,"started_at":1,"core_version":"0.5.0"}`)
	for seq := 1; seq <= calls; seq++ {
		fmt.Fprintf(lines, `{"kind":"call","seq":%d,"tool":"electron_get_text","ok":true,"started_at":%[1]d,"finished_at":%[1]d,"elapsed_ms":0,`+
			`"estimated_tokens":9,"args":{"selector":"#status"},"result":{"text":"Order %[1]d","ok":true}}`+"\n", seq)
	}
	check(lines.Flush())
	all := b.seats("", twins("--plugin", "trace")...)
	defer all.close()
	r := row{section: pluginTools, title: "`trace_tokens` on 100,000 calls", times: 1}
	b.race(r, all.trials(func(s *seat) float64 {
		return took(says(s.startServer().do("trace_tokens", A{"path": path}), fmt.Sprint(`"calls":`, calls)))
	})...)
	r.title, r.unit, r.once = "Server memory after that", "MB", true
	b.race(r, all.trials(func(s *seat) float64 { return s.startServer().memory() })...)
}

// apiRows time the server embedded in this program, with no MCP in between.
func apiRows(b *bench) {
	b.race(row{section: commands, title: "`core.New` and `Close`"}, trial{ours, func() float64 {
		return timed(func() { must(core.New(b.ctx, core.Config{})).Close() })
	}})
	for _, variable := range b.set.Ours().Env { // the display
		name, value, _ := strings.Cut(variable, "=")
		check(os.Setenv(name, value))
	}
	embedded := must(core.New(b.ctx, core.Config{}))
	defer embedded.Close()
	app := b.newWitness(smallPage)
	defer app.close()
	must(embedded.Call(b.ctx, "electron_launch", A{"main": appMain(), "env": app.env}))
	b.race(row{section: commands, title: "`Server.Call`: read a text"}, trial{ours, func() float64 {
		var reply core.Reply
		elapsed := timed(func() { reply = must(embedded.Call(b.ctx, "electron_get_text", on("#status"))) })
		if !strings.Contains(string(reply.JSON), app.ask("property", "#status", "textContent")) {
			fail("the reply is not the app's text: %s", reply.JSON)
		}
		return elapsed
	}})
	b.race(row{section: commands, title: "`Server.Call`: click"}, trial{ours, func() float64 {
		before := app.number("clickCount")
		elapsed := timed(func() { must(embedded.Call(b.ctx, "electron_click", on("#add"))) })
		app.confirm(before+1, "clickCount")
		return elapsed
	}})
}
