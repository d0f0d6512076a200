// Package core is the server, for programs that embed it: [New] one, then [Server.Call] its tools
// or [Server.Serve] them over MCP, and [Server.Close] it. It never imports a plugin.
package core

import (
	"context"
	"io"
	"slices"
	"sync"

	"github.com/electron-stagewright/stagewright-go/core/internal/connect"
	"github.com/electron-stagewright/stagewright-go/core/internal/demo"
	"github.com/electron-stagewright/stagewright-go/core/internal/dialect"
	"github.com/electron-stagewright/stagewright-go/core/internal/dispatch"
	"github.com/electron-stagewright/stagewright-go/core/internal/eval"
	"github.com/electron-stagewright/stagewright-go/core/internal/launch"
	"github.com/electron-stagewright/stagewright-go/core/internal/mcpserver"
	"github.com/electron-stagewright/stagewright-go/core/internal/page"
	"github.com/electron-stagewright/stagewright-go/core/internal/pluginhost"
	"github.com/electron-stagewright/stagewright-go/core/internal/session"
	"github.com/electron-stagewright/stagewright-go/core/internal/tools"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/confine"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// Version is the server's version, against which plugins state their range.
const Version = "0.6.0"

// Reply is a call's envelope, and any images that go with it.
type Reply = dispatch.Reply

// Server owns the sessions and plugins. It is safe for concurrent use.
type Server struct {
	config     Config
	dispatcher *dispatch.Dispatcher
	// dialect is nil unless one was chosen.
	dialect  *dialect.Dialect
	plugins  *pluginhost.Host
	sessions *session.Manager
	// closers run last to first.
	closers []func()
	closed  sync.Once
}

// New starts a server with all of its plugins, or fails and leaves nothing running.
func New(ctx context.Context, config Config) (*Server, error) {
	config, err := config.settled()
	if err != nil {
		return nil, err
	}
	s := &Server{config: config}
	if err := s.start(ctx); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Server) start(ctx context.Context) error {
	config := s.config
	root := confine.Root(config.AppRoot)
	launching := launch.Config{Root: root, Headless: config.Headless}
	if config.Demo {
		launching.DefaultMain = demo.App
	}
	launcher, connector := launch.New(launching), connect.New()
	s.sessions = session.NewManager(page.Options{RevealPasswords: config.RevealPasswords})
	s.closers = append(s.closers, connector.Close, launcher.Close)
	s.dispatcher = dispatch.New(dispatch.Options{
		Absent:  dialect.Redirect,
		Failed:  func(call *dispatch.Call) { s.sessions.NoteFailure(call.SessionID(), call.Tool, call.Err.Name) },
		Eval:    config.AllowEval,
		Timeout: config.OperationTimeout,
		Screen:  eval.Screen,
		Log:     config.Log,
	})
	kit := &tools.Kit{
		Dispatcher:    s.dispatcher,
		Sessions:      s.sessions,
		Launcher:      launcher,
		Connector:     connector,
		Root:          root,
		Log:           config.Log,
		Version:       Version,
		ScreenshotDir: config.ScreenshotDir,
		Doctor:        config.forDoctor(),
	}
	for _, t := range tools.All(kit) {
		if err := s.dispatcher.Add(t); err != nil {
			return err
		}
		if !tools.InProfile(config.ToolProfile, t) {
			s.dispatcher.Hide(t.Name, "--tool-profile "+tools.FullProfile)
		}
	}
	s.speakDialect()
	return s.loadPlugins(ctx)
}

// Tools lists the tools that can be called, by name.
func (s *Server) Tools() []tool.Tool {
	if s.dialect != nil {
		return s.dialect.Tools()
	}
	return s.dispatcher.Tools()
}

// Call runs a tool with arguments that encode as a JSON object, or nil. When the tool fails,
// the error is a [*tool.Error] and the reply holds the failure's envelope.
func (s *Server) Call(ctx context.Context, name string, args any) (Reply, error) {
	raw, err := codec.Marshal(args)
	if err != nil {
		return Reply{}, err
	}
	reply := s.dispatcher.Call(ctx, name, raw)
	if reply.Err != nil {
		return reply, reply.Err
	}
	return reply, nil
}

// Serve speaks MCP, one message a line, until in ends or ctx does.
func (s *Server) Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	options := mcpserver.Options{Name: "electron-stagewright", Version: Version, Instructions: mcpserver.Instructions, Profile: s.config.ToolProfile}
	if s.dialect != nil {
		options.Instructions = s.dialect.Instructions
		return mcpserver.Serve(ctx, s.dialect, options, in, out)
	}
	return mcpserver.Serve(ctx, s.dispatcher, options, in, out)
}

// Close stops the apps that the server launched, lets go of the others, and ends the plugins.
func (s *Server) Close() {
	s.closed.Do(func() {
		s.sessions.Close() // First, so that plugins hear of each session's end.
		for _, closer := range slices.Backward(s.closers) {
			closer()
		}
	})
}
