package core

import (
	"context"
	"fmt"
	"strings"

	"github.com/electron-stagewright/stagewright-go/core/internal/doctor"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// Diagnosis is what [Doctor] found.
type Diagnosis = doctor.Report

// Doctor checks this machine, and then that a server starts with this config.
func Doctor(ctx context.Context, config Config) Diagnosis {
	settled, _ := config.settled() // New says below what is wrong with it.
	report := doctor.Run(ctx, settled.forDoctor())
	report.Checks = append(report.Checks, checkServer(ctx, config))
	return report
}

func (c Config) forDoctor() doctor.Config {
	return doctor.Config{
		Version: Version, AppRoot: c.AppRoot, ScreenshotDir: c.ScreenshotDir, Headless: c.Headless,
		MainEval: c.AllowEval.Main, RendererEval: c.AllowEval.Renderer,
	}
}

func checkServer(ctx context.Context, config Config) doctor.Check {
	check := doctor.Check{ID: "server_config", Status: doctor.Pass, Message: "The server starts with these flags."}
	server, err := New(ctx, config)
	if err != nil {
		failure := tool.AsError(err)
		if tool.InternalError.Matches(failure) {
			failure = tool.BadArgument.Errorf("%v", err)
			failure.Hint = "Correct the flags; see --help."
		}
		check.Status, check.Message, check.Code, check.Details = doctor.Fail, failure.Message, failure.Name, failure.Details
		check.Hint = strings.Join(append([]string{failure.Hint}, failure.NextActions...), " ")
		return check
	}
	defer server.Close()
	loaded, orphans := server.Plugins()
	check.Details = map[string]any{
		"demo": config.Demo, "tool_profile": server.config.ToolProfile, "plugins": loaded, "operation_timeout_ms": "default",
	}
	if config.OperationTimeout != 0 {
		check.Details["operation_timeout_ms"] = max(config.OperationTimeout, 0).Milliseconds()
	}
	if len(orphans) > 0 {
		check.Details["orphaned_plugin_configs"] = orphans
		check.Status, check.Hint = doctor.Warn, "Load it with --plugin, or remove its --plugin-config."
		check.Message = fmt.Sprintf("There is a config for %s, which is not loaded.", strings.Join(orphans, ", "))
	}
	return check
}
