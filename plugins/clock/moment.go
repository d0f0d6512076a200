package clock

import (
	"context"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	sdk "github.com/electron-stagewright/stagewright-go/plugin-sdk"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/schema"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// lastDate is the largest time value of a JavaScript Date.
const lastDate = 8_640_000_000_000_000

// moment is epoch ms or a date string. It keeps its JSON, since replies echo it as it was given.
type moment struct{ given codec.Raw }

// Schema allows both forms.
func (moment) Schema() *schema.Schema {
	return &schema.Schema{AnyOf: []*schema.Schema{
		{Type: "integer", Minimum: new(0.0), Maximum: new(float64(lastDate))},
		{Type: "string", MinLength: new(1.0)},
	}}
}

func (m moment) MarshalJSON() ([]byte, error) { return m.given, nil }

func (m *moment) UnmarshalJSON(data []byte) error {
	m.given = codec.Raw(data).Clone()
	return nil
}

func (m moment) text() (text string) {
	if codec.Unmarshal(m.given, &text) != nil {
		return string(m.given)
	}
	return strings.TrimSpace(text)
}

func (m moment) unreadable() error {
	shown, _ := tool.Cut(m.text(), 80)
	failure := tool.BadArgument.Errorf("The time %q is not a date.", shown)
	return failure.With("issues", []schema.Issue{{Field: "time", Code: "custom", Message: failure.Message}}).
		Next("Give epoch ms, or a date such as 2030-01-31T09:00:00Z.")
}

// plausible is stricter than V8, which reads "build 7" as July 2001: a date has a full year, and a month by number or name.
var plausible = sync.OnceValue(func() *regexp.Regexp {
	const month = `\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)`
	return regexp.MustCompile(`(?i)^[+-]?\d{4,6}($|[-/.]\d)|^\d\d?[-/.]\d\d?[-/.]\d{4}|` + month + `.*\d{4}|\d{4}.*` + month)
})

// absolute returns the epoch ms of a moment that does not depend on the app's time zone. An absent one is now.
func (m moment) absolute() (ms int64, known bool, err error) {
	text := m.text()
	if m.given == nil {
		return time.Now().UnixMilli(), true, nil
	}
	// Hosts send numbers as strings. Four digits in a string are a year, as in JavaScript.
	if number, err := strconv.ParseFloat(text, 64); err == nil && (m.given.Kind() != '"' || len(text) != 4) {
		if !(number >= 0 && number <= lastDate) {
			return 0, false, m.unreadable()
		}
		return int64(number), true, nil
	}
	if date, err := time.Parse(time.RFC3339Nano, text); err == nil {
		return date.UnixMilli(), true, nil
	}
	// V8 would roll 30 February over into March.
	day, _ := tool.Cut(text, len(time.DateOnly))
	if _, err := time.Parse(time.DateOnly, day); !plausible().MatchString(text) || (err != nil && strings.HasSuffix(err.Error(), "day out of range")) {
		return 0, false, m.unreadable()
	}
	return 0, false, nil
}

// resolve returns the moment's epoch ms, asking the selected page to read any other date in its own time zone.
func (m moment) resolve(ctx context.Context, page *sdk.Installed) (int64, error) {
	if ms, known, err := m.absolute(); known || err != nil {
		return ms, err
	}
	var ms *int64
	if err := page.Call(ctx, "parse", map[string]string{"text": m.text()}, &ms); err != nil {
		return 0, err
	}
	if ms == nil {
		return 0, m.unreadable()
	}
	return *ms, nil
}
