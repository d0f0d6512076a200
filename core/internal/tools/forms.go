package tools

import (
	"context"

	"github.com/electron-stagewright/stagewright-go/core/internal/input"
	"github.com/electron-stagewright/stagewright-go/core/internal/page"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

type ticked struct {
	actedOn `json:",inline"`
	Checked bool `json:"checked"`
}

type selectArgs struct {
	forcible
	Values []string `json:"values" doc:"Values or labels"`
	Index  *int     `json:"index" min:"0"`
}

type selectedOptions struct {
	actedOn  `json:",inline"`
	Selected []string `json:"selected"`
}

type setFilesArgs struct {
	atTarget
	Paths []string `json:"paths" required:"true" min:"1" max:"20"`
}

type filesGiven struct {
	actedOn `json:",inline"`
	Files   int `json:"files"`
}

type dropArgs struct {
	atTarget
	Paths    []string `json:"paths" required:"true" min:"1" max:"10"`
	MIMEType string   `json:"mimeType" doc:"Overrides the type, at the cost of the path"`
}

type filesDropped struct {
	filesGiven `json:",inline"`
	Prevented  bool `json:"default_prevented"`
}

func formTools(k *Kit) []tool.Tool {
	setChecked := func(want bool) func(context.Context, *page.Page, forcible) (ticked, error) {
		return func(ctx context.Context, p *page.Page, a forcible) (ticked, error) {
			return ticked{a.echo(), want}, input.SetChecked(ctx, p, a.inputAim(), want)
		}
	}
	return []tool.Tool{
		action(k, "electron_check", "Tick a checkbox, radio button or switch unless it is ticked, and verify it.", setChecked(true)),
		action(k, "electron_uncheck", "Clear a checkbox or switch unless it is clear, and verify it.", setChecked(false)),
		action(k, "electron_select_option", "Choose options of a native <select>. For a custom drop-down, click it and then the option.",
			func(ctx context.Context, p *page.Page, a selectArgs) (selectedOptions, error) {
				selected, err := input.Select(ctx, p, a.inputAim(), input.Choice{Values: a.Values, Index: a.Index})
				return selectedOptions{a.echo(), selected}, err
			}),
		action(k, "electron_set_files", "Give files, by absolute path, to an <input type=file>, even a hidden one.",
			func(ctx context.Context, p *page.Page, a setFilesArgs) (filesGiven, error) {
				err := input.SetFiles(ctx, p, a.inputAim(), input.Files{Paths: a.Paths, Allowed: k.Root.Check})
				return filesGiven{a.echo(), len(a.Paths)}, err
			}),
		action(k, "electron_drop_file", "Drop files, by absolute path, on an element as from the desktop; the app sees their real paths.",
			func(ctx context.Context, p *page.Page, a dropArgs) (filesDropped, error) {
				prevented, err := input.DropFiles(ctx, p, a.inputAim(), input.Files{Paths: a.Paths, Allowed: k.Root.Check}, a.MIMEType)
				return filesDropped{filesGiven{a.echo(), len(a.Paths)}, prevented}, err
			}),
	}
}
