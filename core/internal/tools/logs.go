package tools

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/electron-stagewright/stagewright-go/core/internal/session"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/jsregex"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// roomForEntries leaves part of a reply for its other fields and its effects.
const roomForEntries = tool.MaxReplyChars - 16_000

func logTools(k *Kit) []tool.Tool {
	return []tool.Tool{
		onSession(k, "electron_console_logs", "Read console output and uncaught errors of the pages and the main process, even after the app has exited.", tool.Query, consoleLogs),
		onSession(k, "electron_dialog_handler", "Set how a page's alert, confirm and beforeunload are answered (at first: dismiss), and list those seen.", tool.Command, dialogHandler),
	}
}

type logsArgs struct {
	Type   []string `json:"type" doc:"Such as error, warning, log."`
	Source string   `json:"source" enum:"main,renderer"`
	Match  string   `json:"match" max:"1000" doc:"Regex."`
	Since  int64    `json:"since" min:"0" doc:"Epoch ms."`
	Limit  int      `json:"limit" min:"1" max:"1000"`
	inSession
}

type entryList[T any] struct {
	Entries    []T `json:"entries"`
	Count      int `json:"count"`
	Overflowed int `json:"overflowed"`
	// Truncated says how to get the older entries that did not fit.
	Truncated bool   `json:"truncated,omitzero"`
	More      string `json:"more,omitzero"`
}

// newest keeps the last entries: limit of them, or else as many of the usual number as fit in a reply.
func newest[T any](entries []T, overflowed, limit, usual int) entryList[T] {
	list := entryList[T]{Entries: entries[max(0, len(entries)-cmp.Or(limit, usual)):], Overflowed: overflowed}
	for at, size := len(list.Entries)-1, 0; limit == 0 && at >= 0; at-- {
		encoded, _ := codec.Marshal(list.Entries[at]) // Plain structs always encode.
		if size += len(encoded) + 1; size > roomForEntries && at < len(list.Entries)-1 {
			list.Entries, list.Truncated, list.More = list.Entries[at+1:], true, "Older entries did not fit. Filter them, or give limit."
			break
		}
	}
	list.Count = len(list.Entries)
	return list
}

func wanted(types []string, kind string) bool { return len(types) == 0 || slices.Contains(types, kind) }

func consoleLogs(_ context.Context, s *session.Session, a logsArgs) (entryList[session.LogEntry], error) {
	if slices.Contains(a.Type, "warn") {
		a.Type = append(a.Type, "warning")
	}
	entries, overflowed := s.Logs()
	entries = slices.DeleteFunc(entries, func(e session.LogEntry) bool {
		return !wanted(a.Type, e.Type) || e.Timestamp < a.Since || (a.Source != "" && e.Source != a.Source)
	})
	if a.Match != "" {
		pattern, err := jsregex.Compile(a.Match, "")
		entries = slices.DeleteFunc(entries, func(e session.LogEntry) bool {
			matched := false
			if err == nil {
				matched, err = pattern.Match(e.Text)
			}
			return !matched
		})
		if err != nil {
			return entryList[session.LogEntry]{}, err
		}
	}
	return newest(entries, overflowed, a.Limit, 200), nil
}

type handlerArgs struct {
	Action  string `json:"action" enum:"accept,dismiss"`
	PerType *struct {
		Alert        string `json:"alert" enum:"accept,dismiss"`
		Confirm      string `json:"confirm" enum:"accept,dismiss"`
		Prompt       string `json:"prompt" enum:"accept,dismiss"`
		BeforeUnload string `json:"beforeunload" enum:"accept,dismiss"`
	} `json:"perType"`
	PromptText *string  `json:"promptText"`
	OneShot    bool     `json:"oneShot"`
	Type       []string `json:"type" enum:"alert,confirm,prompt,beforeunload"`
	Since      int64    `json:"since" min:"0"`
	Limit      int      `json:"limit" min:"1" max:"200"`
	Clear      bool     `json:"clear"`
	inSession
}

func (a handlerArgs) policy() session.Policy {
	policy := session.Policy{Action: cmp.Or(a.Action, session.Dismiss), PromptText: a.PromptText, OneShot: a.OneShot}
	if per := a.PerType; per != nil {
		policy.PerType = map[string]string{"alert": per.Alert, "confirm": per.Confirm, "prompt": per.Prompt, "beforeunload": per.BeforeUnload}
		maps.DeleteFunc(policy.PerType, func(_, action string) bool { return action == "" })
	}
	return policy
}

type handled struct {
	Policy session.Policy `json:"policy"`
	entryList[session.PageDialog]
}

func dialogHandler(_ context.Context, s *session.Session, a handlerArgs) (handled, error) {
	switch policy, arms := a.policy(), a.Action != "" || a.PerType != nil; {
	case s.Err() != nil && arms:
		return handled{}, s.Err()
	case a.PromptText != nil && !policy.Accepts("prompt"):
		return handled{}, tool.BadArgument.Errorf(`promptText needs prompts to be accepted: add action:"accept".`)
	case a.OneShot && !arms:
		return handled{}, tool.BadArgument.Errorf("oneShot needs an action or perType to apply once.")
	case arms:
		s.SetPolicy(policy)
	}
	entries, overflowed := s.PageDialogs(a.Clear)
	entries = slices.DeleteFunc(entries, func(d session.PageDialog) bool { return !wanted(a.Type, d.Type) || d.Timestamp < a.Since })
	return handled{s.Policy(), newest(entries, overflowed, a.Limit, 50)}, nil
}
