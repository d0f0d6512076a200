// Package seeing tests snapshots, refs, selectors, reads, waits and expectations on real Electron.
package seeing

import (
	"io"
	"maps"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/electron-stagewright/stagewright-go/e2e/harness"
)

type A = harness.A

// stage is one app that shows one page after another, which spares a launch for each.
type stage struct {
	*harness.Server
	*harness.App
	site string
	t    *testing.T
}

func newStage(t *testing.T, flags ...string) stage {
	t.Helper()
	s := harness.Start(t, flags...)
	app := s.Launch("seeing/stage.js")
	return stage{s, app, app.After("site "), t}
}

// scene runs a subtest on a page of its own.
func (s stage) scene(name, html string, run func(stage)) {
	s.t.Run(name, func(t *testing.T) {
		inner := stage{s.For(t), s.App, s.site, t}
		inner.show(html)
		run(inner)
	})
}

func (s stage) show(html string) {
	s.t.Helper()
	s.Forget()
	s.direct("/show", html)
	// The app has loaded it; a reply from the new document shows that the server has heard so too.
	s.OK("electron_wait_for_state", A{"load": "load"})
}

// direct gives the fixture one of its directions, and returns the result as JSON.
func (s stage) direct(path, text string) []byte {
	s.t.Helper()
	client := http.Client{Timeout: time.Minute}
	response, err := client.Post(s.site+path, "text/plain", strings.NewReader(text))
	if err != nil {
		s.t.Fatal(err)
	}
	defer response.Body.Close()
	result, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != http.StatusOK {
		s.t.Fatalf("%s: %s %v", path, result, err)
	}
	return result
}

// run has the page do something by itself, with no action of ours.
func (s stage) run(code string) {
	s.t.Helper()
	s.direct("/run", code)
}

func (s stage) text(more ...A) string {
	s.t.Helper()
	args := A{"format": "text"}
	for _, extra := range more {
		maps.Copy(args, extra)
	}
	reply := s.OK("electron_snapshot", args)
	return reply.Str("snapshot_text") + reply.Str("diff_text")
}

// ref finds the one control with this name.
func (s stage) ref(name string) int {
	s.t.Helper()
	return s.OK("electron_find", A{"name_exact": name, "interactive": true}).Want("count", 1).Int("matches.0.ref")
}

// ids lists those of a selector's matches, with spaces between.
func (s stage) ids(selector string) string {
	s.t.Helper()
	var ids []string
	for _, match := range s.OK("electron_elements_list", A{"selector": selector, "details": true}).List("matches") {
		ids = append(ids, match.Str("id"))
	}
	return strings.Join(ids, " ")
}

// refAfter is the first ref that follows some words in a text snapshot.
func (s stage) refAfter(snapshot, words string) int {
	s.t.Helper()
	_, rest, _ := strings.Cut(snapshot, words)
	match := regexp.MustCompile(`\[(\d+)\]`).FindStringSubmatch(rest)
	if match == nil {
		s.t.Fatalf("no ref after %q in:\n%s", words, snapshot)
	}
	ref, _ := strconv.Atoi(match[1])
	return ref
}

// wantLines compares a text snapshot or diff, without its first line and with # for each ref.
func (s stage) wantLines(text, want string) {
	s.t.Helper()
	_, body, _ := strings.Cut(text, "\n")
	if got := regexp.MustCompile(`\[\d+\]`).ReplaceAllString(body, "[#]"); got != strings.TrimPrefix(want, "\n") {
		s.t.Errorf("got:\n%s\nwant:%s", got, want)
	}
}
