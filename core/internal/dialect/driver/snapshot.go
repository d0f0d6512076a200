package driver

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/electron-stagewright/stagewright-go/core/internal/dialect/relay"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// listed is what a snapshot has a line for. A select's chosen option gives its line's text.
const listed = `a, button, input, select, option:checked, textarea, summary, h1, h2, h3, h4, h5, h6, img, ` +
	`[onclick], [role=button], [role=link], [role=checkbox], [role=radio], [role=switch], [role=tab], [role=option], [role=treeitem], ` +
	`[role^=menuitem], [role=textbox], [role=searchbox], [role=combobox], [role=slider], [role=heading]`

func (d *driver) snapshotRows() []relay.Row {
	return []relay.Row{
		relay.NewRow("snapshot", tool.Query, "electron_snapshot format=text selector", "List the visible controls, headings and images, each with a ref that holds until the next snapshot.", d.snapshot),
		relay.NewRow("accessibility_snapshot", tool.Query, "electron_snapshot selector=$root", "The page's roles, names and states as a tree.", d.accessibilityTree),
	}
}

// target is embedded in the arguments of a tool that takes a ref.
type target struct {
	Selector string   `json:"selector"`
	Ref      *float64 `json:"ref" doc:"From the latest snapshot. It beats selector."`
}

// aim adds the core's form of a target to args.
func (d *driver) aim(t target, args A) (_ A, err error) {
	switch {
	case t.Ref != nil:
		d.locked(func(r *run) {
			if at := int(*t.Ref) - 1; at >= 0 && at < len(r.refs) && float64(at+1) == *t.Ref {
				args["ref"] = r.refs[at]
			} else {
				err = tool.RefNotFound.Errorf("ref %v not found. Call snapshot, and use a ref from it.", *t.Ref)
			}
		})
		if _, absent := d.core.Sessions.Get(""); absent != nil {
			err = absent
		}
	case t.Selector == "":
		err = tool.BadArgument.Errorf("Either selector or ref is required.")
	default:
		args["selector"] = t.Selector
	}
	return args, err
}

type snapshotArgs struct {
	Selector string `json:"selector" doc:"List only what is within this."`
}

func (d *driver) snapshot(ctx context.Context, a snapshotArgs) (A, error) {
	selector := listed
	if a.Selector != "" {
		_, visible, err := d.app.List(ctx, relay.Visible(a.Selector), 1, nil)
		if err != nil || visible == 0 {
			return nil, cmp.Or(err, error(tool.SelectorNoMatch.Errorf("No visible element matches selector: %s", a.Selector)))
		}
		selector = relay.Visible(a.Selector) + " >> nth=0 >> " + listed
	}
	elements, _, err := d.app.List(ctx, selector, relay.MostElements, A{"refs": true, "attributes": []string{"role", "aria-label", "placeholder", "alt"}})
	if err != nil {
		return nil, err
	}
	var lines []string
	var refs []int
	depths := make([]int, len(elements))
	for i, e := range elements {
		if e.Parent != nil && *e.Parent < i {
			depths[i] = depths[*e.Parent] + 1
		}
		if !e.Visible || e.Tag == "option" || e.Ref == nil {
			depths[i]--
			continue
		}
		refs = append(refs, *e.Ref)
		lines = append(lines, fmt.Sprintf("%s[%d] %s", strings.Repeat("  ", depths[i]), len(refs), describe(e, elements[i+1:])))
	}
	d.locked(func(r *run) { r.refs = refs })
	return A{"snapshot": strings.Join(lines, "\n"), "refCount": len(refs), "hint": "Pass a number as ref, as in click({ref: 3})."}, nil
}

func describe(e relay.Element, following []relay.Element) string {
	quoted := func(text string, limit int) string { return string(relay.Encode(relay.Head(text, limit))) }
	switch e.Tag {
	case "input":
		line := "input[" + e.Type + "]"
		if placeholder := e.Attributes["placeholder"]; placeholder != "" {
			line += " placeholder=" + quoted(placeholder, 200)
		}
		if e.Content() != "" {
			line += " value=" + quoted(e.Content(), 200)
		}
		return line
	case "textarea":
		return "textarea " + quoted(e.Content(), 40)
	case "img":
		return "img " + quoted(e.Attributes["alt"], 200)
	case "select":
		if len(following) > 0 && following[0].Tag == "option" {
			return "select " + quoted(following[0].Name, 200)
		}
		return `select ""`
	}
	if label := e.Attributes["aria-label"]; label != "" {
		return cmp.Or(e.Attributes["role"], e.Tag) + " " + quoted(label, 200)
	}
	return cmp.Or(e.Attributes["role"], e.Tag) + " " + quoted(e.Text, 50)
}
