// Command compare makes the same calls on our binary and on each server that it replaces, and
// reports every field of their replies that ours lack or fill otherwise. It fails on any
// difference that its script does not explain.
//
//	go run ./e2e/compare [-v] [core|plugins|files|driver|laststance ...]
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"slices"

	"github.com/electron-stagewright/stagewright-go/e2e/peers"
)

var verbose = flag.Bool("v", false, "print both replies of every call")

type comparison struct {
	name string
	run  func(context.Context, *peers.Set) error
}

func main() {
	flag.Parse()
	peers.Main(func(ctx context.Context, set *peers.Set) error {
		var failures []error
		for _, c := range []comparison{
			{"core", compareCore},
			{"plugins", comparePlugins},
			{"files", openTheirFiles},
			{"driver", compareDriver},
			{"laststance", compareLaststance},
		} {
			if flag.NArg() == 0 || slices.Contains(flag.Args(), c.name) {
				fmt.Printf("\n== %s\n", c.name)
				if err := c.run(ctx, set); err != nil {
					failures = append(failures, fmt.Errorf("%s: %w", c.name, err))
				}
			}
		}
		return errors.Join(failures...)
	})
}
