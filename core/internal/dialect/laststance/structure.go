package laststance

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/electron-stagewright/stagewright-go/core/internal/dialect/relay"
	"github.com/electron-stagewright/stagewright-go/core/internal/page"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

const (
	controls  = "button, [role=button], input, textarea, select, a[href]"
	clickable = controls + ", summary, [onclick], [role=link], [role=tab], [role^=menuitem], [role=option], [role=checkbox], [role=switch], [role=radio], [role=treeitem]"
	// mostListed bounds the elements that one overview looks at.
	mostListed = 2000
)

func (s *server) structureRows() []relay.Row {
	const native = "electron_snapshot format=text"
	return []relay.Row{
		onWindow(s, "get_page_structure", tool.Query, native, "List the page's visible buttons, inputs, selects and links.", pageStructure),
		onWindow(s, "find_elements", tool.Query, native, "List up to 20 visible elements of each kind, with position and selector.", findElements),
		onWindow(s, "debug_elements", tool.Query, native, "List the first ten buttons and inputs, hidden ones too.", debugElements),
		onWindow(s, "verify_form_state", tool.Query, native, "List each form's fields, and whether they are valid.", formState),
	}
}

// outline is a page's elements of some kinds, in document order.
type outline struct {
	title, url string
	elements   []relay.Element
	omitted    int
}

func readOutline(ctx context.Context, app relay.App, selector string, more A, attributes ...string) (o outline, err error) {
	args := A{"attributes": append(attributes, "name", "placeholder", "aria-label", "role")}
	maps.Copy(args, more)
	// The three reads are independent, so they share one wait for the page.
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) { o.title, err = app.Title(ctx); return err })
	group.Go(func() (err error) { o.url, err = app.URL(ctx); return err })
	group.Go(func() (err error) {
		o.elements, o.omitted, err = app.List(ctx, selector, mostListed, args)
		o.omitted -= len(o.elements)
		return err
	})
	err = group.Wait()
	return o, err
}

// each describes up to limit of the elements that keep wants.
func (o outline) each(limit int, keep func(relay.Element) bool, describe func(index int, e relay.Element) A) (list []A) {
	for i, e := range o.elements {
		if len(list) < limit && keep(e) {
			list = append(list, describe(i, e))
		}
	}
	return list
}

// within keeps the elements that lie directly in the one at index.
func within(index int) func(relay.Element) bool {
	return func(e relay.Element) bool { return e.Parent != nil && *e.Parent == index }
}

func tagged(tags ...string) func(relay.Element) bool {
	return func(e relay.Element) bool { return slices.Contains(tags, e.Tag) }
}

func shown(tags ...string) func(relay.Element) bool {
	return func(e relay.Element) bool { return e.Visible && slices.Contains(tags, e.Tag) }
}

func (o outline) resolve(link string) string {
	if base, err := url.Parse(o.url); err == nil {
		if resolved, err := base.Parse(link); err == nil {
			return resolved.String()
		}
	}
	return link
}

func (o outline) reply(fields A, err error) (string, error) {
	if o.omitted > 0 {
		fields["elementsOmitted"] = o.omitted
	}
	return done(indented(fields), err)
}

func has(e relay.Element, attribute string) bool {
	_, given := e.Attributes[attribute]
	return given
}

func value(e relay.Element) string {
	if e.Content() == page.Redacted {
		return "[REDACTED]"
	}
	return e.Content()
}

// field is what every list of inputs says about one.
func field(e relay.Element, more A) A {
	maps.Copy(more, A{"type": e.Type, "id": e.ID, "name": e.Attributes["name"], "placeholder": e.Attributes["placeholder"], "value": value(e), "visible": e.Visible})
	return more
}

func isButton(e relay.Element) bool { return e.Tag == "button" || e.Attributes["role"] == "button" }

func button(_ int, e relay.Element) A {
	return A{"text": e.Text, "id": e.ID, "ariaLabel": e.Attributes["aria-label"], "className": e.ClassName(), "type": cmp.Or(e.Type, "button"), "disabled": e.Disabled, "visible": e.Visible}
}

func pageStructure(ctx context.Context, app relay.App, _ window) (string, error) {
	frameworks := [][2]string{{"data-reactroot", "React"}, {"data-v-app", "Vue"}, {"ng-version", "Angular"}}
	o, err := readOutline(ctx, app, controls+", select option, [data-reactroot], [data-v-app], [ng-version]", nil,
		"required", "readonly", "multiple", "href", "target", frameworks[0][0], frameworks[1][0], frameworks[2][0])
	framework := "Unknown"
	for _, mark := range frameworks {
		if slices.ContainsFunc(o.elements, func(e relay.Element) bool { return has(e, mark[0]) }) {
			framework = mark[1]
		}
	}
	return o.reply(A{
		"title": o.title, "url": o.url, "framework": framework,
		"buttons": o.each(mostListed, func(e relay.Element) bool { return e.Visible && isButton(e) }, button),
		"inputs": o.each(mostListed, shown("input", "textarea"), func(_ int, e relay.Element) A {
			return field(e, A{"label": e.Name, "ariaLabel": e.Attributes["aria-label"], "disabled": e.Disabled, "readOnly": has(e, "readonly"), "required": has(e, "required")})
		}),
		"selects": o.each(mostListed, shown("select"), func(i int, e relay.Element) A {
			options := o.each(mostListed, within(i), func(_ int, option relay.Element) A {
				return A{"value": option.Content(), "text": option.Name, "selected": option.Selected}
			})
			return A{
				"id": e.ID, "name": e.Attributes["name"], "label": e.Name, "options": options, "selectedValue": e.Content(),
				"disabled": e.Disabled, "multiple": has(e, "multiple"), "visible": true,
			}
		}),
		"links": o.each(mostListed, shown("a"), func(_ int, e relay.Element) A {
			return A{"text": e.Text, "href": o.resolve(e.Attributes["href"]), "id": e.ID, "target": e.Attributes["target"], "visible": true}
		}),
	}, err)
}

