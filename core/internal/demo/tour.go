package demo

import (
	"context"
	"errors"
	"fmt"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/electron-stagewright/stagewright-go/core/internal/provision"
)

const (
	draft = "# Release plan\n\n- [ ] Launch the app\n"
	final = "# Release plan\n\n" +
		"- [x] Launch the app\n" +
		"- [x] Open this file through the File menu\n" +
		"- [x] Answer the native dialog\n" +
		"- [x] Edit the text and save a copy\n" +
		"- [ ] Point an agent at your own app\n\n" +
		"Written over MCP by electron-stagewright.\n"
)

// step is one tool call of the tour.
type step struct {
	story string
	tool  string
	args  object
}

// outputs are the files of one tour.
type outputs struct{ opened, saved, screenshot string }

func steps(files outputs) []step {
	status := func(text string) object { return object{"selector": "#status", "equals": text} }
	return []step{
		{"Launch the Notes app", "electron_launch", object{}},
		{"Read the window", "electron_snapshot", object{"format": "text"}},
		{"Choose File > Open…", "electron_menu", object{"path": []string{"File", "Open…"}}},
		{"Pick draft.md in the native dialog", "electron_dialog_answer", object{"paths": []string{files.opened}}},
		{"See that it opened", "electron_expect_text", status("Opened draft.md")},
		{"Rewrite the note", "electron_type", object{"selector": `role=textbox[name="Note"]`, "text": final}},
		{"Press the Save As shortcut", "electron_key", object{"key": "CmdOrCtrl+Shift+S"}},
		{"Name the copy in the native dialog", "electron_dialog_answer", object{"paths": []string{files.saved}}},
		{"See that it saved", "electron_expect_text", status("Saved release-plan.md")},
		{"Take a screenshot", "electron_screenshot", object{"path": files.screenshot}},
		{"Stop the app", "electron_stop", object{}},
	}
}

// Run gets Electron if need be, then drives the demo app through a server started with the given
// flags. It prints each step with its time, and succeeds only if the app really wrote the note.
func Run(ctx context.Context, flags []string, stdout, stderr io.Writer) error {
	electron, err := provision.Electron(ctx, "", stderr)
	if err != nil {
		return err
	}
	if err := provision.System(ctx, electron, nil, stderr); err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "electron-stagewright-demo-")
	if err != nil {
		return err
	}
	files := outputs{filepath.Join(dir, "draft.md"), filepath.Join(dir, "release-plan.md"), filepath.Join(dir, "notes.png")}
	err = os.WriteFile(files.opened, []byte(draft), 0o644)
	if err == nil {
		err = drive(ctx, electron, flags, steps(files), stdout)
	}
	if err == nil {
		err = verify(files, stdout)
	}
	if err != nil {
		return errors.Join(err, os.RemoveAll(dir))
	}
	return nil
}

func drive(ctx context.Context, electron string, flags []string, steps []step, stdout io.Writer) (err error) {
	report := func(start time.Time, story, call string) {
		fmt.Fprintf(stdout, "%9.1f ms  %-36s %s\n", time.Since(start).Seconds()*1000, story, call)
	}
	var log strings.Builder
	start := time.Now()
	c, err := startServer(ctx, electron, flags, &log)
	if err != nil {
		return err
	}
	defer func() {
		if ended := c.close(); ended != nil {
			err = errors.Join(err, fmt.Errorf("the server: %w\n%s", ended, strings.TrimSpace(log.String())))
		}
	}()
	tools, err := c.initialize()
	if err != nil {
		return err
	}
	report(start, "Start the MCP server", fmt.Sprintf("tools/list (%d tools)", tools))
	for _, s := range steps {
		start := time.Now()
		reply, err := c.call(s.tool, s.args)
		if err != nil {
			return err
		}
		report(start, s.story, s.tool)
		for line := range strings.Lines(reply.Snapshot) {
			fmt.Fprintf(stdout, "%16s│ %s\n", "", strings.TrimRight(line, "\n"))
		}
	}
	return nil
}

// verify judges the tour by the files alone, whatever the server replied.
func verify(files outputs, stdout io.Writer) error {
	saved, err := os.ReadFile(files.saved)
	if err != nil {
		return err
	}
	if string(saved) != final {
		return fmt.Errorf("the app saved %q, not the text that was typed", saved)
	}
	picture, err := os.Open(files.screenshot)
	if err != nil {
		return err
	}
	defer picture.Close()
	size, err := png.DecodeConfig(picture)
	if err != nil {
		return fmt.Errorf("reading the screenshot: %w", err)
	}
	fmt.Fprintf(stdout, "\nVerified: the app wrote exactly the typed text to %s\nScreenshot (%d×%d): %s\n",
		files.saved, size.Width, size.Height, files.screenshot)
	return nil
}
