package tools

import (
	"context"

	"github.com/electron-stagewright/stagewright-go/core/internal/connect"
	"github.com/electron-stagewright/stagewright-go/core/internal/doctor"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

type diagnosis struct {
	OK            bool `json:"doctor_ok"`
	doctor.Report `json:",inline"`
}

// machineTools look at the machine, and need no session.
func machineTools(k *Kit) []tool.Tool {
	return []tool.Tool{
		tool.New("electron_discover_running", "List running Electron apps with pid and debugging port, for attach or inject.",
			tool.Query, connect.Discover),
		tool.New("electron_doctor", "Check Electron, libraries, sandbox and display, and say how to fix them. Use when a launch fails.",
			tool.Query, func(ctx context.Context, _ struct{}) (diagnosis, error) {
				report := doctor.Run(ctx, k.Doctor)
				return diagnosis{report.OK(), report}, nil
			}),
	}
}
