package main

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/electron-stagewright/stagewright-go/e2e/peers"
)

// compareScript plays a script on both servers and reports. Every tool of theirs whose name
// matches covered must be in it.
func compareScript(ctx context.Context, set *peers.Set, name, covered string, theirs, ours *exec.Cmd) error {
	everywhere, steps, err := readScript(name)
	if err != nil {
		return err
	}
	their, err := play(ctx, theirs, filepath.Join(set.Scratch, name+"-theirs"), steps)
	if err != nil {
		return fmt.Errorf("their server: %w", err)
	}
	our, err := play(ctx, ours, filepath.Join(set.Scratch, name+"-ours"), steps)
	if err != nil {
		return fmt.Errorf("our server: %w", err)
	}

	unexplained, reasons := 0, map[string]int{}
	for _, tool := range their.tools {
		called := slices.ContainsFunc(steps, func(s step) bool { return s.tool == tool })
		if listed := slices.Contains(our.tools, tool); !listed || !called && regexp.MustCompile(covered).MatchString(tool) {
			fmt.Printf("%s: listed by us: %v; in the script: %v\n", tool, listed, called)
			unexplained++
		}
	}
	for i, s := range steps {
		if *verbose {
			fmt.Printf("%s %s\n  theirs %.1500s\n  ours   %.1500s\n", s.tool, s.args, encode(their.replies[i]), encode(our.replies[i]))
		}
		maps.Copy(s.explained, everywhere)
		for _, d := range differences("", their.replies[i], our.replies[i]) {
			if reason, ok := d.explanation(s.explained); ok {
				reasons[reason]++
			} else {
				fmt.Printf("%s %s\n  %s\n", s.tool, s.args, d)
				unexplained++
			}
		}
	}
	for _, reason := range slices.Sorted(maps.Keys(reasons)) {
		fmt.Printf("explained (%d): %s\n", reasons[reason], reason)
	}
	fmt.Printf("%d calls, %d unexplained differences\n", len(steps), unexplained)
	if unexplained > 0 {
		return fmt.Errorf("%d unexplained differences", unexplained)
	}
	return nil
}

type difference struct {
	path         string
	theirs, ours any
	// otherShape is set when our reply lacks the field, or has it with another type.
	otherShape bool
}

func (d difference) String() string {
	return fmt.Sprintf("%s: theirs %.300s, ours %.300s", d.path, encode(d.theirs), encode(d.ours))
}

// explanation finds the reason given for the path or for a path above it. In a path, * is any one
// step. A path that starts with ~ is a last step, anywhere, and explains only another value of the same type.
func (d difference) explanation(explained map[string]string) (string, bool) {
	for _, path := range slices.Sorted(maps.Keys(explained)) {
		name, valueOnly := strings.CutPrefix(path, "~")
		pattern := strings.ReplaceAll(regexp.QuoteMeta(name), `\*`, `[^.]+`)
		if valueOnly {
			pattern = `(^|\.)` + pattern + `$`
		} else {
			pattern = `^` + pattern + `(\.|$)`
		}
		if !(valueOnly && d.otherShape) && regexp.MustCompile(pattern).MatchString(d.path) {
			return explained[path], true
		}
	}
	return "", false
}

const absent = "(absent)"

// differences walks their reply. Fields that only ours has are none.
func differences(path string, theirs, ours any) (found []difference) {
	below := func(step string) string { return strings.TrimPrefix(path+"."+step, ".") }
	if ours == absent || fmt.Sprintf("%T", theirs) != fmt.Sprintf("%T", ours) {
		return []difference{{path, theirs, ours, true}}
	}
	switch theirs := theirs.(type) {
	case map[string]any:
		if theirs["ok"] != ours.(map[string]any)["ok"] && path == "" {
			return []difference{{"ok", theirs, ours, true}}
		}
		for _, key := range slices.Sorted(maps.Keys(theirs)) {
			value, ok := ours.(map[string]any)[key]
			if !ok {
				value = absent
			}
			found = append(found, differences(below(key), theirs[key], value)...)
		}
	case []any:
		ours := ours.([]any)
		if len(theirs) != len(ours) {
			found = append(found, difference{below("length"), theirs, ours, len(ours) == 0})
		}
		for i := range min(len(theirs), len(ours)) {
			found = append(found, differences(below(strconv.Itoa(i)), theirs[i], ours[i])...)
		}
	default:
		if theirs != ours {
			found = append(found, difference{path, theirs, ours, false})
		}
	}
	return found
}

func lookUp(value any, path string) any {
	for step := range strings.SplitSeq(path, ".") {
		switch node := value.(type) {
		case map[string]any:
			value = node[step]
		case []any:
			value = nil
			if at, err := strconv.Atoi(step); err == nil && at < len(node) {
				value = node[at]
			}
		}
	}
	return value
}

func encode(value any) []byte {
	data, _ := json.Marshal(value) // It was decoded from JSON.
	return data
}
