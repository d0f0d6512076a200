package devtools

import (
	"bytes"
	"io"
	"strings"
	"testing"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
)

func TestOnlyLogEventsHaveTheirStringsCut(t *testing.T) {
	for method, cut := range map[string]bool{"Runtime.consoleAPICalled": true, "Network.dataReceived": false} {
		// Each padding puts the cut at another place within the escapes.
		for padding := range 12 {
			long := strings.Repeat("a", padding) + strings.Repeat(`\"\u00e9\\x`, 100_000)
			stream := `{"method":"` + method + `","params":{"text":"` + long + `","after":"kept"}}` + "\x00"
			data, err := Pipe(io.NopCloser(bytes.NewBufferString(stream)), nil).Read()
			var event struct {
				Params map[string]string `json:"params"`
			}
			if err == nil {
				err = codec.Unmarshal(data, &event)
			}
			whole := strings.Repeat("a", padding) + strings.Repeat(`"é\x`, 100_000)
			text := event.Params["text"]
			if err != nil || event.Params["after"] != "kept" || !strings.HasPrefix(whole, text) || len(text) < 20_000 || (text != whole) != cut {
				t.Fatalf("%s, padding %d: kept %d of %d bytes, then %q: %v", method, padding, len(text), len(whole), event.Params["after"], err)
			}
		}
	}
}
