// Package runner is the command that runs replay specs as tests. It starts a server for each
// spec through [Servers], so it imports only the SDK and the trace plugin's packages.
package runner

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"
	"golang.org/x/sync/errgroup"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugins/trace/internal/spec"
)

// The exit codes. Of several specs, the highest counts.
const (
	exitPassed         = 0
	exitMismatch       = 1
	exitMalformed      = 2
	exitLaunch         = 3
	exitInfrastructure = 4
	exitUsage          = 64
)

const maxJobs = 64

//go:embed help.txt
var help string

// Server is a server with no session yet.
type Server interface {
	// Call returns a tool's reply envelope, whether that is a success or a failure.
	Call(ctx context.Context, tool string, args codec.Raw) (codec.Raw, error)
	// Close ends the server and its apps.
	Close()
}

// Servers starts servers as the command line asks.
type Servers struct {
	Start         func(context.Context) (Server, error)
	ScreenshotDir string
}

// Flags are the server's flags, to which the runner adds its own.
type Flags interface {
	Once(name string, set func(value string) error)
	Repeated(name string, set func(value string) error)
	BoolVar(into *bool, name string, value bool, usage string)
	// Args returns what is not a flag.
	Args() []string
	// Servers parses the command line.
	Servers(args []string) (Servers, error)
}

type options struct {
	filter        spec.Filter
	json          bool
	junit         string
	jobs          int
	shard, shards int
}

func (o *options) declare(flags Flags) {
	o.jobs, o.shard, o.shards = 1, 1, 1
	flags.BoolVar(&o.json, "json", false, "")
	flags.Repeated("include", appendTo(&o.filter.Include))
	flags.Repeated("exclude", appendTo(&o.filter.Exclude))
	flags.Once("junit", func(path string) error {
		o.junit = path
		return junitKind().Check(path) // Now, not after the whole suite has run.
	})
	flags.Once("jobs", func(value string) (err error) {
		if o.jobs, err = strconv.Atoi(value); err != nil || o.jobs < 1 || o.jobs > maxJobs {
			return fmt.Errorf("%q is not a number from 1 to %d", value, maxJobs)
		}
		return nil
	})
	flags.Once("shard", func(value string) error {
		shard, shards, _ := strings.Cut(value, "/")
		o.shard, _ = strconv.Atoi(shard)
		o.shards, _ = strconv.Atoi(shards)
		if o.shard < 1 || o.shard > o.shards {
			return fmt.Errorf("%q is not i/n with i from 1 to n, such as 2/4", value)
		}
		return nil
	})
}

func appendTo(list *[]string) func(string) error {
	return func(value string) error {
		for name := range strings.SplitSeq(value, ",") {
			if name = strings.TrimSpace(name); name == "" {
				return errors.New("a tool's name is empty")
			}
			*list = append(*list, name)
		}
		return nil
	}
}

// Main runs the command and returns its exit code.
func Main(ctx context.Context, flags Flags, args []string, stdout, stderr io.Writer) int {
	var o options
	o.declare(flags)
	servers, err := flags.Servers(args)
	var paths []string
	if err == nil {
		paths, err = findSpecs(flags.Args())
	}
	if errors.Is(err, pflag.ErrHelp) {
		fmt.Fprint(stdout, help)
		return exitPassed
	} else if err != nil {
		fmt.Fprintf(stderr, "usage: %v (see electron-stagewright replay --help)\n", err)
		return exitUsage
	}
	if servers.ScreenshotDir == "" && o.junit != "" {
		servers.ScreenshotDir = filepath.Dir(o.junit)
	}

	var reports []*report
	for i, path := range paths {
		if i%o.shards == o.shard-1 {
			reports = append(reports, &report{name: path, number: i + 1})
		}
	}
	out := &printer{stdout: stdout, stderr: stderr, json: o.json, several: len(paths) > 1, total: len(reports)}
	var jobs errgroup.Group
	jobs.SetLimit(o.jobs)
	for _, r := range reports {
		jobs.Go(func() error {
			r.run(ctx, servers, o.filter, out)
			out.finished(r)
			return nil
		})
	}
	_ = jobs.Wait() // Each job's failure is in its report.
	out.totals(reports)

	code := exitPassed
	for _, r := range reports {
		code = max(code, r.ExitCode)
	}
	if o.junit != "" {
		if err := junitKind().WriteBytes(o.junit, junit(reports)); err != nil {
			fmt.Fprintf(stderr, "FAIL [INFRASTRUCTURE] %s cannot be written: %v\n", o.junit, err)
			return exitInfrastructure
		}
	}
	return code
}

// findSpecs lists the specs that the arguments name, in an order that every shard agrees on.
func findSpecs(args []string) (paths []string, err error) {
	if len(args) == 0 {
		return nil, errors.New("name a spec, or a folder of specs")
	}
	for _, arg := range args {
		if stat, err := os.Stat(arg); err != nil || !stat.IsDir() {
			paths = append(paths, filepath.Clean(arg)) // One that cannot be read fails as a spec.
			continue
		}
		before := len(paths)
		// The separator makes a link to a folder count as the folder.
		err := filepath.WalkDir(arg+string(filepath.Separator), func(path string, entry os.DirEntry, err error) error {
			if err == nil && entry.IsDir() && entry.Name() == "node_modules" {
				return filepath.SkipDir
			}
			if err == nil && !entry.IsDir() && strings.HasSuffix(path, ".replay.json") {
				paths = append(paths, path)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
		if len(paths) == before {
			return nil, fmt.Errorf("%s holds no *.replay.json", arg)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths), nil
}
