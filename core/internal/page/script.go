package page

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
)

//go:embed js/*/*.js
var scriptFiles embed.FS

// part is a folder of the page script. A document is sent each when it first needs it, because a
// renderer takes a millisecond for every 20 KB. A part runs within the scope of the one before.
type part int

const (
	readPart part = iota
	refsPart
	actPart
)

var partFolders = [...]string{readPart: "js/read", refsPart: "js/refs", actPart: "js/act"}

// starter names the function that runs the first part, and gives the object that the server calls.
const starter = "stagewrightStart"

// pageScript is the script as it is sent.
type pageScript struct {
	// sources has an expression that defines starter, and then the later parts as string literals.
	sources [len(partFolders)]string
	// functions are those of api.
	functions map[string]function
}

type function struct {
	home part
	// takesTime says that it may give a promise. Outside actPart, such a function must be declared async.
	takesTime bool
}

var script = sync.OnceValue(func() *pageScript {
	s := &pageScript{functions: map[string]function{}}
	for at, folder := range partFolders {
		names, _ := fs.Glob(scriptFiles, folder+"/*.js") // Embedded files cannot fail to be read.
		if first := slices.Index(names, folder+"/api.js"); first > 0 {
			names[0], names[first] = names[first], names[0]
		}
		var code strings.Builder
		for _, name := range names {
			source, _ := scriptFiles.ReadFile(name)
			code.WriteString(inASCII(bare(string(source))))
		}
		for _, rest := range strings.Split(code.String(), "\napi.")[1:] {
			name, body, _ := strings.Cut(rest, " =")
			s.functions[name] = function{part(at), part(at) == actPart || strings.HasPrefix(body, " async")}
		}
		whole := "(function () {'use strict';\n" + code.String() + "exposed.extend = (source) => void eval(source); return exposed})"
		if s.sources[at] = "void (globalThis." + starter + " = " + whole + ")"; part(at) != readPart {
			s.sources[at] = string(codec.AppendQuote(nil, whole+"()"))
		}
	}
	return s
})

// part is the last one that a request needs.
func (r request) part() part {
	needed := script().functions[r.Fn].home
	if r.Aim != nil && (r.Aim.ID != 0 || r.Aim.Act || r.Aim.Note) {
		return max(needed, refsPart)
	}
	return needed
}

// load sends the parts up to last that the document lacks, ahead of the call that needs them and in
// the same round trip.
func (d *document) load(last part) {
	d.loading.Lock()
	defer d.loading.Unlock()
	for ; d.nextPart <= last; d.nextPart++ {
		source := script().sources[d.nextPart]
		if d.nextPart == readPart {
			// Without the session's name in it, the source is one that V8 may have compiled before.
			d.loads = append(d.loads, d.cdp.Start("Runtime.evaluate", d.expression(source)))
			source = "void (globalThis." + d.memory.global + " = " + starter + "())"
		} else {
			source = d.memory.global + ".extend(" + source + ")"
		}
		d.loads = append(d.loads, d.cdp.Start("Runtime.evaluate", d.expression(source)))
	}
}

// Warm sends the first part and runs it once, without waiting, so that the first read finds it compiled.
func (p *Page) Warm(ctx context.Context) {
	if d, err := p.memory.document(ctx, p.surface); err == nil { // A failure is the first read's to report.
		d.tell(request{Fn: "present", Aim: &aim{Selector: ":root"}})
	}
}

// bare drops indentation and the comments that begin a line, which are over a third of what each new
// document would be sent. Lines keep their numbers.
func bare(source string) string {
	var code strings.Builder
	inComment := false
	for line := range strings.Lines(source) {
		line = strings.TrimSpace(line)
		if inComment || strings.HasPrefix(line, "/*") {
			var closed bool
			_, line, closed = strings.Cut(line, "*/")
			inComment = !closed
		}
		if !strings.HasPrefix(line, "//") {
			code.WriteString(line)
		}
		code.WriteByte('\n')
	}
	return code.String()
}

// inASCII escapes all other characters. One of them would have V8 hold the whole script in two bytes each.
func inASCII(source string) string {
	code := make([]byte, 0, len(source))
	for _, r := range source {
		if r < utf8.RuneSelf {
			code = utf8.AppendRune(code, r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			code = fmt.Appendf(code, `\u%04x`, unit)
		}
	}
	return string(code)
}