func debugElements(ctx context.Context, app relay.App, _ window) (string, error) {
	o, err := readOutline(ctx, app, controls, nil)
	return o.reply(A{
		"title": o.title, "url": o.url, "buttons": o.each(10, tagged("button"), button),
		"inputs": o.each(10, tagged("input", "textarea", "select"), func(_ int, e relay.Element) A { return field(e, A{"enabled": !e.Disabled}) }),
	}, err)
}

func formState(ctx context.Context, app relay.App, _ window) (string, error) {
	o, err := readOutline(ctx, app, "form, form input, form textarea, form select", nil, "required", "action", "method")
	forms := o.each(mostListed, tagged("form"), func(i int, form relay.Element) A {
		inputs := o.each(mostListed, within(i), func(_ int, e relay.Element) A {
			return field(e, A{"required": has(e, "required"), "valid": !e.Invalid})
		})
		method := strings.ToLower(cmp.Or(form.Attributes["method"], "get"))
		return A{"id": form.ID, "action": o.resolve(form.Attributes["action"]), "method": method, "inputs": inputs, "isValid": !form.Invalid}
	})
	return o.reply(A{"forms": forms, "formCount": len(forms)}, err)
}

func findElements(ctx context.Context, app relay.App, _ window) (string, error) {
	texts, containers := []string{"h1", "h2", "h3", "h4", "h5", "h6", "p", "label", "li"}, []string{"main", "nav", "section", "form", "dialog", "aside", "header", "footer"}
	selector := strings.Join(slices.Concat([]string{clickable, "img"}, texts, containers), ", ")
	o, err := readOutline(ctx, app, relay.Visible(selector), A{"refs": true}, "onclick", "href", "src", "alt", "title")
	interactive := func(e relay.Element) bool {
		return tagged("button", "input", "textarea", "select", "a", "summary")(e) || has(e, "onclick") ||
			(has(e, "role") && !tagged(slices.Concat(texts[:6], containers, []string{"img"})...)(e))
	}
	link := func(e relay.Element, attribute string) string {
		if !has(e, attribute) {
			return ""
		}
		return o.resolve(e.Attributes[attribute])
	}
	describe := func(_ int, e relay.Element) A {
		// A ref's mirror finds an element that has no id, for as long as the element lasts.
		name, key := "id", e.ID
		if key == "" && e.Ref != nil {
			name, key = "data-sw-ref", fmt.Sprint(*e.Ref)
		}
		selector := fmt.Sprintf("[%s=%s]", name, cssString(key))
		if name == "id" && plainName().MatchString(key) {
			selector = "#" + key
		}
		return field(e, A{
			"tag": e.Tag, "text": relay.Head(e.Text, 100), "className": e.ClassName(), "context": e.Name,
			"ariaLabel": e.Attributes["aria-label"], "ariaRole": e.Attributes["role"], "title": e.Attributes["title"],
			"href": link(e, "href"), "src": link(e, "src"), "alt": e.Attributes["alt"],
			"position": A{"x": math.Round(e.Box.X), "y": math.Round(e.Box.Y), "width": math.Round(e.Box.W), "height": math.Round(e.Box.H)},
			"selector": selector, "xpath": fmt.Sprintf("//*[@%s=%s]", name, cssString(key)), "isInteractive": interactive(e), "isVisible": true,
		})
	}
	const most = 20
	g, geometryErr := app.Geometry(ctx, "")
	return o.reply(A{
		"clickable": o.each(most, interactive, describe), "inputs": o.each(most, tagged("input", "textarea", "select"), describe),
		"links": o.each(most, tagged("a"), describe), "images": o.each(most, tagged("img"), describe),
		"text": o.each(most, tagged(texts...), describe), "containers": o.each(most, tagged(containers...), describe),
		"metadata": A{"pageTitle": o.title, "pageUrl": o.url, "viewport": g.Viewport, "visibleElements": len(o.elements) + o.omitted},
	}, cmp.Or(err, geometryErr))
}

var plainName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z_][\w-]*$`) })

// cssString quotes text for a selector, in which it then stays text.
func cssString(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", " ", "\r", " ", "\f", " ").Replace(text) + `"`
}
