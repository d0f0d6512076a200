package jsregex_test

import (
	"strings"
	"testing"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/jsregex"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

func TestPatternsMatchAsInJavaScript(t *testing.T) {
	for _, c := range []struct {
		pattern, flags, text string
		want                 bool
	}{
		{`^saved \d+$`, "i", "Saved 12", true},
		{`^b$`, "", "a\nb", false},
		{`^b$`, "m", "a\nb", true},
		{`a.b`, "", "a\nb", false},
		{`a.b`, "s", "a\nb", true},
		{`(?<=\$)(\d)\1`, "", "$11", true},
		{`^\u{1F600}$`, "u", "😀", true},
		{`([+*])+ (a+)?`, "", "+* ", true},
	} {
		regex, err := jsregex.Compile(c.pattern, c.flags)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := regex.Match(c.text); got != c.want || err != nil {
			t.Errorf("/%s/%s on %q: %v, %v", c.pattern, c.flags, c.text, got, err)
		}
	}
}

func TestBadPatternsAreRefused(t *testing.T) {
	for _, c := range [][2]string{{"(", ""}, {"a", "g"}, {"a", "ii"}, {"(a+)+", ""}, {"((a*)b){2,}", ""}} {
		if _, err := jsregex.Compile(c[0], c[1]); !tool.BadArgument.Matches(err) {
			t.Errorf("/%s/%s: %v", c[0], c[1], err)
		}
	}
}

func TestARunawayMatchIsStopped(t *testing.T) {
	regex, err := jsregex.Compile(`^(a|a?a)*\1$`, "")
	if err != nil {
		t.Fatal(err)
	}
	if _, err := regex.Match(strings.Repeat("a", 80) + "!"); !tool.BadArgument.Matches(err) {
		t.Errorf("got %v", err)
	}
}
