package input

import (
	"context"
	"strings"

	"github.com/electron-stagewright/stagewright-go/core/internal/page"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// fieldKind says how text gets into what was aimed at.
type fieldKind string

const (
	noField    fieldKind = "none"
	embedding  fieldKind = "frame"
	oneLine    fieldKind = "line"
	manyLines  fieldKind = "lines"
	picked     fieldKind = "picked" // a date, a colour or a slider
	richText   fieldKind = "rich"
	prose      fieldKind = "prose" // ProseMirror
	codeEditor fieldKind = "code"
	screened   fieldKind = "screened" // another editor that draws its own text
	terminal   fieldKind = "terminal"
)

// mostInsertedLines is where the browser's own insertion starts to take tens of milliseconds.
const mostInsertedLines = 100

// Typed is what there is to say about text that went in.
type Typed struct {
	// Value is set when the field kept something other than the text.
	Value   *string `json:"value,omitzero"`
	Warning string  `json:"warning,omitzero"`
}

// content is a field after typing.
type content struct {
	Exact    bool    `json:"exact"`
	Changed  bool    `json:"changed"`
	Lost     bool    `json:"lost"` // the field has left the page
	Editable bool    `json:"editable"`
	Value    *string `json:"value"`
}

// Text is an insertion.
type Text struct {
	Text string
	// Replace replaces all that the field holds. Otherwise the text goes in at the caret of a
	// field that has the focus, and at the end of one that has not.
	Replace bool
	// ClickFirst is for a target with no field in it: it is clicked, and what then has the focus gets the text.
	ClickFirst bool
}

// Insert puts text into a field or an editor in one piece, with no key events.
func Insert(ctx context.Context, p *page.Page, aim Aim, t Text) (typed Typed, err error) {
	if err := aim.Target.Check(true); err != nil {
		return typed, err
	}
	a := newAction(p, aim, "aimText")
	a.args.Replace, a.args.Text = t.Replace, &t.Text
	var fresh bool
	err = a.try(ctx, func(s *spot) (v verdict, err error) {
		s.leaveFocus()
		switch {
		case s.Kind == noField && t.ClickFirst:
			typed, err = clickAndInsert(ctx, p, aim, t)
		case s.Kind == noField:
			err = tool.BadArgument.Errorf("The %s is %s, which takes no text.", aim.Target.Label(), s.What).
				Next("Aim at an input, a text area or an editor. For a drop-down list use electron_select_option.")
		case s.Kind == codeEditor:
			s.standDown()
			fresh = fresh || s.Fresh // An attempt that came late has given it the focus.
			v, typed, err = editDocument(ctx, p, s, edit{Text: &t.Text, Replace: t.Replace, AtEnd: fresh, Due: s.Due})
		case s.Kind == screened, s.Kind == terminal:
			v, typed, err = a.insertBlind(ctx, s, t)
		default:
			if v, err = s.insert(ctx, t); err == nil && v.Refused == 0 {
				typed, err = a.judgeText(ctx, s, v)
			}
		}
		return v, err
	})
	return typed, err
}

// insert takes the most lifelike way that is exact and quick.
func (s *spot) insert(ctx context.Context, t Text) (verdict, error) {
	var d delivery
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(t.Text)
	switch s.Kind { //nolint:exhaustive // The others hold lines.
	case oneLine:
		text = strings.TrimRight(text, "\n") // A line break on its own would submit the form.
	case terminal:
		text = t.Text
	}
	breaks := strings.Count(text, "\n")
	// In an editable region the browser stores line breaks as blocks, and runs of spaces as no-break ones.
	spaced := breaks > 0 || strings.Contains(text, "  ")
	switch {
	case text == "" && s.Kind != picked && !s.OpenEnded:
		// In an empty field the key could only do something else, such as remove a tag.
		if t.Replace && !s.Empty {
			d.method, d.events = dispatchKey, events(Chord{key: usLayout().byName["delete"]}.events(false)...)
		}
		return s.send(ctx, d)
	case s.Kind == picked, s.Kind == prose, s.OpenEnded, s.Kind == richText && spaced, s.Kind == manyLines && breaks > mostInsertedLines:
		var outcome string
		args := map[string]any{"id": s.order.ID, "text": text}
		if err := s.found.Call(ctx, "putText", args, &outcome); err != nil {
			s.standDown()
			return cutShort(err)
		}
		if outcome != "done" {
			return withdrawn(outcome), nil
		}
		return s.send(ctx, d)
	}
	return s.send(ctx, delivery{method: "Input.insertText", events: events(map[string]string{"text": text}), doneAt: verdictReport})
}

// judgeText fails typing that left the field as it was, and reports a value that differs from the text.
func (a *action) judgeText(ctx context.Context, s *spot, v verdict) (Typed, error) {
	settled := func() bool {
		return v.Content == nil || v.Content.Changed || v.Content.Exact && (s.Whole || *a.args.Text == "")
	}
	if !settled() {
		v = verdict{}
		if err := s.found.Call(ctx, "typedLater", map[string]*string{"text": a.args.Text}, &v); err != nil {
			_, err = cutShort(err)
			return Typed{}, err
		}
	}
	if v.Content == nil {
		return Typed{}, nil
	}
	var typed Typed
	if value := v.Content.Value; value != nil {
		typed.Value = new(a.page.Mask(*value, v.Password))
	}
	if v.Content.Lost && s.Whole {
		typed.Warning = "The app removed the field as the text arrived. If it drew a new one, check what that holds."
	}
	switch {
	case settled():
		return typed, nil
	case !v.Content.Editable:
		return Typed{}, tool.TypeNoEffect.Errorf("The keys reached the target, which is no field and did not change.").
			Next("If the app reads keys by itself, click the target and type without one.")
	case typed.Value != nil:
		return Typed{}, tool.TypeNoEffect.Errorf("The field did not take the input.").With("value", *typed.Value)
	}
	return Typed{}, tool.TypeNoEffect.Errorf("The field did not take the input.")
}

// clickAndInsert serves editors that show a field only once they are clicked, or keep it elsewhere.
func clickAndInsert(ctx context.Context, p *page.Page, aim Aim, t Text) (Typed, error) {
	var clicked *spot
	press := Mouse{Clicks: 1}
	a := pointerAction(p, aim, "aimMouse", press)
	err := a.try(ctx, func(s *spot) (verdict, error) {
		clicked = s
		return a.click(ctx, s, press)
	})
	if err != nil {
		return Typed{}, err
	}
	var pin int
	if err := clicked.found.Call(ctx, "focusedField", nil, &pin); err != nil {
		if _, err = cutShort(err); err != nil {
			return Typed{}, err
		}
	}
	if pin == 0 {
		return Typed{}, tool.TypeNoEffect.Errorf("A click on the %s gave no field or editor the focus.", aim.Target.Label()).
			Next("If the app reads keys by itself, use electron_keyboard_type without a target.")
	}
	t.ClickFirst = false
	return Insert(ctx, p, Aim{Target: clicked.found.Related(pin).Pin(), Force: true}, t)
}
