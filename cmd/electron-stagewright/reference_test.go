package main

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/electron-stagewright/stagewright-go/core"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/schema"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
	"github.com/electron-stagewright/stagewright-go/plugins"
)

var update = flag.Bool("update", false, "rewrite the tool reference and the golden files")

// declared returns every tool and error code, the core's first, under their full names.
func declared(t *testing.T) (tools []tool.Tool, codes []tool.Code) {
	server, err := core.New(t.Context(), core.Config{AllowEval: core.EvalPolicy{Main: true, Renderer: true}})
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	tools, codes = server.Tools(), tool.Codes()
	all, seen := plugins.All(), map[string]bool{}
	for _, alias := range slices.Sorted(maps.Keys(all)) {
		plugin := all[alias]()
		if seen[plugin.Name] {
			continue
		}
		seen[plugin.Name] = true
		for _, each := range plugin.Tools {
			each.Name = plugin.Name + "_" + each.Name
			tools = append(tools, each)
		}
		for _, code := range plugin.Codes {
			code.Name = plugin.Name + "." + code.Name
			codes = append(codes, code)
		}
	}
	return tools, codes
}

func matches(t *testing.T, path, want string) {
	t.Helper()
	path = filepath.Join("..", "..", path)
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, _ := os.ReadFile(path); string(got) != want {
		t.Errorf("%s is out of date: run make docs", path)
	}
}

func TestEachToolMatchesItsGoldenFile(t *testing.T) {
	tools, _ := declared(t)
	for _, each := range tools {
		golden, err := codec.MarshalIndent(map[string]any{"description": each.Description, "kind": each.Kind, "inputSchema": each.Input()})
		if err != nil {
			t.Fatal(err)
		}
		matches(t, "schemas/tools/"+each.Name+".json", string(golden))
	}
	if files, _ := filepath.Glob("../../schemas/tools/*"); len(files) != len(tools) {
		t.Errorf("%d golden files for %d tools: delete those of tools that are gone", len(files), len(tools))
	}
}

func inputOf(t *testing.T, each tool.Tool) *schema.Schema {
	var input schema.Schema
	if err := codec.Unmarshal(each.Input(), &input); err != nil {
		t.Fatal(err)
	}
	return &input
}

func TestInputSchemasSuitEveryHost(t *testing.T) {
	tools, _ := declared(t)
	var visit func(name string, s *schema.Schema)
	visit = func(name string, s *schema.Schema) {
		if s.Type == "array" && s.Items == nil {
			t.Errorf("%s is a list without items", name)
		}
		for key, property := range s.Properties {
			if property.Default != nil && slices.Contains(s.Required, key) {
				t.Errorf("%s.%s is required although it has a default", name, key)
			}
			visit(name+"."+key, property)
		}
		if s.Items != nil {
			visit(name+"[]", s.Items)
		}
	}
	for _, each := range tools {
		input := inputOf(t, each)
		if _, err := schema.Compile(each.Input()); err != nil || input.Type != "object" || input.AnyOf != nil || each.Description == "" {
			t.Errorf("%s must be a described, plain object (%v)", each.Name, err)
		}
		visit(each.Name, input)
	}
}

func TestTheReferencePagesMatchTheDeclarations(t *testing.T) {
	tools, codes := declared(t)
	var page strings.Builder
	page.WriteString(toolsIntroduction)
	family := ""
	for _, each := range tools {
		if prefix, _, _ := strings.Cut(each.Name, "_"); prefix != family {
			family = prefix
			fmt.Fprintf(&page, "\n## %s\n", strings.Replace(family, "electron", "core", 1))
		}
		describe(&page, each, inputOf(t, each))
	}
	matches(t, "docs/tools.md", page.String())

	page.Reset()
	page.WriteString(errorsIntroduction)
	for _, code := range codes {
		fmt.Fprintf(&page, "| `%s` | %d | %s | %s |\n", code.Name, code.HTTP, map[bool]string{true: "yes"}[code.Retryable], cell(code.Hint))
	}
	matches(t, "docs/errors.md", page.String())
}

