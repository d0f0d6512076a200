package pluginhost

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"
)

// pipeGrace is how long a plugin's children may keep its output open after it has ended.
const pipeGrace = 200 * time.Millisecond

// process is a plugin's program, as go-plugin's runner.Runner. go-plugin's own
// runner would hand it the server's stdin, which carries MCP.
type process struct {
	cmd    *exec.Cmd
	output *output
	// go-plugin reads the handshake, and nothing else, from this pipe.
	stdout    *io.PipeReader
	handshake *io.PipeWriter
	shaken    atomic.Bool
	exited    chan struct{}
}

func newProcess(src source, out *output) *process {
	p := &process{cmd: exec.Command(src.path), output: out, exited: make(chan struct{})} //nolint:gosec,noctx // The operator named it, and Kill ends it.
	if src.alias != "" {
		p.cmd.Args = append(p.cmd.Args, Subcommand, src.alias)
	}
	p.cmd.Env = environment(src)
	p.cmd.SysProcAttr = processAttributes()
	p.cmd.WaitDelay = pipeGrace
	p.stdout, p.handshake = io.Pipe()
	return p
}

// environment is the little that a plugin learns of the server's, which may hold credentials.
func environment(src source) (env []string) {
	names := []string{
		"PATH", "HOME", "USER", "LANG", "LC_ALL", "TZ", "TMPDIR", "XDG_CACHE_HOME",
		"SystemRoot", "PATHEXT", "USERPROFILE", "LOCALAPPDATA", "TEMP", "TMP",
	}
	if src.alias != "" {
		env = append(env, "GOGC=off") // Until it has started: see ServeBuiltin.
		// a11y downloads its engine, and production runs signing tools.
		names = append(names, "npm_config_registry", "NPM_CONFIG_REGISTRY", "HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy",
			"NO_PROXY", "no_proxy", "SSL_CERT_FILE", "SSL_CERT_DIR", "GNUPGHOME", "DEVELOPER_DIR", "GOCOVERDIR", "GORACE")
	}
	if src.alias != "" && src.alias != "visual" {
		// Only visual computes in parallel. Elsewhere a second thread is woken for each message, and costs memory.
		env = append(env, "GOMAXPROCS=1")
	}
	if src.alias == "trace" {
		// A replay reads back what its recording redacted.
		env = append(env, slices.DeleteFunc(os.Environ(), func(entry string) bool { return !strings.HasPrefix(entry, "STAGEWRIGHT_") })...)
	}
	for _, name := range names {
		if value, ok := os.LookupEnv(name); ok {
			env = append(env, name+"="+value)
		}
	}
	return env
}

func (p *process) Start(context.Context) error {
	stderr := &lineWriter{each: p.output.add}
	stdout := &lineWriter{each: func(line string) {
		// A handshake is "1|1|unix|/path|grpc|". A stray print before it does no harm.
		if !p.shaken.Load() && strings.HasPrefix(line, "1|") && strings.Count(line, "|") >= 4 {
			p.shaken.Store(true)
			_, _ = io.WriteString(p.handshake, line+"\n") // go-plugin reads until the pipe closes.
			return
		}
		p.output.add(line)
	}}
	p.cmd.Stdout, p.cmd.Stderr = stdout, stderr
	started := make(chan error)
	go func() {
		// Linux sends the parent-death signal when the starting thread ends, so keep that thread.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		defer close(p.exited)
		err := p.cmd.Start()
		started <- err
		if err != nil {
			return
		}
		_ = p.cmd.Wait() // ending reads the outcome from ProcessState.
		killTree(p.cmd.Process)
		stdout.flush()
		stderr.flush()
		_ = p.handshake.Close() // It cannot fail.
	}()
	return <-started
}

func (p *process) Kill(context.Context) error {
	select {
	case <-p.exited:
	default:
		killTree(p.cmd.Process)
	}
	return nil
}

// ending says how the process ended. Call it once exited has closed.
func (p *process) ending() string {
	if said := p.output.explanation(); said != "" {
		return fmt.Sprintf("%s; it printed: %s", p.cmd.ProcessState, said)
	}
	return p.cmd.ProcessState.String()
}

func (p *process) Wait(context.Context) error {
	<-p.exited
	return nil
}

func (p *process) ID() string {
	if p.cmd.Process == nil {
		return ""
	}
	return strconv.Itoa(p.cmd.Process.Pid)
}

func (p *process) Name() string                    { return p.cmd.Path }
func (p *process) Stdout() io.ReadCloser           { return p.stdout }
func (p *process) Stderr() io.ReadCloser           { return io.NopCloser(strings.NewReader("")) }
func (p *process) Diagnose(context.Context) string { return "" }

func (p *process) PluginToHost(network, address string) (string, string, error) {
	return network, address, nil
}

func (p *process) HostToPlugin(network, address string) (string, string, error) {
	return network, address, nil
}
