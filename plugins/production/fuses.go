package production

import (
	"context"
	"fmt"
	"strings"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/fuses"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/schema"
)

// expectedFuses says which fuses must be on and which off.
type expectedFuses map[string]bool

// Schema admits only real fuses, so that a misspelt name cannot go unchecked.
func (expectedFuses) Schema() *schema.Schema {
	s := &schema.Schema{Type: "object", Properties: map[string]*schema.Schema{}, AdditionalProperties: false}
	for _, name := range fuses.Names() {
		s.Properties[name] = &schema.Schema{Type: "boolean"}
	}
	return s
}

func checkFuses(_ context.Context, a *artifact) verdict {
	if !isFile(a.binary) {
		return unknown("No Electron binary can be seen in this artifact.").next(useUnpacked)
	}
	wire, err := fuses.Read(a.binary)
	if err != nil {
		return unknown("The fuses cannot be read: %v.", err).next(useUnpacked)
	}
	var listed, wrong, absent []string
	for _, name := range fuses.Names() {
		state := wire.State(name)
		if state != fuses.Unknown {
			listed = append(listed, name+"="+string(state))
		}
		switch want, expected := a.config.ExpectFuses[name]; {
		case !expected:
		case state == fuses.Unknown || state == fuses.Removed:
			// A removed fuse no longer says how Electron behaves.
			absent = append(absent, name)
		case want != (state == fuses.Enabled):
			wrong = append(wrong, fmt.Sprintf("%s is %s", name, state))
		}
	}
	result := pass("Every fuse in expectFuses is set as expected.")
	switch {
	case len(a.config.ExpectFuses) == 0:
		result = unknown("The fuses are listed but not judged, as none is expected.").next("Set expectFuses in the plugin's config, or pass --expect-fuses.")
	case wrong != nil:
		result = fail("Not as expected: %s.", strings.Join(wrong, ", ")).next("Flip them with @electron/fuses before the app is signed.")
	case absent != nil:
		result = unknown("This Electron does not have %s.", strings.Join(absent, ", "))
	}
	return result.showing(strings.Join(listed, " "))
}
