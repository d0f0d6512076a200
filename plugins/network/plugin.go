// Package network is the plugin that captures and stubs an app's requests. The
// host does both; the plugin keeps what was captured, with its secrets masked.
// It imports only the SDK.
package network

import (
	"context"
	"slices"
	"strings"
	"sync"

	sdk "github.com/electron-stagewright/stagewright-go/plugin-sdk"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/capturing"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

var unsupported = tool.Code{Name: "UNSUPPORTED", HTTP: 409, Hint: "Use a session whose capabilities include canIntercept."}

type config struct {
	RedactHeaders        []string `json:"redactHeaders"        default:"[]"`
	RedactSecureDefaults bool     `json:"redactSecureDefaults" default:"true"`
	RedactBodies         bool     `json:"redactBodies"         default:"false"`
}

type plugin struct {
	config   config
	captures capturing.Sessions[*capture]

	mu sync.Mutex
	// stubs are by session, oldest first.
	stubs map[string][]stub
}

// New returns the plugin.
func New() sdk.Plugin {
	p := &plugin{stubs: map[string][]stub{}}
	return sdk.Plugin{
		Name:        "network",
		Version:     "0.1.4",
		Config:      sdk.ConfigInto(&p.config, "redactHeaders", "redactSecureDefaults", "redactBodies"),
		Codes:       []tool.Code{unsupported, capturing.Already, capturing.Not},
		Unsupported: unsupported,
		Needs:       sdk.Needs{Capabilities: []sdk.Capability{sdk.Network}},
		Tools: []tool.Tool{
			tool.New("capture_start", "Record the requests of every window and the main process whose URL contains one of urls. Secrets are masked.",
				tool.Command, p.startCapture),
			tool.New("captured", "List the finished requests, oldest first. The newest 1000 are kept; overflowed counts the rest.",
				tool.Query, p.captured),
			tool.New("capture_stop", "Stop recording and discard the requests. Stubs stay.", tool.Command, p.stopCapture),
			tool.New("stub", "Answer or abort requests whose URL contains one of urls, in place of their server. The oldest matching stub wins.",
				tool.Command, p.stub),
			tool.New("unstub", "Remove the stubs that list exactly this url, or all stubs.", tool.Command, p.unstub),
		},
		SessionEnded: func(_ context.Context, end sdk.SessionEnd) {
			p.captures.Forget(end.SessionID)
			p.takeStubs(end.SessionID, "")
		},
	}
}

// filterArgs pick requests.
type filterArgs struct {
	sdk.InSession
	URLs    []string `json:"urls"    required:"true" min:"1" doc:"Parts of URLs; case counts, no wildcards."`
	Methods []string `json:"methods" doc:"Default: all."`
}

// warning is for the caller who wrote a glob, which would match nothing and fail nowhere.
func (a filterArgs) warning() string {
	if slices.ContainsFunc(a.URLs, func(part string) bool { return strings.Contains(part, "*") }) {
		return `A * in urls matches only a * in the URL. Give a plain part, such as "/api/".`
	}
	return ""
}

func (a filterArgs) filter() (sdk.RequestFilter, error) {
	if slices.Contains(a.URLs, "") || slices.Contains(a.Methods, "") {
		return sdk.RequestFilter{}, tool.BadArgument.Errorf(`urls and methods may hold no empty string; "://" matches every URL.`)
	}
	return sdk.RequestFilter{URLs: a.URLs, Methods: a.Methods}, nil
}
