package soak

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/electron-stagewright/stagewright-go/e2e/harness"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/schema"
)

const form = `<title>Form</title><main><label>Name <input id="name"></label><input type="checkbox"><input type="file">
<select><option>a</option></select><button>Go</button><p contenteditable>text</p><iframe srcdoc="<button>In</button>"></iframe></main>`

type generator struct{ *rand.Rand }

func pick[T any](g generator, from ...T) T { return from[g.IntN(len(from))] }

// selector joins pieces of every syntax, so that most results are near misses.
func (g generator) selector() string {
	var text strings.Builder
	for range 1 + g.IntN(5) {
		text.WriteString(pick(g, "button", "input", "#name", "select", "p", "iframe", "*", " ", ",", ">", " >> ", "text=", "role=", "xpath=", "nth=", "view=",
			"visible=true", "css=", "//", "..", "-1", "[name=", "[checked]", "[level=", "]", ":has-text(", ":not(", ":visible", "(", ")", `"`, "'", `"Go"`, "/", "/g", `\`, "\x00", "😀"))
	}
	return text.String()
}

func (g generator) value(name string, s *schema.Schema) any {
	switch {
	case s.Enum != nil:
		return pick(g, s.Enum...)
	case s.AnyOf != nil:
		return g.value(name, pick(g, s.AnyOf...))
	case name == "ms" || strings.HasSuffix(name, "Ms"):
		return g.IntN(2)
	case strings.HasSuffix(strings.ToLower(name), "selector"):
		return pick(g, g.selector(), "button", "#name", "select", "p", "main", "iframe >> button", "[type=checkbox]")
	}
	switch s.Type {
	case "object":
		object := A{}
		for _, key := range slices.Sorted(maps.Keys(s.Properties)) {
			chance := map[string]int{"selector": 80, "timeoutMs": 100, "sessionId": 0, "window": 0, "windowTitle": 0, "observe": 2, "ref": 10}
			if odds, set := chance[key]; slices.Contains(s.Required, key) || g.IntN(100) < odds || !set && g.IntN(4) == 0 {
				object[key] = g.value(key, s.Properties[key])
			}
		}
		return object
	case "array":
		return []any{g.value(name, s.Items), g.value(name, s.Items)}[g.IntN(2):]
	case "integer":
		return pick(g, 0, 1, 2, 3, -1, 1<<31, 1<<53)
	case "number":
		return pick(g, 0, 0.5, 1, 20, -20, 1e-9, 1e12, -1e300)
	case "boolean":
		return g.IntN(2) == 0
	}
	return pick(g, "", "a", "Go", "Enter", "Shift+", "__proto__", "constructor", " \n", "(", "\x00", "😀", strings.Repeat("é", 300))
}

func TestNoArgumentsEndInAnInternalError(t *testing.T) {
	s := harness.Start(t, "--screenshot-dir", t.TempDir())
	s.Page(form)
	_, answer, err := s.Tools(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	var list struct {
		Tools []struct {
			Name  string        `json:"name"`
			Input schema.Schema `json:"inputSchema"`
		} `json:"tools"`
	}
	if err := codec.Unmarshal(answer.Result, &list); err != nil {
		t.Fatal(err)
	}
	g, successes := generator{rand.New(rand.NewPCG(7, 0))}, 0
	try := func(tool string, args A) {
		reply := s.Call(tool, args)
		if !reply.Failed() {
			successes++
		} else if slices.Contains([]string{"INTERNAL_ERROR", "APP_EXITED", "RENDERER_CRASHED", "OPERATION_TIMEOUT"}, reply.Str("code")) {
			given, _ := json.Marshal(args)
			t.Errorf("%s %.400s: %.400s", tool, given, reply.Text())
		}
	}
	for range scaled(1000, 20_000) {
		try("electron_exists", A{"selector": g.selector()})
	}
	// These would reach other processes and ports, or take the page away.
	spared := strings.Fields("launch attach inject discover_running doctor stop force_kill detach restart window menu switch_surface")
	for range scaled(12, 200) {
		for _, tool := range list.Tools {
			if !slices.Contains(spared, strings.TrimPrefix(tool.Name, "electron_")) {
				try(tool.Name, g.value("", &tool.Input).(A))
			}
		}
		s.Call("electron_dialog_answer", A{"cancel": true, "timeoutMs": 0})
	}
	if successes < 100 {
		t.Errorf("only %d calls succeeded, which proves little", successes)
	}
	s.OK("electron_expect_text", A{"selector": "button", "equals": "Go"})
}
