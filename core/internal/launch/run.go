package launch

import (
	"context"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/electron-stagewright/stagewright-go/core/internal/link"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// politeEnd is how long a process has between being asked to end and being killed, when no caller says.
const politeEnd = time.Second

// run is one launch over time: the instances of the app that follow each other, with one profile and dev server.
type run struct {
	space   *workspace
	plan    plan
	profile *profile
	// restarting keeps a fresh profile through a restart that fails, for the next try.
	restarting atomic.Bool

	mu   sync.Mutex
	last *instance
	dev  *devServer
}

// command is what differs between the instances of a run.
type command struct {
	Args []string `json:"args"`
	Dir  string   `json:"dir"`
	Env  []string `json:"env"`
}

// begin starts the first instance, or the dev server that will ask for it.
func (r *run) begin(ctx context.Context) (next *link.Link, err error) {
	defer func() {
		if err != nil {
			r.end()
			if r.latest() == nil {
				r.profile.discard()
			}
		}
	}()
	env := withoutVariables(os.Environ(), "ELECTRON_RUN_AS_NODE")
	for key, value := range r.plan.Env {
		env = append(env, key+"="+value)
	}
	if r.plan.Script == "" {
		args := r.plan.Args
		if r.plan.Main != "" {
			args = slices.Concat([]string{r.plan.Main}, args)
		}
		return r.start(ctx, command{Args: args, Dir: r.plan.Cwd, Env: env}, nil)
	}
	dev, err := startDevServer(r.space, r.plan, env)
	if err != nil {
		return nil, tool.LaunchFailed.Errorf("The script %q cannot be run: %v.", r.plan.Script, err).
			Next("The server's PATH must have node and the package manager; a host that was not started from a shell may give it a short one.")
	}
	r.mu.Lock()
	r.dev = dev
	r.mu.Unlock()
	request, err := dev.await(ctx)
	if err != nil {
		return nil, err
	}
	return r.start(ctx, request.command, request)
}

func (r *run) start(ctx context.Context, c command, standIn *request) (*link.Link, error) {
	r.restarting.Store(r.latest() != nil)
	app, err := spawn(ctx, r, c, standIn)
	if err != nil {
		return nil, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.last = app
	if standIn != nil {
		standIn.dev.output.Listen(app.link.Output.Add)
	}
	return app.link, nil
}

// end stops the dev server and frees the profile, once no instance runs or will follow.
func (r *run) end() {
	r.mu.Lock()
	dev := r.dev
	r.dev = nil
	r.mu.Unlock()
	if dev != nil {
		dev.stop()
	}
	r.space.profiles.release(r.profile, r)
}

func (r *run) latest() *instance {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.last
}

// Next implements [link.Origin].
func (a *instance) Next(ctx context.Context) (next *link.Link, err error) {
	select {
	case <-a.exited:
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	a.following.Lock()
	defer a.following.Unlock()
	if a.life.Err() != nil {
		return nil, nil
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(a.life, cancel)()
	if relaunch := a.relaunch.Load(); relaunch != nil {
		next, err = a.run.start(ctx, command{Args: relaunch.Args, Dir: a.command.Dir, Env: a.command.Env}, a.standIn)
	} else if a.standIn != nil {
		if request := a.standIn.successor(ctx, a.Exit()); request != nil {
			next, err = a.run.start(ctx, request.command, request)
		}
	}
	switch {
	case next == nil:
		a.run.end()
	case a.life.Err() != nil: // It was stopped meanwhile.
		_ = next.Kill()
		next.Close()
		return nil, nil
	}
	return next, err
}

// Again implements [link.Origin].
func (a *instance) Again(ctx context.Context) (*link.Link, error) {
	_ = a.Kill()
	if err := a.run.space.profiles.retake(a.run.profile, a.run); err != nil {
		return nil, err
	}
	a.run.restarting.Store(true)
	return a.run.begin(ctx)
}

// Kill implements [link.Process].
func (a *instance) Kill() error {
	a.abandon()
	a.tree.Kill()
	<-a.exited
	a.following.Lock()
	defer a.following.Unlock()
	if a.run.latest() == a {
		a.run.end()
	}
	return nil
}

// Release implements [link.Process].
func (a *instance) Release() {
	_ = a.Kill()
	if a.run.latest() == a && !a.run.restarting.Load() {
		a.run.profile.discard()
	}
}

// Profile implements [link.Origin].
func (a *instance) Profile(ctx context.Context) link.Profile {
	profile := link.Profile{Mode: a.run.profile.mode, Dir: a.run.profile.userData}
	if dir := userDataDir(a.command.Args); dir != "" {
		profile = link.Profile{Mode: custom, Dir: dir}
	}
	if state, err := a.state(ctx); err == nil {
		profile.Dir = state.UserData
	}
	return profile
}
