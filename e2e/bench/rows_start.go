package main

import (
	"slices"
	"time"
)

const (
	starting    = "Starting"
	ninePlugins = "a11y,clock,ipc,native,network,production,storage,trace,visual"
)

func startRows(b *bench) {
	if b.only.rows.has("start") {
		r := row{section: starting, title: "Start to tools/list", times: 10, versus: stagewright, least: 7}
		b.race(r, b.seats("", contenders()...).trials(func(s *seat) float64 { return sampleStart(s, s.calls("")["click"].tool) })...)
	}
	if b.only.rows.has("plugins-start") {
		r := row{section: starting, title: "The same with nine plugins", times: 4, least: 7}
		b.race(r, b.seats("", twins("--plugin", ninePlugins)...).trials(func(s *seat) float64 { return sampleStart(s, "visual_expect") })...)
	}
	if b.only.rows.has("list-size") {
		r := row{section: starting, title: "The default tool list", unit: "KB", atMost: 41, once: true}
		b.race(r, b.seats("", twins()...).trials(func(s *seat) float64 {
			defer s.close()
			_, list, err := s.startServer().client.Tools(b.ctx)
			check(err)
			return float64(len(list.Result)) / 1000
		})...)
	}
}

func sampleStart(s *seat, wanted string) float64 {
	defer s.close()
	s.display()
	s.debuggingPort()
	start := time.Now()
	names, list, err := s.startServer().client.Tools(s.b.ctx)
	check(err)
	if !slices.Contains(names, wanted) {
		fail("the list lacks %s", wanted)
	}
	return ms(list.Arrived.Sub(start))
}

func launchRows(b *bench) {
	for _, p := range pages()[:2] {
		if b.only.pages.has(p.name) {
			all := b.seats(p.address, append(contenders()[:3], floorServer())...)
			b.race(row{section: starting, title: "Launch, and read the first text", page: p.title, times: 1.1, least: 21}, all.trials(sampleLaunch)...)
			all.close()
		}
	}
}

// sampleLaunch includes a read, because a launch that returns early only leaves the wait to the next call.
func sampleLaunch(s *seat) float64 {
	defer s.stopApp()
	launch := s.startServer().launchApp()
	read := s.calls("")["read"]
	total := took(launch) + took(says(s.do(read.tool, read.args), "Ready"))
	s.app.confirm(0, "clickCount")
	return total
}
