package main

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/electron-stagewright/stagewright-go/e2e/harness"
	"github.com/electron-stagewright/stagewright-go/e2e/mcpclient"
)

//go:embed scripts
var scripts embed.FS

// step is one line of a script: a tool's name and its arguments. Lines under it of the form
// "! path,path: reason" explain differences; before the first step they hold for all.
//
// In arguments, $APP is the fixture, $DIR a folder of the server's own, and ${name} a value that
// an earlier line "= name path" took from the reply above it.
type step struct {
	tool, args string
	explained  map[string]string
	keep       map[string]string
}

func readScript(name string) (everywhere map[string]string, steps []step, err error) {
	text, err := scripts.ReadFile("scripts/" + name + ".calls")
	if err != nil {
		return nil, nil, err
	}
	everywhere = map[string]string{}
	current := step{explained: everywhere}
	for line := range strings.Lines(string(text)) {
		switch first, rest, _ := strings.Cut(strings.TrimSpace(line), " "); first {
		case "", "#":
		case "!":
			paths, reason, _ := strings.Cut(rest, ": ")
			for path := range strings.SplitSeq(paths, ",") {
				current.explained[path] = reason
			}
		case "=":
			name, path, _ := strings.Cut(rest, " ")
			current.keep[name] = path
		default:
			if rest == "" {
				rest = "{}"
			}
			current = step{first, rest, map[string]string{}, map[string]string{}}
			steps = append(steps, current)
		}
	}
	return everywhere, steps, nil
}

// transcript is what one server listed, and answered to each step.
type transcript struct {
	tools   []string
	replies []any
}

func play(ctx context.Context, cmd *exec.Cmd, dir string, steps []step) (t transcript, err error) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Minute)
	defer cancel()
	if err := errors.Join(os.MkdirAll(dir, 0o755), os.WriteFile(filepath.Join(dir, "upload.txt"), []byte("hello"), 0o644)); err != nil {
		return t, err
	}
	client, err := mcpclient.Start(ctx, cmd)
	if err != nil {
		return t, err
	}
	defer func() {
		_ = client.Cmd.Process.Signal(os.Interrupt) // Not every peer leaves when its input ends.
		client.Close()
	}()
	if t.tools, _, err = client.Tools(ctx); err != nil {
		return t, err
	}
	values := map[string]string{"APP": harness.Fixture("compare/app.js"), "DIR": dir, "ELECTRON": filepath.Join(os.Getenv("ELECTRON_OVERRIDE_DIST_PATH"), "electron")}
	waited := regexp.MustCompile(`waited \d+ms`)
	for _, s := range steps {
		args := json.RawMessage(os.Expand(s.args, func(name string) string { return values[name] }))
		if !json.Valid(args) {
			return t, fmt.Errorf("%s has bad arguments: %s", s.tool, args)
		}
		result, err := client.Call(ctx, s.tool, args)
		if err != nil {
			return t, fmt.Errorf("%s: %w", s.tool, err)
		}
		reply := parse(waited.ReplaceAllString(strings.ReplaceAll(result.Text(), dir, "$DIR"), "waited"))
		for name, path := range s.keep {
			values[name] = fmt.Sprint(lookUp(reply, path))
		}
		t.replies = append(t.replies, reply)
	}
	return t, nil
}

// parse reads a reply that is JSON, or text, or text followed by JSON.
func parse(text string) any {
	var value any
	at := strings.Index(text, "{")
	switch {
	case at < 0 || json.Unmarshal([]byte(text[at:]), &value) != nil:
		return map[string]any{"text": text}
	case at > 0:
		return map[string]any{"text": text[:at], "json": value}
	}
	return value
}
