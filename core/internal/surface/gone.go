package surface

import (
	"errors"

	"github.com/electron-stagewright/stagewright-go/core/internal/devtools"
)

// IsGone reports whether a command failed because its document, renderer or target is no more.
func IsGone(err error) bool {
	err = Explain(err)
	return errors.Is(err, ErrDocumentGone) || errors.Is(err, ErrCrashed) || errors.Is(err, devtools.ErrDetached)
}
