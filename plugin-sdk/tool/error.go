package tool

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
)

// Code is a kind of failure that callers can branch on.
type Code struct {
	Name      string `json:"code"`
	HTTP      int    `json:"http"`
	Retryable bool   `json:"retryable"`
	// Hint is the usual next step.
	Hint string `json:"hint"`
}

// Error is a failed call. It encodes as the fields of the failure envelope.
type Error struct {
	Message     string `json:"error"`
	Code        `json:",inline"`
	NextActions []string       `json:"next_actions,omitempty"`
	SimilarRefs []SimilarRef   `json:"similar_refs,omitempty"`
	Details     map[string]any `json:"details,omitempty"`
}

// SimilarRef is a control that the caller may have meant.
type SimilarRef struct {
	Ref  int    `json:"ref"`
	Role string `json:"role"`
	Name string `json:"name"`
	// Row is the text around the control, which tells namesakes apart.
	Row string `json:"row,omitzero"`
}

// Errorf returns a failure of this kind. The message names the cause.
func (c Code) Errorf(format string, args ...any) *Error {
	return &Error{Code: c, Message: fmt.Sprintf(format, args...)}
}

// Matches reports whether err is a failure of this kind.
func (c Code) Matches(err error) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && failure.Name == c.Name
}

func (e *Error) Error() string { return e.Message }

// With returns a copy of the failure with one more detail.
func (e *Error) With(key string, value any) *Error {
	next := *e
	next.Details = map[string]any{}
	maps.Copy(next.Details, e.Details)
	next.Details[key] = value
	return &next
}

// Next returns a copy of the failure that also suggests these steps.
func (e *Error) Next(actions ...string) *Error {
	next := *e
	next.NextActions = slices.Concat(e.NextActions, actions)
	return &next
}

// AsError returns the coded failure within err. One without a code is INTERNAL_ERROR.
func AsError(err error) *Error {
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure
	}
	if errors.Is(err, context.DeadlineExceeded) || errors.Is(err, context.Canceled) {
		return OperationTimeout.Errorf("The call was stopped before it finished: %v.", err)
	}
	return InternalError.Errorf("%v", err)
}
