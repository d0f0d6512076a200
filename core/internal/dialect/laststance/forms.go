package laststance

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/electron-stagewright/stagewright-go/core/internal/dialect/relay"
	"github.com/electron-stagewright/stagewright-go/core/internal/page"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

const fields = "input:not([type=checkbox], [type=radio], [type=button], [type=submit], [type=reset], [type=file]), textarea, [contenteditable]:not([contenteditable=false])"

type fillArgs struct {
	window
	Value       string `json:"value" required:"true" min:"1"`
	Selector    string `json:"selector"`
	Placeholder string `json:"placeholder" doc:"Without a selector: the field's placeholder, label, name or id."`
}

type optionArgs struct {
	window
	Value    string `json:"value" required:"true" min:"1" doc:"The option's value or text."`
	Selector string `json:"selector"`
	Text     string `json:"text" doc:"Without a selector: the select's label."`
}

func (s *server) formRows() []relay.Row {
	return []relay.Row{
		onWindow(s, "fill_input", tool.Action, "electron_type selector text=$value -- Without a selector, get a ref from electron_find.", "Replace the text of a field.", fill),
		onWindow(s, "select_option", tool.Action, "electron_select_option selector values=$value", "Choose an option of a select.", choose),
	}
}

// control finds a form control by its selector or, without one, by what it is called. A selector
// that misses is never replaced by a guess: the text would go to another field than was meant.
func control(ctx context.Context, app relay.App, selector, kind, called string) (relay.Element, error) {
	attributes := []string{"placeholder", "name", "id"}
	if selector != "" {
		return app.Pick(ctx, selector, attributes)
	}
	if called == "" {
		return relay.Element{}, tool.BadArgument.Errorf("Say which field is meant, by its selector or by what it is called.")
	}
	e, _, err := bestOf(ctx, app, kind, called, attributes...)
	return e, err
}

func fill(ctx context.Context, app relay.App, a fillArgs) (string, error) {
	e, err := control(ctx, app, a.Selector, fields, a.Placeholder)
	if err != nil {
		return "", missing(err, executed+"No suitable input found for: \"%s\"", cmp.Or(a.Selector, a.Placeholder))
	}
	kept := struct {
		Value string `json:"value"`
	}{a.Value}
	if e.Type == "password" {
		kept.Value = page.Redacted
	}
	err = app.Call(ctx, "type", A{"ref": e.Ref, "text": a.Value}, &kept)
	label := cmp.Or(e.Name, e.Attributes["name"], e.ID, "unknown")
	return done(fmt.Sprintf("Successfully filled input \"%s\" with: \"%s\"", label, kept.Value), err)
}

func choose(ctx context.Context, app relay.App, a optionArgs) (string, error) {
	e, err := control(ctx, app, a.Selector, "select", a.Text)
	if err != nil {
		return "", missing(err, executed+"No select found with selector: \"%s\" or text: \"%s\"", a.Selector, a.Text)
	}
	options, _, err := app.List(ctx, fmt.Sprintf("[data-sw-ref=\"%d\"] option", *e.Ref), relay.MostElements, nil)
	at := slices.IndexFunc(options, func(o relay.Element) bool { return o.Content() == a.Value })
	if at < 0 {
		at = slices.IndexFunc(options, func(o relay.Element) bool { return strings.EqualFold(o.Name, strings.TrimSpace(a.Value)) })
	}
	if err != nil || at < 0 {
		return "", cmp.Or(err, fails(tool.SelectorNoMatch, executed+"Option \"%s\" not found in select", a.Value))
	}
	text := fmt.Sprintf("Selected option \"%s\" in select \"%s\"", options[at].Name, cmp.Or(e.Attributes["name"], "unknown"))
	return done(text, app.Call(ctx, "select_option", A{"ref": e.Ref, "index": at}, nil))
}
