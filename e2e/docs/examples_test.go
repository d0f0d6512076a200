package docs

import (
	"cmp"
	"encoding/json"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/electron-stagewright/stagewright-go/e2e/harness"
)

// Each page is followed from top to bottom by a reader whose project is /work/notes. What the reader does
// with a block is decided by the words after its fence:
//
//	LANGUAGE FILE   saves it in the project
//	sh              runs each line; one that starts a server becomes the page's server
//	console         runs its "$ " line, which must print the rest
//	jsonc           makes each call; a comment such as `// count: 0` is part of the reply
//	json, text      finds it in the last reply, where … stands for anything; or starts the server that it configures
//	yaml            runs its steps that call this program
//	go, js          finds each paragraph in the sources, which are compiled and tested
func TestEveryExampleRuns(t *testing.T) {
	harness.Electron(t)
	for name, text := range files(t, ".md") {
		text = strings.ReplaceAll(text, "\\\n", "")
		blocks := regexp.MustCompile("(?ms)^ *```(\\w*) ?(\\S*)\n(.*?)^ *```").FindAllStringSubmatch(text, -1)
		if blocks == nil || name == "docs/installing.md" { // scripts/try-installs.sh runs that page, on what make dist wrote.
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newReader(t, name)
			for _, host := range regexp.MustCompile("`claude mcp add electron -- (.*?)`|`(\\{.*\"command\".*)`").FindAllStringSubmatch(text, -1) {
				r.serve(cmp.Or(host[1], commandIn(host[2])))
			}
			for _, block := range blocks {
				r.follow(block[1], block[2], block[3])
			}
		})
	}
}

type reader struct {
	*testing.T
	page string
	// work is the folder that the docs call /work.
	work     string
	server   *harness.Server
	launched bool
	last     harness.Reply
}

func newReader(t *testing.T, path string) *reader {
	r := &reader{T: t, page: strings.TrimSuffix(filepath.Base(path), ".md"), work: filepath.ToSlash(t.TempDir())}
	app := harness.Fixture("manual")
	if r.page == "README" {
		app = filepath.Join(harness.Root(), "core", "internal", "demo", "app")
	}
	r.check(os.CopyFS(r.work+"/notes", os.DirFS(app)))
	r.check(os.Symlink(filepath.Join(harness.Root(), "node_modules"), r.work+"/node_modules"))
	r.save("../todo.md", "Buy tea")
	if page, err := os.ReadFile(filepath.Join(app, r.page+".html")); err == nil {
		r.save("index.html", string(page))
	}
	switch r.page {
	case "plugins":
		r.run(`go build -C "$CHECKOUT" -o "$PWD/bin/perf" ./examples/perf`)
	case "writing-plugins":
		r.run(`go mod init login && go work init . "$CHECKOUT"`)
	case "production":
		for _, name := range []string{".env", "main.js", "main.js.map"} {
			r.save("dist/linux-unpacked/resources/app/"+name, "KEY=1")
		}
	}
	return r
}

func (r *reader) check(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *reader) save(name, text string) {
	file := path.Join(r.work, "notes", name)
	r.check(os.MkdirAll(path.Dir(file), 0o700))
	r.check(os.WriteFile(file, []byte(text), 0o600))
}

func (r *reader) follow(language, file, text string) {
	text = strings.TrimSpace(strings.ReplaceAll(text, "/work/", r.work+"/"))
	switch {
	case file != "":
		r.save(file, text)
	case language == "sh":
		for line := range strings.SplitSeq(text, "\n") {
			r.command(line)
		}
	case language == "console":
		line, shown, _ := strings.Cut(strings.TrimPrefix(text, "$ "), "\n")
		if stdout, stderr, _ := harness.RunCmd(r, r.shell(line)); !resembles(shown, strings.TrimSpace(stdout)) {
			r.Errorf("%s printed:\n%s%s", line, stdout, stderr)
		}
	case language == "jsonc":
		for _, line := range regexp.MustCompile(`(?m)^\w.*(\n .*)*`).FindAllString(text, -1) {
			r.call(line)
		}
	case language == "json" && commandIn(text) != "":
		r.serve(commandIn(text))
	case language == "json":
		r.shows(text)
	case language == "text":
		fields, _ := r.last.Get("").(map[string]any)
		for _, field := range fields {
			if resembles(text, field) {
				return
			}
		}
		r.Errorf("the docs show\n%s\nand the reply is\n%s", text, r.last.Text())
	case language == "yaml":
		for _, line := range captures(r.T, `run: (electron-stagewright .*)`, strings.ReplaceAll(text, "${{ matrix.shard }}", "1")) {
			r.run(line)
		}
	case language == "go" || language == "js":
		r.quotes("."+language, text)
	case r.page != "architecture": // Its diagram has a test of its own.
		r.Errorf("nothing runs a block of kind %q:\n%s", language, text)
	}
}

