package play

import (
	"context"
	"testing"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugins/trace/internal/spec"
)

func TestAReadWaitsForASlowAppAndAnActionIsMadeOnce(t *testing.T) {
	s, err := spec.Parse([]byte(`{"format": "stagewright-replay", "version": 1, "steps": [
		{"tool": "electron_click", "expect": {"ok": true}},
		{"tool": "electron_get_text", "expect": {"ok": true}}]}`))
	if err != nil {
		t.Fatal(err)
	}
	calls := map[string]int{}
	readyOnTheSecondTry := func(_ context.Context, tool string, _ codec.Raw) (codec.Raw, error) {
		if calls[tool]++; calls[tool] == 1 {
			return codec.Raw(`{"ok":false,"code":"SELECTOR_NO_MATCH"}`), nil
		}
		return codec.Raw(`{"ok":true}`), nil
	}
	steps, err := SpecRun{Spec: s, Keep: []bool{true, true}, Call: readyOnTheSecondTry, Finished: func(*Outcome) {}}.Run(t.Context())
	if err != nil || steps[0].Matched || calls["electron_click"] != 1 || !steps[1].Matched {
		t.Errorf("%+v, %v after %v", steps, err, calls)
	}
}
