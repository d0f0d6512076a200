package core

import (
	"fmt"
	"os"

	"github.com/electron-stagewright/stagewright-go/core/internal/dialect"
	"github.com/electron-stagewright/stagewright-go/core/internal/tools"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/confine"
)

func (c Config) checkDialect() error {
	switch {
	case c.Dialect != "" && c.Dialect != dialect.Driver && c.Dialect != dialect.Laststance:
		return fmt.Errorf("the dialect %q is neither %s nor %s", c.Dialect, dialect.Driver, dialect.Laststance)
	case len(c.Ports) > 0 && c.Dialect != dialect.Laststance:
		return fmt.Errorf("--ports is for --dialect %s", dialect.Laststance)
	case c.Dialect != "" && c.ToolProfile != tools.FullProfile:
		return fmt.Errorf("--tool-profile chooses among our own tools, and cannot go with --dialect")
	}
	return nil
}

func (s *Server) speakDialect() {
	if c := s.config; c.Dialect != "" {
		s.dialect = dialect.New(c.Dialect, dialect.Core{
			Dispatcher: s.dispatcher, Sessions: s.sessions, Root: confine.Root(c.AppRoot),
			ScreenshotDir: c.ScreenshotDir, Ports: c.Ports, SecurityLevel: os.Getenv("SECURITY_LEVEL"),
		})
	}
}
