// Package viewer writes a trace as one HTML page that needs no network. The calls travel
// as JSON, which js/viewer.page.js shows as text and never as markup.
//
// It imports only the SDK and its siblings.
package viewer

import (
	"bytes"
	"context"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"html"
	"io"
	"path/filepath"
	"strings"
	"sync"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugins/trace/internal/outfile"
	"github.com/electron-stagewright/stagewright-go/plugins/trace/internal/scribe"
	"github.com/electron-stagewright/stagewright-go/plugins/trace/internal/tracefile"
	"github.com/electron-stagewright/stagewright-go/plugins/trace/internal/tree"
)

const (
	// title starts the title of every page, and marks a file as one that may be replaced.
	title = "<title>Stagewright trace"
	// detailRoom is shared among the calls, so that a browser can open the page of any trace.
	detailRoom     = 64 << 20
	maxDetailChars = 100_000
	minDetailChars = 200
	pictureRoom    = 256 << 20
)

var (
	//go:embed page.html
	page string
	//go:embed page.css
	style string
	//go:embed js/viewer.page.js
	script string
)

// parts are what all pages share: the text around each place for the trace's name, and the text after the data.
type parts struct {
	before []string
	after  string
}

var frame = sync.OnceValue(func() parts {
	// A browser hashes the script after turning CRLF, as a Windows checkout has it, into LF.
	digest := sha256.Sum256([]byte(strings.ReplaceAll(script, "\r\n", "\n")))
	fill := strings.NewReplacer("{{digest}}", base64.StdEncoding.EncodeToString(digest[:]), "/* style */", style, "/* script */", script)
	before, after, _ := strings.Cut(fill.Replace(page), "{{data}}")
	return parts{strings.Split(before, "{{name}}"), after}
})

// Kind recognises a trace's page among other files.
func Kind() outfile.Kind {
	return outfile.Kind{Name: "the page of a trace", Is: func(head []byte) bool { return bytes.Contains(head, []byte(title)) }}
}

// Page is a trace that has been checked and added up.
type Page struct {
	path  string
	info  tracefile.Info
	tally *tracefile.Tally
}

// Open reads the trace at path.
func Open(ctx context.Context, path string) (*Page, error) {
	info, tally, err := tracefile.Summarise(ctx, path)
	return &Page{path, info, tally}, err
}

// Calls is how many the page shows.
func (p *Page) Calls() int { return p.info.Calls }

// overview and row are the types of js/viewer.page.js.
type overview struct {
	Name        string               `json:"name"`
	StartedAt   int64                `json:"startedAt"`
	CoreVersion string               `json:"coreVersion"`
	Complete    bool                 `json:"complete"`
	Overflowed  bool                 `json:"overflowed"`
	Dropped     int                  `json:"dropped"`
	Tokens      int                  `json:"tokens"`
	Budget      *tracefile.Budget    `json:"budget"`
	ByTool      []tracefile.ToolCost `json:"byTool"`
	Largest     []tracefile.CallCost `json:"largest"`
}

type row struct {
	Seq     int       `json:"seq"`
	ID      uint64    `json:"id,omitzero"`
	Parent  uint64    `json:"parent,omitzero"`
	Tool    string    `json:"tool"`
	OK      bool      `json:"ok"`
	Code    string    `json:"code,omitzero"`
	Start   int64     `json:"start"`
	Ms      float64   `json:"ms"`
	Tokens  int       `json:"tokens"`
	Target  string    `json:"target,omitzero"`
	Args    codec.Raw `json:"args"`
	Result  codec.Raw `json:"result"`
	Effects codec.Raw `json:"effects,omitzero"`
	Picture []byte    `json:"picture,omitzero"`
}

// Write reads the trace again and writes its page, a call at a time.
func (p *Page) Write(ctx context.Context, out io.Writer) error {
	name := filepath.Base(p.path)
	for i, part := range frame().before {
		if i > 0 {
			_, _ = io.WriteString(out, html.EscapeString(name)) // The next write fails too.
		}
		if _, err := io.WriteString(out, part); err != nil {
			return err
		}
	}
	if err := writeLine(out, overview{
		name, p.info.StartedAt, p.info.CoreVersion, p.info.Complete, p.info.Overflowed, p.info.Dropped,
		p.tally.Tokens, p.info.Standing(), p.tally.ByTool(), p.tally.Largest,
	}); err != nil {
		return err
	}
	limit, pictures := min(max(detailRoom/2/max(p.info.Calls, 1), minDetailChars), maxDetailChars), 0
	if _, err := scribe.Read(ctx, p.path, func(call *tracefile.Call) error {
		if call.Seq > p.info.Calls { // A live recording has grown since.
			return nil
		}
		if pictures += len(call.Screenshot); pictures > pictureRoom {
			call.Screenshot = []byte{}
		}
		return writeLine(out, rowOf(call, limit))
	}); err != nil {
		return err
	}
	_, err := io.WriteString(out, frame().after)
	return err
}

func rowOf(call *tracefile.Call, limit int) row {
	args, result := tree.ParseObject(call.Args), tree.ParseObject(call.Result)
	r := row{
		Seq: call.Seq, ID: call.ID, Parent: call.Parent, Tool: call.Tool, OK: call.OK, Code: call.Code,
		Start: call.StartedAt, Ms: call.ElapsedMs, Tokens: call.Tokens, Picture: call.Screenshot,
		Args: tree.Encode(tree.Brief(args, limit)), Result: tree.Encode(tree.Brief(result.Without("_meta"), limit)),
	}
	if args.Has("ref") {
		r.Target = tree.ParseObject(call.ReplayArgs).Text("selector")
	}
	if effects := result.List("effects"); effects != nil {
		r.Effects = tree.Encode(effects)
	}
	return r
}

// writeLine writes JSON that cannot end the script element around it.
func writeLine(out io.Writer, value any) error {
	encoded, err := codec.Marshal(value)
	if err == nil {
		_, err = out.Write(append(bytes.ReplaceAll(encoded, []byte("<"), []byte(`\u003c`)), '\n'))
	}
	return err
}
