package tools

import (
	"context"
	"time"

	"github.com/electron-stagewright/stagewright-go/core/internal/connect"
	"github.com/electron-stagewright/stagewright-go/core/internal/launch"
	"github.com/electron-stagewright/stagewright-go/core/internal/link"
	"github.com/electron-stagewright/stagewright-go/core/internal/session"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

const (
	launchTimeout  = 30 * time.Second
	connectTimeout = 10 * time.Second
	stopTimeout    = 10 * time.Second
	maxLifecycle   = 24 * time.Hour
)

func lifecycleTools(k *Kit) []tool.Tool {
	started := time.Now()
	return []tool.Tool{
		tool.New("electron_launch", "Start an Electron app (by main, executablePath or script) and wait for its first window.", tool.Command, k.launch),
		tool.New("electron_attach", "Connect to a running app that has a loopback debugging port.", tool.Command, k.attach),
		tool.New("electron_inject", "Connect to a running app that has no debugging port, by pid.", tool.Command, k.inject),
		onSession(k, "electron_restart", "Quit and relaunch the app with the same options, profile and session id, as after editing its code.", tool.Destructive, restart),
		onSession(k, "electron_stop", "Quit the app, by force after timeoutMs, and end the session.", tool.Destructive, stop),
		onSession(k, "electron_force_kill", "Kill the app at once and end the session.", tool.Destructive,
			func(_ context.Context, s *session.Session, _ inSession) (killed, error) {
				return killed{true}, s.Kill()
			}),
		onSession(k, "electron_detach", "End an attached or injected session and leave its app running.", tool.Command,
			func(_ context.Context, s *session.Session, _ inSession) (detached, error) {
				return detached{true}, s.Detach()
			}),
		onSession(k, "electron_info", "The app's name, paths, Electron versions and the session's capabilities.", tool.Query, info),
		tool.New("electron_status", "List sessions with their held dialogs and last errors. Never waits for an app.", tool.Query,
			func(context.Context, struct{}) (status, error) { return k.status(started), nil }),
	}
}

type launchArgs struct {
	launch.Options
	TimeoutMs      *int   `json:"timeoutMs" min:"1"`
	ReadyTimeoutMs *int   `json:"readyTimeoutMs" min:"0" max:"60000"`
	AllowMultiple  bool   `json:"allowMultiple"`
	NativeUI       string `json:"nativeUI" enum:"held,real" doc:"real shows native dialogs and menus to a person."`
}

type opened struct {
	Transport    string               `json:"transport"`
	Windows      []session.Window     `json:"windows"`
	Capabilities session.Capabilities `json:"capabilities"`
	// NoMainProcess says why the main process is out of reach, if it is.
	NoMainProcess string `json:"main_process_unavailable,omitzero"`
}

type launched struct {
	opened
	RendererReady bool         `json:"renderer_ready"`
	RuntimeSource string       `json:"runtime_source"`
	LaunchMode    string       `json:"launch_mode"`
	Profile       link.Profile `json:"profile"`
}

func describeOpened(ctx context.Context, s *session.Session) opened {
	named(ctx, s)
	return opened{Transport: s.Transport(), Windows: s.Windows(), Capabilities: s.Capabilities(), NoMainProcess: s.Link().NoAgent}
}

func describeLaunched(ctx context.Context, s *session.Session, ready bool) launched {
	// The app has started, so these only improve the reply; a blocked app must not hold it up.
	lk := s.Link()
	asking, giveUp := context.WithCancel(ctx)
	defer giveUp()
	profile := make(chan link.Profile, 1)
	go func() { profile <- lk.Profile(asking) }()
	if s.Main(ctx, time.Second, s.Tree().Sync) != nil {
		giveUp()
	}
	return launched{describeOpened(asking, s), ready, lk.RuntimeSource, lk.Mode, <-profile}
}

func (k *Kit) launch(ctx context.Context, a launchArgs) (launched, error) {
	s, ready, err := k.Sessions.Open(ctx, session.Options{
		Connect:      func(ctx context.Context) (*link.Link, error) { return k.Launcher.Launch(ctx, a.Options) },
		Alone:        !a.AllowMultiple,
		Instrumented: a.InstrumentNative,
		HoldNativeUI: a.NativeUI != "real",
		Timeout:      millis(a.TimeoutMs, launchTimeout, maxLifecycle),
		ReadyTimeout: millis(a.ReadyTimeoutMs, session.DefaultTimeout, maxWait),
	})
	if err != nil {
		return launched{}, err
	}
	return describeLaunched(ctx, s, ready), nil
}

func restart(ctx context.Context, s *session.Session, _ inSession) (launched, error) {
	ready, err := s.Restart(ctx)
	if err != nil {
		return launched{}, err
	}
	return describeLaunched(ctx, s, ready), nil
}

type attachArgs struct {
	connect.Endpoint
	TimeoutMs *int `json:"timeoutMs" min:"1"`
}

func (k *Kit) attach(ctx context.Context, a attachArgs) (opened, error) {
	return k.join(ctx, a.TimeoutMs, func(ctx context.Context) (*link.Link, error) { return k.Connector.Attach(ctx, a.Endpoint) })
}

type injectArgs struct {
	PID       int  `json:"pid" required:"true" min:"1"`
	TimeoutMs *int `json:"timeoutMs" min:"1"`
}

func (k *Kit) inject(ctx context.Context, a injectArgs) (opened, error) {
	return k.join(ctx, a.TimeoutMs, func(ctx context.Context) (*link.Link, error) { return k.Connector.Inject(ctx, a.PID) })
}

func (k *Kit) join(ctx context.Context, timeoutMs *int, reach func(context.Context) (*link.Link, error)) (opened, error) {
	s, _, err := k.Sessions.Open(ctx, session.Options{Connect: reach, Timeout: millis(timeoutMs, connectTimeout, maxLifecycle)})
	if err != nil {
		return opened{}, err
	}
	return describeOpened(ctx, s), nil
}

type stopArgs struct {
	inSession
	TimeoutMs *int `json:"timeoutMs" min:"1"`
}

type stopped struct {
	Stopped   bool `json:"stopped"`
	Escalated bool `json:"escalated"`
}

type killed struct {
	Killed bool `json:"killed"`
}

type detached struct {
	Detached bool `json:"detached"`
}

func stop(ctx context.Context, s *session.Session, a stopArgs) (stopped, error) {
	escalated, err := s.Stop(ctx, millis(a.TimeoutMs, stopTimeout, maxLifecycle))
	return stopped{true, escalated}, err
}

type appInfo struct {
	Transport string `json:"transport"`
	session.Info
	Signature    session.Signature    `json:"signature"`
	Capabilities session.Capabilities `json:"capabilities"`
}

func info(ctx context.Context, s *session.Session, _ inSession) (appInfo, error) {
	about, err := s.Info(ctx)
	return appInfo{s.Transport(), about, about.Signature(ctx), s.Capabilities()}, err
}

type status struct {
	Server struct {
		Version   string           `json:"version"`
		StartedAt int64            `json:"started_at"`
		UptimeMs  int64            `json:"uptime_ms"`
		LastError *session.Failure `json:"last_error,omitzero"`
	} `json:"server"`
	ActiveSessions int              `json:"active_sessions"`
	Sessions       []session.Status `json:"sessions"`
}

func (k *Kit) status(started time.Time) status {
	report := status{ActiveSessions: len(k.Sessions.LiveIDs())}
	report.Server.Version, report.Server.LastError = k.Version, k.Sessions.LastError()
	report.Server.StartedAt, report.Server.UptimeMs = started.UnixMilli(), time.Since(started).Milliseconds()
	for _, s := range k.Sessions.All() {
		report.Sessions = append(report.Sessions, s.Status())
	}
	return report
}
