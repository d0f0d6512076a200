package trace

import (
	"bytes"
	"context"
	"time"

	sdk "github.com/electron-stagewright/stagewright-go/plugin-sdk"
	"github.com/electron-stagewright/stagewright-go/plugins/trace/internal/scribe"
	"github.com/electron-stagewright/stagewright-go/plugins/trace/internal/tracefile"
	"github.com/electron-stagewright/stagewright-go/plugins/trace/internal/tree"
)

// pictureTimeout is the longest that a picture holds up the next call.
const pictureTimeout = 2 * time.Second

// camera takes the pictures of a recording.
type camera struct{ last []byte }

// after returns the window as a call left it: nothing if it looks as it did before, and an empty
// picture if there is no telling, as when the app has gone or a native dialog holds it.
func (c *camera) after(ctx context.Context, call *tracefile.Call) []byte {
	ctx, cancel := context.WithTimeout(ctx, pictureTimeout)
	defer cancel()
	var picture []byte
	// Not electron_screenshot, whose reply would use up the effects that are due to the agent.
	if session, err := sdk.FindSession(ctx, scribe.SessionOf(tree.ParseObject(call.Result))); err == nil {
		picture, _ = session.Screenshot(ctx, sdk.Screenshot{Format: "jpeg", Quality: 70})
	}
	if bytes.Equal(picture, c.last) {
		return nil
	}
	c.last = picture
	return append([]byte{}, picture...)
}