func (r *reader) shell(line string) *exec.Cmd {
	cmd := exec.Command("sh", "-c", line)
	cmd.Dir = r.work + "/notes"
	cmd.Env = append(cmd.Environ(), "PATH="+filepath.Dir(harness.Binary())+string(os.PathListSeparator)+os.Getenv("PATH"),
		"CHECKOUT="+harness.Root(), "STAGEWRIGHT_PASSWORD=open sesame",
		"CGO_ENABLED=0", "GOFLAGS=-trimpath -buildvcs=false -vet=off") // As make build has them, so that its cache serves.
	return cmd
}

func (r *reader) run(line string) {
	r.Helper()
	if stdout, stderr, code := harness.RunCmd(r, r.shell(line)); code != 0 {
		r.Fatalf("%s exited with %d:\n%s%s", line, code, stdout, stderr)
	}
}

func (r *reader) command(line string) {
	switch {
	case strings.HasPrefix(line, "make "): // This test is part of what make runs.
		r.run(`make --dry-run -C "$CHECKOUT"` + strings.TrimPrefix(line, "make"))
	case strings.HasPrefix(line, "electron-stagewright --"):
		r.serve(line)
	default:
		r.run(line)
	}
}

// commandIn returns the command line of a host's configuration, or "".
func commandIn(config string) string {
	found := regexp.MustCompile(`"command": (".*?"), "args": \[(.*?)\]`).FindStringSubmatch(config)
	if found == nil || !json.Valid([]byte(config)) {
		return ""
	}
	return found[1] + " " + strings.ReplaceAll(found[2], `", "`, `" "`)
}

func (r *reader) serve(line string) {
	r.server, r.launched = harness.StartCmd(r, r.shell(line)), false
	if names, _, err := r.server.Tools(r.Context()); len(names) < 39 {
		r.Fatalf("%s lists %d tools (%v)", line, len(names), err)
	}
}

// call makes a call as the docs write it. A page that shows no command has the plugin of its name, if there is
// one, and one that shows no launch has the app running.
func (r *reader) call(line string) {
	name, rest, _ := strings.Cut(line, " ")
	if _, err := os.Stat(filepath.Join(harness.Root(), "plugins", r.page)); r.server == nil && err == nil {
		r.serve("electron-stagewright --plugin " + r.page)
	} else if r.server == nil {
		r.serve("electron-stagewright")
	}
	if name == "electron_launch" && r.launched {
		r.server.OK("electron_stop", nil)
	} else if name != "electron_launch" && !r.launched && !strings.HasPrefix(name, "trace_") {
		r.server.OK("electron_launch", harness.A{"main": r.work + "/notes"})
		r.server.OK("electron_expect_count", harness.A{"selector": "[aria-busy]", "equals": 0})
	}
	r.launched = r.launched || !strings.HasPrefix(name, "trace_")

	var args harness.A
	in := json.NewDecoder(strings.NewReader(rest))
	if err := in.Decode(&args); err != nil {
		r.Fatalf("%s: %v", line, err)
	}
	r.last = r.server.Call(name, args)
	shown := regexp.MustCompile(`^\s*// (\w+): (.*)`).FindStringSubmatch(rest[in.InputOffset():])
	if shown == nil || shown[1] != "code" {
		r.last.OK()
	}
	if shown != nil {
		r.shows(`{"` + shown[1] + `": ` + shown[2] + `}`)
	}
}

func (r *reader) shows(text string) {
	var shown any
	if err := json.Unmarshal([]byte(strings.NewReplacer(", …", "", "{…}", "{}", ": …", `: "…"`).Replace(text)), &shown); err != nil {
		r.Fatalf("%s: %v", text, err)
	}
	if !resembles(shown, r.last.Get("")) {
		r.Errorf("the docs show\n%s\nand the reply is\n%s", text, r.last.Text())
	}
}

// resembles reports whether got is what the docs show. They may leave out an object's members.
func resembles(shown, got any) bool {
	switch shown := shown.(type) {
	case map[string]any:
		object, same := got.(map[string]any)
		for name, member := range shown {
			same = same && resembles(member, object[name])
		}
		return same
	case []any:
		list, same := got.([]any)
		same = same && len(list) == len(shown)
		for i, item := range shown {
			same = same && resembles(item, list[i])
		}
		return same
	case string:
		text, _ := got.(string)
		pattern := "^" + strings.ReplaceAll(regexp.QuoteMeta(shown), "…", ".*") + "\n?$"
		return got != nil && regexp.MustCompile(pattern).MatchString(text)
	}
	return shown == got
}

func (r *reader) quotes(extension, text string) {
	plain := func(code string) string { return strings.Join(strings.Fields(code), " ") }
	var sources strings.Builder
	for _, source := range files(r.T, extension) {
		sources.WriteString(plain(source))
	}
	for paragraph := range strings.SplitSeq(text, "\n\n") {
		if !strings.Contains(sources.String(), plain(paragraph)) {
			r.Errorf("no source file has this code:\n%s", paragraph)
		}
	}
}
