package session

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// Answer is the answer to a held dialog. With neither paths nor a button, it cancels.
type Answer struct {
	// Paths are absolute.
	Paths []string `json:"paths,omitempty"`
	// A button is named by its Label or its Index.
	Label    string `json:"-"`
	Index    *int   `json:"button,omitzero"`
	Checkbox *bool  `json:"checkbox,omitzero"`
}

// fit checks that a person could have given the answer in this dialog, and turns a label into its index.
func (a *Answer) fit(d dialogEvent) error {
	var err *tool.Error
	switch hasButton := a.Label != "" || a.Index != nil; {
	case a.Checkbox != nil && d.Checkbox == "":
		err = tool.BadArgument.Errorf("The dialog has no checkbox.")
	case d.Type == "message" && len(a.Paths) > 0:
		err = tool.BadArgument.Errorf("The dialog is a message box: answer it with a button.")
	case d.Type != "message" && hasButton:
		err = tool.BadArgument.Errorf("The dialog picks files: answer it with paths, or cancel it.")
	case hasButton:
		err = a.fitButton(d.Buttons)
	case len(a.Paths) > 1 && !d.Multiple:
		err = tool.BadArgument.Errorf("The dialog takes one path, not %d.", len(a.Paths))
	default:
		for _, path := range a.Paths {
			if err == nil {
				err = fitPath(path, d)
			}
		}
	}
	if err != nil {
		return err.With("dialog", d.describe()).Next("electron_dialog_answer again: the dialog is still open")
	}
	return nil
}

func (a *Answer) fitButton(buttons []string) *tool.Error {
	if a.Index == nil {
		at := matchLabel(buttons, a.Label)
		// Hosts send a number as text.
		if index, err := strconv.Atoi(a.Label); at < 0 && err == nil {
			at = index
		}
		a.Index = &at
	}
	if *a.Index < 0 || *a.Index >= len(buttons) {
		return tool.BadArgument.Errorf("The dialog has no such button. Its buttons are %q, counted from 0.", buttons)
	}
	return nil
}

// matchLabel finds a label exactly, or else as a person reads it: without its access
// key, its trailing dots and letter case. It returns -1 unless one label is meant.
func matchLabel(labels []string, wanted string) int {
	if at := slices.Index(labels, wanted); at >= 0 {
		return at
	}
	plain := func(label string) string {
		return strings.ToLower(strings.TrimRight(strings.TrimSpace(strings.ReplaceAll(label, "&", "")), ".… "))
	}
	found := -1
	for at, label := range labels {
		if plain(label) == plain(wanted) && plain(label) != "" {
			if found >= 0 {
				return -1
			}
			found = at
		}
	}
	return found
}

func fitPath(path string, d dialogEvent) *tool.Error {
	info, err := os.Stat(path)
	switch isDir := err == nil && info.IsDir(); {
	case d.Type == "save" && isDir:
		return tool.BadArgument.Errorf("%s is a folder; the dialog needs a file name.", path)
	case d.Type == "save" || (d.Create && err != nil):
		if folder, err := os.Stat(filepath.Dir(path)); err != nil || !folder.IsDir() {
			return tool.FileNotFound.Errorf("The folder %s does not exist.", filepath.Dir(path))
		}
	case err != nil:
		return tool.FileNotFound.Errorf("%s does not exist.", path)
	case isDir && !d.Folders:
		return tool.BadArgument.Errorf("%s is a folder; the dialog picks files.", path)
	case !isDir && !d.Files:
		return tool.BadArgument.Errorf("%s is a file; the dialog picks folders.", path)
	case !isDir && !passesFilter(path, d.Extensions):
		return tool.BadArgument.Errorf("The dialog does not offer %s: it shows only the extensions %q.", filepath.Base(path), d.Extensions)
	}
	return nil
}

func passesFilter(path string, extensions []string) bool {
	return len(extensions) == 0 || slices.ContainsFunc(extensions, func(extension string) bool {
		return extension == "*" || strings.HasSuffix(strings.ToLower(path), "."+strings.ToLower(strings.TrimLeft(extension, "*.")))
	})
}
