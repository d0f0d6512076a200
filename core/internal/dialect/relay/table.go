// Package relay is what the dialects share: the shape of their tables, and the way in which
// their tools call the core's. It imports dispatch, session, page, surface, confine and the SDK.
package relay

import (
	"context"
	"slices"
	"strings"

	"github.com/electron-stagewright/stagewright-go/core/internal/dispatch"
	"github.com/electron-stagewright/stagewright-go/core/internal/session"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/confine"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// Core is the server behind a dialect, with the operator's choices.
type Core struct {
	Dispatcher    *dispatch.Dispatcher
	Sessions      *session.Manager
	Root          confine.Root
	ScreenshotDir string
	Ports         []int
	SecurityLevel string
}

// Table is a dialect.
type Table struct {
	Instructions string
	Rows         []Row
	// Word turns the reply of one of the rows into the dialect's: a JSON object, or a JSON string of plain text.
	Word func(name string, reply dispatch.Reply) codec.Raw
	// Unknown is the reply to a name that is no tool.
	Unknown func(name string) codec.Raw
}

// Row is one tool of a dialect.
type Row struct {
	tool.Tool
	// Native is the call that does its job without the dialect: a tool's name, then its arguments.
	// Each is "name" to pass one on, or "name=value" where the value is JSON, a word or has a $name
	// in it; "_" in a word is a space. After "--" comes a remark.
	Native string
}

// NewRow declares a tool of a dialect.
func NewRow[A, R any](name string, kind tool.Kind, native, doc string, run func(context.Context, A) (R, error)) Row {
	return Row{tool.New(name, doc, kind, run), native}
}

// Find returns the row of that name, or nil.
func (t Table) Find(name string) *Row {
	if at := slices.IndexFunc(t.Rows, func(r Row) bool { return r.Name == name }); at >= 0 {
		return &t.Rows[at]
	}
	return nil
}

// Parts splits Native.
func (r Row) Parts() (name string, args []string, remark string) {
	call, remark, _ := strings.Cut(r.Native, "-- ")
	if words := strings.Fields(call); len(words) > 0 {
		name, args = words[0], words[1:]
	}
	return name, args, remark
}

// Instead writes the native call with a caller's arguments.
func (r Row) Instead(given map[string]codec.Raw) string {
	name, args, remark := r.Parts()
	if name == "" {
		return remark
	}
	var members []string
	for _, arg := range args {
		key, form, explicit := strings.Cut(arg, "=")
		if !explicit {
			form = "$" + key
		}
		if value := fill(form, given); value != "" && value != "null" {
			members = append(members, `"`+key+`":`+value)
		}
	}
	call := name + "({" + strings.Join(members, ",") + "})"
	if remark != "" {
		call += " // " + remark
	}
	return call
}

func fill(form string, given map[string]codec.Raw) string {
	prefix, from, refers := strings.Cut(form, "$")
	var text string
	switch {
	case !refers && codec.Raw(form).IsValid():
		return form
	case refers && (prefix == "" || codec.Unmarshal(given[from], &text) != nil):
		return string(given[from])
	}
	return string(codec.AppendQuote(nil, strings.ReplaceAll(prefix, "_", " ")+text))
}
