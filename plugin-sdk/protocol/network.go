package protocol

import (
	"slices"
	"strings"
)

// The requests of the Network capability. Each installs a hook, which
// hook.flush and hook.remove then take:
//
//	network.watch  Aim, NetworkWatch -> -; events named "exchange" carry an Exchange
//	network.stub   Aim, NetworkStub  -> StubReach

// RequestFilter picks requests.
type RequestFilter struct {
	// URLs holds parts, of which a request's URL must contain one.
	URLs []string `json:"urls"`
	// Methods, in any letter case, are all methods when empty.
	Methods []string `json:"methods,omitempty"`
}

// Matches reports whether the filter picks a request.
func (f RequestFilter) Matches(method, url string) bool {
	return slices.ContainsFunc(f.URLs, func(part string) bool { return strings.Contains(url, part) }) &&
		(len(f.Methods) == 0 || slices.ContainsFunc(f.Methods, func(m string) bool { return strings.EqualFold(m, method) }))
}

// NetworkWatch subscribes to finished requests.
type NetworkWatch struct {
	Hook          uint64 `json:"hook"`
	RequestFilter `json:",inline"`
	// BodyTypes holds parts of the Content-Types whose bodies are measured, in any letter case.
	BodyTypes []string `json:"bodyTypes,omitempty"`
	// MaxBodyBytes is how much of such a body is passed on, at most 1 MiB.
	MaxBodyBytes int `json:"maxBodyBytes,omitzero"`
}

// WantsBody reports whether bodies of this Content-Type are watched.
func (w NetworkWatch) WantsBody(contentType string) bool {
	contentType = strings.ToLower(contentType)
	return slices.ContainsFunc(w.BodyTypes, func(part string) bool { return strings.Contains(contentType, strings.ToLower(part)) })
}

// Exchange is a request that has finished or failed; each hop of a redirect is one.
// Nothing in it is redacted. Header names are in lower case.
type Exchange struct {
	// Source is renderer or main.
	Source       string `json:"source"`
	WindowID     string `json:"windowId,omitzero"`
	Method       string `json:"method"`
	URL          string `json:"url"`
	ResourceType string `json:"resourceType,omitzero"`
	// Failure is set in place of the response.
	Failure         string            `json:"failure,omitzero"`
	Status          int               `json:"status,omitzero"`
	RequestHeaders  map[string]string `json:"requestHeaders,omitzero"`
	ResponseHeaders map[string]string `json:"responseHeaders,omitzero"`
	RequestBody     *Body             `json:"requestBody,omitzero"`
	ResponseBody    *Body             `json:"responseBody,omitzero"`
	// Timestamp is when it ended, in epoch ms.
	Timestamp  int64   `json:"timestamp"`
	DurationMs float64 `json:"durationMs"`
}

// Body is the start of a body, and the size of the whole.
type Body struct {
	Head []byte `json:"head,omitzero"`
	Size int    `json:"size"`
}

// NetworkStub answers requests in the server's place. The host applies it, so
// no request ever waits for the plugin. The oldest stub that matches wins.
type NetworkStub struct {
	Hook          uint64 `json:"hook"`
	RequestFilter `json:",inline"`
	Answer        `json:",inline"`
	// Times is how many requests it answers, or 0 for all.
	Times   int `json:"times,omitzero"`
	DelayMs int `json:"delayMs,omitzero"`
}

// Answer is what a stubbed request gets.
type Answer struct {
	// Abort, a Network.ErrorReason of DevTools in any letter case, fails the request instead.
	Abort   string            `json:"abort,omitzero"`
	Status  int               `json:"status,omitzero"`
	Headers map[string]string `json:"headers,omitzero"`
	Body    []byte            `json:"body,omitzero"`
}

// StubReach says what a stub may answer.
type StubReach struct {
	// Code is set if it answers requests for scripts and documents, which takes
	// renderer eval. Otherwise such a request that it matches is blocked.
	Code bool `json:"code"`
	// Warning is set if stubbing may disturb this app's other requests, or miss some.
	Warning string `json:"warning,omitzero"`
}
