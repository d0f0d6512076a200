// Package eval runs a caller's JavaScript in an app, after a screen for accidents.
// It imports hook, surface, mainagent and the SDK's packages.
package eval

import (
	"fmt"
	"hash/fnv"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// Hash identifies code in logs and errors without showing it.
func Hash(code string) string {
	hash := fnv.New32a()
	hash.Write([]byte(code))
	return fmt.Sprintf("%08x", hash.Sum32())
}

// Screen refuses the arguments of an eval tool if their code plainly ends the process, loads
// modules or builds more code. It is a seat belt: code that means to get past it can.
func Screen(args codec.Raw) error {
	var members map[string]any
	if err := codec.Unmarshal(args, &members); err != nil {
		return err
	}
	for _, name := range []string{"body", "code", "script", "source", "expression", "javascript"} {
		if code, ok := members[name].(string); ok {
			if err := screen(code); err != nil {
				return err
			}
		}
	}
	return nil
}

func screen(code string) error {
	for _, keyword := range []string{"process.exit", "require(", "eval(", "Function(", "__proto__", "child_process"} {
		if strings.Contains(code, keyword) {
			return tool.EvalBlockedKeyword.Errorf("The code contains %q, which is not allowed.", keyword).With("keyword", keyword).With("code_hash", Hash(code))
		}
	}
	// Code that does not parse is left to the app, which has the better message.
	var found finder
	if tree, err := js.Parse(parse.NewInputString("async function body(){"+code+"\n}"), js.Options{}); err == nil {
		js.Walk(&found, tree)
	}
	if found.construct != "" {
		return tool.EvalBlockedConstruct.Errorf("The code uses %s, which is not allowed.", found.construct).With("construct", found.construct).With("code_hash", Hash(code))
	}
	return nil
}

// finder keeps the first blocked construct in a syntax tree.
type finder struct{ construct string }

func (f *finder) Enter(node js.INode) js.IVisitor {
	if f.construct != "" {
		return nil
	}
	switch node := node.(type) {
	case *js.CallExpr:
		if name := global(node.X); slices.Contains([]string{"eval", "Function", "require", "import"}, name) {
			f.construct = name + "()"
		}
	case *js.NewExpr:
		if global(node.X) == "Function" {
			f.construct = "new Function()"
		}
	case *js.DotExpr, *js.IndexExpr:
		object, key := member(node)
		if _, inner := member(object); key == "constructor" && inner == key {
			f.construct = ".constructor.constructor"
		} else if slices.Contains([]string{"exit", "kill", "abort"}, key) && global(object) == "process" {
			f.construct = "process." + key
		}
	}
	return f
}

func (*finder) Exit(js.INode) {}

// member splits a.b and a["b"]. For anything else the key is "".
func member(node js.INode) (object js.INode, key string) {
	switch node := node.(type) {
	case *js.GroupExpr:
		return member(node.X)
	case *js.DotExpr:
		return node.X, node.Y.String()
	case *js.IndexExpr:
		switch index := node.Y.(type) {
		case *js.LiteralExpr:
			return node.X, strings.Trim(string(index.Data), `"'`)
		case *js.TemplateExpr:
			return node.X, strings.Trim(string(index.Tail), "`")
		}
	}
	return nil, ""
}

// global names the global that an expression reads, bare or through the global object.
func global(node js.INode) string {
	switch node := node.(type) {
	case *js.GroupExpr:
		return global(node.X)
	case *js.Var:
		return string(node.Name())
	case *js.LiteralExpr:
		return string(node.Data)
	}
	if object, key := member(node); key != "" && slices.Contains([]string{"globalThis", "global", "window"}, global(object)) {
		return key
	}
	return ""
}
