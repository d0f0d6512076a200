package scribe

import (
	"strings"
	"testing"

	sdk "github.com/electron-stagewright/stagewright-go/plugin-sdk"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugins/trace/internal/placeholder"
	"github.com/electron-stagewright/stagewright-go/plugins/trace/internal/tree"
)

func observed(tool, args, result, notes string) sdk.Call {
	return sdk.Call{Tool: tool, Args: codec.Raw(args), Result: codec.Raw(result), Notes: codec.Raw(notes)}
}

const (
	fine     = `{"ok":true}`
	password = `{"password":true}`
)

// Each story marks its secrets with a Ж. The last call's replay arguments are given.
func TestSecretsLeaveAndEverythingElseStays(t *testing.T) {
	for name, story := range map[string]struct {
		calls  []sdk.Call
		replay string
	}{
		"names": {
			[]sdk.Call{observed("t", `{"env":{"API_KEY":"Ж1","TOKENS":"3"},"key":"a","budgetTokens":5,"pin":["Ж2"],"secret":true}`, `{"ok":true,"authToken":{"a":"Ж3"}}`, "")},
			`{"env":{"API_KEY":"${env:STAGEWRIGHT_API_KEY}","TOKENS":"3"},"key":"a","budgetTokens":5,"pin":["${env:STAGEWRIGHT_PIN}"],"secret":true}`,
		},
		"inside text": {
			[]sdk.Call{observed("t", `{"args":["--token=Ж1","--password","Ж2","a"],"body":"{\"token\": \"Ж3\"}","url":"https://u:Ж4@h/?a=1&api_key=Ж5#x"}`, fine, "")},
			`{"args":["--token=${env:STAGEWRIGHT_TOKEN}","--password","${env:STAGEWRIGHT_PASSWORD}","a"],"body":"{\"token\": \"${env:STAGEWRIGHT_TOKEN_2}\"}",` +
				`"url":"https://u:${env:STAGEWRIGHT_PASSWORD_2}@h/?a=1&api_key=${env:STAGEWRIGHT_API_KEY}#x"}`,
		},
		"cookies and storage": {
			[]sdk.Call{
				observed("storage_cookies", `{}`, `{"ok":true,"cookies":[{"name":"sid","value":"Ж1"}],"headers":{"Set-Cookie":"Ж2"}}`, ""),
				observed("storage_local_set", `{"key":"authToken","value":"Ж3"}`, fine, ""),
				observed("storage_set_cookie", `{"name":"sid","value":"Ж4"}`, fine, ""),
			},
			`{"name":"sid","value":"${env:STAGEWRIGHT_COOKIE_SID}"}`,
		},
		"a password that turns up again": {
			[]sdk.Call{
				observed("electron_type", `{"text":"Ж \"q\"!"}`, `{"ok":true,"value":"Ж"}`, password),
				observed("t", `{"code":"f(Ж \"q\"!)"}`, `{"ok":true,"body":"p=%D0%96%20%22q%22!","json":"[\"Ж \\\"q\\\"!\"]"}`, ""),
			},
			`{"code":"f(${env:STAGEWRIGHT_PASSWORD})"}`,
		},
		"a password that is a word": {
			[]sdk.Call{
				observed("electron_type", `{"text":"password"}`, fine, password),
				observed("electron_type", `{"ref":"7","text":"password"}`, fine, `{"password":true,"selectors":{"7":"#password"}}`),
			},
			`{"selector":"#password","text":"${env:STAGEWRIGHT_PASSWORD}"}`,
		},
		"keys": {
			[]sdk.Call{observed("electron_press_sequence", `{"keys":["Control+a","Ж","Shift+KeyB","Ж","Tab"]}`, `{"ok":true,"keys":["Ж"]}`, password)},
			`{"keys":["Control+a","${env:STAGEWRIGHT_PASSWORD[0]}","${env:STAGEWRIGHT_PASSWORD[1]}","${env:STAGEWRIGHT_PASSWORD[2]}","Tab"]}`,
		},
		"digits sent as a number": {
			[]sdk.Call{observed("electron_type", `{"text":471,"timeoutMs":471}`, fine, password)},
			`{"text":"${env:STAGEWRIGHT_PASSWORD}","timeoutMs":471}`,
		},
		"calls that went nowhere": {
			[]sdk.Call{
				observed("electron_tpye", `{"text":"Ж1"}`, `{"ok":false,"code":"BAD_ARGUMENT","next_actions":["type(Ж1)"]}`, ""),
				observed(Batch, `{"steps":"[{\"tool\":\"electron_type\",\"args\":{\"text\":\"Ж2\"}}]"}`, `{"ok":false,"code":"NOT_RUNNING"}`, ""),
			},
			`{"steps":[{"tool":"electron_type","args":{"text":"[redacted]"}}]}`,
		},
		"an ordinary field": {
			[]sdk.Call{observed("electron_drag", `{"ref":1,"targetRef":2,"text":"a"}`, fine, `{"password":false,"selectors":{"1":"#a","2":"#b"}}`)},
			`{"selector":"#a","targetSelector":"#b","text":"a"}`,
		},
	} {
		s, replay := New([]string{"pin"}), ""
		for _, call := range story.calls {
			written := s.Write(call)
			if line, _ := codec.Marshal(written); strings.Contains(string(line), "Ж") || strings.Contains(string(line), "%D0%96") {
				t.Errorf("%s: a secret is in %s", name, line)
			}
			replay = string(tree.Encode(Template(&written)))
		}
		if replay != story.replay {
			t.Errorf("%s replays as\n%s, want\n%s", name, replay, story.replay)
		}
	}
}

// Whatever is typed into an ordinary field, a replay given the secrets types exactly that.
func FuzzTextReplaysAsItWasTyped(f *testing.F) {
	for _, seed := range []string{"plain", "${env:HOME}", "$${specDir}/../x", "${$}", "$hunter22${", "${env:hunter22}"} {
		f.Add(seed)
	}
	scope := placeholder.Scope{Env: func(name string) string { return map[string]string{"STAGEWRIGHT_PASSWORD": "hunter22"}[name] }}
	f.Fuzz(func(t *testing.T, text string) {
		s := New(nil)
		s.Write(observed("electron_type", `{"text":"hunter22"}`, fine, password))
		args := tree.Encode(tree.Object{{Name: "text", Value: text}})
		written := s.Write(observed("electron_type", string(args), fine, `{"password":false}`))
		got, err := scope.Expand(Template(&written).Text("text"))
		if want := tree.ParseObject(args).Text("text"); err == nil && got != want {
			t.Errorf("%q replays as %q", want, got)
		}
	})
}