// common arguments are explained once, in the introduction.
var common = []string{"ref", "selector", "window", "sessionId", "timeoutMs", "force", "observe"}

func describe(page *strings.Builder, each tool.Tool, input *schema.Schema) {
	fmt.Fprintf(page, "\n### %s\n\n%s", each.Name, each.Description)
	if each.EvalTarget != "" {
		fmt.Fprintf(page, " Listed with `--allow-eval=%s`.", each.EvalTarget)
	}
	page.WriteString("\n")
	var shared, rows []string
	for _, name := range slices.Sorted(maps.Keys(input.Properties)) {
		property, required := input.Properties[name], slices.Contains(input.Required, name)
		if slices.Contains(common, name) && property.Description == "" && !required {
			shared = append(shared, name)
			continue
		}
		notes := property.Description
		if required {
			notes = "Required. " + notes
		}
		if property.Default != nil {
			notes += fmt.Sprintf(" Default `%s`.", property.Default)
		}
		rows = append(rows, fmt.Sprintf("| `%s` | %s | %s |\n", name, cell(typeName(property)), cell(strings.TrimSpace(notes))))
	}
	if rows != nil {
		page.WriteString("\n| Argument | Type | |\n|---|---|---|\n" + strings.Join(rows, ""))
	}
	if shared != nil {
		fmt.Fprintf(page, "\nCommon arguments: `%s`.\n", strings.Join(shared, "`, `"))
	}
	if each.Output != nil && len(each.Output().Properties) > 0 {
		fmt.Fprintf(page, "\nReturns `%s`.\n", strings.Join(slices.Sorted(maps.Keys(each.Output().Properties)), "`, `"))
	}
}

func typeName(s *schema.Schema) string {
	var parts []string
	for _, value := range s.Enum {
		parts = append(parts, fmt.Sprintf("`%v`", value))
	}
	for _, form := range s.AnyOf {
		parts = append(parts, typeName(form))
	}
	switch {
	case parts != nil:
		return strings.Join(parts, " or ")
	case s.Items != nil:
		return "list of " + typeName(s.Items)
	case len(s.Properties) > 0:
		return "{" + strings.Join(slices.Sorted(maps.Keys(s.Properties)), ", ") + "}"
	case s.Type == "":
		return "any"
	}
	return s.Type
}

func cell(text string) string { return strings.NewReplacer("|", `\|`, "<", "&lt;").Replace(text) }

const toolsIntroduction = `# Tools

Generated from the tools' declarations by ` + "`make docs`" + `. Each tool's full input schema, with its bounds, is in [schemas/tools](../schemas/tools).

| Common argument | Meaning |
|---|---|
| ref, selector | The target: a number from a snapshot, or a [selector](concepts.md). |
| window | A window's or surface's id, or part of a title, to aim this one call there. |
| sessionId | Needed only when several sessions are live. |
| timeoutMs | How long to wait. 5000 by default for actions and waits, where 0 tries once. |
| force | Skips the checks for visibility and cover. |
| observe | Adds ` + "`changes`" + `, the text diff of what the action did to the page. |

Every reply has ` + "`ok` and `_meta`, and may have `effects`" + `. Failures are described in [Errors](errors.md).
`

const errorsIntroduction = `# Errors

Generated from the declarations by ` + "`make docs`" + `. A failure is a tool result with ` + "`isError`" + `, never a protocol error:

` + "```jsonc" + `
electron_click {"selector": "#pay", "timeoutMs": 0}   // code: "ELEMENT_NOT_VISIBLE"
` + "```\n```json" + `
{"error": "…", "code": "ELEMENT_NOT_VISIBLE", "http": 409, "retryable": true, "hint": "…",
 "details": {"covered_by": "…"}, "ok": false, "_meta": {"estimated_tokens": …, "elapsed_ms": …}}
` + "```" + `

` + "`error` names the cause and `hint` the usual next step. " + `Some add ` + "`next_actions`, and a missed target adds `similar_refs`" + `. [envelope.schema.json](../schemas/envelope.schema.json) has the whole form.

| Code | http | Retryable | Next step |
|---|---|---|---|
`
