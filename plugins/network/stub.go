package network

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	sdk "github.com/electron-stagewright/stagewright-go/plugin-sdk"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

type stub struct {
	urls      []string
	installed *sdk.Installed
}

type stubArgs struct {
	filterArgs
	Status      int               `json:"status"      min:"100" max:"599" doc:"Default 200."`
	Headers     map[string]string `json:"headers"`
	ContentType string            `json:"contentType"`
	Body        string            `json:"body"`
	Abort       string            `json:"abort"       enum:"aborted,accessdenied,addressunreachable,blockedbyclient,blockedbyresponse,connectionaborted,connectionclosed,connectionfailed,connectionrefused,connectionreset,internetdisconnected,namenotresolved,timedout,failed"`
	Times       int               `json:"times"       above:"0" doc:"Expire after this many requests."`
	DelayMs     int               `json:"delayMs"     min:"0"`
}

type stubbed struct {
	Stubbed []string `json:"stubbed"`
	Abort   string   `json:"abort,omitzero"`
	Note    string   `json:"note,omitzero"`
	Warning string   `json:"warning,omitzero"`
}

func (a stubArgs) answer() (sdk.Answer, error) {
	if a.Abort != "" && (a.Status != 0 || len(a.Headers) > 0 || a.ContentType != "" || a.Body != "") {
		return sdk.Answer{}, tool.BadArgument.Errorf("An aborted request gets no response: give abort, or status, headers, contentType and body.")
	}
	headers := map[string]string{}
	for name, value := range a.Headers {
		headers[strings.ToLower(name)] = value
	}
	if a.ContentType != "" {
		headers["content-type"] = a.ContentType
	}
	return sdk.Answer{Abort: a.Abort, Status: a.Status, Headers: headers, Body: []byte(a.Body)}, nil
}

func (p *plugin) stub(ctx context.Context, a stubArgs) (stubbed, error) {
	filter, badFilter := a.filter()
	answer, badAnswer := a.answer()
	if err := cmp.Or(badFilter, badAnswer); err != nil {
		return stubbed{}, err
	}
	session, err := a.Session(ctx, sdk.Network)
	if err != nil {
		return stubbed{}, err
	}
	installed, reach, err := session.StubNetwork(ctx, sdk.NetworkStub{RequestFilter: filter, Answer: answer, Times: a.Times, DelayMs: a.DelayMs})
	if err != nil {
		return stubbed{}, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stubs[session.ID] = append(p.stubs[session.ID], stub{a.URLs, installed})
	result := stubbed{Stubbed: a.URLs, Abort: a.Abort, Warning: strings.TrimSpace(a.warning() + " " + reach.Warning)}
	if !reach.Code && a.Body != "" && !strings.Contains(answer.Headers["content-type"], "json") {
		result.Note = "Without --allow-eval=renderer this answers data requests only: a script or a document that it matches is blocked."
	}
	return result, nil
}

type unstubArgs struct {
	sdk.InSession
	URL string `json:"url" doc:"One entry of a stub's urls. Default: all stubs."`
}

type unstubbed struct {
	Unstubbed string `json:"unstubbed"`
	Removed   int    `json:"removed"`
}

func (p *plugin) unstub(ctx context.Context, a unstubArgs) (unstubbed, error) {
	session, err := a.Session(ctx, sdk.Network)
	if err != nil {
		return unstubbed{}, err
	}
	taken := p.takeStubs(session.ID, a.URL)
	for _, s := range taken {
		// Forgotten here, a stub must go there too, even if the call is cancelled.
		err = errors.Join(err, s.installed.Remove(context.WithoutCancel(ctx)))
	}
	return unstubbed{cmp.Or(a.URL, "all"), len(taken)}, err
}

// takeStubs forgets and returns a session's stubs that list url, or all if it is empty.
func (p *plugin) takeStubs(session, url string) (taken []stub) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stubs[session] = slices.DeleteFunc(p.stubs[session], func(s stub) bool {
		matches := url == "" || slices.Contains(s.urls, url)
		if matches {
			taken = append(taken, s)
		}
		return matches
	})
	if len(p.stubs[session]) == 0 {
		delete(p.stubs, session)
	}
	return taken
}
