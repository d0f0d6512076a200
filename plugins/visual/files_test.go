package visual

import (
	"bytes"
	"os"
	"slices"
	"testing"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
)

// Electron Stagewright 0.5.0 wrote testdata/inbox.* from e2e/fixtures/visual, with the options below.
func TestABaselineOfVersion1Opens(t *testing.T) {
	baseline, err := root("testdata").load("inbox")
	if err != nil {
		t.Fatal(err)
	}
	options := look{
		Animations: "disabled", Caret: "hide", Style: `p::after { content: "é <&>" }`,
		Masks: []string{" body > #box ", "#scripted", "#widget"},
	}
	if err := options.clean(); err != nil || options.profile() != baseline.metadata.CaptureProfile {
		t.Errorf("the same options give the profile %v, not %v (%v)", options.profile(), baseline.metadata.CaptureProfile, err)
	}
	if pair, err := decodePair(baseline.png, baseline.png); err != nil || pair.expected.NRGBAAt(30, 120).G != 0 || pair.expected.NRGBAAt(30, 120).R != 255 {
		t.Errorf("the image does not show its mask: %v", err)
	}
	original, _ := os.ReadFile("testdata/inbox.meta.json")
	if rewritten, _ := codec.MarshalIndent(baseline.metadata); !bytes.Equal(rewritten, original) {
		t.Errorf("the sidecar would be written as\n%s", rewritten)
	}
}

func TestOnlyTheAppsOwnVersionIsLeftOutOfTheUserAgent(t *testing.T) {
	with := func(userAgent string) metadata { return metadata{Environment: environment{UserAgent: userAgent}} }
	baseline := with("Mozilla/5.0 (X11) @acme/notes/1.0.0 Chrome/146.0 Safari/537.36")
	for userAgent, want := range map[string][]string{
		"Mozilla/5.0 (X11) @acme/notes/2.0.0-rc.1 Chrome/146.0 Safari/537.36": nil,
		"Mozilla/5.0 (X11) @acme/notes/1.0.0 Chrome/147.0 Safari/537.36":      {"environment.userAgent"},
	} {
		if got := baseline.differences(with(userAgent)); !slices.Equal(got, want) {
			t.Errorf("%s differs in %v, want %v", userAgent, got, want)
		}
	}
}
