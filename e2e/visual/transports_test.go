package visual_test

import (
	"encoding/json"
	"testing"

	"github.com/electron-stagewright/stagewright-go/e2e/harness"
)

// The audit is here too, to spare two launches. Neither app has an agent in its main process.
func TestPackagedAndAttachedAppsAreComparedAndAudited(t *testing.T) {
	config, _ := json.Marshal(A{"baselineDir": t.TempDir(), "artifactsDir": t.TempDir()})
	s := harness.Start(t, "--plugin", "visual,a11y", "--plugin-config", "visual="+string(config))
	check := func() {
		t.Helper()
		s.OK("electron_wait_for_selector", A{"selector": "#change"})
		shot := A{"name": "home", "settleMs": 0, "style": "input, button { visibility: hidden }", "masks": []string{"time"}}
		s.OK("visual_update_baseline", A{"name": "home", "style": shot["style"], "masks": shot["masks"], "confirm": true}).
			Want("metadata.image.width", 480).Want("metadata.image.height", 320)
		s.OK("visual_expect", shot)
		s.OK("electron_click", A{"selector": "#change"})
		s.Fail("visual.MISMATCH", "visual_expect", shot).Want("details.diff_pixels", 1600)
		s.OK("visual_capture", A{"name": "whole", "fullPage": true}).Want("metadata.image.height", 940)
		s.OK("a11y_audit", A{"rules": []string{"landmark-one-main"}}).Want("violations.0.id", "landmark-one-main")
		s.OK("electron_stop", nil)
	}
	packaged := harness.Packaged(t, "visual/main.js", "EnableNodeCliInspectArguments")
	s.OK("electron_launch", A{"executablePath": packaged, "env": A{"WITNESS": harness.NewWitness(t).Path}})
	check()
	s.OK("electron_attach", A{"port": harness.ByHand(t, packaged, "--remote-debugging-port=0").Port()})
	check()
}
