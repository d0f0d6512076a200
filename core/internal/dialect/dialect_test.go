package dialect

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/electron-stagewright/stagewright-go/core/internal/tools"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/schema"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

var update = flag.Bool("update", false, "write the tables of docs/migrating.md")

func TestTheMigrationTablesAreCurrent(t *testing.T) {
	const path, marker = "../../../docs/migrating.md", "<!-- Generated: go test ./core/internal/dialect -update -->\n"
	var tables strings.Builder
	for _, name := range []string{Driver, Laststance} {
		fmt.Fprintf(&tables, "\n### %s\n\n| Their tool | Ours | Arguments | Note |\n|---|---|---|---|\n", name)
		for _, row := range tableOf(name, Core{}).Rows {
			ours, args, remark := row.Parts()
			code := func(words ...string) string {
				if len(words) == 0 || words[0] == "" {
					return ""
				}
				return "`" + strings.Join(words, "`, `") + "`"
			}
			for i, arg := range args {
				args[i] = strings.Replace(strings.ReplaceAll(arg, "_", " "), "=", ": ", 1)
			}
			fmt.Fprintf(&tables, "| %s | %s | %s | %s |\n", code(row.Name), code(ours), code(args...), remark)
		}
	}
	page, err := os.ReadFile(path)
	prose, written, found := strings.Cut(strings.ReplaceAll(string(page), "\r\n", "\n"), marker)
	switch {
	case err != nil || !found:
		t.Fatalf("the page lacks its marker: %v", err)
	case *update:
		os.WriteFile(path, []byte(prose+marker+tables.String()), 0o644)
	case written != tables.String():
		t.Error("the tables are out of date: go test ./core/internal/dialect -update")
	}
}

func TestEveryAdvisedCallExists(t *testing.T) {
	core := tools.All(&tools.Kit{})
	takes := func(declared tool.Tool, arg string) bool {
		var input schema.Schema
		codec.Unmarshal(declared.Input(), &input)
		return input.Properties[arg] != nil
	}
	for _, row := range slices.Concat(tableOf(Driver, Core{}).Rows, tableOf(Laststance, Core{}).Rows) {
		name, args, _ := row.Parts()
		at := slices.IndexFunc(core, func(each tool.Tool) bool { return each.Name == name })
		if at < 0 && strings.HasPrefix(name, "electron_") {
			t.Errorf("%s points at %s", row.Name, name)
		}
		for _, arg := range args {
			ours, form, explicit := strings.Cut(arg, "=")
			_, theirs, refers := strings.Cut(form, "$")
			if (at >= 0 && !takes(core[at], ours)) || (refers && !takes(row.Tool, theirs)) || (!explicit && !takes(row.Tool, ours)) {
				t.Errorf("%s cannot pass %s to %s", row.Name, arg, name)
			}
		}
	}
}

func TestRedirect(t *testing.T) {
	for call, want := range map[string]string{
		`electron_fill_input {"selector":"#a","value":"b \"c\"","windowTitle":"W"}`:              `electron_type({"selector":"#a","text":"b \"c\"","window":"W"})`,
		`press_sequence {"text":"ab","delayMs":null}`:                                            `electron_keyboard_type({"text":"ab"})`,
		`take_screenshot {"outputPath":"/a.png"}`:                                                `electron_screenshot({"inline":true,"path":"/a.png"})`,
		`send_command_to_electron {"command":"send_keyboard_shortcut","args":{"text":"Ctrl+N"}}`: `electron_key({"key":"Ctrl+N"})`,
		`send_command_to_electron {"command":"eval","args":"{\"code\":\"document.title\"}"}`:     `electron_eval_renderer({"code":"return document.title"})`,
		`send_command_to_electron {"command":"click_button"}`:                                    `electron_click({"selector":"button"})`,
		`send_command_to_electron {"command":"click_by_selector","args":"#a"}`:                   `electron_click({"selector":"#a"})`,
		`send_command_to_electron {"command":7,"args":[]}`:                                       `electron_snapshot(`,
	} {
		name, args, _ := strings.Cut(call, " ")
		if err := Redirect(name, codec.Raw(args)); !tool.BadArgument.Matches(err) || !strings.HasPrefix(tool.AsError(err).NextActions[0], want) {
			t.Errorf("%s: %+v, want %s", call, tool.AsError(err).NextActions, want)
		}
	}
	if err := Redirect("electron_clik", nil); err != nil {
		t.Errorf("a misspelt name of ours: %v", err)
	}
}
