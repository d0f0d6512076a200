package main

import (
	"fmt"
	"image/png"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/electron-stagewright/stagewright-go/e2e/mcpclient"
)

// page is an app that the everyday calls are timed on.
type page struct {
	name, title, address string
	// large says which of a row's two goals applies.
	large bool
}

func pages() []page {
	return []page{
		{"10", "10 rows", "table?rows=10", false},
		{"1000", "1,000 rows", "table?rows=1000", true},
		{"10000", "10,000 rows", "table?rows=10000", true},
		{"monaco", "Monaco", "monaco", false},
		{"mui", "MUI", "mui", false},
	}
}

const everyday = "Everyday calls"

// job is a row that is measured on every page.
type job struct {
	name, title  string
	small, large float64 // goals
	sample       func(s *seat, job string) float64
}

func jobs() []job {
	return []job{
		{"read", "Read a text", 2, 3, sampleRead},
		{"click", "Click", 5, 5, sampleClick},
		{"fill", "Fill a field", 3, 5, sampleFill},
		{"keys", "50 keystrokes", 2, 3, sampleKeys},
		{"expect", "From a change to the wait's reply", 5, 5, sampleWait},
		{"screenshot", "Screenshot", 1.5, 1.5, sampleScreenshot},
		{"text", "Text snapshot", 2, 3, sampleRead},
		{"json", "JSON snapshot", 4, 5, sampleRead},
		{"diff", "Diff", 5, 10, sampleDiff},
		{"find", "Find", 5, 20, sampleRead},
	}
}

func pageRows(b *bench) {
	for _, p := range pages() {
		if !b.only.pages.has(p.name) {
			continue
		}
		goal := func(small, large float64) float64 {
			if p.large {
				return large
			}
			return small
		}
		all := b.seats(p.address, append(contenders(), floorServer())...)
		for _, j := range jobs() {
			if b.only.rows.has(j.name) {
				b.raceJob(row{section: everyday, title: j.title, page: p.title, times: goal(j.small, j.large)}, j, all)
			}
		}
		if b.only.rows.has("memory") {
			r := row{section: everyday, title: "Server memory afterwards", page: p.title, unit: "MB", times: goal(5, 8), versus: stagewright}
			// A server that had to be killed no longer holds what the calls cost it.
			survivors := slices.DeleteFunc(slices.Clone(all), func(s *seat) bool { return s.abandoned || s.name == floor })
			b.record(result{r, survivors.memories()})
		}
		all.close()
	}
}

// raceJob races the seats that have a call for the job.
func (b *bench) raceJob(r row, j job, all seats) {
	able := slices.DeleteFunc(slices.Clone(all), func(s *seat) bool { return s.calls("")[j.name].tool == "" })
	for _, s := range able {
		_ = attempt(func() { s.ready() }) // so that no server's share goes on its launch; the trial reports a failure
	}
	b.race(r, able.trials(func(s *seat) float64 { return j.sample(s.ready(), j.name) })...)
}

func (s *seat) newText() string {
	s.serial++
	return fmt.Sprintf("fresh%dtext", s.serial)
}

// perform makes the server's call for a job. The witness answers just after a frame, and input
// waits for the next one, so the call is made at a random point between the two.
func (s *seat) perform(job, text string) mcpclient.Result {
	time.Sleep(rand.N(16 * time.Millisecond))
	c := s.calls(text)[job]
	return s.do(c.tool, c.args)
}

func sampleRead(s *seat, job string) float64 {
	text := s.newText()
	s.app.ask("mark", text)
	result := s.perform(job, "")
	if s.calls("")[job].tool == "electron_snapshot" {
		s.baseline = s.app
	}
	switch {
	case job == "read":
	case s.name != ours && strings.Contains(result.Text(), `"truncated":true`):
		text = "Search " + text // a peer that cannot give the whole page is timed on the part that it can
	default:
		text = "Marker " + text
	}
	return took(says(result, text))
}

func sampleDiff(s *seat, job string) float64 {
	if s.baseline != s.app {
		s.perform(job, "")
		s.baseline = s.app
	}
	return sampleRead(s, job)
}

func sampleClick(s *seat, job string) float64 {
	before := s.app.number("clickCount")
	result := s.perform(job, "")
	s.app.confirm(before+1, "clickCount")
	return took(result)
}

func sampleFill(s *seat, job string) float64 {
	text := s.newText()
	result := s.perform(job, text)
	s.app.confirm(text, "property", "#field", "value")
	return took(result)
}

func sampleKeys(s *seat, job string) float64 {
	const text = "the quick brown fox jumps over the lazy dog twelve"
	s.app.ask("focusEmpty")
	result := s.perform(job, text)
	s.app.confirm(text, "typed")
	return took(result)
}

// sampleWait changes the page at a random time after the wait began, so that no poll is in step with it.
func sampleWait(s *seat, job string) float64 {
	text := s.newText()
	s.app.ask("announce", text, 30+rand.N(50))
	c := s.calls(text)[job]
	request := s.client.Begin(c.tool, c.args)
	replied := request.Sent.Add(s.await(c.tool, request).Took)
	changed := time.UnixMilli(int64(s.app.number("announcedAt")))
	if changed.UnixMilli() == 0 || replied.Before(changed) {
		fail("the wait ended before the change")
	}
	return ms(replied.Sub(changed))
}

func sampleScreenshot(s *seat, job string) float64 {
	shade := uint8(s.serial * 40)
	s.newText()
	s.app.ask("paint", shade)
	path := filepath.Join(s.b.tempDir(), "shot.png")
	result := s.perform(job, path)
	if s.launch == "start_app" { // which chooses the path itself
		path = regexp.MustCompile(`/[^"]+\.png`).FindString(result.Text())
	}
	file := must(os.Open(path))
	defer file.Close()
	picture := must(png.Decode(file))
	if red, _, _, _ := picture.At(2, 2).RGBA(); uint8(red>>8) != shade || picture.Bounds().Dx() < 900 {
		fail("the screenshot is not of the window as it is now")
	}
	return took(result)
}
