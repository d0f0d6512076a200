package tools

import (
	"context"
	"time"
	"unicode/utf16"

	"github.com/electron-stagewright/stagewright-go/core/internal/input"
	"github.com/electron-stagewright/stagewright-go/core/internal/page"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

type typeArgs struct {
	forcible
	Text string `json:"text" required:"true" max:"1048576"`
}

type typedInto struct {
	actedOn     `json:",inline"`
	input.Typed `json:",inline"`
}

type cleared struct {
	actedOn `json:",inline"`
	Cleared bool `json:"cleared"`
}

type keystrokeArgs struct {
	forcible
	Text    string `json:"text" required:"true" max:"10000"`
	DelayMs int    `json:"delayMs" min:"0" max:"10000" doc:"Between keys"`
}

type keystrokes struct {
	Count       int `json:"typed"`
	input.Typed `json:",inline"`
}

type editorArgs struct {
	atTarget
	Text    string `json:"text" required:"true" max:"1048576"`
	Replace bool   `json:"replace" doc:"Replace the whole document"`
}

type typedIntoEditor struct {
	actedOn    `json:",inline"`
	keystrokes `json:",inline"`
	Replaced   bool `json:"replaced"`
}

type keyArgs struct {
	forcible
	Key string `json:"key" required:"true" max:"100"`
}

type pressedKey struct {
	Key     string `json:"key"`
	Warning string `json:"warning,omitzero"`
}

type sequenceArgs struct {
	forcible
	Keys []string `json:"keys" required:"true" min:"1" max:"100"`
}

type pressedKeys struct {
	Keys    []string `json:"keys"`
	Warning string   `json:"warning,omitzero"`
}

func keyboardTools(k *Kit) []tool.Tool {
	return []tool.Tool{
		action(k, "electron_type", "Replace all the text of a field or editor at once, without key events. The reply has value if the field kept something else.",
			func(ctx context.Context, p *page.Page, a typeArgs) (typedInto, error) {
				typed, err := input.Insert(ctx, p, a.inputAim(), input.Text{Text: a.Text, Replace: true})
				return typedInto{a.echo(), typed}, err
			}),
		action(k, "electron_clear_input", "Empty a field or editor.", clearInput),
		action(k, "electron_keyboard_type", "Type text as real keystrokes at the caret of the target, or of what has the focus. For fields that react to keys; it does not clear.",
			func(ctx context.Context, p *page.Page, a keystrokeArgs) (keystrokes, error) {
				typed, err := input.Keystrokes(ctx, p, a.inputAim(), a.Text, time.Duration(a.DelayMs)*time.Millisecond)
				return keystrokes{jsLength(a.Text), typed}, err
			}),
		action(k, "electron_type_into_editor", "Put exact text into Monaco, CodeMirror, ProseMirror or contenteditable, with no auto-indent: at the caret if it has the focus, else at the end.",
			func(ctx context.Context, p *page.Page, a editorArgs) (typedIntoEditor, error) {
				typed, err := input.Insert(ctx, p, a.inputAim(), input.Text{Text: a.Text, Replace: a.Replace, ClickFirst: true})
				return typedIntoEditor{a.echo(), keystrokes{jsLength(a.Text), typed}, a.Replace}, err
			}),
		action(k, "electron_key", `Press a key or chord ("Enter", "CmdOrCtrl+S"), focusing the target first if given. Fires menu accelerators.`,
			func(ctx context.Context, p *page.Page, a keyArgs) (pressedKey, error) {
				warning, err := a.press(ctx, p, a.Key)
				return pressedKey{a.Key, warning}, err
			}),
		action(k, "electron_press_sequence", "Press several keys or chords in order, as electron_key does.",
			func(ctx context.Context, p *page.Page, a sequenceArgs) (pressedKeys, error) {
				warning, err := a.press(ctx, p, a.Keys...)
				return pressedKeys{a.Keys, warning}, err
			}),
	}
}

func clearInput(ctx context.Context, p *page.Page, a forcible) (cleared, error) {
	typed, err := input.Insert(ctx, p, a.inputAim(), input.Text{Replace: true})
	if typed.Value != nil {
		err = tool.TypeNoEffect.Errorf("The field was emptied, and the app put text back in.").With("value", *typed.Value)
	}
	return cleared{a.echo(), true}, err
}

// press reads every key before it presses the first.
func (a forcible) press(ctx context.Context, p *page.Page, keys ...string) (warning string, err error) {
	chords := make([]input.Chord, len(keys))
	for i, key := range keys {
		if chords[i], err = input.ParseChord(key); err != nil {
			return "", err
		}
	}
	return input.Press(ctx, p, a.inputAim(), chords)
}

// jsLength counts UTF-16 units, as String.length does.
func jsLength(text string) (units int) {
	for _, char := range text {
		units += utf16.RuneLen(char)
	}
	return units
}
