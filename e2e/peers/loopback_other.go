//go:build !linux

package peers

import "errors"

func raiseLoopback() error { return errors.New("the peers run only on Linux") }
