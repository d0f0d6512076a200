// Command cmd is how the Makefile provisions a machine. It prints the folder that holds Electron.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"strings"

	"github.com/electron-stagewright/stagewright-go/core/internal/provision"
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "fatal:", err)
		os.Exit(1)
	}
}

func run() error {
	major := flag.String("electron", "", "major version, 41 or 36; by default ELECTRON_OVERRIDE_DIST_PATH, else 41")
	programs := flag.String("programs", "", "programs to install too on Linux, as NAME or NAME:PACKAGE, separated by spaces")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	dist, err := provision.Electron(ctx, *major, os.Stderr)
	if err != nil {
		return err
	}
	if err := provision.System(ctx, dist, strings.Fields(*programs), os.Stderr); err != nil {
		return err
	}
	fmt.Println(dist)
	return nil
}
