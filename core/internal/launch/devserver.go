package launch

import (
	"bufio"
	"context"
	"errors"
	"io"
	"io/fs"
	"maps"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/electron-stagewright/stagewright-go/core/internal/link"
	"github.com/electron-stagewright/stagewright-go/core/internal/proctree"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// restartPatience is how long a dev server may take to start Electron again after it has killed it.
const restartPatience = time.Minute

// devServer is a running package.json script. What it starts as Electron is the stand-in,
// which hands its command line to the server; the server starts the real one, as for any launch.
type devServer struct {
	script   string
	args     []string // the caller's, added to those of the script
	dir      string
	tree     *proctree.Tree
	output   *link.Output
	listener net.Listener
	requests chan *request
}

// request is a stand-in that waits for its app to exit.
type request struct {
	command
	dev  *devServer
	conn net.Conn
	gone chan struct{}
}

func checkScript(dir, script string) error {
	pkg, err := ReadPackage(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return tool.FileNotFound.Errorf("The folder %s has no package.json.", dir).With("cwd", dir)
	case err != nil:
		return tool.BadArgument.Errorf("The package.json in %s cannot be read: %v.", dir, err).With("cwd", dir)
	case pkg.Scripts[script] == "":
		return tool.BadArgument.Errorf("The package.json in %s has no script %q.", dir, script).
			With("available", slices.Sorted(maps.Keys(pkg.Scripts)))
	case strings.HasPrefix(script, "-") || strings.ContainsAny(script, `"%^&|<>!`) || runtime.GOOS == "windows" && strings.Contains(script, " "):
		// On Windows a package manager is a batch file, whose arguments go through the shell.
		return tool.BadArgument.Errorf("The script name %q cannot be passed on safely: rename the script.", script)
	}
	return nil
}

func startDevServer(space *workspace, p plan, env []string) (*devServer, error) {
	d := &devServer{script: p.Script, args: p.Args, output: &link.Output{Plain: true}, requests: make(chan *request)}
	var err error
	if d.dir, err = os.MkdirTemp(space.dir, ""); err != nil {
		return nil, err
	}
	socket := filepath.Join(d.dir, "s")
	standIn, err := installStandIn(d.dir)
	if err != nil {
		return nil, err
	}
	if d.listener, err = net.Listen("unix", socket); err != nil {
		return nil, err
	}
	cmd := exec.Command(packageManager(p.Cwd), "run", p.Script)
	cmd.Dir, cmd.Stdout, cmd.Stderr = p.Cwd, d.output.Writer("stdout"), d.output.Writer("stderr")
	// The electron package honours the first of these, and electron-vite the second.
	cmd.Env = append(env, "ELECTRON_OVERRIDE_DIST_PATH="+d.dir, "ELECTRON_EXEC_PATH="+standIn,
		standInSocket+"="+socket, standInElectron+"="+p.electron, "npm_config_update_notifier=false")
	// Watchers such as Vite and Forge exit when their input ends. Wait closes it.
	if _, err = cmd.StdinPipe(); err == nil {
		d.tree, err = space.watchdog.Start(cmd)
	}
	if err != nil {
		return nil, errors.Join(err, d.listener.Close())
	}
	go d.accept()
	return d, nil
}

func (d *devServer) accept() {
	for {
		conn, err := d.listener.Accept()
		if err != nil {
			return
		}
		go d.serve(conn)
	}
}

// serve lasts as long as the stand-in, which the end of the script's tree kills.
func (d *devServer) serve(conn net.Conn) {
	defer conn.Close()
	r := &request{dev: d, conn: conn, gone: make(chan struct{})}
	line, err := bufio.NewReader(conn).ReadBytes('\n')
	if err != nil || codec.Unmarshal(line, &r.command) != nil {
		return
	}
	r.Args = append(r.Args, d.args...)
	// The stand-in's own variables, and a channel to the dev server, mean nothing in the real app.
	r.Env = withoutVariables(r.Env, standInSocket, standInElectron, "ELECTRON_OVERRIDE_DIST_PATH", "ELECTRON_EXEC_PATH", "NODE_CHANNEL_*")
	go func() {
		_, _ = io.Copy(io.Discard, conn)
		close(r.gone)
	}()
	select {
	case d.requests <- r:
	case <-r.gone:
	}
	<-r.gone
}

// await returns the script's next request for an Electron.
func (d *devServer) await(ctx context.Context) (*request, error) {
	tool.Progress(ctx, 1, 0, "Waiting for the script to start Electron")
	select {
	case r := <-d.requests:
		return r, nil
	case <-d.tree.Exited():
		exit := exitOf(d.tree, d.output)
		return nil, exit.Describe(tool.LaunchFailed.Errorf("The script %q %s before it started Electron.", d.script, ending(exit))).
			With("stdout", d.output.Tail("stdout"))
	case <-ctx.Done():
		if err := cancelled(ctx); err != nil {
			return nil, err
		}
		return nil, tool.LaunchTimeout.Errorf("The script %q did not start Electron in time.", d.script).
			With("stdout", d.output.Tail("stdout")).With("stderr", d.output.Tail("stderr")).
			Next("The script must start Electron through the electron package, or electron-vite.")
	}
}

// successor passes the app's exit on to the dev server, and returns its next request if it makes one.
func (r *request) successor(ctx context.Context, exit link.Exit) *request {
	patience := restartPatience
	if !closed(r.gone) {
		// The app ended by itself. Most scripts then end too; a supervisor starts it again at once.
		patience = 2 * politeEnd
		code := 1
		if exit.Code != nil {
			code = *exit.Code
		}
		_, _ = r.conn.Write([]byte{byte(code)})
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	next, _ := r.dev.await(ctx)
	return next
}

func (d *devServer) stop() {
	_ = d.listener.Close()
	d.tree.End(politeEnd)
	_ = os.RemoveAll(d.dir) // What stays goes with the server's folder.
}
