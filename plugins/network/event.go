package network

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	sdk "github.com/electron-stagewright/stagewright-go/plugin-sdk"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/secret"
)

// event is a request as callers see it.
type event struct {
	Method          string            `json:"method"`
	URL             string            `json:"url"`
	Source          string            `json:"source"`
	ResourceType    string            `json:"resourceType,omitzero"`
	Status          int               `json:"status,omitzero"`
	OK              *bool             `json:"ok,omitzero"`
	RequestHeaders  map[string]string `json:"requestHeaders,omitzero"`
	ResponseHeaders map[string]string `json:"responseHeaders,omitzero"`
	Failure         string            `json:"failure,omitzero"`

	RequestBody           *string `json:"requestBody,omitzero"`
	RequestBodyBytes      *int    `json:"requestBodyBytes,omitzero"`
	RequestBodyTruncated  bool    `json:"requestBodyTruncated,omitzero"`
	ResponseBody          *string `json:"responseBody,omitzero"`
	ResponseBodyBytes     *int    `json:"responseBodyBytes,omitzero"`
	ResponseBodyTruncated bool    `json:"responseBodyTruncated,omitzero"`

	DurationMs float64 `json:"durationMs"`
	Timestamp  int64   `json:"timestamp"`
	WindowID   string  `json:"windowId,omitzero"`
}

// event masks an exchange as it arrives, so that no secret is kept.
func (c config) event(x sdk.Exchange, withText bool) event {
	e := event{
		Method: x.Method, URL: c.address(x.URL), Source: x.Source, ResourceType: x.ResourceType, Status: x.Status,
		RequestHeaders: c.headers(x.RequestHeaders), ResponseHeaders: c.headers(x.ResponseHeaders),
		// Node's fetch quotes the address in some of its errors.
		Failure:    strings.ReplaceAll(x.Failure, x.URL, c.address(x.URL)),
		DurationMs: x.DurationMs, Timestamp: x.Timestamp, WindowID: x.WindowID,
	}
	if x.Status != 0 {
		e.OK = new(x.Status >= http.StatusOK && x.Status < http.StatusMultipleChoices)
	}
	e.RequestBody, e.RequestBodyBytes, e.RequestBodyTruncated = c.body(x.RequestBody, withText)
	e.ResponseBody, e.ResponseBodyBytes, e.ResponseBodyTruncated = c.body(x.ResponseBody, withText)
	return e
}

func (c config) address(url string) string {
	if c.RedactSecureDefaults {
		return secret.URL(url)
	}
	return url
}

func (c config) headers(headers map[string]string) map[string]string {
	for name, value := range headers {
		listed := slices.ContainsFunc(c.RedactHeaders, func(other string) bool { return strings.EqualFold(name, other) })
		switch {
		case listed, c.RedactSecureDefaults && (name == "cookie" || name == "set-cookie" || secret.Name(name)):
			headers[name] = secret.Redacted
		case name == "referer", name == "location", name == "content-location":
			headers[name] = c.address(value)
		}
	}
	return headers
}

func (c config) body(body *sdk.Body, withText bool) (text *string, size *int, truncated bool) {
	switch {
	case body == nil:
		return nil, nil, false
	case !withText:
		return nil, &body.Size, false
	case c.RedactBodies:
		return new(fmt.Sprintf("[redacted: %d bytes]", body.Size)), &body.Size, false
	case len(body.Head) >= body.Size:
		return new(string(body.Head)), &body.Size, false
	}
	head := wholeCharacters(body.Head)
	return new(fmt.Sprintf("%s…[+%d bytes truncated]", head, body.Size-len(head))), &body.Size, true
}

// wholeCharacters drops the start of a character that a cut has split.
func wholeCharacters(head []byte) []byte {
	for i := len(head) - 1; i >= max(0, len(head)-utf8.UTFMax); i-- {
		if utf8.RuneStart(head[i]) {
			if !utf8.FullRune(head[i:]) {
				return head[:i]
			}
			break
		}
	}
	return head
}
