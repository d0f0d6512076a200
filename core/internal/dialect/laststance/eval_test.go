package laststance

import (
	"strings"
	"testing"
)

func TestEachSecurityLevelAllowsWhatTheOneBeforeDoes(t *testing.T) {
	levels := []string{"STRICT", "anything else", "permissive", "development"}
	for code, from := range map[string]int{
		`document.title === "a = b(c)" && n >= 1`:   0,
		`() => (a !== b)`:                           0,
		`document.querySelector("a[b=c]").id`:       1,
		`document.title = "x"`:                      2,
		`count++`:                                   2,
		`a.click()`:                                 2,
		`alert(1)`:                                  3,
		`window["alert"](1)`:                        3,
		`process.pid`:                               4,
		`a["constructor"]`:                          4,
		strings.Repeat("1+", maxCodeChars/2) + "1 ": 4,
	} {
		for i, level := range levels {
			if err := screen(level, code); (err == nil) != (i >= from) {
				t.Errorf("%.50s at %s: %v", code, level, err)
			}
		}
	}
}

func TestOnlyAnExpressionIsReturned(t *testing.T) {
	for code, wrapped := range map[string]bool{
		"document.title // why": true, "{a: 1}": true, "function () { return 1; }": true, "await x": true,
		"a(); b()": false, "return 1": false, "const a = 1; return a": false,
	} {
		if (asBody(code) != code) != wrapped {
			t.Errorf("%s becomes %s", code, asBody(code))
		}
	}
}
