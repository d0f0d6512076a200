// Package cli is the command line: flags, subcommands and exit codes. It is public so that
// a program can build its own binary from the core and plugins of its choice.
package cli

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/spf13/pflag"

	"github.com/electron-stagewright/stagewright-go/core"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

const name = "electron-stagewright"

//go:embed help.txt
var help string

// Command is a subcommand. It returns the exit code. Its context ends on SIGINT and SIGTERM.
type Command func(ctx context.Context, args []string, stdout, stderr io.Writer) int

// Program is what a binary adds to the core.
type Program struct {
	// Base is the config that flags add to.
	Base core.Config
	// Commands are further subcommands. A binary named electron-stagewright-X runs the command X.
	Commands map[string]Command
}

// Main runs the process's command line and returns its exit code.
func (p Program) Main() int {
	core.RunHelper()
	p.servePlugin()
	// Only what is handed stdout can write to it: nothing stray gets into the MCP stream.
	stdout := os.Stdout
	os.Stdout = os.Stderr
	// With a handler, a write to a client that has gone is an error rather than a sudden death.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	args := os.Args[1:]
	invoked := strings.TrimPrefix(strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe"), name+"-")
	command := p.command(invoked)
	if command == nil && len(args) > 0 {
		if command = p.command(args[0]); command != nil {
			args = args[1:]
		}
	}
	if command == nil {
		command = p.serve
	}
	return command(ctx, args, stdout, os.Stderr)
}

func (p Program) command(word string) Command {
	switch word {
	case "doctor":
		return p.doctor
	case "demo":
		return p.demo
	default:
		return p.Commands[word]
	}
}

func (p Program) serve(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	flags := NewFlags(p.Base)
	version := flags.BoolP("version", "V", false, "")
	config, err := flags.Config(args, stderr)
	switch {
	case errors.Is(err, pflag.ErrHelp):
		fmt.Fprint(stdout, help)
		return 0
	case err != nil:
		return fatal(stderr, fmt.Errorf("%w (see %s --help)", err, name))
	case *version:
		fmt.Fprintln(stdout, core.Version)
		return 0
	}
	if len(config.Plugins.Load) > 0 {
		spareTheStart()
	}
	server, err := core.New(ctx, config)
	if err != nil {
		return fatal(stderr, err)
	}
	defer server.Close()
	if input, err := os.Stdin.Stat(); err == nil && input.Mode()&os.ModeCharDevice != 0 {
		fmt.Fprintf(stderr, "Waiting for MCP messages on stdin: an MCP host runs this command. To see it work, run %s demo.\n", name)
	}
	if err := server.Serve(ctx, requests(), newThrifty(stdout)); err != nil {
		return fatal(stderr, err)
	}
	return 0
}

// fatal reports why the program cannot go on, and returns the exit code.
func fatal(stderr io.Writer, err error) int {
	failure, coded := errors.AsType[*tool.Error](err)
	if !coded {
		fmt.Fprintf(stderr, "fatal: %v\n", err)
		return 1
	}
	fmt.Fprintf(stderr, "fatal: %s: %v\n", failure.Name, err)
	if details, err := codec.Marshal(failure.Details); err == nil && len(failure.Details) > 0 {
		fmt.Fprintf(stderr, "details: %s\n", details)
	}
	for _, action := range failure.NextActions {
		fmt.Fprintf(stderr, "next: %s\n", action)
	}
	return 1
}
